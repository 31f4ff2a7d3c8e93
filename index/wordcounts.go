package index

// A stored table of words also lists each distinct word with its count, so that the
// frequencies in a whole segment need no scan. The list is nearly sorted, and each word
// leaves out the units, up to three, that it shares with the one before:
//
//	head    uvarint: (count - 1) × 32 + shared units × 8 + min(other units, 7)
//	length  uvarint: the other units, only if they are 7 or more
//	units   the other units, two bytes each

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	"judou/internal/blob"
)

// EachCount visits each distinct word of the segment with its count, in no promised order.
// word is good until visit returns. It reports false, and visits none, if the segment
// has no table, or has pending parts.
func (w *Words) EachCount(visit func(word []uint16, count int)) (listed bool, err error) {
	list, err := blob.All[byte](w.table, wordsCounts)
	listed = len(list) > 0
	word := make([]uint16, 0, 16)
	for len(list) > 0 {
		head, size := uint64(list[0]), 1
		if head >= 0x80 {
			head, size = binary.Uvarint(list)
		}
		word, list = word[:head>>3&3], list[size:]
		other := head & 7
		if other == 7 {
			other, size = binary.Uvarint(list)
			list = list[size:]
		}
		for range other {
			word, list = append(word, binary.LittleEndian.Uint16(list)), list[2:]
		}
		visit(word, int(head>>5)+1)
	}
	return listed, err
}

// packCounts returns the list for the builder's words.
func (b *WordBuilder) packCounts() (list []byte) {
	short, long := map[uint64]uint32{}, map[string]uint32{} // a short word is its units, from the top down
	start, cell := 0, -1
	for i, x := range b.edges {
		for ; x != 0; x &= x - 1 {
			end := i<<6 + bits.TrailingZeros64(x)
			switch word := b.text[start:end]; {
			case cell < 0 || b.cells[cell] == 0:
			case len(word) <= 4 && word[len(word)-1] != 0:
				var key uint64
				for _, u := range word {
					key = key<<16 | uint64(u)
				}
				short[key<<(64-16*len(word))]++
			default:
				long[blob.String(blob.Raw(word))]++
			}
			start, cell = end, cell+1
		}
	}
	var last []uint16
	add := func(word []uint16, count uint32) {
		shared := 0
		for shared < min(3, len(word), len(last)) && word[shared] == last[shared] {
			shared++
		}
		other := uint64(len(word) - shared)
		list = binary.AppendUvarint(list, uint64(count-1)<<5|uint64(shared)<<3|min(other, 7))
		if other >= 7 {
			list = binary.AppendUvarint(list, other)
		}
		list, last = append(list, blob.Raw(word[shared:])...), append(last[:0], word[:min(3, len(word))]...)
	}
	for _, key := range slices.Sorted(maps.Keys(short)) {
		word := [4]uint16{uint16(key >> 48), uint16(key >> 32), uint16(key >> 16), uint16(key)}
		add(word[:4-bits.TrailingZeros64(key)/16], short[key])
	}
	for _, word := range slices.Sorted(maps.Keys(long)) {
		add(blob.View[uint16]([]byte(word)), long[word])
	}
	return list
}
