package repeats

import (
	"context"
	"math/bits"
)

const maxPairBits = 21

// pairs counts neighbouring symbols by hash. Collisions can only add, and the
// counts serve only as a hint of how firmly a repeat's neighbours hold its ends.
type pairs struct {
	counts []uint32
	shift  uint
}

func pairHash(a, b uint16) uint32 {
	return uint32((uint64(a)<<16 | uint64(b)) * 0x9E3779B97F4A7C15 >> 32)
}

// takeCensus counts the symbols, their pairs, and each shard's records in each bucket.
func (c *counter) takeCensus(ctx context.Context) error {
	pairBits := min(bits.Len64(uint64(c.text.length))+3, maxPairBits)
	c.pairs.shift = uint(32 - pairBits)
	type tally struct {
		pairs   []uint32
		symbols [][4]int64 // by whether an edge precedes, and whether one follows
	}
	tallies := make([]tally, len(c.shards))
	for i := range tallies {
		tallies[i] = tally{make([]uint32, 1<<pairBits), make([][4]int64, len(c.symbols))}
	}
	err := c.read(ctx, func(shard int, _ passage, symbols []uint16) {
		t, shift := tallies[shard], c.pairs.shift&31
		before, a := uint32(edge), uint32(symbols[1])
		for _, next := range symbols[2:] {
			b := uint32(next)
			t.symbols[a][((before-1)>>31|(b-1)>>31<<1)&3]++
			t.pairs[pairHash(uint16(a), next)>>shift] += (rare - a) & (rare - b) >> 31
			before, a = a, b
		}
	})
	c.pairs.counts = tallies[0].pairs
	for i, t := range tallies {
		sizes := make([]int, 1<<c.bucketBits)
		for slot, n := range t.pairs {
			if sizes[slot>>(pairBits-c.bucketBits)] += int(n); i > 0 {
				c.pairs.counts[slot] += n
			}
		}
		c.shards[i].sizes = sizes
		for code := firstSymbol; code < len(c.symbols); code++ {
			s, n := &c.symbols[code], t.symbols[code]
			all := n[0] + n[1] + n[2] + n[3]
			s.Count, s.Starts, s.Ends, c.Size = s.Count+all, s.Starts+n[1]+n[3], s.Ends+n[2]+n[3], c.Size+all
		}
	}
	c.freq = make([]float32, len(c.symbols))
	for code, s := range c.symbols {
		c.freq[code] = float32(s.Count)
	}
	return err
}

// Bond says how firmly two symbols hold together. Glue rises from 0 to 1 with
// their mutual information. Pull is P(a | b) · P(b | a).
func (t *Table) Bond(a, b uint16) (glue, pull float32) {
	const chance = 8 // glue is a half for a pair this many times commoner than chance
	fa, fb := t.freq[a], t.freq[b]
	n := float32(t.pairs.counts[pairHash(a, b)>>(t.pairs.shift&31)])
	if n > fa {
		n = fa
	}
	if n > fb {
		n = fb
	}
	return n / (n + 1 + chance*fa*fb/float32(t.Size)), n * n / (fa * fb)
}
