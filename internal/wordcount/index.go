package wordcount

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// An Index finds the words of a [Vocabulary] that no longer changes. It is safe for concurrent use.
//
// Whether a word is listed cannot be foretold, so a search has no branch: this is a perfect hash. A key's
// hash picks a bucket, and each bucket has a displacement that moves its keys to slots of their own.
type Index struct {
	words         *Vocabulary
	multiplier    uint64
	displacements []uint16
	keys          []uint64 // by slot
	numbers       []uint32
	hasLong       bool // some words have no key, and are sought in the vocabulary
}

// NewIndex returns the index of a vocabulary.
func NewIndex(words *Vocabulary) *Index {
	x := &Index{words: words}
	for !x.build(2*words.Len() + 8) {
	}
	return x
}

func (x *Index) bucket(hash uint64) int { return int(hash >> 32 * uint64(len(x.displacements)) >> 32) }

func (x *Index) slot(hash uint64, displacement uint16) int {
	return int((hash ^ uint64(displacement)) * otherOdd >> 32 * uint64(len(x.keys)) >> 32)
}

// build reports false if some bucket finds no room, which is next to impossible in a table half full. Each call hashes anew.
func (x *Index) build(size int) bool {
	x.multiplier, x.keys, x.numbers = rand.Uint64()|1, make([]uint64, size), make([]uint32, size)
	x.displacements = make([]uint16, x.words.Len()/2+1)
	first, next := make([]uint32, len(x.displacements)), make([]uint32, x.words.Len()+1) // each bucket's numbers, as a linked list
	keys := make([]uint64, len(next))
	for id := range x.words.Len() {
		if word := x.words.Word(id); isShort(word) {
			keys[id+1] = keyOf(word)
			b := x.bucket(keys[id+1] * x.multiplier)
			first[b], next[id+1] = uint32(id+1), first[b]
		} else {
			x.hasLong = true
		}
	}
	var taken []int
	for b := range first {
		for number := first[b]; number != 0; {
			if s := x.slot(keys[number]*x.multiplier, x.displacements[b]); x.keys[s] == 0 {
				x.keys[s], x.numbers[s], taken, number = keys[number], number, append(taken, s), next[number]
				continue
			}
			for _, s := range taken {
				x.keys[s], x.numbers[s] = 0, 0
			}
			taken, number = taken[:0], first[b]
			if x.displacements[b]++; x.displacements[b] == 0 {
				return false
			}
		}
		taken = taken[:0]
	}
	return true
}

// Numbers returns the [Vocabulary.Number] of each word of a batch. They are good until the batch changes.
func (x *Index) Numbers(b *Batch) []uint32 {
	b.numbers = slices.Grow(b.numbers[:0], len(b.keys))[:len(b.keys)]
	x.findShort(b.keys, b.numbers)
	for i := 0; x.hasLong && len(b.long) > 0 && i < len(b.keys); i++ {
		if key := b.keys[i]; uint16(key) == 0 {
			b.numbers[i] = uint32(x.words.Number(b.long[key>>16]))
		}
	}
	return b.numbers
}

func (x *Index) findShort(keys []uint64, numbers []uint32) {
	t := *x
	numbers, t.numbers = numbers[:len(keys)], t.numbers[:len(t.keys)]
	for i, key := range keys {
		hash := key * t.multiplier
		s := t.slot(hash, t.displacements[t.bucket(hash)])
		_, differs := bits.Sub64(0, t.keys[s]^key, 0)
		numbers[i] = t.numbers[s] & uint32(differs-1)
	}
}

// Tally adds the count of each word of a batch, times sign, to counts[its number].
func (x *Index) Tally(b *Batch, sign int64, counts []int64) {
	for i, number := range x.Numbers(b) {
		counts[number] += sign * b.count(i)
	}
}
