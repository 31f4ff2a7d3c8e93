package frequency

import (
	"context"
	"math"

	"judou/internal/parallel"
	"judou/internal/wordcount"
	"judou/query/scope"
	"judou/store"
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

// add has no branch, since whether a word is listed or new is unpredictable.
func (w *documentCounter) add(numbers ...uint32) {
	counts, seen, distinct := w.counts, w.seen, w.distinct
	for _, number := range numbers {
		seen[distinct] = number
		distinct += int(uint64(counts[number]-1) >> 63)
		counts[number]++
	}
	w.distinct = distinct
}

// count counts the items of a document, and returns its number of words.
func (w *documentCounter) count(d *store.Document) (words int64, err error) {
	// In a document with more characters than there are items, it is quicker to look for those seen afterwards.
	dense := w.index != nil && d.Size.Chars > int64(len(w.counts))
	for i := 0; i < len(d.Places) && err == nil; i++ {
		st := scope.Stretch{Segment: d.Places[i].Segment, Start: d.Places[i].Start, End: d.Places[i].End}
		var more int64
		switch {
		case dense:
			more, err = w.text.EachBatch(st, &w.batch, func() { w.index.Tally(&w.batch, 1, w.counts) })
		case w.index != nil:
			more, err = w.text.EachBatch(st, &w.batch, func() { w.add(w.index.Numbers(&w.batch)...) })
		default:
			more, err = w.read(st)
		}
		words += more
	}
	for number := 0; dense && number < len(w.counts); number++ {
		w.seen[w.distinct] = uint32(number)
		w.distinct += int(uint64(-w.counts[number]) >> 63)
	}
	return words, err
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
		isLess := int64(math.Float64bits(float64(float64(count)*float64(w.Words))-float64(float64(words)*float64(totals[number-1])))) >> 63 // -1 or 0, with no branch
		s.hits, s.words = s.hits+count&isLess, s.words+words&^isLess
	}
	w.distinct = 0
}

// An itemFilter rejects most of the items that a list lacks, by their length and the units at their ends.
type itemFilter [1 << 16]bool

func newItemFilter(items *wordcount.Vocabulary) *itemFilter {
	f := new(itemFilter)
	for id := range items.Len() {
		f[f.slot(items.Word(id))] = true
	}
	return f
}

func (*itemFilter) slot(item []uint16) uint16 {
	return uint16((uint32(item[0])<<16 + uint32(item[len(item)-1]) + uint32(len(item))<<12) * 0x9E3779B1 >> 16)
}

// disperse reads the text, and returns the spread of each item.
func (l *List) disperse(ctx context.Context, items *wordcount.Vocabulary) ([]spread, error) {
	documents, err := l.text.Documents()
	if err != nil {
		return nil, err
	}
	var index *wordcount.Index
	var filter *itemFilter
	if l.request.Longest == 1 && !l.request.ByTag {
		index = wordcount.NewIndex(items)
	} else {
		items.MakeSparse()
		filter = newItemFilter(items)
	}
	workers := make([]*documentCounter, min(8, parallel.Workers(len(documents))))
	for i := range workers {
		w := &documentCounter{index: index, counts: make([]int64, items.Len()+1), seen: make([]uint32, items.Len()+2), spreads: make([]spread, items.Len())}
		w.reader = reader{List: l, visit: func(item []uint16) {
			if filter[filter.slot(item)] {
				w.add(uint32(items.Number(item)))
			}
		}}
		workers[i] = w
	}
	err = parallel.EachOn(ctx, len(workers), len(documents), func(worker, i int) error {
		words, err := workers[worker].count(documents[i])
		workers[worker].endDocument(words, items.Counts)
		return err
	})
	spreads := workers[0].spreads
	for _, w := range workers[1:] {
		for id, s := range w.spreads {
			spreads[id] = spread{spreads[id].documents + s.documents, spreads[id].hits + s.hits, spreads[id].words + s.words}
		}
	}
	return spreads, err
}
