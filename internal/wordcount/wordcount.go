// Package wordcount numbers and counts words quickly.
package wordcount

import (
	"math/bits"
	"slices"
)

// A Vocabulary numbers strings from 0, and counts them. The zero value is empty.
//
// A string of up to four units, as nearly every word is, is its own key, so finding it compares one
// number. A longer one has a hash with 0 where its first unit would be, and is compared in full.
type Vocabulary struct {
	Words
	slots []slot // a power of two, at most half full
}

// Words are strings with their counts, numbered from 0.
type Words struct {
	Counts []int64

	text []uint16
	ends []int
}

// Append adds a string.
func (v *Words) Append(word []uint16, count int64) {
	if len(v.ends) == cap(v.ends) { // append grows by a quarter, and would touch five times the memory
		v.text, v.ends, v.Counts = slices.Grow(v.text, len(v.text)), slices.Grow(v.ends, len(v.ends)), slices.Grow(v.Counts, len(v.ends))
	}
	v.text = append(v.text, word...)
	v.ends, v.Counts = append(v.ends, len(v.text)), append(v.Counts, count)
}

type slot struct {
	key    uint64 // 0 if it is empty
	number int    // 1 more than its id
}

const (
	keyUnits = 4
	golden   = 0x9E3779B97F4A7C15
	otherOdd = 0xC2B2AE3D27D4EB4F
)

// isShort reports whether a word is its own key. A 0 at either end would make that ambiguous.
func isShort(word []uint16) bool {
	return uint(len(word)-1) < keyUnits && word[0] != 0 && word[len(word)-1] != 0
}

func keyOf(word []uint16) (key uint64) {
	switch {
	case !isShort(word):
		for _, u := range word {
			key = (bits.RotateLeft64(key, 23) + uint64(u)) * golden
		}
		return key&^0xFFFF | 1<<16
	case cap(word) >= keyUnits: // one load, and no branch on the length
		return load(word[:keyUnits]) & unitMasks[len(word)]
	}
	for i, u := range word {
		key |= uint64(u) << (16 * i)
	}
	return key
}

// home takes the top bits, so that a table grows in order.
func home(key uint64, slots int) int { return int(key * golden >> 32 * uint64(slots) >> 32) }

// Len returns the number of strings.
func (v *Words) Len() int { return len(v.ends) }

// Word returns the string that has a number.
func (v *Words) Word(id int) []uint16 {
	if id == 0 {
		return v.text[:v.ends[0]]
	}
	return v.text[v.ends[id-1]:v.ends[id]]
}

// place returns the slot that holds a string, or the empty one where it belongs.
func (v *Vocabulary) place(word []uint16, key uint64) *slot {
	for i := home(key, len(v.slots)); ; i = (i + 1) & (len(v.slots) - 1) {
		if s := &v.slots[i]; s.key == 0 || s.key == key && (uint16(key) != 0 || slices.Equal(v.Word(s.number-1), word)) {
			return s
		}
	}
}

// Find returns the number of a string. Several goroutines may call it at once.
func (v *Vocabulary) Find(word []uint16) (id int, found bool) {
	number := v.Number(word)
	return number - 1, number > 0
}

// Number is like [Vocabulary.Find], but returns 1 more, and 0 for a string that it lacks.
func (v *Vocabulary) Number(word []uint16) int {
	if len(v.slots) == 0 {
		return 0
	}
	key := keyOf(word)
	// One branch covers both a match and an empty slot, and so is nearly always taken.
	if s := &v.slots[home(key, len(v.slots))]; uint16(key) != 0 && min(s.key, s.key^key) == 0 {
		return s.number
	}
	return v.place(word, key).number
}

// MakeSparse makes a small table mostly empty, so that few searches pass their first slot.
func (v *Vocabulary) MakeSparse() {
	for len(v.slots) < min(32*v.Len(), 1<<16) {
		v.grow()
	}
}

// Add adds to the count of a string, and returns its number.
func (v *Vocabulary) Add(word []uint16, n int64) int {
	if 2*v.Len() >= len(v.slots) {
		v.grow()
	}
	key := keyOf(word)
	s := v.place(word, key)
	if s.key == 0 {
		*s = slot{key, v.Len() + 1}
		v.Append(word, 0)
	}
	v.Counts[s.number-1] += n
	return s.number - 1
}

func (v *Vocabulary) grow() {
	old := v.slots
	v.slots = make([]slot, max(1<<10, 2*len(old)))
	for _, s := range old {
		if s.key != 0 {
			i := home(s.key, len(v.slots))
			for v.slots[i].key != 0 {
				i = (i + 1) & (len(v.slots) - 1)
			}
			v.slots[i] = s
		}
	}
}

// Reset empties the vocabulary, and keeps its memory.
func (v *Vocabulary) Reset() {
	if v.Len() > 0 {
		clear(v.slots)
	}
	v.Counts, v.text, v.ends = v.Counts[:0], v.text[:0], v.ends[:0]
}

// Merge adds the counts of another vocabulary.
func (v *Vocabulary) Merge(other *Vocabulary) {
	for id, n := range other.Counts {
		v.Add(other.Word(id), n)
	}
}

// CountOf returns the count of a string.
func (v *Vocabulary) CountOf(word []uint16) int64 {
	if id, found := v.Find(word); found {
		return v.Counts[id]
	}
	return 0
}
