package index

import (
	"bytes"
	"encoding/binary"
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/passage"
	"judou/internal/units"
)

// A Builder gathers passages into a segment. The zero value is ready, and a
// Builder can be used again after [Builder.Finish].
type Builder struct {
	text       []uint16
	parts      []Part
	partStarts []uint32
	spellings  []spelling
	anchors    []anchor
	tokens     tokenList
	entities   []Mark
	tags       []string
	tagIndex   map[string]uint32
	commas     commaBuilder
	lineIsOpen bool // the last passage was Open

	positionAt []uint32 // of each byte offset in the passage being added
}

// Len returns the number of units gathered.
func (b *Builder) Len() int { return len(b.text) }

// LineIsOpen reports whether the next passage must go into this segment too.
func (b *Builder) LineIsOpen() bool { return b.lineIsOpen }

// Parts returns the number of parts begun.
func (b *Builder) Parts() int { return len(b.parts) }

// BeginPart starts part number seq of a document.
func (b *Builder) BeginPart(doc Document, seq int) {
	if len(b.text) == 0 {
		b.text = append(b.text, '\n')
	}
	b.parts = append(b.parts, Part{Document: doc, Seq: seq})
	b.partStarts = append(b.partStarts, uint32(len(b.text)))
}

// EndDocument marks the current part as its document's last.
func (b *Builder) EndDocument(hash Hash) {
	part := &b.parts[len(b.parts)-1]
	part.Last, part.Hash = true, hash
}

// Add appends a passage to the current part.
func (b *Builder) Add(p passage.Passage) {
	if len(p.Text) == 0 {
		return
	}
	start := uint32(len(b.text))
	room := cap(b.text)
	b.appendFolded(p.Text)
	if p.Open && cap(b.text) > room {
		debug.FreeOSMemory() // see hugeUnits
	}
	if !p.Open && (b.text[len(b.text)-1] != '\n' || len(b.text) == int(start)) {
		b.text = append(b.text, '\n')
	}

	first := anchor{Pos: start, Line: 1, Column: 1}
	if len(p.Anchors) > 0 && p.Anchors[0].Offset == 0 {
		first.Line, first.Column = uint64(p.Anchors[0].Line), uint32(p.Anchors[0].Column)
		p.Anchors = p.Anchors[1:]
	}
	if !b.lineIsOpen {
		b.anchors = append(b.anchors, first)
	}
	b.lineIsOpen = p.Open
	if len(p.Anchors)+len(p.Tokens)+len(p.Entities)+len(p.Commas) == 0 {
		return
	}
	b.mapOffsets(p.Text, start)
	for _, a := range p.Anchors {
		next := anchor{Pos: b.positionAt[a.Offset], Line: uint64(a.Line), Column: uint32(a.Column)}
		if last := &b.anchors[len(b.anchors)-1]; last.Pos == next.Pos {
			*last = next
		} else if int(next.Pos) < len(b.text) {
			b.anchors = append(b.anchors, next)
		}
	}
	before := len(b.tokens.marks)
	b.tokens.marks = b.appendMarks(b.tokens.marks, p.Tokens)
	b.entities = b.appendMarks(b.entities, p.Entities)
	b.commas.addExtracted(p.Commas, b.positionAt)
	b.parts[len(b.parts)-1].Size.Tokens += int64(len(b.tokens.marks) - before)
	b.tokens.packIfMany(b.text)
}

func (b *Builder) appendFolded(src []byte) {
	for len(src) > 0 {
		// Growing in steps keeps the spare room small for a very long line.
		step := min(len(src), 1<<20)
		for step < len(src) && !utf8.RuneStart(src[step]) {
			step++
		}
		b.text = slices.Grow(b.text, step+1)
		for rest := src[:step]; len(rest) > 0; {
			read, written := decodePlain(b.text[len(b.text):cap(b.text)], rest)
			b.text, rest = b.text[:len(b.text)+written], rest[read:]
			if len(rest) > 0 {
				r, size := utf8.DecodeRune(rest)
				b.appendChar(r)
				rest = rest[size:]
			}
		}
		src = src[step:]
	}
}

