package association

import (
	"context"

	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
	"judou/query/scope"
)

// Totals spare a long series of requests for keywords from counting the words of Against for each. The requests
// must be on one state of a store, one at a time, and differ only in In. The zero value is ready for use.
type Totals struct {
	requests int
	words    *wordcount.Vocabulary
	size     int64
}

// worthCounting notes a request, and reports whether the series is long. Seeking a few words is far cheaper than listing all.
func (t *Totals) worthCounting() bool {
	const fewRequests = 8
	if t == nil {
		return false
	}
	t.requests++
	return t.requests > fewRequests
}

func (t *Totals) count(ctx context.Context, it *items, reference *scope.Scope) error {
	if t.words != nil {
		return nil
	}
	text, err := wordscan.Open(reference, it.Tags)
	if err != nil {
		return err
	}
	words, size, err := it.allWords(ctx, text)
	if err == nil {
		t.words, t.size = words, size
	}
	return err
}

// counter counts in the reference outside a focus. The words that it is given have their counts in the focus.
func (t *Totals) counter(holdsFocus bool, focusSize int64) counter {
	return func(words *wordcount.Vocabulary) ([]int64, int64, error) {
		counts := countsIn(t.words, words)
		if !holdsFocus {
			return counts, t.size, nil
		}
		for id := range counts {
			counts[id] -= words.Counts[id]
		}
		return counts, t.size - focusSize, nil
	}
}
