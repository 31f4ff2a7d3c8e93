// Package frequency lists the words and n-grams of a corpus, with their dispersion.
//
// One pass over the words counts them. Dispersion needs those totals, so a second pass counts,
// document by document, only the rows that are wanted.
package frequency

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf16"

	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/seq"
	"judou/internal/topk"
	"judou/internal/units"
	"judou/internal/wordcount"
	"judou/query/internal/counting"
	"judou/query/internal/wordscan"
	"judou/query/scope"
	"judou/store"
)

// Limits and defaults of a request.
const (
	MaxNgram      = 8
	DefaultMemory = 2 << 30
)

// rowBytes is four times what a row takes, so that a batch of them leaves room for the rest.
const rowBytes = 800

// bytesPerChar is more than a list of all the words takes, for each character of a varied corpus. Counting
// them takes under half a byte.
const bytesPerChar = 8

// A Request asks for a frequency list. The zero value lists single words.
type Request struct {
	In []string // patterns that select documents
	// Shortest and Longest are the lengths of the n-grams, in words; 0 is 1. None crosses a line.
	Shortest, Longest int
	// Tags keeps the items whose words all have one of these tags or classes.
	Tags []string
	// ByTag gives an item a row for each way that it is tagged.
	ByTag bool
	// Punctuation keeps the items that hold a mark.
	Punctuation bool
	MinCount    int64
	Limit       int   // the most rows wanted; 0 is all
	Memory      int64 // beyond which a temporary file is used
}

// A Row is a folded word, or several with spaces between them.
type Row struct {
	Text, Tags       string
	Count, Documents int64
	// DP is Gries's deviation of proportions over the documents: 0 if the item is spread as
	// all words are, and near 1 if it keeps to a small part.
	DP float64
}

// A List lives as long as its snapshot. Close it after use.
type List struct {
	Words    int64 // in the text, punctuation included
	Distinct int64 // the rows, whatever the Limit
	Notes    []error

	request Request
	text    *wordscan.Text
	counter *counting.Counter // nil if the rows are in words
	words   []countedWord
}

// Count answers a request.
func Count(ctx context.Context, snapshot *store.Snapshot, req Request) (*List, error) {
	req.Shortest, req.Memory = cmp.Or(req.Shortest, 1), cmp.Or(req.Memory, DefaultMemory)
	req.Longest = cmp.Or(req.Longest, req.Shortest)
	if req.Shortest < 1 || req.Longest < req.Shortest || req.Longest > MaxNgram {
		return nil, message.BadRequest("{param ngram}: use a length from 1 to %d, or a range such as 2-3", MaxNgram)
	}
	if req.Limit < 0 || req.MinCount < 0 {
		return nil, message.BadRequest("{param limit} and {param min-count} cannot be negative")
	}
	selected, err := scope.New(snapshot, req.In)
	if err != nil {
		return nil, err
	}
	text, err := wordscan.Open(selected, req.Tags)
	if err != nil {
		return nil, err
	}
	l := &List{Notes: text.Notes, request: req, text: text}
	fits := text.Size.Chars*bytesPerChar < req.Memory || req.Limit > 0 && int64(req.Limit)*rowBytes+text.Size.Chars/2 < req.Memory
	if req.Longest == 1 && !req.ByTag && fits {
		err = l.countWords(ctx)
	} else {
		err = l.countItems(ctx)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close removes the temporary file, if there is one.
func (l *List) Close() {
	if l.counter != nil {
		l.counter.Close()
	}
}

func (l *List) countWords(ctx context.Context) (err error) {
	req := &l.request
	best := topk.New(int(l.text.Size.Chars), max(1, req.Limit), commonerFirst)
	l.Words, err = l.text.Count(ctx, req.MinCount, func(word []uint16, count int64) {
		if !req.Punctuation && wordscan.IsPunctuation(word) {
			return
		}
		l.Distinct++
		if req.Limit == 0 {
			l.words = append(l.words, countedWord{slices.Clone(word), count})
		} else if best.Admits(countedWord{word, count}) {
			best.Add(countedWord{slices.Clone(word), count})
		}
	})
	l.words = append(l.words, best.Sorted()...)
	slices.SortFunc(l.words, commonerFirst)
	return err
}

type countedWord struct {
	text  []uint16
	count int64
}

func commonerFirst(a, b countedWord) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return units.Compare(a.text, b.text)
}

func (l *List) countItems(ctx context.Context) error {
	req := &l.request
	tally, err := l.text.Snapshot.Tally()
	if err != nil {
		return err
	}
	readers := make([]*reader, max(1, parallel.Workers(len(l.text.Stretches))))
	l.counter = counting.New(counting.Options{
		Starts: tally.Freq, Size: l.text.Size.Chars * int64(req.Longest*(req.Longest-req.Shortest+1)), Workers: len(readers),
		MinCount: req.MinCount, Limit: req.Limit, Memory: req.Memory * 3 / 4,
	})
	for i := range readers {
		readers[i] = &reader{List: l, visit: l.counter.Writers[i].Add}
	}
	var words atomic.Int64
	err = parallel.Each(ctx, len(l.text.Stretches), func(worker, i int) error {
		n, err := readers[worker].read(l.text.Stretches[i])
		words.Add(n)
		return cmp.Or(err, l.counter.Writers[worker].Err())
	})
	if err == nil {
		err = l.counter.Count(ctx)
	}
	l.Words, l.Distinct = words.Load(), l.counter.Distinct
	return err
}

// All yields the rows by falling count, and then by code point. An error ends the sequence.
func (l *List) All(ctx context.Context) iter.Seq2[Row, error] {
	return seq.Of(func(emit func(Row) error) error {
		batch := new(wordcount.Vocabulary)
		err := l.eachItem(func(item []uint16, count int64) (err error) {
			batch.Add(item, count)
			if int64(batch.Len()) > l.request.Memory/rowBytes {
				batch, err = new(wordcount.Vocabulary), l.emitRows(ctx, batch, emit)
			}
			return err
		})
		if err != nil || batch.Len() == 0 {
			return err
		}
		return l.emitRows(ctx, batch, emit)
	})
}

// eachItem visits the items in the order of their rows, until visit fails.
func (l *List) eachItem(visit func(item []uint16, count int64) error) error {
	if l.counter == nil {
		return seq.EachOf(l.words, func(w countedWord) error { return visit(w.text, w.count) })
	}
	var failure error
	err := l.counter.Each(func(text string, count int64) bool {
		failure = visit(utf16.Encode([]rune(text)), count)
		return failure == nil
	})
	return cmp.Or(failure, err)
}

// emitRows reads the text once for the dispersion of some items, and emits their rows.
func (l *List) emitRows(ctx context.Context, items *wordcount.Vocabulary, emit func(Row) error) error {
	spreads, err := l.disperse(ctx, items)
	for id := 0; id < items.Len() && err == nil; id++ {
		count, s := items.Counts[id], &spreads[id]
		text, tags, _ := strings.Cut(units.String(items.Word(id)), "\t")
		err = emit(Row{text, tags, count, s.documents, s.dp(count, l.Words)})
	}
	return err
}