// decodePlain decodes the leading characters of src that take one or three
// bytes and fold to themselves, which is nearly all of a Chinese text.
func decodePlain(dst []uint16, src []byte) (read, written int) {
	for read+4 <= len(src) && written < len(dst) {
		for read+14 <= len(src) && written+4 <= len(dst) { // four of three bytes at once
			const leads, ofThree = 0xF00000F0, 0xE00000E0
			x, y := binary.LittleEndian.Uint64(src[read:]), binary.LittleEndian.Uint64(src[read+6:])
			x2, y2 := decodeTwo(x), decodeTwo(y)
			a, b, c, d := uint16(x2), uint16(x2>>24), uint16(y2), uint16(y2>>24)
			if (x&leads^ofThree)|(y&leads^ofThree) != 0 || char.FoldBit(a)|char.FoldBit(b)|char.FoldBit(c)|char.FoldBit(d) != 0 {
				break
			}
			out := (*[4]uint16)(dst[written:])
			out[0], out[1], out[2], out[3] = a, b, c, d
			read, written = read+12, written+4
		}
		if read+4 > len(src) || written == len(dst) {
			break
		}
		x := binary.LittleEndian.Uint32(src[read:])
		u := uint16(x&0x0F)<<12 | uint16(x>>2)&0xFC0 | uint16(x>>16)&0x3F
		switch {
		case x&0xF0 == 0xE0 && char.FoldsToItself(u):
			read += 3
		case x&0x80 == 0:
			u = uint16(x & 0x7F)
			read++
		default:
			return read, written
		}
		dst[written] = u
		written++
	}
	return read, written
}

// decodeTwo takes two characters of three bytes, and gives them at bits 0 and 24.
func decodeTwo(x uint64) uint64 { return x&0x0F00000F<<12 | x>>2&0xFC0000FC0 | x>>16&0x3F00003F }

func (b *Builder) appendChar(r rune) {
	folded := char.Fold(r)
	if folded == char.Ignored {
		b.spellings = append(b.spellings, spelling{uint32(len(b.text)), ^r})
		return
	}
	if folded != r {
		b.spellings = append(b.spellings, spelling{uint32(len(b.text)), r})
	}
	b.text = utf16.AppendRune(b.text, folded)
}

func (b *Builder) mapOffsets(src []byte, pos uint32) {
	b.positionAt = slices.Grow(b.positionAt[:0], len(src)+1)[:len(src)+1]
	// Most text has a unit for each character, and then the first bytes need only be counted.
	positionAt, simple := b.positionAt, pos
	var wide byte
	for offset, c := range src {
		positionAt[offset] = simple
		simple += uint32((c>>7)&^(c>>6)&1 ^ 1)
		wide |= (c >> 4) + 1
	}
	positionAt[len(src)] = simple
	if wide < 16 && b.keptWidths(pos) {
		return
	}
	for offset, r := range string(src) {
		positionAt[offset] = pos
		if folded := char.Fold(r); folded != char.Ignored {
			pos += uint32(units.Width(folded))
		}
	}
	positionAt[len(src)] = pos
}

// keptWidths reports whether each character from pos on was folded to one unit.
func (b *Builder) keptWidths(pos uint32) bool {
	for _, sp := range slices.Backward(b.spellings) {
		if sp.Pos < pos {
			break
		}
		if sp.Written < 0 || units.IsSurrogate(b.text[sp.Pos]) {
			return false
		}
	}
	return true
}

func (b *Builder) appendMarks(marks []Mark, spans []passage.Span) []Mark {
	var recent [passage.TagSlots]struct {
		tag    string
		number uint32 // plus one
	}
	for _, span := range spans {
		mark := Mark{Start: b.positionAt[span.Start], End: b.positionAt[span.End]}
		if mark.Start == mark.End {
			continue // only ignored characters
		}
		slot := &recent[passage.TagSlot(span.Tag)]
		if slot.number == 0 || slot.tag != span.Tag {
			slot.tag, slot.number = span.Tag, b.tagNumber(span.Tag)+1
		}
		mark.Tag = slot.number - 1
		marks = append(marks, mark)
	}
	return marks
}

func (b *Builder) tagNumber(tag string) uint32 {
	number, known := b.tagIndex[tag]
	if !known {
		if b.tagIndex == nil {
			b.tagIndex = map[string]uint32{}
		}
		number, b.tags = uint32(len(b.tags)), append(b.tags, strings.Clone(tag)) // the reader may reuse its memory
		b.tagIndex[b.tags[number]] = number
	}
	return number
}

