package wordcount

import (
	"math/bits"
	"slices"

	"judou/internal/char"
)

// A Batch is a few thousand words as keys, so that each step of counting them is one tight loop.
// The zero value is empty. It is not safe for concurrent use.
type Batch struct {
	// keys holds a short word as in a [Vocabulary]. A longer one is 0 in the place of a first
	// unit, and above that its index in long.
	keys    []uint64
	long    [][]uint16
	counts  []uint16 // of each key; empty if each is 1
	numbers []uint32
}

// unitMasks keeps the first n units of a key. Its length spares a check of the index.
var unitMasks = [8]uint64{0, 1<<16 - 1, 1<<32 - 1, 1<<48 - 1, 1<<64 - 1}

func load(text []uint16) uint64 {
	w := (*[keyUnits]uint16)(text)
	return uint64(w[0]) | uint64(w[1])<<16 | uint64(w[2])<<32 | uint64(w[3])<<48
}

// Len returns the number of words.
func (b *Batch) Len() int { return len(b.keys) }

func (b *Batch) key(word []uint16) uint64 {
	if isShort(word) {
		return keyOf(word)
	}
	b.long = append(b.long, word)
	return uint64(len(b.long)-1) << 16
}

// Cut makes the batch the cells of a text that starts at position from. edges has a bit for
// each position at which a cell starts, as one must at from and after the text.
func (b *Batch) Cut(text []uint16, edges []uint64, from int) {
	b.long, b.counts = b.long[:0], b.counts[:0]
	keys, n, start := slices.Grow(b.keys[:0], len(text))[:len(text)], 0, 0
	for base := -(from & 63); start < len(text); base += 64 {
		x := edges[(from+base)>>6]
		if base <= 0 {
			x &= ^uint64(1) << (from & 63)
		}
		if base+64+keyUnits <= len(text) {
			n, start, x = cutShort(keys, text, n, start, base, x)
		}
		for ; x != 0 && start < len(text); x &= x - 1 {
			end := base + bits.TrailingZeros64(x)
			keys[n], n, start = b.key(text[start:end]), n+1, end
		}
	}
	b.keys = keys[:n]
}

// cutShort takes the cells that end at the bits of x, up to the first that is not short. It
// calls nothing, and so keeps all in registers.
//
//go:noinline
func cutShort(keys []uint64, text []uint16, n, start, base int, x uint64) (int, int, uint64) {
	for ; x != 0; x &= x - 1 {
		end := base + bits.TrailingZeros64(x)
		if end-start > keyUnits || text[start] == 0 || text[end-1] == 0 {
			break
		}
		keys[n] = load(text[start:start+keyUnits]) & unitMasks[(end-start)&7]
		n, start = n+1, end
	}
	return n, start, x
}

// DropBreaks removes the cells that start with a break.
func (b *Batch) DropBreaks() {
	keys, n := b.keys, 0
	for _, key := range keys {
		first := uint16(key)
		if first == 0 {
			first = b.long[key>>16][0]
		}
		keys[n] = key
		if char.ClassOf(rune(first)) != char.Break {
			n++
		}
	}
	b.keys = keys[:n]
}

// Keep keeps the cells whose bit is set. They are numbered from first, and block returns the bits from 64×i on.
func (b *Batch) Keep(first int, block func(i int) uint64) {
	keys, n := b.keys, 0
	for i := 0; i < len(keys); {
		x := block((first+i)>>6) >> ((first + i) & 63)
		for end := min(len(keys), (first+i)|63+1-first); i < end; i++ {
			keys[n] = keys[i]
			n, x = n+int(x&1), x>>1
		}
	}
	b.keys = keys[:n]
}

func (b *Batch) count(i int) int64 {
	if len(b.counts) == 0 {
		return 1
	}
	return int64(b.counts[i])
}

// AddBatch adds each word of a batch, with its count times sign.
func (v *Vocabulary) AddBatch(b *Batch, sign int64) {
	for 2*(v.Len()+len(b.keys)) >= len(v.slots) {
		v.grow()
	}
	for i, key := range b.keys {
		if uint16(key) == 0 {
			v.Add(b.long[key>>16], sign*b.count(i))
			continue
		}
		s := v.placeShort(key)
		if s.key == 0 {
			*s = slot{key, v.Len() + 1}
			v.text = append(v.text, uint16(key), uint16(key>>16), uint16(key>>32), uint16(key>>48))
			v.text = v.text[:len(v.text)-bits.LeadingZeros64(key)/16]
			v.ends, v.Counts = append(v.ends, len(v.text)), append(v.Counts, 0)
		}
		v.Counts[s.number-1] += sign * b.count(i)
	}
}

func (v *Vocabulary) placeShort(key uint64) *slot {
	for i := home(key, len(v.slots)); ; i = (i + 1) & (len(v.slots) - 1) {
		if s := &v.slots[i]; s.key == key || s.key == 0 {
			return s
		}
	}
}
