package words

import (
	"context"
	"slices"
	"sync/atomic"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/words/internal/repeats"
)

// Particular is how many times commoner, per character, a word must be in the
// text searched than in that of [Request.Against].
const Particular = 10

// A recount counts a list of words in other text.
type recount struct {
	sieve *index.Sieve
	place []int // in the list, of each word of the sieve
}

func newRecount(words []Word) (*recount, error) {
	lexicon, err := Lexicon(words)
	if err != nil {
		return nil, err
	}
	r := &recount{lexicon.Sieve(index.AllWords(lexicon)), make([]int, len(words))}
	for i := range words {
		w, _ := lexicon.Find(units.Fold(words[i].Text))
		r.place[w] = i
	}
	return r, nil
}

// add adds the occurrences in s to counts, and returns the places in the list whose counts were 0.
func (r *recount) add(ctx context.Context, s *scope.Scope, counts []atomic.Int64) ([]int, error) {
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
	r, err := newRecount(words)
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
