package index

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"judou/internal/blob"
	"judou/internal/char"
)

// ErrNoWords is returned for a lexicon that would be empty.
var ErrNoWords = errors.New("no words were found")

// A LexiconBuilder gathers words. The zero value is ready.
type LexiconBuilder struct {
	entries []lexiconEntry
	numbers map[string]int32 // in entries
	origin  []Hash
	err     error

	// Words are many and their sets of tags few, so an entry holds only the number of its set.
	sets    []tagStep // the first is the empty set
	withTag map[tagStep]int32
}

type lexiconEntry struct {
	word string
	freq int64
	tags int32
}

// A tagStep is a set of tags: an earlier one, and one more.
type tagStep struct {
	set int32
	tag string
}

// Add adds a word, folded and without the breaks around it. A word that is
// already there gains the tags and the frequency. Add reports whether the word
// was taken: it is not if it is empty, or longer than [MaxWordLength].
func (b *LexiconBuilder) Add(word string, freq int64, tags ...string) bool {
	word = strings.TrimFunc(char.FoldString(word), func(r rune) bool { return char.ClassOf(r) == char.Break })
	word = strings.ReplaceAll(word, "\n", " ") // scans rely on no word holding a line end
	if word == "" || len(word) > MaxWordLength && len([]rune(word)) > MaxWordLength {
		return false
	}
	number, known := b.numbers[word]
	if !known {
		if len(b.entries) == MaxWords {
			b.err = fmt.Errorf("a lexicon holds at most %d words", MaxWords)
			return true
		}
		if b.numbers == nil {
			b.numbers, b.sets, b.withTag = map[string]int32{}, []tagStep{{}}, map[tagStep]int32{}
		}
		number, word = int32(len(b.entries)), strings.Clone(word)
		b.numbers[word], b.entries = number, append(b.entries, lexiconEntry{word: word})
	}
	entry := &b.entries[number]
	entry.freq += min(freq, math.MaxInt64-entry.freq)
	for _, tag := range tags {
		if tag != "" {
			entry.tags = b.addTag(entry.tags, tag)
		}
	}
	return true
}

func (b *LexiconBuilder) addTag(set int32, tag string) int32 {
	for at := set; at != 0; at = b.sets[at].set {
		if b.sets[at].tag == tag {
			return set
		}
	}
	next, known := b.withTag[tagStep{set, tag}]
	if !known {
		step := tagStep{set, strings.Clone(tag)}
		next, b.sets = int32(len(b.sets)), append(b.sets, step)
		b.withTag[step] = next
	}
	return next
}

func (b *LexiconBuilder) sortedTags(set int32) (tags []string) {
	for ; set != 0; set = b.sets[set].set {
		tags = append(tags, b.sets[set].tag)
	}
	slices.Sort(tags)
	return tags
}

// AddOrigin records a document that the words came from.
func (b *LexiconBuilder) AddOrigin(document Hash) { b.origin = append(b.origin, document) }

// Finish returns the lexicon.
func (b *LexiconBuilder) Finish() (*Lexicon, error) {
	if b.err != nil {
		return nil, b.err
	}
	if len(b.entries) == 0 {
		return nil, ErrNoWords
	}
	var (
		ends     = []uint32{0}
		words    []uint16
		wordTags []uint32
		freqs    []int64
		tagSets  [][]string
		stored   = make([]uint32, len(b.sets)) // 1 + each set's number in tagSets
		byTags   = map[string]uint32{}         // likewise
	)
	for _, entry := range slices.SortedFunc(slices.Values(b.entries), func(a, b lexiconEntry) int { return strings.Compare(a.word, b.word) }) {
		for _, r := range entry.word {
			words = utf16.AppendRune(words, r)
		}
		if stored[entry.tags] == 0 {
			tags := b.sortedTags(entry.tags)
			key := strings.Join(tags, "\x00")
			if byTags[key] == 0 {
				tagSets = append(tagSets, tags)
				byTags[key] = uint32(len(tagSets))
			}
			stored[entry.tags] = byTags[key]
		}
		ends, wordTags, freqs = append(ends, uint32(len(words))), append(wordTags, stored[entry.tags]-1), append(freqs, entry.freq)
	}
	encodedSets, err := blob.Encode(tagSets)
	if err != nil {
		return nil, err
	}
	packed, err := blob.Pack(blob.Lexicon, blob.Raw(ends), blob.Raw(words), blob.Raw(wordTags), encodedSets, blob.Raw(freqs), blob.Raw(b.origin))
	if err != nil {
		return nil, err
	}
	return OpenLexicon(packed)
}
