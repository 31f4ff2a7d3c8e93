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
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"judou/index"
	"judou/internal/message"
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

// New returns a counter with nothing in it.
func New(o Options) *Counter {
	c := &Counter{options: o, partitionOf: new([1 << 16]uint16)}
	budget := o.Memory * 4 / 10 / int64(o.Workers)
	c.divide(max(1, min(o.Size/int64(tuning.PartitionChars), budget/(4*chunkUnits), 4096)))
	n := len(c.firstUnits)
	for range o.Workers {
		c.Writers = append(c.Writers, &Writer{
			partitionOf: c.partitionOf, open: make([][]uint16, n), full: make([][][]uint16, n), spilled: make([][]extent, n),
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
	c.Distinct, c.Writers = s.distinct.Load(), nil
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

// A spill is a temporary file, made on first use, that any goroutine can append to.
type spill struct {
	once sync.Once
	file *os.File
	err  error
	end  atomic.Int64
}

// An extent is a range of bytes in a spill.
type extent struct{ offset, size int64 }

func (s *spill) write(data []byte) (extent, error) {
	s.once.Do(func() {
		s.file, s.err = os.CreateTemp("", "judou-pieces-")
		if s.err == nil {
			_ = os.Remove(s.file.Name()) // so that not even a crash leaves it; Windows refuses, and close tries again
		}
	})
	size := int64(len(data))
	at, err := extent{s.end.Add(size) - size, size}, s.err
	if err == nil {
		_, err = s.file.WriteAt(data, at.offset)
	}
	if err != nil {
		return at, message.Errorf("the job needs more than its memory, and its temporary file failed (TMPDIR names its folder): %w", err)
	}
	return at, nil
}

func (s *spill) read(data []byte, at extent) error {
	_, err := s.file.ReadAt(data, at.offset)
	return err
}

func (s *spill) close() {
	if s.file != nil {
		_ = s.file.Close() // nobody needs its content
		_ = os.Remove(s.file.Name())
		s.file = nil
	}
}
