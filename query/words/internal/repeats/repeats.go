// Package repeats finds the maximal repeats of a corpus, with their counts and
// what is known of their neighbours. A string is maximal when neither side is
// always the same character; any other is a fragment of a longer one.
//
// Each place in the text gives a record: the symbol before it and the 13 from it
// on. All occurrences of a string start with the same two symbols, so records
// are divided into buckets by a hash of those, and each bucket is walked in cache
// like a suffix tree. When the records outgrow the memory budget, the text is
// read again for each range of buckets. The counts are exact either way.
package repeats

import (
	"context"
	"math/bits"
	"runtime"
	"slices"
	"sort"

	"judou/internal/message"
	"judou/internal/parallel"
	"judou/query/iws"
)

// MaxLength is the length of the longest repeat.
const MaxLength = 12

// A Request says which repeats to find.
type Request struct {
	MinCount int64
	// MayRaise lets the minimum count rise until the repeats fit in Memory.
	MayRaise bool
	Memory   int64
	Evidence iws.Evidence
	SIs      []rune // besides breaks, punctuation, digits and Latin letters
}

const (
	window      = MaxLength + 2
	recordBytes = 32
	nearUnits   = 512 // about a paragraph or two
)

// Tests lower these, so that a small text takes the paths of a large one.
var (
	bucketRecords int64 = 16 << 10  // so that a bucket stays in a core's cache
	shardMemory   int64 = 128 << 20 // of the budget for each worker that reads
)

type record struct {
	symbols  [window]uint16
	position uint32 // twice the [Repeat.Position], plus 1 after a digit
}

// A shard is the run of passages that one worker reads, so that records keep the order of the text.
type shard struct {
	passages []passage
	sizes    []int // its records in each bucket
	encoded  []uint16
}

type counter struct {
	*Table
	text       *Text
	shards     []shard
	bucketBits int
}

// Count finds the repeats. It takes time in proportion to the text, and one
// quick reading more each time that its records fill 40% of the memory.
func Count(ctx context.Context, text *Text, req Request) (*Table, error) {
	alphabet, err := newAlphabet(ctx, text, req)
	if err != nil {
		return nil, err
	}
	c := &counter{Table: &Table{alphabet: alphabet, mayRaise: req.MayRaise, near: 2 * nearUnits >> text.shift}, text: text}
	c.minCount.Store(req.MinCount)
	c.bucketBits = min(bits.Len64(uint64(text.length/bucketRecords)), maxPairBits)
	c.divide(int(1 + req.Memory/shardMemory))
	if err := c.countPairs(ctx); err != nil {
		return nil, err
	}
	starts := make([]int, 1<<c.bucketBits+1)
	for b := range 1 << c.bucketBits {
		starts[b+1] = starts[b]
		for _, s := range c.shards {
			starts[b+1] += s.sizes[b]
		}
	}
	total := starts[len(starts)-1]
	c.Repeats = make([]Repeat, 0, min(req.Memory/4/repeatBytes, int64(total)))
	if err := c.walkAll(ctx, starts, min(total, int(req.Memory*4/10/recordBytes))); err != nil {
		return nil, err
	}
	if total > 1<<20 {
		runtime.GC() // lets what follows reuse the records' memory
	}
	c.buildIndex()
	return c.Table, nil
}

func (c *counter) divide(most int) {
	c.shards = make([]shard, min(most, parallel.Workers(len(c.text.passages))))
	for _, p := range c.text.passages {
		s := &c.shards[(p.offset+int64(p.End-p.Start)/2)*int64(len(c.shards))/c.text.length]
		s.passages = append(s.passages, p)
	}
}

