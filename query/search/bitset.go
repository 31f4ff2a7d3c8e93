package search

import (
	"math/bits"
	"slices"
)

// A bitset has a bit for each position of a segment.
type bitset []uint64

func (b bitset) cleared(length int) bitset {
	words := length/64 + 1
	b = slices.Grow(b[:0], words)[:words]
	clear(b)
	return b
}

func (b bitset) setRange(first, last int) {
	for pos := max(0, first); pos <= last; pos = pos | 63 + 1 {
		b[pos>>6] |= ^uint64(0) << (pos & 63) & (^uint64(0) >> (63 - min(63, last-pos&^63)))
	}
}

// anyIn reports whether a bit from first to last is set.
func (b bitset) anyIn(first, last int) bool {
	for pos := first; pos <= last && pos>>6 < len(b); pos = pos | 63 + 1 {
		if x := b[pos>>6] >> (pos & 63); x != 0 {
			return pos+bits.TrailingZeros64(x) <= last
		}
	}
	return false
}

func (b bitset) appendTo(dst []uint32) []uint32 {
	for i, x := range b {
		for ; x != 0; x &= x - 1 {
			dst = append(dst, uint32(i<<6+bits.TrailingZeros64(x)))
		}
	}
	return dst
}
