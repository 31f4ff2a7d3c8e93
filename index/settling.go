package index

import (
	"math/bits"

	"judou/internal/char"
	"judou/internal/units"
)

// A Settlement says how firmly some witnesses settle a word. The zero value is unsettled.
type Settlement struct {
	Settled bool
	needed  [2]uint16 // the marks that all of those witnesses need; 0 for none
}

// Firm reports whether the word stays settled whichever one mark, or class of runs, is left out.
func (s Settlement) Firm() bool { return s.Settled && s.needed == [2]uint16{} }

// Add takes in other witnesses, and reports whether they made a difference.
func (s *Settlement) Add(other Settlement) bool {
	if !other.Settled {
		return false
	}
	before := *s
	if !s.Settled {
		*s = other
	}
	for i, mark := range s.needed {
		if mark != other.needed[0] && mark != other.needed[1] {
			s.needed[i] = 0
		}
	}
	return *s != before
}

// markOf returns what stands for a default SI in a settlement. No question can leave out a break.
func markOf(r rune) uint16 {
	switch char.ClassOf(r) {
	case char.Break:
		return 0
	case char.Digit:
		return '0'
	case char.Latin:
		return 'a'
	}
	return uint16(r)
}

// defaultEdge reports whether the default classes cut between two characters, and
// by which mark. It prefers the first.
func defaultEdge(a, b rune) (mark uint16, isEdge bool) {
	if char.ClassOf(a) == char.Other {
		return markOf(b), char.ClassOf(b) != char.Other
	}
	run := char.RunOf(a)
	return markOf(a), run == char.NoRun || run != char.RunOf(b)
}

// Settlement returns what one witness does for its word.
func (f *WitnessFinder) Settlement(x Witness) Settlement {
	if !f.holdsSI.Has(int(x.Word)) {
		return Settlement{char.ClassOf(x.Left) != char.Other && char.ClassOf(x.Right) != char.Other, [2]uint16{markOf(x.Left), markOf(x.Right)}}
	}
	word := f.lexicon.Units(int(x.Word))
	left, leftIsEdge := defaultEdge(x.Left, units.At(word, 0))
	right, rightIsEdge := defaultEdge(x.Right, units.Before(word, len(word)))
	s := Settlement{leftIsEdge && rightIsEdge, [2]uint16{left, right}}
	// A word that a mark cuts is no piece, and only its presence counts.
	for i := units.Width(units.At(word, 0)); i < len(word); i += units.Width(units.At(word, i)) {
		if mark, isCut := defaultEdge(units.Before(word, i), units.At(word, i)); isCut {
			s.Add(Settlement{true, [2]uint16{mark, mark}})
		}
	}
	return s
}

const shortHashBits = 20

// shortHash hashes the length and three units of a text, to rule out most that are no word.
func shortHash(text []uint16) int {
	n := len(text)
	return int((uint64(text[0]) | uint64(text[n/2])<<16 | uint64(text[n-1])<<32 | uint64(n)<<48) * goldenRatio >> (64 - shortHashBits))
}

// Enclosed returns the settling witnesses of the words that hold no default SI: for each,
// up to three with different marks. This first pass is several times as fast as [WitnessFinder.Find].
func (f *WitnessFinder) Enclosed(s *Segment) (settling []Witness, err error) {
	lines, err := s.AllLines()
	if err != nil {
		return nil, err
	}
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	work.settlements = zeroed(work.settlements, f.lexicon.Len())
	m, start := f.lexicon.matcher(), 1
	for base := 1; base < len(lines); base += 64 {
		for marks := marksIn(lines[base:min(len(lines), base+64)]); marks != 0; marks &= marks - 1 {
			end := base + bits.TrailingZeros64(marks)
			if piece := lines[start:end]; len(piece) > 0 && WordSet(f.hashes[:]).Has(shortHash(piece)) {
				if w := m.find(piece); w >= 0 && !work.settlements[w].Firm() && !f.holdsSI.Has(w) {
					if x := (Witness{uint32(w), rune(lines[start-1]), rune(lines[end])}); work.settlements[w].Add(f.Settlement(x)) {
						settling = append(settling, x)
					}
				}
			}
			start = end + 1
		}
	}
	return settling, nil
}

// marksIn returns a bit for each of up to 64 units that is a default SI.
func marksIn(block []uint16) (marks uint64) {
	for i, u := range block {
		marks |= (uint64(char.ClassOf(rune(u))) + 0xFF) >> 8 << (i & 63)
	}
	return marks
}
