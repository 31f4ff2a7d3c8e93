package association

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/script"
	"judou/internal/wordcount"
	"judou/query/scope"
	"judou/query/search"
	"judou/store"
)

// DefaultMinCount keeps chance pairs out, which MI and log ratio would put first.
const DefaultMinCount = 3

// Scoring says what is counted, and how it is ranked.
type Scoring struct {
	// Unit is "word" or "char". By default it is "word" if all the text has words.
	Unit string
	// Tags keeps the words that have one of these tags or classes.
	Tags []string
	// Lexicon keeps only its words. With the unit "char" they count wherever they occur, in place of characters.
	Lexicon string
	// Measure is LogLikelihood by default.
	Measure Measure
	// MinCount drops rarer items; 0 is DefaultMinCount.
	MinCount int64
	// Punctuation keeps the items that are nothing else.
	Punctuation bool
	// Limit is the most rows wanted; 0 is all.
	Limit int
}

// A Row is one character or word, folded.
type Row struct {
	Text  string
	Score float64
	Table
}

// CompareRows gives the order of a [Result].
func CompareRows(a, b Row) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text))
}

// A Result has its rows by falling score, then by falling count, then by code point.
type Result struct {
	Rows     []Row
	Distinct int64            // the rows, whatever the Limit
	Evidence string           // the word evidence behind the top N, if any
	Mismatch *search.Mismatch // set if the lexicon is in the other script than the text
	Notes    []error          // remarks, such as that the words are predicted
}

// items are the characters, or the words, that a request counts. An item's number
// is its code point, or its term in the vocabulary.
type items struct {
	Scoring
	anyScript  bool
	lexicon    *store.Lexicon
	vocabulary *search.Vocabulary // nil for characters

	listed *wordcount.Vocabulary // the lexicon's words, once they are needed
}

// A tally is the frequency of each item. It ends with the last that occurs, or later.
type tally []int64

func (t tally) of(item int) int64 {
	if item < len(t) {
		return t[item]
	}
	return 0
}

func (t *tally) add(item int, n int64) {
	if item >= len(*t) {
		*t = append(*t, make(tally, item+1-len(*t))...)
	}
	(*t)[item] += n
}

func openItems(snapshot *store.Snapshot, scoring Scoring, anyScript bool) (*items, error) {
	scoring.Measure = Measure(strings.ToLower(string(cmp.Or(scoring.Measure, LogLikelihood))))
	scoring.MinCount = cmp.Or(scoring.MinCount, DefaultMinCount)
	if scoring.Limit < 0 || scoring.MinCount < 0 {
		return nil, message.BadRequest("{param limit} and {param min-count} cannot be negative")
	}
	it := &items{Scoring: scoring, anyScript: anyScript}
	if err := scoring.Measure.check(); err != nil || scoring.Lexicon == "" {
		return it, err
	}
	lexicon, err := snapshot.Lexicon(scoring.Lexicon)
	if err != nil {
		return nil, err
	}
	it.lexicon = lexicon
	it.vocabulary, err = search.NewVocabulary(lexicon.Lexicon, anyScript)
	return it, err
}

func (it *items) addChars(t *tally, counts index.Counts) {
	for _, count := range slices.Backward(counts) { // so that t grows once
		if it.vocabulary != nil {
			if term, found := it.vocabulary.TermOfChar(count.Char); found {
				t.add(term, count.N)
			}
			continue
		}
		if it.anyScript && script.Families()[count.Char] != nil {
			count.Char = script.Families()[count.Char][0]
		}
		if char.ClassOf(count.Char) != char.Break {
			t.add(int(count.Char), count.N)
		}
	}
}

// count reads text only in the segments that a scope covers in part, and for words in any script.
func (it *items) count(ctx context.Context, s *scope.Scope) (t tally, err error) {
	if it.vocabulary != nil {
		return it.vocabulary.Frequencies(ctx, s, it.lexicon)
	}
	freq, err := s.Freq(ctx)
	it.addChars(&t, freq)
	return t, err
}

// namer returns the text of each item. Of the forms that --any-script joins, it
// takes a character's commonest in the scope, and a word's first in the lexicon.
func (it *items) namer(ctx context.Context, s *scope.Scope) (func(item int) string, error) {
	switch {
	case it.vocabulary != nil:
		wordOf := make([]int, it.vocabulary.Terms())
		for w := it.lexicon.Len() - 1; w >= 0; w-- {
			wordOf[it.vocabulary.TermOf(w)] = w
		}
		return func(term int) string { return it.lexicon.Word(wordOf[term]) }, nil
	case !it.anyScript:
		return func(r int) string { return string(rune(r)) }, nil
	}
	freq, err := s.Freq(ctx)
	return func(r int) string {
		forms := append([]rune{rune(r)}, script.Families()[rune(r)]...)
		return string(slices.MaxFunc(forms, func(a, b rune) int { return cmp.Compare(freq.Of(a), freq.Of(b)) }))
	}, err
}

// rank scores the items that were found in a scope.
func (it *items) rank(ctx context.Context, s *scope.Scope, found tally, tableOf func(item, length int) Table) (result Result, err error) {
	nameOf, err := it.namer(ctx, s)
	if err != nil {
		return result, err
	}
	for item, count := range found {
		if count < it.MinCount {
			continue
		}
		row := Row{Text: nameOf(item)}
		row.Table = tableOf(item, utf8.RuneCountInString(row.Text))
		if it.Punctuation || strings.ContainsFunc(row.Text, func(r rune) bool { return char.ClassOf(r) != char.Punct }) {
			row.Score = row.Table.Score(it.Measure)
			result.Rows = append(result.Rows, row)
		}
	}
	slices.SortFunc(result.Rows, CompareRows)
	result.Distinct = int64(len(result.Rows))
	if it.Limit > 0 {
		result.Rows = result.Rows[:min(it.Limit, len(result.Rows))]
	}
	if it.lexicon != nil && !it.anyScript {
		result.Mismatch, err = search.CompareScripts(ctx, s, it.lexicon.Lexicon)
	}
	return result, err
}
