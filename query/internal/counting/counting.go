// Package counting counts and orders millions of distinct strings.
//
// That is far more than fit in a cache. So the strings, which it calls pieces, are
// first sorted into partitions by their first character, and then each partition is
// counted and sorted by itself. Partitions are ranges of code points, so the final
// order needs no comparison of text between them. Whatever exceeds the memory
// budget goes to a temporary file.
package counting

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"judou/index"
	"judou/internal/tuning"
)

// Options describe a counter.
type Options struct {
	// Starts has each character that a wanted piece can start with, and about how
	// many pieces of several units do. Other pieces must be of one unit, and are dropped.
	Starts  index.Counts
	Size    int64 // about how many characters will be added
	Workers int

	MinCount       int64
	MinLen, MaxLen int // in characters; 0 is no bound
	Limit          int // the most pieces wanted; 0 is all
	// Memory is the budget in bytes. Of it, 40% holds added pieces, 20% results and
	// 20% tables. The rest is the collector's slack.
	Memory int64
}

// A Counter takes pieces from its writers, and then gives their counts. Close it after use.
type Counter struct {
	Writers []*Writer // one for each worker
	// Distinct is the number of pieces that pass the filters, whatever the Limit.
	Distinct int64

	options     Options
	spill       spill
	partitionOf *[1 << 16]uint16 // by a piece's first unit
	firstUnits  [][]uint16       // of each partition
	runs        []run
}

// A run is the pieces of one partition that share a count, each followed by "\n".
type run struct {
	count  int64
	pieces int64
	text   string
	extent // where the text is instead, if it was spilled
}

// A tablePool reuses tables by unit. A question that is asked for each of many
// small groups would otherwise spend most of its time collecting them.
type tablePool[T any] struct{ sync.Pool }

var (
	partitionTables tablePool[uint16]
	singleTables    tablePool[int64]
)

func (p *tablePool[T]) get() *[1 << 16]T {
	table, found := p.Get().(*[1 << 16]T)
	if !found {
		return new([1 << 16]T)
	}
	clear(table[:])
	return table
}

// New returns a counter with nothing in it.
func New(o Options) *Counter {
	c := &Counter{options: o, partitionOf: partitionTables.get()}
	budget := o.Memory * 4 / 10 / int64(o.Workers)
	c.divide(max(1, min(o.Size/int64(tuning.PartitionChars), budget/(4*chunkUnits), 4096)))
	n := len(c.firstUnits)
	for range o.Workers {
		c.Writers = append(c.Writers, &Writer{
			partitionOf: c.partitionOf, singles: singleTables.get(), open: make([][]uint16, n), full: make([][][]uint16, n), spilled: make([][]extent, n),
			room: budget - int64(n)*2*chunkUnits, spill: &c.spill,
		})
	}
	return c
}

// divide cuts the code points into ranges that start about equally many pieces.
func (c *Counter) divide(partitions int64) {
	var total, sum int64
	for _, start := range c.options.Starts {
		total += start.N
	}
	var current []uint16
	for _, start := range c.options.Starts {
		first := uint16(start.Char)
		if start.Char > 0xFFFF {
			first = uint16(0xD800 + (start.Char-0x10000)>>10)
		}
		if len(current) == 0 || current[len(current)-1] != first {
			if sum > total/partitions {
				c.firstUnits, current, sum = append(c.firstUnits, current), nil, 0
			}
			current, c.partitionOf[first] = append(current, first), uint16(len(c.firstUnits))
		}
		sum += start.N
	}
	c.firstUnits = append(c.firstUnits, current)
}

// Count counts and orders what the writers were given, and then lets go of them.
func (c *Counter) Count(ctx context.Context) (err error) {
	s := &sorter{Counter: c, tableBytes: c.options.Memory / 5}
	s.resultBytes.Store(c.options.Memory / 5)
	c.runs, err = s.countAll(ctx)
	for _, w := range c.Writers {
		singleTables.Put(w.singles)
	}
	partitionTables.Put(c.partitionOf)
	c.Distinct, c.Writers, c.partitionOf = s.distinct.Load(), nil, nil
	slices.SortStableFunc(c.runs, func(a, b run) int { return cmp.Compare(b.count, a.count) })
	return err
}

// Each visits the pieces by falling count and then by code point, until visit returns false.
func (c *Counter) Each(visit func(text string, count int64) bool) error {
	left := c.options.Limit
	for _, run := range c.runs {
		text := run.text
		if text == "" {
			data := make([]byte, run.size)
			if err := c.spill.read(data, run.extent); err != nil {
				return err
			}
			text = string(data)
		}
		for text != "" {
			end := strings.IndexByte(text, '\n')
			left--
			if !visit(text[:end], run.count) || left == 0 {
				return nil
			}
			text = text[end+1:]
		}
	}
	return nil
}

// Spilled reports whether a temporary file is in use.
func (c *Counter) Spilled() bool { return c.spill.file != nil }

// Close removes the temporary file, if there is one.
func (c *Counter) Close() { c.spill.close() }
