package parser

import "judou/comma/internal/lexicon"

const maxVocabulary = 50_000

// A vocabulary numbers the words or characters that have learned vectors.
type vocabulary struct {
	keys    []string
	numbers map[string]int
}

func newVocabulary(keys []string) vocabulary { return vocabulary{keys, lexicon.Number(keys)} }

// A reader turns words into tokens.
type reader struct {
	background        *Background
	words, characters vocabulary
}

func newReader(b *Background, sentences [][]string) *reader {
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
	return &reader{b, newVocabulary(lexicon.Commonest(words, 3, maxVocabulary)), newVocabulary(lexicon.Commonest(characters, 2, maxVocabulary))}
}

// The rows of the table of traits, each the first of its kind.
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
	key    string
	rows   [3]int       // of the learned vectors: the word, its first character, its last
	fixed  [3][]float32 // the background's vectors for the same
	traits [5]int
	isMark bool // it can only be tagged PU
}

func (r *reader) tokens(words []string) []token {
	tokens := make([]token, len(words))
	for i, word := range words {
		tokens[i] = r.token(lexicon.Key(word))
	}
	return tokens
}

func (r *reader) token(key string) token {
	b, characters := r.background, lexicon.Characters(key)
	first, last := characters[0], characters[len(characters)-1]
	t := token{key: key, rows: [3]int{r.words.numbers[key], r.characters.numbers[first], r.characters.numbers[last]}}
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
