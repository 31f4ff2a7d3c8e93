package words

import (
	"context"
	"slices"
	"sync/atomic"

	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/store"
	"judou/word"
)

// DictionaryTokens is the size of corpus that [Result.Dictionary] scales its counts to. It is about
// eight times that of jieba's own dictionary, so that the corpus's usage outweighs jieba's.
const DictionaryTokens = 500_000_000

// Dictionary returns the words that would help another segmenter, in the result's order. It cuts the
// text with the built-in model, adapted, and drops the strings that are seldom one word there, such as
// phrases. Each Count is then of whole words, in [DictionaryTokens]. It takes the snapshot that gave the result.
func (r *Result) Dictionary(ctx context.Context, snapshot *store.Snapshot) ([]Word, error) {
	in, _, err := r.request.scopes(snapshot)
	if err != nil || len(r.Words) == 0 {
		return nil, err
	}
	model, err := adapted(ctx, in)
	if err != nil {
		return nil, err
	}
	places := make(map[string]int, len(r.Words))
	for i := range r.Words {
		places[r.Words[i].Text] = i
	}
	counts := make([]atomic.Int64, len(r.Words))
	var tokens atomic.Int64
	err = parallel.Each(ctx, len(in.Stretches), func(_, i int) error {
		lines, err := in.Lines(in.Stretches[i])
		cutter := model.NewCutter()
		var text []byte
		for len(lines) > 0 {
			end := slices.Index(lines, '\n')
			spans := cutter.CutUnits(lines[:end])
			tokens.Add(int64(len(spans)))
			for _, span := range spans {
				text = units.AppendUTF8(text[:0], lines[span.Start:span.End])
				if place, listed := places[string(text)]; listed {
					counts[place].Add(1)
				}
			}
			lines = lines[end+1:]
		}
		return err
	})
	var kept []Word
	for i, w := range r.Words {
		const leastShare = 0.2
		if whole := float64(counts[i].Load()); whole >= leastShare*float64(w.Count) {
			w.Count = int64(whole*DictionaryTokens/float64(tokens.Load())) + 1
			kept = append(kept, w)
		}
	}
	return kept, err
}

// adapted learns from an equal share of each stretch.
func adapted(ctx context.Context, in *scope.Scope) (*word.Model, error) {
	var sample [][]uint16
	share := min(1, word.AdaptSample/float64(in.Size.Chars))
	for _, st := range in.Stretches {
		lines, err := in.Lines(st)
		if err != nil {
			return nil, err
		}
		sample = append(sample, lines[:int(share*float64(len(lines)))])
	}
	return word.Builtin().Adapt(ctx, slices.Values(sample))
}
