// Package split cuts a corpus at its segmentation indicators, and counts the pieces.
//
// A corpus has millions of distinct pieces, far more than fit in a cache. So the
// pieces are first dealt into partitions by their first character, and then each
// partition is counted and sorted by itself. Partitions are ranges of code
// points, so the final order needs no comparison of text between them. Whatever
// exceeds the memory budget goes to a temporary file.
package split

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"judou/internal/request"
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

	runs  []run
	limit int
	spill *spill
}

// A run is the pieces of one partition that share a count, each followed by "\n".
type run struct {
	count  int64
	pieces int64
	text   string
	extent // where the text is instead, if it was spilled
}

// Count splits the corpus. It takes time in proportion to the text.
func Count(ctx context.Context, snapshot *store.Snapshot, req Request) (*Result, error) {
	if req.MinCount < 0 || req.MinLen < 0 || req.MaxLen < 0 || req.Limit < 0 {
		return nil, request.Wrong("--min-count, --min-len, --max-len and --limit cannot be negative")
	}
	if req.MaxLen > 0 && req.MinLen > req.MaxLen {
		return nil, request.Wrong("--min-len %d is more than --max-len %d", req.MinLen, req.MaxLen)
	}
	if req.Memory = cmp.Or(req.Memory, DefaultMemory); req.Memory < LeastMemory {
		return nil, request.Wrong("--memory: a split needs at least %d MB", LeastMemory>>20)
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
	result := &Result{Evidence: cutter.Evidence, limit: req.Limit, spill: new(spill)}
	// Of the budget, 40% holds dealt pieces, 20% results and 20% tables. The rest is the collector's slack.
	dealt, err := deal(ctx, s, cutter, req.Memory*4/10, result.spill)
	if err == nil {
		c := &census{request: req, dealt: dealt, spill: result.spill, tableBytes: req.Memory / 5}
		c.resultBytes.Store(req.Memory / 5)
		result.runs, err = c.take(ctx)
		result.Distinct = c.distinct.Load()
	}
	if err != nil {
		result.Close()
		return nil, err
	}
	slices.SortStableFunc(result.runs, func(a, b run) int { return cmp.Compare(b.count, a.count) })
	return result, nil
}

// All yields the pieces by falling count, and then by code point. An error ends the sequence.
func (r *Result) All(yield func(Piece, error) bool) {
	left := r.limit
	for _, run := range r.runs {
		text := run.text
		if text == "" {
			data := make([]byte, run.size)
			if err := r.spill.read(data, run.extent); err != nil {
				yield(Piece{}, err)
				return
			}
			text = string(data)
		}
		for text != "" {
			end := strings.IndexByte(text, '\n')
			if left--; !yield(Piece{text[:end], run.count}, nil) || left == 0 {
				return
			}
			text = text[end+1:]
		}
	}
}

// Close removes the temporary file, if there is one.
func (r *Result) Close() { r.spill.close() }
