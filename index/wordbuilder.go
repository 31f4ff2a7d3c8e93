package index

import (
	"cmp"
	"math/bits"
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/units"
)

// A WordBuilder makes the table of [Words] for one segment after another. The zero value is ready.
type WordBuilder struct {
	text      []uint16
	edges     []uint64
	cells     []uint32 // indexes in tags
	end       uint32   // of the last cell
	tags      []Tag
	indexes   map[Tag]uint32
	pending   []uint32
	holdsText bool
	transient bool // the table will not be stored, and so lists no counts
}

// Begin starts the table of a segment, and returns its text.
func (b *WordBuilder) Begin(s *Segment) ([]uint16, error) {
	text, err := s.AllLines()
	size := (len(text)/64/rankWords + 1) * rankWords
	*b = WordBuilder{text: text, edges: slices.Grow(b.edges[:0], size)[:size], cells: b.cells[:0], tags: []Tag{{}}, indexes: map[Tag]uint32{}}
	clear(b.edges)
	return text, err
}

// Tag returns what stands for a tag in the marks that are given to [WordBuilder.Add].
func (b *WordBuilder) Tag(name string, origin Origin) uint32 {
	tag := Tag{Name: name, Origin: origin}
	if b.indexes[tag] == 0 {
		b.indexes[tag], b.tags = uint32(len(b.tags)), append(b.tags, tag)
	}
	return b.indexes[tag]
}

// Add adds the next word.
func (b *WordBuilder) Add(word Mark) {
	if word.Start > b.end {
		b.addGap(word.Start)
	}
	b.addCell(word.End, word.Tag)
}

func (b *WordBuilder) addGap(end uint32) {
	b.holdsText = b.holdsText || char.ClassOf(units.At(b.text, int(b.end))) != char.Break
	b.addCell(end, 0)
}

func (b *WordBuilder) addCell(end, tag uint32) {
	b.edges[end>>6] |= 1 << (end & 63)
	b.cells, b.end = append(b.cells, tag), end
	b.tags[tag].Count++
}

// AddGold adds the segment's gold words that start from one position up to another.
func (b *WordBuilder) AddGold(s *Segment, from, to int) error {
	words, err := s.Tokens(from, to)
	if len(words) == 0 {
		return err
	}
	names, err := s.Tags()
	if err != nil {
		return err
	}
	tags := make([]uint32, len(names))
	b.cells = slices.Grow(b.cells, len(words)+len(words)/8) // with the gaps of ordinary lines
	for _, word := range words {
		if tags[word.Tag] == 0 {
			tags[word.Tag] = b.Tag(names[word.Tag], Gold)
		}
		b.Add(Mark{word.Start, word.End, tags[word.Tag]})
	}
	return nil
}

// AddPending records that no model has seen a part. Parts must ascend.
func (b *WordBuilder) AddPending(part int) { b.pending = append(b.pending, uint32(part)) }

func (s *Segment) packGoldWords() (*blob.Blob, error) {
	var b WordBuilder
	text, err := b.Begin(s)
	if err := cmp.Or(err, b.AddGold(s, 0, len(text))); err != nil {
		return nil, err
	}
	b.transient = true
	return b.Finish(func(string) uint8 { return 0 })
}

