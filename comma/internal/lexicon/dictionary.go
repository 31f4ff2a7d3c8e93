// Package lexicon holds what the models know of words apart from any treebank:
// a dictionary, and vectors of words and characters.
package lexicon

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"judou/comma/internal/wire"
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

// Info is what a dictionary says of a word. It is zero for an unknown one.
type Info struct {
	Tag    uint8
	Weight uint8 // the bits in its count, and at least 1
}

// A Dictionary is a sorted list of keys, searched in place so that it loads at once.
type Dictionary struct {
	text    string
	ends    []uint32
	tags    []byte
	weights []byte
	first   map[rune][2]int32 // the words that start with a character
	unit    float32           // the bits in the sum of all counts
}

// NewDictionary keeps each word's first entry, unless the word is too long.
func NewDictionary(entries []Entry) *Dictionary {
	var kept []Entry
	uses := map[string]int{}
	for _, e := range entries {
		if e.Word = Key(e.Word); utf8.RuneCountInString(e.Word) <= MaxLength && len(kept) < maxWords {
			kept = append(kept, e)
			uses[e.Tag]++
		}
	}
	slices.SortStableFunc(kept, func(a, b Entry) int { return strings.Compare(a.Word, b.Word) })
	kept = slices.CompactFunc(kept, func(a, b Entry) bool { return a.Word == b.Word })
	numbers := Number(Commonest(uses, 1, Tags-2))
	d := &Dictionary{}
	var text strings.Builder
	for _, e := range kept {
		text.WriteString(e.Word)
		d.ends = append(d.ends, uint32(text.Len()))
		d.tags = append(d.tags, byte(cmp.Or(numbers[e.Tag], Tags-1)))
		d.weights = append(d.weights, byte(min(Weights-1, 1+math.Ilogb(float64(max(e.Count, 1))))))
	}
	d.text = text.String()
	d.index()
	return d
}

func (d *Dictionary) index() {
	d.first = map[rune][2]int32{}
	total := 1.0
	for i := 0; i < len(d.ends); {
		r, size := utf8.DecodeRuneInString(d.word(i))
		start, prefix := i, d.word(i)[:size]
		for ; i < len(d.ends) && strings.HasPrefix(d.word(i), prefix); i++ {
			total += float64(uint32(1) << d.weights[i])
		}
		d.first[r] = [2]int32{int32(start), int32(i)}
	}
	d.unit = float32(math.Log2(total))
}

func (d *Dictionary) word(i int) string {
	if i == 0 {
		return d.text[:d.ends[0]]
	}
	return d.text[d.ends[i-1]:d.ends[i]]
}

// Matches holds the words that start at one place, by length less one.
type Matches [MaxLength]Info

// Prefixes finds the words that keys starts with.
func (d *Dictionary) Prefixes(keys string) (found Matches) {
	r, end := utf8.DecodeRuneInString(keys)
	bounds := d.first[r]
	lo, hi := int(bounds[0]), int(bounds[1])
	for n := 0; n < MaxLength && lo < hi && strings.HasPrefix(d.word(lo), keys[:end]); n++ {
		if len(d.word(lo)) == end {
			found[n] = Info{d.tags[lo], d.weights[lo]}
		}
		if end == len(keys) {
			break
		}
		_, size := utf8.DecodeRuneInString(keys[end:])
		end += size
		lo += sort.Search(hi-lo, func(i int) bool { return d.word(lo+i) >= keys[:end] })
	}
	return found
}

// Find looks up one key.
func (d *Dictionary) Find(key string) Info {
	if n := utf8.RuneCountInString(key); 0 < n && n <= MaxLength {
		return d.Prefixes(key)[n-1]
	}
	return Info{}
}

// Scan returns the words at each character of keys, and the lengths of the
// words in the likeliest way to cut it, by their counts alone.
func (d *Dictionary) Scan(keys string) (matches []Matches, lengths []int) {
	for at := range keys {
		matches = append(matches, d.Prefixes(keys[at:]))
	}
	cost, next := make([]float32, len(matches)+1), make([]int, len(matches))
	for i, found := range slices.Backward(matches) {
		for n, info := range found {
			if n > 0 && info.Weight == 0 {
				continue
			}
			if c := cost[i+n+1] + d.unit - float32(info.Weight); n == 0 || c <= cost[i] {
				cost[i], next[i] = c, n+1
			}
		}
	}
	for i := 0; i < len(next); i += next[i] {
		lengths = append(lengths, next[i])
	}
	return matches, lengths
}

// Write gives each word as the bytes that it shares with the one before, and the rest.
func (d *Dictionary) Write(w *wire.Writer) {
	var shared, fresh, rest []byte
	before := ""
	for i := range d.ends {
		word, n := d.word(i), 0
		for n < len(before) && before[n] == word[n] {
			n++
		}
		shared, fresh, rest = append(shared, byte(n)), append(fresh, byte(len(word)-n)), append(rest, word[n:]...)
		before = word
	}
	for _, column := range [][]byte{d.tags, d.weights, shared, fresh, rest} {
		w.Bytes(column)
	}
}

// ReadDictionary reads what Write wrote. It returns nil if r fails.
func ReadDictionary(r *wire.Reader) *Dictionary {
	d := &Dictionary{tags: slices.Clone(r.Bytes()), weights: slices.Clone(r.Bytes())}
	shared, fresh, rest, n := r.Bytes(), r.Bytes(), r.Bytes(), len(d.tags)
	if !r.Require(n <= maxWords && len(d.weights) == n && len(shared) == n && len(fresh) == n) {
		return nil
	}
	d.ends = make([]uint32, n)
	text, before := make([]byte, 0, 3*len(rest)), 0
	for i := range n {
		old, add, start := int(shared[i]), int(fresh[i]), len(text)
		if !r.Require(old <= start-before && 0 < add && add <= len(rest) && old+add <= MaxLength*utf8.UTFMax && d.tags[i] < Tags && d.weights[i] < Weights) {
			return nil
		}
		text = append(append(text, text[before:before+old]...), rest[:add]...)
		rest, before, d.ends[i] = rest[add:], start, uint32(len(text))
	}
	d.text = string(text)
	d.index()
	return d
}