// read gives each shard's passages to visit, as symbols: the first is the edge before the passage.
func (c *counter) read(ctx context.Context, visit func(shard int, p passage, lines, symbols []uint16)) error {
	return parallel.Each(ctx, len(c.shards), func(_, i int) error {
		s := &c.shards[i]
		for _, p := range s.passages {
			lines, err := c.text.scope.Lines(p.Stretch)
			if err != nil {
				return err
			}
			s.encoded = c.encode(s.encoded, lines)
			visit(i, p, lines, s.encoded)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil
	})
}

func (c *counter) walkAll(ctx context.Context, starts []int, room int) error {
	records := make([]record, room)
	walkers := make([]walker, min(parallel.Workers(len(starts)-1), 2*len(c.shards)))
	idle := make(chan *walker, len(walkers))
	for i := range walkers {
		walkers[i].table = c.Table
		idle <- &walkers[i]
	}
	for first := 0; first < len(starts)-1; {
		base := starts[first]
		end := sort.SearchInts(starts, base+room+1) - 1
		if end == first {
			return message.Errorf("{param memory}: one pair of characters is so common here that it needs %d MB", (starts[first+1]-base)*recordBytes*10/4>>20+1)
		}
		if err := c.partition(ctx, records, starts[first:end], first); err != nil {
			return err
		}
		err := parallel.Each(ctx, end-first, func(_, i int) error {
			w := <-idle
			defer func() { idle <- w }()
			return c.add(w.walk(records[starts[first+i]-base : starts[first+i+1]-base]))
		})
		if err != nil {
			return err
		}
		first = end
	}
	return nil
}

// partition fills records with the buckets from first on, one for each of starts.
func (c *counter) partition(ctx context.Context, records []record, starts []int, first int) error {
	next := make([][]int, len(c.shards))
	at := slices.Clone(starts)
	for i, s := range c.shards {
		next[i] = make([]int, len(starts))
		for b := range starts {
			next[i][b], at[b] = at[b]-starts[0], at[b]+s.sizes[first+b]
		}
	}
	shift := uint(32 - c.bucketBits)
	return c.read(ctx, func(shard int, p passage, lines, symbols []uint16) {
		var chosen [partitionBlock]uint16
		next := next[shard]
		for base := 0; base < len(symbols)-window; base += partitionBlock {
			block := symbols[base+1 : min(len(symbols), base+partitionBlock+2)]
			for _, i := range chosen[:choose(block, &chosen, uint64(first)<<shift, uint64(len(starts))<<shift)] {
				i := base + int(i)
				b := int(uint64(pairHash(symbols[i+1], symbols[i+2]))>>shift) - first
				r := &records[next[b]]
				r.symbols, r.position = [window]uint16(symbols[i:]), uint32((p.offset+int64(i))>>c.text.shift)<<1
				if lines[i]-'0' < 10 && symbols[i] == edge { // a clause starts at the same place in both
					r.position++
				}
				next[b]++
			}
		}
	})
}

const partitionBlock = 2048

// choose lists, without a branch, the places where a pair starts whose hash is in a range.
func choose(block []uint16, chosen *[partitionBlock]uint16, from, span uint64) (n int) {
	a := block[0]
	for i, b := range block[1:] {
		chosen[n&(partitionBlock-1)] = uint16(i)
		inRange := uint64(pairHash(a, b)-uint32(from)) - span
		n += int(inRange & (rare - uint64(a)) & (rare - uint64(b)) >> 63)
		a = b
	}
	return n
}

const maxPairBits = 21

// pairs counts neighbouring symbols by hash. Collisions can only add, and the
// counts serve only to estimate the [Table.Association] across a repeat's ends.
type pairs struct {
	counts []uint32
	shift  uint
}

func (p *pairs) count(a, b uint16) uint32 { return p.counts[pairHash(a, b)>>(p.shift&31)] }

func pairHash(a, b uint16) uint32 {
	return uint32((uint64(a)<<16 | uint64(b)) * 0x9E3779B97F4A7C15 >> 32)
}

// countPairs counts the symbols, their pairs, and each shard's records in each bucket.
func (c *counter) countPairs(ctx context.Context) error {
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
	err := c.read(ctx, func(shard int, _ passage, _, symbols []uint16) {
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
			sizes[slot>>(pairBits-c.bucketBits)] += int(n)
			if i > 0 {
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

// Association says how strongly two symbols go together. Strength rises from 0 to 1
// with their mutual information. Exclusivity is P(a | b) · P(b | a).
func (t *Table) Association(a, b uint16) (strength, exclusivity float32) {
	return t.associationOf(a, b, t.pairs.count(a, b))
}

func (t *Table) associationOf(a, b uint16, pairCount uint32) (strength, exclusivity float32) {
	const chance = 8 // strength is a half for a pair this many times commoner than chance
	fa, fb, n := t.freq[a], t.freq[b], float32(pairCount)
	if n > fa {
		n = fa
	}
	if n > fb {
		n = fb
	}
	return n / (n + 1 + chance*fa*fb/float32(t.Size)), n * n / (fa * fb)
}
