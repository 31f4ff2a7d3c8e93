package main

import (
	"context"
	"path/filepath"
	"slices"

	"judou/ingest"
	"judou/ingest/wordlist"
	"judou/store"
)

type labels struct {
	words map[string]float32
	names map[rune]int // how many personal names of three characters start with each
}

// readLabels gives 1 to a word. jieba's rarest entries are as often phrases, and get less.
func readLabels(ctx context.Context, snapshot *store.Snapshot, data string) (labels, error) {
	l := labels{map[string]float32{}, map[rune]int{}}
	_, err := wordlist.ReadFile(ctx, filepath.Join(data, "lexicons", "jieba.dict.txt"), wordlist.Options{}, func(e wordlist.Entry) {
		if l.words[e.Word] = 1; e.Freq <= 3 {
			l.words[e.Word] = 0.4
		}
		if word := []rune(e.Word); len(word) == 3 && slices.Contains(e.Tags, "nr") {
			l.names[word[0]]++
		}
	})
	if err != nil {
		return l, err
	}
	treebank, err := ingest.DeriveFromStore(ctx, snapshot, []string{"mctb"})
	if err != nil {
		return l, err
	}
	for w := range treebank.Len() {
		l.words[treebank.Word(w)] = 1
	}
	return l, nil
}

// of returns a string's label. No dictionary has the people of every novel, so
// there is none for an unknown string that has the shape of a name.
func (l labels) of(s string) (label float32, known bool) {
	const surname = 30
	if word := []rune(s); len(word) == 3 && l.names[word[0]] >= surname && l.words[s] < 1 {
		return 1, l.words[s] > 0
	}
	return l.words[s], true
}
