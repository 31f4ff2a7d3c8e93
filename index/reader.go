package index

import (
	"slices"

	"judou/internal/blob"
	"judou/internal/tuning"
	"judou/internal/units"
)

// A Reader gives a search the text and the postings of one segment after another,
// in whichever way is cheapest. The answers are the same in all three:
//
//   - A first search wants a few blocks of each segment once. Copying them from the
//     file is cheaper than the page faults of mapping them.
//   - A later or a larger one reads the map, and checks each block when it first touches it.
//   - Once it pays to check all the text, a look at the text replaces a look in a bitmap.
//
// What a method returns is good until the next call, except that a PartTable ends
// nothing, and that all of a segment's text stays good. The zero value is ready. It is
// not safe for concurrent use.
type Reader struct {
	mapped     *Segment
	source     Segment // mapped, or its copy
	copier     blob.Copier
	wordCopier blob.Copier
	length     int
	searches   int64
	all        []uint16 // the text, once it is all checked

	postings []Postings
	table    PartTable
	scratch  containerBits
}

// Open turns to a segment.
func (r *Reader) Open(s *Segment) error {
	r.mapped, r.source, r.all, r.searches = s, *s, nil, s.searches.Add(1)
	if r.searches <= tuning.CopiedSearches {
		r.source.blob = r.copier.Of(s.blob)
	}
	size, err := r.source.blob.SectionSize(sectionText)
	r.length = size / 2
	return err
}

// Len returns the length of the text.
func (r *Reader) Len() int { return r.length }

// Postings returns those of the characters that the segment has, and their number of positions.
func (r *Reader) Postings(chars ...rune) (found []Postings, total int, err error) {
	r.copier.Reuse()
	r.postings = r.postings[:0]
	for _, c := range chars {
		postings, err := r.source.Postings(c)
		if err != nil {
			return nil, 0, err
		}
		if n := postings.Len(); n > 0 {
			r.postings, total = append(r.postings, postings), total+n
		}
	}
	return r.postings, total, nil
}

// KeepIsCheap reports whether [Reader.Keep] costs next to nothing for a few starts.
func (r *Reader) KeepIsCheap() bool { return r.searches > tuning.BusySearches }

// Keep keeps, in place, the ascending starts that have a character at an offset from them.
func (r *Reader) Keep(starts []uint32, c rune, offset int) ([]uint32, error) {
	if !r.KeepIsCheap() || units.Width(c) > 1 {
		postings, total, err := r.Postings(c)
		if total == 0 {
			return starts[:0], err
		}
		return postings[0].keep(starts, offset, &r.scratch), nil
	}
	text, err := r.All()
	if err != nil {
		return nil, err
	}
	n := 0
	for _, start := range starts { // with no branch, so that the loads do not wait for one another
		starts[n] = start
		n += int((uint32(text[min(int(start)+offset, len(text)-1)]^uint16(c)) - 1) >> 31)
	}
	return starts[:n], nil
}

// Astral is [Segment.Astral]. Its result stays good.
func (r *Reader) Astral() ([]uint32, error) { return r.source.Astral() }

// PartTable is [Segment.PartTable].
func (r *Reader) PartTable() (*PartTable, error) { return &r.table, r.table.open(&r.source) }

// Words is [Segment.Words]. Its result is good until the next call of Words.
func (r *Reader) Words(table *blob.Blob) (*Words, error) {
	if table != nil && r.searches <= tuning.CopiedSearches {
		table = r.wordCopier.Of(table)
	}
	return r.mapped.Words(table)
}

// HasEntities reports whether the segment has compounds or named entities.
func (r *Reader) HasEntities() (bool, error) {
	size, err := r.source.blob.SectionSize(sectionEntities)
	return size > 0, err
}

// All is [Segment.AllLines].
func (r *Reader) All() (text []uint16, err error) {
	if r.all == nil {
		r.all, err = r.mapped.AllLines()
	}
	return r.all, err
}

// Expect says that the text will be read at n places.
func (r *Reader) Expect(n int) {
	if n*8192 > r.length { // then most pages of the map are touched anyway
		r.source = *r.mapped
	}
}

// Text is [Segment.Text].
func (r *Reader) Text(from, to int) ([]uint16, error) {
	if r.all != nil {
		return r.all[from:to], nil
	}
	r.copier.Reuse()
	return r.source.Text(from, to)
}

// Line returns the line that holds a position, in the form of [Segment.Lines], and where that starts.
func (r *Reader) Line(pos int) (line []uint16, base int, err error) {
	for radius := 128; ; radius *= 4 {
		from := max(0, pos-radius)
		text, err := r.Text(from, min(r.length, pos+radius))
		if err != nil {
			return nil, 0, err
		}
		first, ahead := pos-from-1, slices.Index(text[pos-from:], '\n')
		for first >= 0 && text[first] != '\n' {
			first--
		}
		if first >= 0 && ahead >= 0 {
			return text[first : pos-from+ahead+1], from + first, nil
		}
	}
}
