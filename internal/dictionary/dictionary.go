// Package dictionary finds the words of a list in a text, and cuts a text into
// its likeliest words by their counts alone.
package dictionary

import (
	"iter"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"
)

// A Dictionary numbers its words by their places in Words. Word 0 is empty, and
// stands for every unknown one. It is safe for concurrent use.
type Dictionary struct {
	Words   []string
	Tags    []byte
	Weights []byte // the number of bits in each word's count

	// Words are divided among many tries by their first character. Each trie is
	// built on first use, so that a short text does not pay for the whole list.
	tries [1 << 12]trie
}

// A trie's edges lie in one table, by open addressing. A node's number is that
// of the slot of the edge to it, plus 1.
type trie struct {
	built sync.Once
	words []int32
	edges []edge
	shift int
}

type edge struct {
	from int32
	key  rune
	word int32 // that ends here, or 0
	// Kept beside the edge, these spare the search a miss of the cache each.
	weight byte
	goesOn bool
	used   bool
}

// New makes a dictionary of words, with a tag and a weight for each.
func New(words []string, tags, weights []byte) *Dictionary {
	d := &Dictionary{Words: words, Tags: tags, Weights: weights}
	for i, word := range words {
		if first, size := utf8.DecodeRuneInString(word); size > 0 {
			t := d.trieOf(first)
			t.words = append(t.words, int32(i))
		}
	}
	return d
}

func (d *Dictionary) trieOf(first rune) *trie { return &d.tries[uint(first)%uint(len(d.tries))] }

func (t *trie) build(d *Dictionary) {
	size := 1 // a free slot ends every search
	for _, word := range t.words {
		size += utf8.RuneCountInString(d.Words[word])
	}
	order := bits.Len(uint(size))
	t.edges, t.shift = make([]edge, 1<<order), 64-order
	for _, word := range t.words {
		node := int32(0)
		for _, key := range d.Words[word] {
			if node > 0 {
				t.edges[node-1].goesOn = true
			}
			e, next := t.follow(node, key)
			e.from, e.key, e.used, node = node, key, true, next
		}
		t.edges[node-1].word, t.edges[node-1].weight = word, d.Weights[word]
	}
}

// follow returns an edge and the node that it leads to, or the free slot for it.
func (t *trie) follow(from int32, key rune) (*edge, int32) {
	for slot := int((uint64(from)<<21 ^ uint64(key)) * 0x9E3779B97F4A7C15 >> t.shift); ; slot = (slot + 1) & (len(t.edges) - 1) {
		if e := &t.edges[slot]; !e.used || e.from == from && e.key == key {
			return e, int32(slot + 1)
		}
	}
}

// A Match is a word at some place in a text.
type Match struct {
	Word   int32 // its number
	Length int32 // in characters
	Weight byte
}

// Prefixes yields the words that text starts with, shortest first.
func (d *Dictionary) Prefixes(text []rune) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		if len(text) == 0 {
			return
		}
		t, node := d.trieOf(text[0]), int32(0)
		t.built.Do(func() { t.build(d) })
		for i, key := range text {
			e, next := t.follow(node, key)
			if e.word > 0 && !yield(Match{e.word, int32(i + 1), e.weight}) || !e.goesOn {
				return
			}
			node = next
		}
	}
}

// Find returns a word's number, or 0.
func (d *Dictionary) Find(word ...rune) int32 {
	for m := range d.Prefixes(word) {
		if int(m.Length) == len(word) {
			return m.Word
		}
	}
	return 0
}

// Cut returns the likeliest words of text, where a word costs totalBits, the
// bits in the sum of all counts, less its weight. A character that is no word
// comes as word 0. Of equally likely cuts, it takes the longer word first.
func (d *Dictionary) Cut(text []rune, totalBits float32) []Match {
	best, cost := make([]Match, len(text)), make([]float32, len(text)+1) // from each place to the end
	for i := range slices.Backward(text) {
		best[i], cost[i] = Match{Length: 1}, cost[i+1]+totalBits
		for m := range d.Prefixes(text[i:]) {
			if c := cost[i+int(m.Length)] + totalBits - float32(m.Weight); c <= cost[i] {
				best[i], cost[i] = m, c
			}
		}
	}
	words := best[:0]
	for i := 0; i < len(text); i += int(words[len(words)-1].Length) {
		words = append(words, best[i])
	}
	return words
}
