// Package index holds the immutable structures of a store: segments of text with
// their position bitmaps and counts, lexicons, and the witnesses that tie the
// two together. It takes bytes and gives answers; it opens no file.
//
// A segment is about 1.5 million characters, from any number of documents. Its
// text is folded UTF-16. It starts with "\n" and is made of whole lines, so
// every character has two neighbours and nothing ever crosses a segment. The
// document "他说Ａ" is stored as
//
//	position   0    1    2    3    4
//	text       \n   他   说   A    \n
//	bitmaps    \n:{0,4}  A:{3}  他:{1}  说:{2}
//	spellings  3 was written Ａ
//
// docs/store-format.md gives the bytes.
//
// Other programs can rely on [Document], [Hash], [Size], [Lexicon] and [LexiconBuilder].
// The rest serves judou's own packages, and may change in any release.
package index

import (
	"cmp"
	"sync"
	"sync/atomic"

	"judou/internal/blob"
)

// The sections of a segment. Those that every search needs come first, and the
// bitmaps last, so that a file that is cut short loses them before any text.
const (
	sectionChars      = iota // []rune, ascending
	sectionCounts            // []uint32, the frequency of each
	sectionBitmapEnds        // []uint32, 0 and then where each bitmap ends
	sectionPartStarts        // []uint32, where each part starts, and then the end of the text
	sectionParts             // see parts.go
	sectionText              // []uint16
	sectionSpellings         // []spelling
	sectionAnchors           // []anchor
	sectionTokens            // []Mark, or see tokens.go
	sectionEntities          // []Mark
	sectionTags              // msgpack []string
	sectionAsWord            // Counts
	sectionInWords           // Counts
	sectionBitmaps           // roaring bitmaps in the portable format
	segmentSections          // a comma table follows, if the segment holds commas of a treebank
)

// A Mark is a token or an entity: a stretch of text, and an index into the segment's tags.
type Mark struct{ Start, End, Tag uint32 }

// A spelling is a place where the written text differs from the folded text.
// A negative Written is the complement of an ignored character that stood before Pos.
type spelling struct {
	Pos     uint32
	Written rune
}

// An anchor gives the source line and column of a position. Every part starts with one.
type anchor struct {
	Pos, Column uint32
	Line        uint64
}

// A Segment answers from its bytes in place. It is safe for concurrent use.
// Slices that it returns are read-only, and live as long as those bytes.
type Segment struct {
	blob *blob.Blob
	*cache
}

// cache holds what a segment works out once.
type cache struct {
	parts     lazy[[]Part]
	converted lazy[[]byte] // the columns of parts in the old layout
	tags      lazy[[]string]
	unpacked  lazy[[]Mark]
	goldWords lazy[*blob.Blob] // the table of its words, where a store has none
	commas    lazy[*CommaTable]
	searches  atomic.Int64 // how often a Reader has opened it
}

// A lazy value is computed on first use, and again after a failure.
type lazy[T any] struct {
	mu    sync.Mutex
	done  bool
	value T
}

func (l *lazy[T]) get(compute func() (T, error)) (_ T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.done {
		l.value, err = compute()
		l.done = err == nil
	}
	return l.value, err
}

// OpenSegment wraps a blob, and reads nothing yet.
func OpenSegment(b *blob.Blob) *Segment { return &Segment{b, new(cache)} }

// Blob returns the segment's bytes.
func (s *Segment) Blob() *blob.Blob { return s.blob }

// PartStarts returns the position of each part, and then the length of the text.
func (s *Segment) PartStarts() ([]uint32, error) {
	return blob.All[uint32](s.blob, sectionPartStarts)
}

// Text returns the folded text from one position up to another.
func (s *Segment) Text(from, to int) ([]uint16, error) {
	return blob.Slice[uint16](s.blob, sectionText, from, to)
}

// Lines returns the whole lines from one position up to another, after the
// "\n" that precedes them. Scans take this form, and so need no edge cases.
func (s *Segment) Lines(from, to int) ([]uint16, error) { return s.Text(from-1, to) }

// AllLines returns the whole text, in the form of [Segment.Lines].
func (s *Segment) AllLines() ([]uint16, error) { return blob.All[uint16](s.blob, sectionText) }

func (s *Segment) charCounts() (chars []rune, counts []uint32, err error) {
	if chars, err = blob.All[rune](s.blob, sectionChars); err == nil {
		counts, err = blob.Slice[uint32](s.blob, sectionCounts, 0, len(chars))
	}
	return chars, counts, err
}

// Freq returns the frequency of each character, breaks included. It reads no text.
func (s *Segment) Freq() (Counts, error) {
	chars, counts, err := s.charCounts()
	if err != nil {
		return nil, err
	}
	freq := make(Counts, len(chars))
	for i, r := range chars {
		freq[i] = Count{Char: r, N: int64(counts[i])}
	}
	return freq, nil
}

// Tally returns the segment's statistics. It reads no text.
func (s *Segment) Tally() (t Tally, err error) {
	t.Freq, err = s.Freq()
	err = cmp.Or(err, blob.Load(&t.AsWord, s.blob, sectionAsWord), blob.Load(&t.InWords, s.blob, sectionInWords))
	return t, err
}
