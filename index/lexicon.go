package index

import (
	"sort"
	"sync"

	"judou/internal/blob"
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
