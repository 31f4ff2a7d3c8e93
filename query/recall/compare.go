package recall

import (
	"cmp"
	"context"

	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/topk"
	"judou/store"
)

// A Comparison says what going from one request to another does to recall.
type Comparison struct {
	// Before and After have a row for each category, in the same order.
	Before, After Result
	Won, Lost     Changes
}

// Changes are the words that only one of two requests recalls.
type Changes struct {
	Count int
	// Words are the first of them: by falling frequency in the lexicon, then
	// shorter before longer, then by code point.
	Words []Change
}

// A Change is a word as the request that misses it sees it: the reason says
// why a word that is won was missed before, and why one that is lost is missed now.
type Change struct {
	Word
	Freq int64 // in the lexicon; 0 for none
}

// Compare measures two requests, each for one value of N, on one lexicon. It
// lists up to limit words won and as many lost; 0 is all. It costs no more
// than two calls of [Measure], and a little for each word that changes.
func Compare(ctx context.Context, snapshot *store.Snapshot, before, after Request, limit int) (Comparison, error) {
	if !before.isSingle() || !after.isSingle() || limit < 0 {
		return Comparison{}, message.BadRequest("a comparison takes one value of --top on each side, neither --per nor --growth, and no negative limit")
	}
	lexicon, err := Lexicon(snapshot, cmp.Or(before.Lexicon, after.Lexicon))
	if err != nil {
		return Comparison{}, err
	}
	if after.Lexicon != "" && after.Lexicon != lexicon.Name {
		return Comparison{}, message.BadRequest("a comparison takes one lexicon, not %s and %s", lexicon.Name, after.Lexicon)
	}
	freqs, err := lexicon.Freqs()
	if err != nil {
		return Comparison{}, err
	}
	var (
		requests = [2]Request{before, after}
		searches [2]*search
		results  [2]Result
		recalled [2][]bool
	)
	err = parallel.Each(ctx, len(requests), func(_, i int) error {
		requests[i].Lexicon = lexicon.Name
		s, err := searchAll(ctx, snapshot, requests[i])
		if err != nil {
			return err
		}
		searches[i], recalled[i] = s, s.recalled()
		results[i] = Result{s.appendRows(nil, s.seen, Row{Chars: s.scope.Size.Chars}), lexicon.Name, s.cutter.Evidence}
		return nil
	})
	if err != nil {
		return Comparison{}, err
	}
	var missed [2][]int // by one side only
	for w, was := range recalled[0] {
		if is := recalled[1][w]; is && !was {
			missed[0] = append(missed[0], w)
		} else if was && !is {
			missed[1] = append(missed[1], w)
		}
	}
	return Comparison{results[0], results[1], searches[0].changes(missed[0], freqs, limit), searches[1].changes(missed[1], freqs, limit)}, nil
}

// recalled reports, for each word, whether it is a piece.
func (s *search) recalled() []bool {
	recalled := make([]bool, s.words.Len())
	for w := range recalled {
		recalled[w] = s.reason(s.seen, s.bestSpelling(s.seen, w)) == Piece
	}
	return recalled
}

// changes orders some missed words, and spells out the first of them.
func (s *search) changes(missed []int, freqs []int64, limit int) Changes {
	order := func(a, b int) int {
		if freqs[a] != freqs[b] {
			return cmp.Compare(freqs[b], freqs[a])
		}
		return cmp.Or(len(s.words.Units(a))-len(s.words.Units(b)), a-b)
	}
	best := topk.New(len(missed), limit, order)
	for _, w := range missed {
		best.Add(w)
	}
	first := best.Sorted()
	changes := Changes{len(missed), make([]Change, len(first))}
	for i, w := range first {
		changes.Words[i] = Change{s.word(w), freqs[w]}
	}
	return changes
}
