package words

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/seq"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/words/internal/repeats"
	"judou/store"
)

// Particular is how many times commoner, per character, a word must be in the
// text searched than in that of [Request.Against].
const Particular = 10

// A listCounter counts a list of words in other text.
type listCounter struct {
	sieve *index.Sieve
	place []int // in the list, of each word of the sieve
}

func newListCounter(words []Word) (*listCounter, error) {
	lexicon, err := Lexicon(words)
	if err != nil {
		return nil, err
	}
	r := &listCounter{lexicon.Sieve(index.AllWords(lexicon)), make([]int, len(words))}
	for i := range words {
		w, _ := lexicon.Find(units.Fold(words[i].Text))
		r.place[w] = i
	}
	return r, nil
}

// add adds the occurrences in s to counts, and returns the places in the list whose counts were 0.
func (r *listCounter) add(ctx context.Context, s *scope.Scope, counts []atomic.Int64) ([]int, error) {
	fresh := make([][]int, parallel.Workers(len(s.Stretches)))
	err := parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		lines, err := s.Lines(s.Stretches[i])
		r.sieve.Scan(lines, func(w, start, end int) {
			if repeats.Whole(lines, start, end) && counts[r.place[w]].Add(1) == 1 {
				fresh[worker] = append(fresh[worker], r.place[w])
			}
		})
		return err
	})
	return slices.Concat(fresh...), err
}

func keepParticular(ctx context.Context, words []Word, in, against *scope.Scope) ([]Word, error) {
	r, err := newListCounter(words)
	if err != nil {
		return nil, err
	}
	counts := make([]atomic.Int64, len(words))
	_, err = r.add(ctx, against, counts)
	for i := range words {
		words[i].Against = counts[i].Load()
	}
	return slices.DeleteFunc(words, func(w Word) bool {
		return float64(w.Count)*float64(against.Size.Chars) < Particular*float64(w.Against)*float64(in.Size.Chars)
	}), err
}

// A Group is the words of a result that occur in some of its documents.
type Group struct {
	Value string
	Chars int64
	// Words keep the result's order, signals and examples. Only Count is the group's own.
	Words []Word
}

// Per yields a group for each value of a key of [store.Value], in
// order. It takes the snapshot that gave the result. An error ends the sequence.
func (r *Result) Per(ctx context.Context, snapshot *store.Snapshot, per string) iter.Seq2[Group, error] {
	return seq.Of(func(emit func(Group) error) error { return r.per(ctx, snapshot, per, emit) })
}

func (r *Result) per(ctx context.Context, snapshot *store.Snapshot, per string, emit func(Group) error) error {
	in, _, err := r.request.scopes(snapshot)
	if err != nil {
		return err
	}
	groups, err := in.Groups(per)
	if err != nil || len(r.Words) == 0 {
		return err
	}
	counter, err := newListCounter(r.Words)
	if err != nil {
		return err
	}
	counts := make([]atomic.Int64, len(r.Words))
	for _, g := range groups {
		places, err := counter.add(ctx, g.Scope, counts)
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return err
		}
		slices.Sort(places)
		words := make([]Word, len(places))
		for i, place := range places {
			words[i] = r.Words[place]
			words[i].Count = counts[place].Swap(0)
		}
		if err := emit(Group{g.Value, g.Size.Chars, words}); err != nil {
			return err
		}
	}
	return nil
}