// Finish returns the table. classOf groups the tags that are often sought together, and
// gives 0 for the others. That changes only the speed of searches.
func (b *WordBuilder) Finish(classOf func(tag string) uint8) (*blob.Blob, error) {
	b.addGap(uint32(len(b.text)))
	b.edges[0] |= 1
	ranks := make([]uint32, len(b.edges)/rankWords+1)
	for i, x := range b.edges {
		ranks[i/rankWords+1] = max(ranks[i/rankWords], ranks[i/rankWords+1]) + uint32(bits.OnesCount64(x))
	}

	used := b.usedTags(classOf)
	depth := bits.Len(uint(len(used)*3/2 - 1)) // with numbers to spare
	numberTags(used, 1<<depth)
	records, numbers := make([]tagRecord, 1<<depth), make([]uint32, len(b.tags))
	var names []byte
	for _, t := range used {
		names, numbers[t.index] = append(names, t.Name...), t.number
		records[t.number] = tagRecord{Count: uint32(t.Count), NameEnd: uint32(len(names)), Origin: t.Origin, Class: t.class}
	}
	for i := 1; i < len(records); i++ {
		records[i].NameEnd = max(records[i].NameEnd, records[i-1].NameEnd)
	}
	if b.holdsText {
		records[0].HoldsText = 1
	}
	sections := [wordsPlanes][]byte{
		wordsPending: blob.Raw(b.pending), wordsTags: blob.Raw(records), wordsTagNames: names, wordsRanks: blob.Raw(ranks), wordsEdges: blob.Raw(b.edges),
	}
	if !b.transient && len(b.pending) == 0 { // a table with pending parts is usually replaced at once
		sections[wordsCounts] = b.packCounts()
	}
	return blob.Pack(blob.Words, append(sections[:], packPlanes(b.cells, numbers, depth)...)...)
}

// packPlanes returns the bitmaps of the cells' numbers, top bit first.
func packPlanes(cells, numbers []uint32, depth int) [][]byte {
	planes := make([][]byte, depth)
	for k := range planes {
		planes[k] = make([]byte, 8*(len(cells)/64+1))
	}
	for low := 0; low < depth; low += 8 {
		for at := 0; 8*at < len(cells); at++ {
			var x uint64
			for i, cell := range cells[8*at : min(8*at+8, len(cells))] {
				x |= uint64(uint8(numbers[cell]>>low)) << (8 * i & 63)
			}
			for bit := low; bit < min(depth, low+8); bit++ {
				planes[depth-1-bit][at] = uint8(x & eachByte * 0x0102040810204080 >> 56) // the inverse of spread
				x >>= 1
			}
		}
	}
	return planes
}

// A usedTag is one that some cell has.
type usedTag struct {
	Tag
	class         uint8
	index, number uint32
}

// usedTags returns the gap and then the tags by class: class 0, and then from the rarest to the commonest.
func (b *WordBuilder) usedTags(classOf func(string) uint8) (used []usedTag) {
	var inClass [256]int
	for i, tag := range b.tags[1:] {
		if tag.Count > 0 {
			class := classOf(tag.Name)
			used = append(used, usedTag{Tag: tag, class: class, index: uint32(i + 1)})
			inClass[class] += tag.Count
		}
	}
	inClass[0] = 0
	slices.SortFunc(used, func(a, b usedTag) int {
		return cmp.Or(inClass[a.class]-inClass[b.class], cmp.Compare(a.class, b.class), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Origin, b.Origin))
	})
	return slices.Insert(used, 0, usedTag{Tag: b.tags[0]})
}

// numberTags shares out the numbers below n. From the last class back, each takes the largest
// block that leaves enough for the tags before it. The blocks never grow, and their sizes
// are powers of two, so the top bits tell each. The tags that are left count from 0.
func numberTags(tags []usedTag, n int) {
	for size := n / 4; size > 0; {
		first := slices.IndexFunc(tags, func(t usedTag) bool { return t.class == tags[len(tags)-1].class })
		if first == 0 || size < len(tags)-first {
			break
		}
		if n-size < first {
			size /= 2
			continue
		}
		n -= size
		for i := range tags[first:] {
			tags[first+i].number = uint32(n + i)
		}
		tags = tags[:first]
	}
	for i := range tags {
		tags[i].number = uint32(i)
	}
}

// Verify checks that the builder holds the same as a table.
func (b *WordBuilder) Verify(w *Words) error {
	classes := map[string]uint8{} // as they were grouped then
	for i, tag := range w.Tags {
		if tag.Origin != NoWord {
			classes[tag.Name] = w.records[i].Class
		}
	}
	rebuilt, err := b.Finish(func(tag string) uint8 { return classes[tag] })
	if err == nil && !rebuilt.Equal(w.table) {
		err = blob.Damaged("%v do not match their text", w.table.ID())
	}
	return err
}
