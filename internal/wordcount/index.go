package wordcount

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// An Index finds the words of a [Vocabulary] that no longer changes. It is safe for concurrent use.
//
// Whether a word is listed is unpredictable, so a search has no branch: this is a perfect hash. A key's
// hash picks a bucket, and each bucket has a displacement that moves its keys to slots of their own.
type Index struct {
	words         *Vocabulary
	multiplier    uint64
	displacements []uint32 // by bucket; a power of two, as the slots are
	slots         []slot
	longStarts    [256]bool // by the low byte of the first unit of a word that is no key
}

// NewIndex returns the index of a vocabulary.
func NewIndex(words *Vocabulary) *Index {
	size := 1 << bits.Len(uint(words.Len()*3/2))
	x := &Index{words: words, displacements: make([]uint32, max(1, size/2)), slots: make([]slot, size)}
	keys := make([]uint64, words.Len()+1) // by number
	for id := range words.Len() {
		if word := words.Word(id); isShort(word) {
			keys[id+1] = keyOf(word)
		} else {
			x.longStarts[uint8(word[0])] = true
		}
	}
	for !x.build(keys) {
		clear(x.slots)
	}
	return x
}

func mix(key, multiplier uint64) uint64 {
	high, low := bits.Mul64(key, multiplier)
	return high ^ low
}

// build hashes anew. It fails if two keys of a bucket want the same slot, which about one try in three has.
func (x *Index) build(keys []uint64) bool {
	x.multiplier = rand.Uint64() | 1
	first, next := make([]uint32, len(x.displacements)), make([]uint32, len(keys)) // each bucket's numbers, as a linked list
	for number, key := range keys {
		if key != 0 {
			b := int(mix(key, x.multiplier)) & (len(first) - 1)
			first[b], next[number] = uint32(number), first[b]
		}
	}
	var taken []*slot
	for b := range first {
		taken, x.displacements[b] = taken[:0], 0
		for number := first[b]; number != 0; {
			if s := &x.slots[int(uint32(mix(keys[number], x.multiplier)>>32)^x.displacements[b])&(len(x.slots)-1)]; s.key == 0 {
				*s, taken, number = slot{keys[number], int(number)}, append(taken, s), next[number]
				continue
			}
			for _, s := range taken {
				*s = slot{}
			}
			taken, number = taken[:0], first[b]
			x.displacements[b]++
			if int(x.displacements[b]) == len(x.slots) {
				return false
			}
		}
	}
	return true
}

// Numbers returns the [Vocabulary.Number] of each word of a batch. They are good until the batch changes.
func (x *Index) Numbers(b *Batch) []uint32 {
	b.numbers = slices.Grow(b.numbers[:0], len(b.keys))[:len(b.keys)]
	findShort(b.keys, b.numbers, x.displacements, x.slots, x.multiplier)
	for _, long := range b.long {
		if x.longStarts[uint8(long.word[0])] {
			b.numbers[long.at] = uint32(x.words.Number(long.word))
		}
	}
	return b.numbers
}

//go:noinline
func findShort(keys []uint64, numbers, displacements []uint32, slots []slot, multiplier uint64) {
	_, _, numbers = displacements[0], slots[0], numbers[:len(keys)] // which spares the checks in the loop
	for i, key := range keys {
		hash := mix(key, multiplier)
		s := &slots[int(uint32(hash>>32)^displacements[int(hash)&(len(displacements)-1)])&(len(slots)-1)]
		number := uint32(s.number)
		if s.key != key {
			number = 0
		}
		numbers[i] = number
	}
}

// Tally adds the count of each word of a batch, times sign, to counts[its number].
func (x *Index) Tally(b *Batch, sign int64, counts []int64) {
	numbers, i := x.Numbers(b), 0
	// Some processors let no load pass a store whose address is not known yet, so several numbers are loaded first.
	for ; i+4 <= len(numbers); i += 4 {
		n := numbers[i : i+4 : i+4]
		n0, n1, n2, n3 := n[0], n[1], n[2], n[3]
		c0, c1, c2, c3 := sign, sign, sign, sign
		if len(b.counts) > 0 {
			c := b.counts[i : i+4 : i+4]
			c0, c1, c2, c3 = sign*int64(c[0]), sign*int64(c[1]), sign*int64(c[2]), sign*int64(c[3])
		}
		counts[n0] += c0
		counts[n1] += c1
		counts[n2] += c2
		counts[n3] += c3
	}
	for ; i < len(numbers); i++ {
		counts[numbers[i]] += sign * b.count(i)
	}
}
