package frequency

import (
	"context"

	"judou/internal/parallel"
	"judou/internal/wordcount"
	"judou/query/scope"
)

// DP is half the sum, over the documents, of |v − s|: v is the document's share of the item's
// hits, and s its share of all words. That equals 1 − Σ min(v, s), to which a document with no hit
// adds nothing. A spread sums the numerators of the lesser shares, so the order of the documents cannot change it.
type spread struct{ documents, hits, words int64 }

func (s *spread) dp(hits, words int64) float64 {
	return max(0, 1-float64(s.hits)/float64(hits)-float64(s.words)/float64(words))
}

// A documentCounter counts some items in one document after another, by their [wordcount.Vocabulary.Number].
type documentCounter struct {
	reader
	index    *wordcount.Index // nil unless the items are single words
	batch    wordcount.Batch
	counts   []int64
	seen     []uint32 // starts with the numbers that this document has
	distinct int
	spreads  []spread
}

// add has no branch, since whether a word is listed or new cannot be foretold.
func (w *documentCounter) add(numbers ...uint32) {
	counts, seen, distinct := w.counts, w.seen, w.distinct
	for _, number := range numbers {
		seen[distinct] = number
		distinct += int(uint64(counts[number]-1) >> 63)
		counts[number]++
	}
	w.distinct = distinct
}

// count returns the number of words in a stretch.
func (w *documentCounter) count(st scope.Stretch) (words int64, err error) {
	if w.index == nil {
		return w.read(st)
	}
	return w.text.EachBatch(st, &w.batch, func() { w.add(w.index.Numbers(&w.batch)...) })
}

// endDocument adds a document of some words to the spreads. totals are the items' counts in the whole text.
func (w *documentCounter) endDocument(words int64, totals []int64) {
	for _, number := range w.seen[:w.distinct] {
		count := w.counts[number]
		w.counts[number] = 0
		if number == 0 {
			continue
		}
		s := &w.spreads[number-1]
		s.documents++
		if float64(count)*float64(w.Words) <= float64(words)*float64(totals[number-1]) {
			s.hits += count
		} else {
			s.words += words
		}
	}
	w.distinct = 0
}

// disperse reads the text, and returns the spread of each item.
func (l *List) disperse(ctx context.Context, items *wordcount.Vocabulary) ([]spread, error) {
	documents, err := l.text.Documents()
	if err != nil {
		return nil, err
	}
	var index *wordcount.Index
	if l.request.Longest == 1 && !l.request.ByTag {
		index = wordcount.NewIndex(items)
	} else {
		items.Loosen()
	}
	workers := make([]*documentCounter, min(8, parallel.Workers(len(documents))))
	for i := range workers {
		w := &documentCounter{index: index, counts: make([]int64, items.Len()+1), seen: make([]uint32, items.Len()+2), spreads: make([]spread, items.Len())}
		w.reader = reader{List: l, visit: func(item []uint16) { w.add(uint32(items.Number(item))) }}
		workers[i] = w
	}
	err = parallel.EachOn(ctx, len(workers), len(documents), func(worker, i int) error {
		w, words := workers[worker], int64(0)
		for _, p := range documents[i].Places {
			more, err := w.count(scope.Stretch{Segment: p.Segment, Start: p.Start, End: p.End})
			if err != nil {
				return err
			}
			words += more
		}
		w.endDocument(words, items.Counts)
		return nil
	})
	spreads := workers[0].spreads
	for _, w := range workers[1:] {
		for id, s := range w.spreads {
			spreads[id] = spread{spreads[id].documents + s.documents, spreads[id].hits + s.hits, spreads[id].words + s.words}
		}
	}
	return spreads, err
}
