package index

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/units"
)

// The sections of a lexicon. Words are ordered by code point. Their other
// spellings, if any, follow them in the first two sections: see spellings.go.
const (
	sectionWordEnds = iota // []uint32, 0 and then where each word ends
	sectionWords           // []uint16
	sectionWordTags        // []uint32, an index into the tag sets
	sectionTagSets         // msgpack [][]string
	sectionWordFreq        // []int64, 0 for none
	sectionOrigin          // []Hash
	sectionTerms           // []uint32, for each word and spelling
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

// lexiconOf returns one with no tags and no bytes, whose words may be in any order.
func lexiconOf(ends []uint32, words []uint16) *Lexicon {
	l := &Lexicon{ends: ends, words: words}
	l.matcher = sync.OnceValue(func() *matcher { return newMatcher(l, AllWords(l)) })
	return l
}

// OpenLexicon reads a lexicon in place.
func OpenLexicon(b *blob.Blob) (*Lexicon, error) {
	l := lexiconOf(nil, nil)
	err := cmp.Or(blob.Load(&l.ends, b, sectionWordEnds), blob.Load(&l.words, b, sectionWords),
		blob.Load(&l.wordTags, b, sectionWordTags), blob.Decode(b, sectionTagSets, &l.tagSets))
	if err != nil {
		return nil, err
	}
	l.blob, l.ends = b, l.ends[:len(l.wordTags)+1]
	return l, nil
}

// Blob returns the lexicon's bytes. It is not promised to other programs.
func (l *Lexicon) Blob() *blob.Blob { return l.blob }

// Len returns the number of words.
func (l *Lexicon) Len() int { return len(l.ends) - 1 }

// Units returns word w as folded text.
func (l *Lexicon) Units(w int) []uint16 { return l.words[l.ends[w]:l.ends[w+1]] }

// Word returns word w.
func (l *Lexicon) Word(w int) string { return units.String(l.Units(w)) }

// Find returns the number of a folded word, by binary search.
func (l *Lexicon) Find(word []uint16) (w int, found bool) {
	return sort.Find(l.Len(), func(w int) int { return units.Compare(word, l.Units(w)) })
}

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
			b.err = message.Errorf("a lexicon holds at most %d words", MaxWords)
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
