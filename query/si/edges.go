package si

import (
	"math/bits"
	"slices"
	"sync"

	"judou/internal/char"
	"judou/internal/units"
)

// Edges has bit i set where a piece, or a break, starts at position i. The bit
// of position 0 is meaningless.
type Edges []uint64

// Has reports whether there is an edge before position i.
func (e Edges) Has(i int) bool { return e[i>>6]>>(i&63)&1 != 0 }

func (e Edges) set(i int, edge bool) {
	if e[i>>6] &^= 1 << (i & 63); edge {
		e[i>>6] |= 1 << (i & 63)
	}
}

// A unit's kind is its isSI and needsCare bits, and above them its kind of run.
const (
	isSI      = 1
	needsCare = 2 // two of these in a row may not be cut apart: a run, or a surrogate pair
)

type lazyKinds struct {
	once  sync.Once
	table *[1 << 16]uint8
}

func (c *Cutter) kindTable() *[1 << 16]uint8 {
	c.kinds.once.Do(func() {
		kinds := new([1 << 16]uint8)
		for u, level := range c.basic {
			switch run := char.RunOf(rune(u)); {
			case units.IsSurrogate(uint16(u)):
				kinds[u] = needsCare
			case level != Never && run != char.NoRun:
				kinds[u] = isSI | needsCare | uint8(run)<<2
			case level != Never:
				kinds[u] = isSI
			}
		}
		c.kinds.table = kinds
	})
	return c.kinds.table
}

// Edges returns the cuts at the set's Top, reusing buf. lines has the form of
// [index.Segment.Lines]. It classifies 64 units at a time without a branch, and
// then corrects the few gaps inside runs, surrogate pairs and matched strings.
func (c *Cutter) Edges(buf Edges, lines []uint16) Edges {
	kinds := c.kindTable()
	words := (len(lines) + 63) / 64
	edges := slices.Grow(buf[:0], words)[:words]
	var astral []int
	var lastSI, lastCare uint64
	for w := range edges {
		var block *[64]uint16
		if rest := lines[w*64:]; len(rest) >= 64 {
			block = (*[64]uint16)(rest)
		} else {
			block = new([64]uint16) // padded with NUL, which is a break
			copy(block[:], rest)
		}
		si, care := classify(kinds, block)
		edge := si | si<<1 | lastSI
		for both := care & (care<<1 | lastCare); both != 0; both &= both - 1 {
			i := w*64 + bits.TrailingZeros64(both)
			if units.IsTrail(lines[i]) {
				astral = append(astral, i-1)
			} else if kinds[lines[i]] == kinds[lines[i-1]] {
				edge &^= both & -both
			}
		}
		edges[w], lastSI, lastCare = edge, si>>63, care>>63
	}
	edges[words-1] &= ^uint64(0) >> (64*words - len(lines))

	for _, i := range astral {
		r := units.At(lines, i)
		edges.set(i, c.Gap(units.Before(lines, i), r) != Never)
		edges.set(i+2, c.Gap(r, units.At(lines, i+2)) != Never)
	}
	for _, m := range c.Matches(nil, lines) {
		for i := m.Start; i <= m.End; i++ {
			edges.set(i, i == m.Start || i == m.End)
		}
	}
	return edges
}

func classify(kinds *[1 << 16]uint8, block *[64]uint16) (si, care uint64) {
	// Multiplying by gather moves the low bit of each byte into the top byte.
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	for i := 0; i < 64; i += 8 {
		u := (*[8]uint16)(block[i:])
		x := uint64(kinds[u[0]]) | uint64(kinds[u[1]])<<8 | uint64(kinds[u[2]])<<16 | uint64(kinds[u[3]])<<24 |
			uint64(kinds[u[4]])<<32 | uint64(kinds[u[5]])<<40 | uint64(kinds[u[6]])<<48 | uint64(kinds[u[7]])<<56
		si = si>>8 | x&lowBits*gather&(0xFF<<56)
		care = care>>8 | x>>1&lowBits*gather&(0xFF<<56)
	}
	return si, care
}