// Finish returns the segment, and empties b.
func (b *Builder) Finish() (*Segment, error) {
	defer b.reset()
	b.partStarts = append(b.partStarts, uint32(len(b.text)))
	for i := range b.parts {
		b.parts[i].Size.Add(Measure(b.text[b.partStarts[i]:b.partStarts[i+1]]))
	}
	tokens, evidence := b.tokens.finish(b.text)
	inv := inverters.Get().(*inverter)
	if len(b.text) <= hugeUnits {
		defer inverters.Put(inv)
	} else {
		b.positionAt, b.tokens.marks = nil, nil
		debug.FreeOSMemory()
	}
	inv.invert(b.text)

	sections := [segmentSections][]byte{
		sectionChars:      blob.Raw(inv.chars),
		sectionCounts:     blob.Raw(inv.counts),
		sectionBitmapEnds: blob.Raw(inv.ends),
		sectionPartStarts: blob.Raw(b.partStarts),
		sectionParts:      packParts(b.parts),
		sectionBitmaps:    blob.Raw(inv.bitmaps),
		sectionText:       blob.Raw(b.text),
		sectionSpellings:  blob.Raw(b.spellings),
		sectionAnchors:    blob.Raw(b.anchors),
		sectionTokens:     tokens,
		sectionEntities:   blob.Raw(b.entities),
		sectionAsWord:     blob.Raw(evidence.AsWord),
		sectionInWords:    blob.Raw(evidence.InWords),
	}
	var err error
	if sections[sectionTags], err = blob.Encode(b.tags); err != nil {
		return nil, err
	}
	commas, err := b.commas.finish()
	if err != nil {
		return nil, err
	}
	packed, err := blob.Pack(blob.Segment, append(sections[:], commas...)...)
	if err != nil {
		return nil, err
	}
	return OpenSegment(packed), nil
}

// hugeUnits is a size that only a segment with one very long line reaches. Each step
// of such a segment takes a multiple of its size, and the collector would let them add up.
const hugeUnits = 8 << 20

func (b *Builder) reset() {
	if len(b.text) > hugeUnits {
		*b = Builder{}
		debug.FreeOSMemory()
	}
	*b = Builder{
		text: b.text[:0], spellings: b.spellings[:0], anchors: b.anchors[:0], tokens: tokenList{marks: b.tokens.marks[:0]},
		entities: b.entities[:0], positionAt: b.positionAt,
	}
}

// Copy adds a part of another segment.
func (b *Builder) Copy(s *Segment, part int) error {
	parts, err := s.Parts()
	if err != nil {
		return err
	}
	p, err := s.Passage(part)
	if err != nil {
		return err
	}
	if p.Commas, err = s.PassageCommas(part, p); err != nil {
		return err
	}
	b.BeginPart(parts[part].Document, parts[part].Seq)
	b.Add(p)
	if parts[part].Last {
		b.EndDocument(parts[part].Hash)
	}
	return nil
}

// Verify checks every checksum, then builds the segment again from its text and
// checks that the bitmaps and counts come out the same. It uses b as scratch.
func (s *Segment) Verify(b *Builder) error {
	if err := s.blob.Check(); err != nil {
		return err
	}
	parts, err := s.Parts()
	if err != nil {
		return err
	}
	// Tags are numbered as they were first met, which depends on where passages ended.
	tags, err := s.Tags()
	if err != nil {
		return err
	}
	b.reset()
	b.tokens.plain = s.packedTokens() == nil
	b.tags, b.tagIndex = tags, map[string]uint32{}
	for i, tag := range tags {
		b.tagIndex[tag] = uint32(i)
	}
	for part := range parts {
		if err := b.Copy(s, part); err != nil {
			return err
		}
	}
	rebuilt, err := b.Finish()
	if err != nil {
		return err
	}
	stored, _ := s.partColumns() // it has been read
	columns, err := rebuilt.partColumns()
	if err == nil && (!bytes.Equal(columns.Slice(0, columns.Len()), stored.Slice(0, stored.Len())) || !rebuilt.blob.Equal(s.blob, sectionParts)) {
		err = blob.Damaged("the indexes of %v do not match its text", s.blob.ID())
	}
	return err
}
