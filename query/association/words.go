package association

import (
	"cmp"
	"context"

	"judou/internal/topk"
	"judou/internal/units"
	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
	"judou/query/scope"
	"judou/query/search"
)

// This file counts whole words, where the others count characters and strings.

func (it *items) wordCollocates(ctx context.Context, searched *scope.Scope, searcher *search.Searcher, req CollocatesRequest) (Result, error) {
	text, err := wordscan.Open(searched, it.Tags)
	if err != nil {
		return Result{}, err
	}
	type worker struct {
		wordcount.Vocabulary
		hits, size int64
	}
	workers := make([]*worker, max(1, searcher.Workers()))
	for i := range workers {
		workers[i] = new(worker)
	}
	searcher.Scope = text.Scope
	err = searcher.Each(ctx, req.Pattern, func(n int, hits *search.Hits) error {
		w := workers[n]
		w.hits += int64(len(hits.Starts))
		return search.Window{Left: req.Left, Right: req.Right}.EachNeighbourhood(hits, text.Snapshot, text, func(near *search.Neighbourhood) {
			for k, m := range near.Marks {
				if near.Nearest[k] >= 0 {
					w.size++
					if near.Wanted[m.Tag] {
						w.Add(near.Word(m), 1)
					}
				}
			}
		})
	})
	if err != nil {
		return Result{}, err
	}
	all := workers[0]
	for _, w := range workers[1:] {
		all.Merge(&w.Vocabulary)
		all.hits, all.size = all.hits+w.hits, all.size+w.size
	}
	result, err := it.rankWords(ctx, &all.Vocabulary, text, func(count, frequency, total int64) Table {
		return Table{count, all.size, frequency - count, total - all.size, all.hits}
	})
	result.Evidence, result.Notes = searcher.Evidence(), wordscan.JoinNotes(searcher.Notes(), text.Notes)
	return result, err
}

func (it *items) wordKeywords(ctx context.Context, focus, other *scope.Scope) (Result, error) {
	text, err := wordscan.Open(focus, it.Tags)
	if err != nil {
		return Result{}, err
	}
	against, err := wordscan.Open(other, it.Tags)
	if err != nil {
		return Result{}, err
	}
	found, size, err := it.frequentWords(ctx, text)
	if err != nil {
		return Result{}, err
	}
	result, err := it.rankWords(ctx, found, against, func(count, elsewhere, otherSize int64) Table {
		return Table{Count: count, Size: size, OtherCount: elsewhere, OtherSize: otherSize}
	})
	result.Notes = wordscan.JoinNotes(text.Notes, against.Notes)
	return result, err
}

// frequentWords returns the words of a text that can reach the least count, and the number of all.
func (it *items) frequentWords(ctx context.Context, text *wordscan.Text) (*wordcount.Vocabulary, int64, error) {
	words, least := new(wordcount.Vocabulary), it.MinCount
	if it.anyScript { // the counts of a word's forms add up
		least = 1
	}
	size, err := text.Count(ctx, least, func(word []uint16, count int64) { words.Add(word, count) })
	return words, size, err
}

// rankWords scores the words that were found, given their counts there and in a text, and that text's size.
func (it *items) rankWords(ctx context.Context, found *wordcount.Vocabulary, text *wordscan.Text, tableOf func(count, inText, size int64) Table) (result Result, err error) {
	spelling := found.Word
	var inText []int64
	var size int64
	if it.anyScript {
		var other *wordcount.Vocabulary
		other, size, err = it.frequentWords(ctx, text)
		found, spelling = joinScripts(found)
		other, _ = joinScripts(other)
		for id := range found.Len() {
			inText = append(inText, other.CountOf(found.Word(id)))
		}
	} else {
		inText, size, err = text.Frequencies(ctx, found)
	}
	if err != nil {
		return result, err
	}
	type scored struct {
		score float64
		id    int
	}
	listed := it.listed()
	best := topk.New(found.Len(), it.Limit, func(a, b scored) int { // as CompareRows
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(found.Counts[b.id], found.Counts[a.id]), units.Compare(spelling(a.id), spelling(b.id)))
	})
	for id, count := range found.Counts {
		if word := found.Word(id); count >= it.MinCount && listed(word) && (it.Punctuation || !wordscan.IsPunctuation(word)) {
			result.Distinct++
			best.Add(scored{tableOf(count, inText[id], size).Score(it.Measure), id})
		}
	}
	for _, s := range best.Sorted() {
		result.Rows = append(result.Rows, Row{units.String(spelling(s.id)), s.score, tableOf(found.Counts[s.id], inText[s.id], size)})
	}
	return result, nil
}

// listed returns a test of whether the lexicon, if there is one, has a word.
func (it *items) listed() func(word []uint16) bool {
	if it.lexicon == nil {
		return func([]uint16) bool { return true }
	}
	var words wordcount.Vocabulary
	for w := range it.lexicon.Len() {
		word := units.Fold(it.lexicon.Word(w))
		if it.anyScript {
			word = units.Fold(search.OneScript(word))
		}
		words.Add(word, 1)
	}
	return func(word []uint16) bool { return words.CountOf(word) > 0 }
}

// joinScripts adds up the simplified and traditional forms of each word, and spells it as the commonest.
func joinScripts(words *wordcount.Vocabulary) (joined *wordcount.Vocabulary, spelling func(id int) []uint16) {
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
