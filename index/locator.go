package index

import (
	"cmp"
	"slices"
	"sort"

	"judou/internal/blob"
)

// A Locator tells where positions stood in their source files. It reads no
// text, and each answer takes a few binary searches, however long the line.
type Locator struct {
	anchors         []anchor
	lineEnds        Postings
	astral, ignored []uint32
}

// Locator returns a locator for the segment.
func (s *Segment) Locator() (*Locator, error) {
	l := new(Locator)
	var spellings []spelling
	var errs [2]error
	l.astral, errs[0] = s.Astral()
	l.lineEnds, errs[1] = s.Postings('\n')
	err := cmp.Or(errs[0], errs[1], blob.Load(&l.anchors, s.blob, sectionAnchors), blob.Load(&spellings, s.blob, sectionSpellings))
	for _, sp := range spellings {
		if sp.Written < 0 {
			l.ignored = append(l.ignored, sp.Pos)
		}
	}
	return l, err
}

// Astral returns the positions of the characters that take two units, ascending.
func (s *Segment) Astral() (positions []uint32, err error) {
	chars, err := blob.All[rune](s.blob, sectionChars)
	first, _ := slices.BinarySearch(chars, 0x10000)
	if first == len(chars) {
		return nil, err
	}
	ends, err := blob.Slice[uint32](s.blob, sectionBitmapEnds, first, len(chars)+1)
	if err != nil {
		return nil, err
	}
	bitmaps, err := blob.Slice[byte](s.blob, sectionBitmaps, int(ends[0]), int(ends[len(ends)-1]))
	for i := 1; i < len(ends) && err == nil; i++ {
		positions = postingsOf(bitmaps[ends[i-1]-ends[0] : ends[i]-ends[0]]).AppendTo(positions)
	}
	slices.Sort(positions)
	return positions, err
}

// below returns how many of the ascending positions are less than pos.
func below(positions []uint32, pos int) int {
	n, _ := slices.BinarySearch(positions, uint32(pos))
	return n
}

// Line returns where the line that holds pos starts, and the position of its "\n".
func (l *Locator) Line(pos int) (start, end int) {
	return l.lineEnds.previous(pos) + 1, l.lineEnds.Next(pos)
}

// Locate returns the line and the column, in characters as written, of the
// character at pos. Both count from 1.
func (l *Locator) Locate(pos int) (line, column int) {
	a := l.anchors[sort.Search(len(l.anchors), func(i int) bool { return int(l.anchors[i].Pos) > pos })-1]
	from := int(a.Pos)
	line, column = int(a.Line)+l.lineEnds.Rank(pos)-l.lineEnds.Rank(from), int(a.Column)
	lineStart := l.lineEnds.previous(pos) + 1
	if lineStart > from {
		from, column = lineStart, 1
	}
	// An ignored character goes with the one before it, unless it starts a line.
	ignored := below(l.ignored, pos+1) - below(l.ignored, from+1)
	if from == lineStart {
		ignored = below(l.ignored, pos+1) - below(l.ignored, from)
	}
	return line, column + pos - from - (below(l.astral, pos) - below(l.astral, from)) + ignored
}
