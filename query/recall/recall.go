// Package recall measures how much of a lexicon falls out of a split.
//
// A word is a piece for exactly those top N with both ≤ N < inner, where inner is
// the least level of a gap inside the word, and both is the least, over its
// occurrences, of the larger level of the two gaps around it. So one pass over
// the evidence gives every N at once. The evidence comes from the stored
// witnesses, and from a scan for the words that they leave in doubt.
package recall

import (
	"context"
	"errors"
	"slices"
	"strings"

	"judou/internal/message"
	"judou/internal/parallel"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// Limits of a request.
const (
	MaxTops   = 100_001
	MaxGrowth = 1000
	MaxRows   = 10_000_000
)

// A Request asks for the recall of a lexicon.
type Request struct {
	si.Set
	// Tops lists the values of N to report. If it is empty, Set.Top is the only one.
	Tops []int
	// Lexicon may be "" if the store has only one.
	Lexicon string
	In      []string // patterns that select documents
	// Per gives a group of rows for each "collection", "doc" or value of a metadata key.
	Per string
	// EqualSize cuts each group to the size of the smallest that has a value.
	EqualSize bool
	// Growth gives rows for this many equal steps of corpus size.
	Growth int
	// AnyScript counts a word when it, or a spelling of it in the other script,
	// counts. That takes a scan of the text.
	AnyScript bool
}

// A Row is the recall of one category of words. Recalled, Cumulative and
// OneSide count words, out of Size.
type Row struct {
	Group    string
	Chars    int64 // of the text behind the row
	Top      int
	Category string // "total", "name", "place" or "org"

	Size, Recalled, Cumulative, OneSide int
}

// Rate returns a count of words as a share of the category.
func (r Row) Rate(words int) float64 { return float64(words) / float64(r.Size) }

// A Result has its rows by group, then size, then N, then category. A category
// with no words has no rows.
type Result struct {
	Rows     []Row
	Lexicon  string
	Evidence string // the word evidence behind the top N, if any
}

// Measure answers a request. For a set of characters over the default classes it
// reads no text; otherwise it scans for the few words that are in doubt.
func Measure(ctx context.Context, snapshot *store.Snapshot, req Request) (Result, error) {
	s, lexicon, err := req.open(snapshot)
	if err != nil {
		return Result{}, err
	}
	return MeasureIn(ctx, s, lexicon, req)
}

func (req *Request) open(snapshot *store.Snapshot) (*scope.Scope, *store.Lexicon, error) {
	lexicon, err := Lexicon(snapshot, req.Lexicon)
	if err != nil {
		return nil, nil, err
	}
	s, err := scope.New(snapshot, req.In)
	return s, lexicon, err
}

// Lexicon opens the named lexicon or, for "", the store's only one.
func Lexicon(snapshot *store.Snapshot, name string) (*store.Lexicon, error) {
	switch names := snapshot.LexiconNames(); {
	case name != "":
	case len(names) == 0:
		return nil, errors.New("the store has no lexicon; add one with `judou lexicon add` or `judou lexicon derive`")
	case len(names) > 1:
		return nil, message.BadRequest("choose a lexicon with --lexicon: %s", strings.Join(names, ", "))
	default:
		name = names[0]
	}
	return snapshot.Lexicon(name)
}

// MeasureIn is like [Measure], with the scope and the lexicon given outright.
func MeasureIn(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, req Request) (Result, error) {
	switch {
	case req.Growth < 0 || req.Growth > MaxGrowth:
		return Result{}, message.BadRequest("--growth %d: use 1 to %d steps", req.Growth, MaxGrowth)
	case req.EqualSize && req.Per == "":
		return Result{}, message.BadRequest("--equal-size needs --per")
	}
	q, err := newQuestion(ctx, s, lexicon, req)
	if err != nil {
		return Result{}, err
	}
	groups, err := s.Groups(req.Per)
	if err != nil {
		return Result{}, err
	}
	if len(groups)*max(1, req.Growth)*len(q.tops)*len(categories) > MaxRows {
		return Result{}, message.BadRequest("the groups, steps and values of N make more than %d rows; ask for fewer", MaxRows)
	}
	smallest := s.Size.Chars
	for _, g := range groups {
		if g.Size.Chars > 0 && g.Value != "" {
			smallest = min(smallest, g.Size.Chars)
		}
	}
	rows := make([][]Row, len(groups))
	err = parallel.Each(ctx, len(groups), func(_, i int) error {
		size := groups[i].Size.Chars
		if req.EqualSize {
			size = min(size, smallest)
		}
		steps, err := stepsOf(groups[i].Scope, size, req.Growth)
		if err != nil {
			return err
		}
		search := q.newSearch()
		for _, step := range steps {
			if err := search.add(ctx, step.Stretches); err != nil {
				return err
			}
			rows[i] = q.appendRows(rows[i], search.seen, Row{Group: groups[i].Value, Chars: step.Chars})
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	return Result{slices.Concat(rows...), lexicon.Name, q.cutter.Evidence}, nil
}

func stepsOf(s *scope.Scope, size int64, growth int) ([]scope.Step, error) {
	if growth <= 1 && size == s.Size.Chars {
		return []scope.Step{{Stretches: s.Stretches, Chars: size}}, nil
	}
	sizes := make([]int64, max(1, growth))
	n := int64(len(sizes))
	for i := range n {
		sizes[i] = (size*(i+1) + n - 1) / n
	}
	return s.Steps(sizes)
}
