// Package split cuts a corpus at its segmentation indicators, and counts the pieces.
package split

import (
	"cmp"
	"context"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/query/internal/counting"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// Bounds of the memory budget, in bytes.
const (
	DefaultMemory = 2 << 30
	LeastMemory   = 32 << 20
)

// A Request asks for the distinct pieces of a split.
type Request struct {
	si.Set
	In []string // patterns that select documents

	MinCount       int64
	MinLen, MaxLen int   // in characters; 0 is no bound
	Limit          int   // the most pieces wanted; 0 is all
	Memory         int64 // the budget in bytes; 0 is DefaultMemory
}

// A Piece is folded text, with its SI adjunction frequency.
type Piece struct {
	Text  string
	Count int64
}

// A Result holds the pieces, and does not depend on the snapshot. Close it after use.
type Result struct {
	// Distinct is the number of pieces that pass the filters, whatever the Limit.
	Distinct int64
	// Evidence names the word evidence behind the top N, if any.
	Evidence string

	counter *counting.Counter
}

// Count splits the corpus. It takes time in proportion to the text.
func Count(ctx context.Context, snapshot *store.Snapshot, req Request) (*Result, error) {
	if req.MinCount < 0 || req.MinLen < 0 || req.MaxLen < 0 || req.Limit < 0 {
		return nil, message.BadRequest("{param min-count}, {param min-len}, {param max-len} and {param limit} cannot be negative")
	}
	if req.MaxLen > 0 && req.MinLen > req.MaxLen {
		return nil, message.BadRequest("{param min-len} %d is more than {param max-len} %d", req.MinLen, req.MaxLen)
	}
	req.Memory = cmp.Or(req.Memory, DefaultMemory)
	if req.Memory < LeastMemory {
		return nil, message.BadRequest("{param memory}: a split needs at least %d MB", LeastMemory>>20)
	}
	s, err := scope.New(snapshot, req.In)
	if err != nil {
		return nil, err
	}
	cutter, err := si.New(ctx, s, req.Set)
	if err != nil {
		return nil, err
	}
	return count(ctx, s, cutter, req)
}

func count(ctx context.Context, s *scope.Scope, cutter *si.Cutter, req Request) (*Result, error) {
	tally, err := s.Snapshot.Tally()
	if err != nil {
		return nil, err
	}
	c := counting.New(counting.Options{
		Starts: starts(tally.Freq, cutter), Size: s.Size.Chars, Workers: parallel.Workers(len(s.Stretches)),
		MinCount: req.MinCount, MinLen: req.MinLen, MaxLen: req.MaxLen, Limit: req.Limit, Memory: req.Memory,
	})
	edges := make([]si.Edges, len(c.Writers))
	err = parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		lines, err := s.Lines(s.Stretches[i])
		if err != nil {
			return err
		}
		edges[worker] = cutter.Edges(edges[worker], lines)
		c.Writers[worker].AddSplit(lines, edges[worker])
		return c.Writers[worker].Err()
	})
	if err == nil {
		err = c.Count(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return &Result{c.Distinct, cutter.Evidence, c}, nil
}

// starts leaves out the breaks, which are no pieces. An SI that forms no run starts no long one.
func starts(freq index.Counts, cutter *si.Cutter) (starts index.Counts) {
	for _, c := range freq {
		if cutter.Level(c.Char) != si.Never && char.RunOf(c.Char) == char.NoRun {
			c.N = 0
		}
		if char.ClassOf(c.Char) != char.Break {
			starts = append(starts, c)
		}
	}
	return starts
}

// All yields the pieces by falling count, and then by code point. An error ends the sequence.
func (r *Result) All(yield func(Piece, error) bool) {
	if err := r.counter.Each(func(text string, count int64) bool { return yield(Piece{text, count}, nil) }); err != nil {
		yield(Piece{}, err)
	}
}

// Close removes the temporary file, if there is one.
func (r *Result) Close() { r.counter.Close() }
