package association

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"judou/internal/topk"
	"judou/internal/units"
	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
	"judou/query/scope"
	"judou/query/search"
)

// This file counts and ranks whole words, where items.go has characters and strings.

func (it *items) wordCollocates(ctx context.Context, searched *scope.Scope, searcher *search.Searcher, req CollocatesRequest) (Result, error) {
	text, err := wordscan.Open(searched, it.Tags)
	if err != nil {
		return Result{}, err
	}
	searcher.Scope = text.Scope
	near, err := it.countNear(ctx, text, searcher, req)
	if err != nil {
		return Result{}, err
	}
	result, err := it.rankWords(&near.Words, it.counterOf(ctx, text), func(count, frequency, total int64) Table {
		return Table{count, near.size, frequency - count, total - near.size, near.hits}
	})
	result.Evidence, result.Notes = searcher.Evidence(), wordscan.JoinNotes(searcher.Notes(), text.Notes)
	return result, err
}

// frequentWords returns the words of a text that can reach the least count, and the number of all.
func (it *items) frequentWords(ctx context.Context, text *wordscan.Text) (*wordcount.Words, int64, error) {
	words := new(wordcount.Words)
	size, err := text.Count(ctx, it.leastOfForm(), words.Append)
	return words, size, err
}

// leastOfForm returns the count below which one written form cannot matter.
func (it *items) leastOfForm() int64 {
	if it.anyScript { // the counts of a word's forms add up
		return 1
	}
	return it.MinCount
}

// A counter returns the counts of some words in a text, by their ids, and that text's size.
type counter func(words *wordcount.Vocabulary) (counts []int64, size int64, err error)

func (it *items) counterOf(ctx context.Context, text *wordscan.Text) counter {
	return func(words *wordcount.Vocabulary) ([]int64, int64, error) {
		if !it.anyScript {
			return text.Frequencies(ctx, words)
		}
		all, size, err := it.allWords(ctx, text)
		return countsIn(all, words), size, err
	}
}

// allWords returns every word of a text, and its size.
func (it *items) allWords(ctx context.Context, text *wordscan.Text) (*wordcount.Vocabulary, int64, error) {
	all := new(wordcount.Vocabulary)
	size, err := text.Count(ctx, 1, func(word []uint16, count int64) { all.Add(word, count) })
	if it.anyScript {
		all, _ = joinScripts(&all.Words)
	}
	return all, size, err
}

func countsIn(all, words *wordcount.Vocabulary) (counts []int64) {
	for id := range words.Len() {
		counts = append(counts, all.CountOf(words.Word(id)))
	}
	return counts
}

// rankWords scores the words that were found, given their counts there and in a text, and that text's size.
func (it *items) rankWords(found *wordcount.Words, frequencies counter, tableOf func(count, inText, size int64) Table) (Result, error) {
	spelling := found.Word
	if it.anyScript {
		var joined *wordcount.Vocabulary
		joined, spelling = joinScripts(found)
		found = &joined.Words
	}
	ids := make([]int, 0, found.Len())
	for id, count := range found.Counts {
		if word := found.Word(id); count >= it.MinCount && it.isListed(word) && (it.Punctuation || !wordscan.IsPunctuation(word)) {
			ids = append(ids, id)
		}
	}
	// The first rows are nearly always among the commoner words, which are far quicker to look up than all. A rarer
	// word scores highest if it occurs nowhere else, and that bound says whether the rest are needed.
	for least := it.likelyCount(found.Counts, ids); ; least = 0 {
		var words wordcount.Vocabulary
		var chosen []int
		for _, id := range ids {
			if found.Counts[id] >= least {
				words.Add(found.Word(id), found.Counts[id])
				chosen = append(chosen, id)
			}
		}
		inText, size, err := frequencies(&words)
		if err != nil {
			return Result{}, err
		}
		rows := it.bestRows(len(chosen),
			func(i int) Table { return tableOf(words.Counts[i], inText[i], size) },
			func(i int) []uint16 { return spelling(chosen[i]) })
		bound := tableOf(least, least, size)
		bound.OtherCount = 0
		if len(chosen) == len(ids) || rows[len(rows)-1].Score > bound.Score(it.Measure) {
			return Result{Rows: rows, Distinct: int64(len(ids))}, nil
		}
	}
}

// likelyCount returns a count that many times as many words reach as rows are wanted, or 0.
func (it *items) likelyCount(counts []int64, ids []int) int64 {
	const wordsPerRow = 20
	if it.Limit == 0 || it.Limit > len(ids)/wordsPerRow || it.Measure == MI || it.Measure == LogRatio { // those two favour rare words
		return 0
	}
	var byBits [64]int
	for _, id := range ids {
		byBits[bits.Len64(uint64(counts[id]))-1]++
	}
	bit := len(byBits) - 1
	for reached := 0; reached+byBits[bit] < it.Limit*wordsPerRow; bit-- {
		reached += byBits[bit]
	}
	return 1 << bit
}

// bestRows returns the first rows of n words, in the order of [CompareRows].
func (it *items) bestRows(n int, table func(i int) Table, word func(i int) []uint16) (rows []Row) {
	type scored struct {
		score float64
		i     int
	}
	best := topk.New(n, it.Limit, func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(table(b.i).Count, table(a.i).Count), units.Compare(word(a.i), word(b.i)))
	})
	for i := range n {
		best.Add(scored{table(i).Score(it.Measure), i})
	}
	sorted := best.Sorted()
	rows = slices.Grow(rows, len(sorted))
	for _, s := range sorted {
		rows = append(rows, Row{units.String(word(s.i)), s.score, table(s.i)})
	}
	return rows
}

// isListed reports whether the lexicon, if there is one, has a word.
func (it *items) isListed(word []uint16) bool {
	if it.lexicon == nil {
		return true
	}
	if it.listed == nil {
		it.listed = new(wordcount.Vocabulary)
		for w := range it.lexicon.Len() {
			listed := units.Fold(it.lexicon.Word(w))
			if it.anyScript {
				listed = units.Fold(search.OneScript(listed))
			}
			it.listed.Add(listed, 1)
		}
	}
	return it.listed.CountOf(word) > 0
}

// joinScripts adds up the simplified and traditional forms of each word, and spells it as the commonest.
func joinScripts(words *wordcount.Words) (joined *wordcount.Vocabulary, spelling func(id int) []uint16) {
	joined = new(wordcount.Vocabulary)
	var commonest []int
	for id, count := range words.Counts {
		at := joined.Add(units.Fold(search.OneScript(words.Word(id))), count)
		if at == len(commonest) {
			commonest = append(commonest, id)
		} else if old := commonest[at]; count > words.Counts[old] || count == words.Counts[old] && units.Compare(words.Word(id), words.Word(old)) < 0 {
			commonest[at] = id
		}
	}
	return joined, func(id int) []uint16 { return words.Word(commonest[id]) }
}
