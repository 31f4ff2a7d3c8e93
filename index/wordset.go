package index

import (
	"iter"
	"math/bits"
)

// A WordSet is a set of word numbers of one lexicon.
type WordSet []uint64

// NewWordSet returns an empty set for the words of l.
func NewWordSet(l *Lexicon) WordSet { return make(WordSet, (l.Len()+63)/64) }

// Has reports whether w is in the set.
func (s WordSet) Has(w int) bool { return s[w>>6]>>(w&63)&1 != 0 }

// Add puts w in the set.
func (s WordSet) Add(w int) { s[w>>6] |= 1 << (w & 63) }

// Remove takes w out of the set.
func (s WordSet) Remove(w int) { s[w>>6] &^= 1 << (w & 63) }

// AddAll puts the words of other in the set, as far as that has room for them.
func (s WordSet) AddAll(other WordSet) {
	for i, x := range other[:min(len(s), len(other))] {
		s[i] |= x
	}
}

// RemoveAll takes the words of other out of the set.
func (s WordSet) RemoveAll(other WordSet) {
	for i, x := range other[:min(len(s), len(other))] {
		s[i] &^= x
	}
}

// Shared returns a new set of the words that are also in other.
func (s WordSet) Shared(other WordSet) WordSet {
	shared := make(WordSet, len(s))
	for i, x := range other[:min(len(s), len(other))] {
		shared[i] = s[i] & x
	}
	return shared
}

// Meets reports whether the two sets share a word. They may differ in length.
func (s WordSet) Meets(other WordSet) bool {
	for i, x := range other[:min(len(s), len(other))] {
		if s[i]&x != 0 {
			return true
		}
	}
	return false
}

// Empty reports whether the set holds no word.
func (s WordSet) Empty() bool { return !s.Meets(s) }

// All yields the words in ascending order. The current word may be removed meanwhile.
func (s WordSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, x := range s {
			for ; x != 0; x &= x - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(x)) {
					return
				}
			}
		}
	}
}

// AllWords returns the set of every word of l.
func AllWords(l *Lexicon) WordSet {
	s := NewWordSet(l)
	for i := range s {
		s[i] = ^uint64(0)
	}
	s[len(s)-1] >>= 64*len(s) - l.Len()
	return s
}

// trimmed drops the zeros at the end but one, so that a stored set is the same when more words are numbered.
func (s WordSet) trimmed() WordSet {
	for len(s) > 1 && s[len(s)-1] == 0 {
		s = s[:len(s)-1]
	}
	return s
}
