package association

import (
	"cmp"
	"context"
	"errors"

	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
	"judou/query/tagged"
	"judou/store"
)

// Totals spare a long series of requests for keywords from counting the text of Against for each. It is counted
// once, and each request subtracts what it shares with In. The requests must be made within one View of a
// store, one at a time, and differ only in In. The zero value is ready for use.
type Totals struct {
	items    *items
	requests int
	strings  tally
	words    *wordcount.Vocabulary
	size     int64 // in words
}

// begin notes a request, and returns its items.
func (t *Totals) begin(snapshot *store.Snapshot, req KeywordsRequest) (*items, error) {
	if t.items == nil {
		it, err := openItems(snapshot, req.Scoring, req.AnyScript)
		if err != nil {
			return nil, err
		}
		t.items = it
	}
	t.requests++
	return t.items, nil
}

// stringsElsewhere returns the count of each item in the other text, given those in the focus.
func (t *Totals) stringsElsewhere(ctx context.Context, texts contrast, inFocus tally) (count func(item int) int64, err error) {
	if t.requests == 1 {
		counts, err := t.items.count(ctx, texts.other)
		return counts.of, err
	}
	if t.strings == nil {
		counts, err := t.items.count(ctx, texts.reference)
		if err != nil {
			return nil, err
		}
		t.strings = counts
	}
	shared, err := texts.reference.Without(texts.other)
	if err != nil {
		return nil, err
	}
	var inShared tally
	if shared.Count == texts.focus.Count {
		inShared = inFocus
	} else if shared.Count > 0 {
		inShared, err = t.items.count(ctx, shared)
	}
	return func(item int) int64 { return t.strings.of(item) - inShared.of(item) }, err
}

// wordsElsewhere returns a counter for the other text. The words that it is given must have their counts in the focus.
func (t *Totals) wordsElsewhere(ctx context.Context, texts contrast, other *wordscan.Text, focusSize int64) (counter, error) {
	if t.requests <= t.costInRequests(other) {
		return t.items.counterOf(ctx, other), nil
	}
	if t.words == nil {
		reference, err := other.Of(texts.reference)
		if err != nil {
			return nil, err
		}
		words, size, err := t.items.allWords(ctx, reference)
		if err != nil {
			return nil, err
		}
		t.words, t.size = words, size
	}
	shared, err := texts.reference.Without(texts.other)
	if err != nil {
		return nil, err
	}
	inShared := func(words *wordcount.Vocabulary) ([]int64, int64, error) { return words.Counts, focusSize, nil }
	if shared.Count < texts.focus.Count {
		text, err := other.Of(shared)
		if errors.Is(err, tagged.ErrNoWords) {
			return t.countWords, nil
		} else if err != nil {
			return nil, err
		}
		inShared = t.items.counterOf(ctx, text)
	}
	return counter(t.countWords).minus(inShared), nil
}

// costInRequests returns about how many requests cost as much as listing all the words of a text.
func (t *Totals) costInRequests(text *wordscan.Text) int {
	switch {
	case t.items.anyScript: // each lists them all anyway
		return 1
	case text.HasTags(): // each scans the text, since the stored counts have no tags
		return 2
	}
	return 8
}

// countWords is the counter of the whole reference.
func (t *Totals) countWords(words *wordcount.Vocabulary) ([]int64, int64, error) {
	return countsIn(t.words, words), t.size, nil
}

// minus returns a counter for c's text without a part of it.
func (c counter) minus(part counter) counter {
	return func(words *wordcount.Vocabulary) ([]int64, int64, error) {
		counts, size, err := c(words)
		inPart, partSize, partErr := part(words)
		if err := cmp.Or(err, partErr); err != nil {
			return nil, 0, err
		}
		for id, n := range inPart {
			counts[id] -= n
		}
		return counts, size - partSize, nil
	}
}
