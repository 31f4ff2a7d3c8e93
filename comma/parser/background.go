package parser

import (
	"context"
	"iter"

	"judou/comma/internal/lexicon"
)

// An Entry is a dictionary's word. Its count and tag may be absent, and the tags
// need not be the treebank's.
type Entry struct {
	Word  string
	Count int
	Tag   string
}

// A Background is what a parser knows of words before it sees a treebank. It is
// made once and serves any number of training runs.
type Background struct {
	dictionary        *lexicon.Dictionary
	words, characters *lexicon.Vectors
}

// NewBackground learns from a dictionary and from lines of raw text; either may
// be nil. Of a word's entries it keeps the first. It needs about 15 bytes for
// each character of text, and up to 300 MB besides.
func NewBackground(ctx context.Context, dictionary []Entry, text iter.Seq[string]) (*Background, error) {
	entries := make([]lexicon.Entry, len(dictionary))
	for i, e := range dictionary {
		entries[i] = lexicon.Entry(e)
	}
	if text == nil {
		text = func(func(string) bool) {}
	}
	d := lexicon.NewDictionary(entries)
	words, characters, err := lexicon.LearnVectors(ctx, d, text)
	if err != nil {
		return nil, err
	}
	return &Background{d, words, characters}, nil
}

// Vectors returns what raw text showed of a string, as a word and as a
// character. A vector that it did not learn is all zeros. Do not change them.
func (b *Background) Vectors(s string) (word, character []float32) {
	word, _ = b.words.Of(lexicon.Key(s))
	character, _ = b.characters.Of(lexicon.Key(s))
	return word, character
}
