package wordscan

import (
	"cmp"
	"math/bits"
	"slices"
	"unicode/utf16"

	"judou/index"
	"judou/internal/char"
	"judou/internal/units"
	"judou/query/scope"
	"judou/store"
)

// NoTag stands for the tag of a word that has none.
const NoTag = "_"

// A Passage is some words of a segment, in a row. Only its own text is read and checked. The zero value is ready.
type Passage struct {
	*Segment
	Marks []index.Mark

	text  []uint16
	start uint32
}

// Characters returns a segment in which each character stands for a word.
func Characters(snapshot *store.Snapshot, i int) *Segment {
	return &Segment{Wanted: []bool{true}, source: snapshot.Segments()[i], length: snapshot.Info(i).Len}
}

// Read makes the passage the words that start from one position up to another. Without withTags, each Tag may be 0.
func (p *Passage) Read(s *Segment, from, to int, withTags bool) (err error) {
	if s.Words != nil && !s.IsEdge(to) {
		to = s.NextEdge(to)
	}
	p.Segment, p.Marks, p.start = s, p.Marks[:0], uint32(from)
	if p.text, err = s.source.Text(from, to); err != nil {
		return err
	}
	switch {
	case s.Words == nil:
		for pos := from; pos < to; pos = int(p.Marks[len(p.Marks)-1].End) {
			p.Marks = append(p.Marks, index.Mark{Start: uint32(pos), End: uint32(pos + units.Width(units.At(p.text, pos-from)))})
		}
	case withTags || s.GapsHoldText():
		p.Marks, err = s.AppendMarks(p.Marks, from, to)
	default:
		p.cutUntagged(from, to)
	}
	return err
}

// cutUntagged needs no tag to tell a word from a gap, if every gap starts with a break.
func (p *Passage) cutUntagged(from, to int) {
	edges, start := p.Edges(), -1
	x := edges[from>>6] & (^uint64(0) << (from & 63))
	for i := from >> 6; start < to; x &= x - 1 {
		for x == 0 {
			i++
			x = edges[i]
		}
		end := i<<6 + bits.TrailingZeros64(x)
		if start >= 0 && !isBreak(p.text[start-from]) {
			p.Marks = append(p.Marks, index.Mark{Start: uint32(start), End: uint32(end)})
		}
		start = end
	}
}

func isBreak(u uint16) bool { return char.ClassOf(rune(u)) == char.Break }

// Word returns the text of a word, or of any other part of the passage.
func (p *Passage) Word(m index.Mark) []uint16 { return p.text[m.Start-p.start : m.End-p.start] }

// Adjacent reports whether nothing but spaces stands between a word and the next.
func (p *Passage) Adjacent(word, next index.Mark) bool {
	return word.End == next.Start || p.areSpaces(index.Mark{Start: word.End, End: next.Start})
}

func (p *Passage) areSpaces(gap index.Mark) bool {
	return !slices.ContainsFunc(p.Word(gap), func(u uint16) bool { return u == '\n' || !isBreak(u) })
}

// AppendWords appends some words, with spaces between.
func (p *Passage) AppendWords(dst []uint16, words []index.Mark) []uint16 {
	for i, m := range words {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = append(dst, p.Word(m)...)
	}
	return dst
}

// AppendTags appends the tags of some words, with spaces between.
func (p *Passage) AppendTags(dst []uint16, words []index.Mark) []uint16 {
	for i, m := range words {
		if i > 0 {
			dst = append(dst, ' ')
		}
		for _, r := range cmp.Or(p.Tags[m.Tag].Name, NoTag) {
			dst = utf16.AppendRune(dst, r)
		}
	}
	return dst
}

// Around returns bounds that hold some text and at least left and right words beside it, as far as its line goes.
func (s *Segment) Around(start, end, left, right int) (from, to int, err error) {
	// A character has at most two units, and of two cells one is a word.
	from, to = max(0, start-2*left), min(s.length, end+2*right)
	if s.Words != nil {
		from, to = s.PreviousEdge(start+1), end
		for n := 2 * left; n > 0 && from > 0; n-- {
			from = s.PreviousEdge(from)
		}
		for n := 2*right + 1; n > 0 && to < s.length; n-- {
			to = s.NextEdge(to)
		}
	}
	text, err := s.source.Text(from, to)
	if err != nil {
		return 0, 0, err
	}
	first, last := start-from, end-from
	for first > 0 && text[first-1] != '\n' {
		first--
	}
	for last < len(text) && text[last] != '\n' {
		last++
	}
	if units.IsTrail(text[first]) {
		first++
	}
	if u := text[last-1]; units.IsSurrogate(u) && !units.IsTrail(u) {
		last--
	}
	return from + first, from + last, nil
}

// Scan makes p the words of a stretch, a few whole lines at a time, and calls visit.
func (t *Text) Scan(st scope.Stretch, withTags bool, p *Passage, visit func()) error {
	const step = 2048
	s, err := t.Segment(st.Segment)
	if err != nil {
		return err
	}
	text, err := s.source.Text(st.Start, st.End)
	for from := 0; from < len(text) && err == nil; {
		to := min(from+step, len(text)-1)
		to += slices.Index(text[to:], '\n') + 1
		if err = p.Read(s, st.Start+from, st.Start+to, withTags); err == nil {
			visit()
		}
		from = to
	}
	return err
}
