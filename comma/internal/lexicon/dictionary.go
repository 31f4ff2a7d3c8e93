// Package lexicon holds what the models know of words apart from any treebank:
// the form in which they see text, a dictionary, and vectors of words and characters.
package lexicon

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/internal/dictionary"
	"judou/internal/modelfile"
)

const (
	// MaxLength is the most characters in a dictionary's word.
	MaxLength = 6
	// Tags bounds the numbers of tags. The rarest tags share the last number.
	Tags = 64
	// Weights bounds the weights.
	Weights = 32

	maxWords = 1 << 22
)

// An Entry is a word for a dictionary. Its count and tag may be absent.
type Entry struct {
	Word  string
	Count int
	Tag   string
}

// A Dictionary holds the keys of words, sorted. A word's weight is at least 1.
type Dictionary struct {
	*dictionary.Dictionary
	totalBits float32 // in the sum of all counts
}

// NewDictionary keeps each word's first entry, unless the word is too long.
func NewDictionary(entries []Entry) *Dictionary {
	var kept []Entry
	uses := map[string]int{}
	for _, e := range entries {
		e.Word = Key(e.Word)
		if utf8.RuneCountInString(e.Word) <= MaxLength && len(kept) < maxWords {
			kept = append(kept, e)
			uses[e.Tag]++
		}
	}
	slices.SortStableFunc(kept, func(a, b Entry) int { return strings.Compare(a.Word, b.Word) })
	numbers := dictionary.NewVocabulary(dictionary.Commonest(uses, 1, Tags-2))
	words, tags, weights := []string{""}, []byte{0}, []byte{0}
	for _, e := range slices.CompactFunc(kept, func(a, b Entry) bool { return a.Word == b.Word }) {
		words = append(words, e.Word)
		tags = append(tags, byte(cmp.Or(numbers.Number(e.Tag), Tags-1)))
		weights = append(weights, byte(min(Weights-1, bits.Len(uint(max(e.Count, 1))))))
	}
	return index(words, tags, weights)
}

func index(words []string, tags, weights []byte) *Dictionary {
	total := 0.0
	for _, weight := range weights {
		total += float64(uint32(1) << weight)
	}
	return &Dictionary{dictionary.New(words, tags, weights), float32(math.Log2(total))}
}

// Cut returns the likeliest words of keys, by their counts alone.
func (d *Dictionary) Cut(keys []rune) []dictionary.Match { return d.Dictionary.Cut(keys, d.totalBits) }

// Write gives each word as the bytes that it shares with the one before, and the rest.
func (d *Dictionary) Write(w *modelfile.Writer) {
	var shared, fresh, rest []byte
	for i, word := range d.Words[1:] {
		before, n := d.Words[i], 0
		for n < len(before) && before[n] == word[n] {
			n++
		}
		shared, fresh, rest = append(shared, byte(n)), append(fresh, byte(len(word)-n)), append(rest, word[n:]...)
	}
	for _, column := range [][]byte{d.Tags[1:], d.Weights[1:], shared, fresh, rest} {
		w.Bytes(column)
	}
}

// ReadDictionary reads what Write wrote. It returns nil if r fails.
func ReadDictionary(r *modelfile.Reader) *Dictionary {
	tags, weights := append([]byte{0}, r.Bytes()...), append([]byte{0}, r.Bytes()...)
	shared, fresh, rest := r.Bytes(), r.Bytes(), r.Bytes()
	n := len(shared)
	if !r.Require(n <= maxWords && len(tags) == n+1 && len(weights) == n+1 && len(fresh) == n && slices.Max(tags) < Tags && slices.Max(weights) < Weights) {
		return nil
	}
	words := make([]string, n+1)
	var text strings.Builder // one allocation holds many words
	text.Grow(3 * len(rest))
	for i := range n {
		old, add, start := int(shared[i]), int(fresh[i]), text.Len()
		if !r.Require(old <= len(words[i]) && 0 < add && add <= len(rest) && old+add <= MaxLength*utf8.UTFMax) {
			return nil
		}
		text.WriteString(words[i][:old])
		text.Write(rest[:add])
		words[i+1], rest = text.String()[start:], rest[add:]
	}
	return index(words, tags, weights)
}

// Characters cuts s after each character.
func Characters(s string) []string { return strings.Split(s, "") }
