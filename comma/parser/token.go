package parser

import (
	"context"
	"iter"

	"judou/comma/internal/lexicon"
	"judou/internal/char"
	"judou/internal/dictionary"
)

// An Entry is a dictionary's Word, with a Count and a Tag that may be absent.
// The tags need not be the treebank's. Not promised.
type Entry = lexicon.Entry

// A Background is what a parser knows of words before it sees a treebank. It is
// made once and serves any number of training runs.
type Background struct {
	dictionary        *lexicon.Dictionary
	words, characters *lexicon.Vectors
}

// NewBackground learns from a dictionary and from lines of raw text; either may
// be nil. Of a word's entries it keeps the first. It needs about 15 bytes for
// each character of text, and up to 300 MB besides. Not promised.
func NewBackground(ctx context.Context, entries []Entry, text iter.Seq[string]) (*Background, error) {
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
// character. A vector that it did not learn is all zeros. Do not change them. Not promised.
func (b *Background) Vectors(s string) (word, character []float32) {
	word, _ = b.words.Of(lexicon.Key(s))
	character, _ = b.characters.Of(lexicon.Key(s))
	return word, character
}

const maxVocabulary = 50_000

// A tokenizer turns words into tokens.
type tokenizer struct {
	background        *Background
	words, characters dictionary.Vocabulary
}

func newTokenizer(b *Background, sentences [][]string) *tokenizer {
	words, characters := map[string]int{}, map[string]int{}
	for _, sentence := range sentences {
		for _, word := range sentence {
			key := lexicon.Key(word)
			words[key]++
			for _, c := range lexicon.Characters(key) {
				characters[c]++
			}
		}
	}
	return &tokenizer{b, dictionary.NewVocabulary(dictionary.Commonest(words, 3, maxVocabulary)), dictionary.NewVocabulary(dictionary.Commonest(characters, 2, maxVocabulary))}
}

// A word's traits are its dictionary tag, the tags of its longest known suffix and
// prefix, its frequency and its length. These are their first rows in one table.
const (
	edgeTrait   = 0 // before and after the sentence
	tagTrait    = edgeTrait + 2
	suffixTrait = tagTrait + lexicon.Tags
	prefixTrait = suffixTrait + lexicon.Tags
	weightTrait = prefixTrait + lexicon.Tags
	lengthTrait = weightTrait + lexicon.Weights
	traitRows   = lengthTrait + lexicon.MaxLength
)

// A token is what a network sees of a word.
type token struct {
	key     string
	rows    [3]int       // of the learned vectors: the word, its first character, its last
	fixed   [3][]float32 // the background's vectors for the same
	traits  [5]int
	isPause bool
	isMark  bool // it can only be tagged PU
}

func (tk *tokenizer) tokens(words []string) []token {
	tokens := make([]token, len(words))
	for i, word := range words {
		tokens[i] = tk.token(lexicon.Key(word))
	}
	return tokens
}

func (tk *tokenizer) token(key string) token {
	b, characters := tk.background, lexicon.Characters(key)
	first, last := characters[0], characters[len(characters)-1]
	t := token{key: key, isPause: char.ModelPause.HasWord(key), rows: [3]int{tk.words.Number(key), tk.characters.Number(first), tk.characters.Number(last)}}
	t.fixed[1], _ = b.characters.Of(first)
	t.fixed[2], _ = b.characters.Of(last)

	// The end of a compound is usually its head, so it stands in for an unknown one.
	var known bool
	var suffix, prefix int32
	d, runes := b.dictionary, []rune(key)
	for at := range key {
		if !known {
			t.fixed[0], known = b.words.Of(key[at:])
		}
	}
	for at := 1; at < len(runes) && suffix == 0; at++ {
		suffix = d.Find(runes[at:]...)
	}
	for m := range d.Prefixes(runes[:len(runes)-1]) {
		prefix = m.Word
	}
	word := d.Find(runes...)
	t.traits = [5]int{tagTrait + int(d.Tags[word]), suffixTrait + int(d.Tags[suffix]), prefixTrait + int(d.Tags[prefix]),
		weightTrait + int(d.Weights[word])/2, lengthTrait + min(len(runes), lexicon.MaxLength) - 1}
	return t
}
