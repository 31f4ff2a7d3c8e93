package repeats

import (
	"math/bits"
	"slices"
	"sort"

	"judou/internal/char"
	"judou/internal/units"
	"judou/query/scope"
)

// A Text is a scope in document order, so that a word's first occurrence does
// not depend on how the store is laid out.
type Text struct {
	scope    *scope.Scope
	passages []passage
	length   int64
	shift    int // [Repeat.Position] is an offset without this many low bits, which makes it fit in 31
}

type passage struct {
	scope.Stretch
	offset int64
}

// NewText puts a scope in order. It reads no text.
func NewText(s *scope.Scope) (*Text, error) {
	documents, err := s.Documents()
	t := &Text{scope: s}
	for _, d := range documents {
		for _, p := range d.Places {
			if n := len(t.passages) - 1; n >= 0 && t.passages[n].Segment == p.Segment && t.passages[n].End == p.Start {
				t.passages[n].End = p.End
			} else if p.Start < p.End {
				t.passages = append(t.passages, passage{scope.Stretch{Segment: p.Segment, Start: p.Start, End: p.End}, t.length})
			}
			t.length += int64(p.End - p.Start)
		}
	}
	t.shift = max(0, bits.Len64(uint64(t.length))-31)
	return t, err
}

// Whole reports whether lines[start:end] leaves every number, and every run of letters and digits, whole.
func Whole(lines []uint16, start, end int) bool {
	inRun := func(i int) bool {
		return char.ClassOf(units.At(lines, i)) >= char.Digit && char.ClassOf(units.Before(lines, i)) >= char.Digit
	}
	return !inRun(start) && !inRun(end) && !continuesNumber(lines, start)
}

// Example returns the first occurrence of a repeat, as written, with up to width
// characters of its line on each side.
func (t *Text) Example(word []uint16, position uint32, width int) (string, error) {
	offset := int64(position) << t.shift
	first := sort.Search(len(t.passages), func(i int) bool { return t.passages[i].offset > offset }) - 1
	for _, p := range t.passages[first:] {
		lines, err := t.scope.Lines(p.Stretch)
		if err != nil {
			return "", err
		}
		for i := 1 + int(max(0, offset-p.offset)); i+len(word) < len(lines); i++ {
			if slices.Equal(lines[i:i+len(word)], word) && Whole(lines, i, i+len(word)) {
				from, to := i, i+len(word)
				for range width {
					if lines[from-1] != '\n' {
						from -= units.Width(units.Before(lines, from))
					}
					if lines[to] != '\n' {
						to += units.Width(units.At(lines, to))
					}
				}
				written, err := t.scope.Snapshot.Segments()[p.Segment].AppendWritten(nil, p.Start-1+from, p.Start-1+to)
				return string(written), err
			}
		}
	}
	return "", nil
}
