package index

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/units"
)

// The sections of a lexicon. Words are ordered by code point.
const (
	sectionWordEnds = iota // []uint32, 0 and then where each word ends
	sectionWords           // []uint16
	sectionWordTags        // []uint32, an index into the tag sets
	sectionTagSets         // msgpack [][]string
	sectionWordFreq        // []int64, 0 for none
	sectionOrigin          // []Hash
)

// Limits of a lexicon.
const (
	MaxWords      = 20_000_000
	MaxWordLength = 1000 // in characters
)

// A Lexicon is a set of folded words, numbered by code point order. It is safe
// for concurrent use.
type Lexicon struct {
	blob     *blob.Blob
	ends     []uint32
	words    []uint16
	wordTags []uint32
	tagSets  [][]string
	matcher  func() *matcher
}

// OpenLexicon reads a lexicon in place.
func OpenLexicon(b *blob.Blob) (*Lexicon, error) {
	l := &Lexicon{blob: b}
	var errs [4]error
	l.ends, errs[0] = blob.All[uint32](b, sectionWordEnds)
	l.words, errs[1] = blob.All[uint16](b, sectionWords)
	l.wordTags, errs[2] = blob.All[uint32](b, sectionWordTags)
	errs[3] = blob.Decode(b, sectionTagSets, &l.tagSets)
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	l.matcher = sync.OnceValue(func() *matcher { return newMatcher(l) })
	return l, nil
}

// Blob returns the lexicon's bytes.
func (l *Lexicon) Blob() *blob.Blob { return l.blob }

// Len returns the number of words.
func (l *Lexicon) Len() int { return len(l.wordTags) }

// Units returns word w as folded text.
func (l *Lexicon) Units(w int) []uint16 { return l.words[l.ends[w]:l.ends[w+1]] }

// Word returns word w.
func (l *Lexicon) Word(w int) string { return units.String(l.Units(w)) }

// TagSets returns the distinct sets of tags, each sorted.
func (l *Lexicon) TagSets() [][]string { return l.tagSets }

// TagSetOf returns the index in [Lexicon.TagSets] of the tags of word w.
func (l *Lexicon) TagSetOf(w int) int { return int(l.wordTags[w]) }

// Freqs returns the frequency of each word, or 0 where it has none.
func (l *Lexicon) Freqs() ([]int64, error) { return blob.All[int64](l.blob, sectionWordFreq) }

// Origin returns the hashes of the documents that the lexicon was derived from.
func (l *Lexicon) Origin() ([]Hash, error) { return blob.All[Hash](l.blob, sectionOrigin) }

// ErrNoWords is returned for a lexicon that would be empty.
var ErrNoWords = errors.New("no words were found")

// A LexiconBuilder gathers words. The zero value is ready.
type LexiconBuilder struct {
	entries map[string]*lexiconEntry
	origin  []Hash
	err     error
}

type lexiconEntry struct {
	tags []string
	freq int64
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
	entry := b.entries[word]
	if entry == nil {
		if len(b.entries) == MaxWords {
			b.err = fmt.Errorf("a lexicon holds at most %d words", MaxWords)
			return true
		}
		if b.entries == nil {
			b.entries = map[string]*lexiconEntry{}
		}
		entry = &lexiconEntry{}
		b.entries[strings.Clone(word)] = entry
	}
	entry.freq += min(freq, math.MaxInt64-entry.freq)
	for _, tag := range tags {
		if tag != "" && !slices.Contains(entry.tags, tag) {
			entry.tags = append(entry.tags, strings.Clone(tag))
		}
	}
	return true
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
		setIndex = map[string]uint32{}
	)
	for _, word := range slices.Sorted(maps.Keys(b.entries)) {
		entry := b.entries[word]
		for _, r := range word {
			words = utf16.AppendRune(words, r)
		}
		slices.Sort(entry.tags)
		key := strings.Join(entry.tags, "\x00")
		if _, known := setIndex[key]; !known {
			setIndex[key] = uint32(len(tagSets))
			tagSets = append(tagSets, entry.tags)
		}
		ends, wordTags, freqs = append(ends, uint32(len(words))), append(wordTags, setIndex[key]), append(freqs, entry.freq)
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
