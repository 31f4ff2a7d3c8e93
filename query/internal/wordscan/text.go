// Package wordscan reads the words of a scope one after another, and counts them.
package wordscan

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/internal/wordcount"
	"judou/query/scope"
	"judou/query/tagged"
)

// TableBytesPerChar is about what tables of all the words take, for each character of a varied corpus.
const TableBytesPerChar = 8

const mostPasses = 64

// A Text is the documents of a scope that have words. It is safe for concurrent use.
type Text struct {
	*scope.Scope
	Notes []error

	tags     *tagged.TagSet // nil for any
	segments []func() (*Segment, error)
}

// A Segment has the text and the words of one segment.
type Segment struct {
	*tagged.Words
	Text   []uint16
	Wanted []bool // by the number of a tag
}

// Open returns the words of a scope. If there are tags, only words with one of them are wanted.
func Open(s *scope.Scope, tags []string) (*Text, error) {
	withWords, err := tagged.Scope(s, nil)
	if err != nil {
		return nil, err
	}
	t := &Text{Scope: withWords}
	if left := s.Count - withWords.Count; left > 0 {
		t.Notes = append(t.Notes, message.Note("documents that are not cut into words are left out (%d of %d); `{op tag}` cuts them", left, s.Count))
	}
	note, err := tagged.Note(withWords)
	if note != nil {
		t.Notes = append(t.Notes, note)
	}
	if len(tags) > 0 && err == nil {
		t.tags, err = tagged.ParseTags(tags)
		if err == nil {
			err = t.tags.Check(withWords)
		}
	}
	for i := range s.Snapshot.Segments() {
		t.segments = append(t.segments, sync.OnceValues(func() (segment *Segment, err error) {
			err = parallel.Guard(func() error {
				segment, err = t.open(i)
				return err
			})
			return segment, err
		}))
	}
	return t, err
}

func (t *Text) open(i int) (*Segment, error) {
	words, err := tagged.Open(t.Snapshot, i)
	if err != nil {
		return nil, err
	}
	s := &Segment{Words: words, Wanted: make([]bool, len(words.Tags))}
	for tag := range s.Wanted {
		s.Wanted[tag] = t.tags == nil || t.tags.Has(words, tag)
	}
	s.Text, err = t.Snapshot.Segments()[i].AllLines()
	return s, err
}

// Segment returns one of the snapshot's.
func (t *Text) Segment(i int) (*Segment, error) { return t.segments[i]() }

// Word returns the text of a word.
func (s *Segment) Word(m index.Mark) []uint16 { return s.Text[m.Start:m.End] }

// Line returns where the line that holds a position starts and ends.
func Line(text []uint16, pos int) (from, to int) {
	for from = pos; text[from-1] != '\n'; from-- {
	}
	return from, pos + slices.Index(text[pos:], '\n')
}

// JoinNotes adds the notes that are new.
func JoinNotes(notes, more []error) []error {
	for _, note := range more {
		if !slices.ContainsFunc(notes, func(old error) bool { return old.Error() == note.Error() }) {
			notes = append(notes, note)
		}
	}
	return notes
}

// Scan gives visit the words of a stretch, a few whole lines at a time. withTags is as in
// [Text.Cutter], and marks is memory to reuse.
func (t *Text) Scan(st scope.Stretch, withTags bool, marks *[]index.Mark, visit func(*Segment, []index.Mark)) error {
	const step = 2048
	s, err := t.Segment(st.Segment)
	for from := st.Start; from < st.End && err == nil; {
		to := min(from+step, st.End-1)
		to += slices.Index(s.Text[to:], '\n') + 1
		*marks, err = t.Cutter(s, withTags)((*marks)[:0], from, to)
		visit(s, *marks)
		from = to
	}
	return err
}

// Cutter returns what appends a segment's words from one position up to another. Without
// withTags, and if any tag is wanted, each Tag may be 0.
func (t *Text) Cutter(s *Segment, withTags bool) func(marks []index.Mark, from, to int) ([]index.Mark, error) {
	if withTags || t.tags != nil || s.GapsHoldText() {
		return s.AppendMarks
	}
	return s.appendUntagged
}

// appendUntagged needs no tag to tell a word from a gap, if every gap starts with a break.
func (s *Segment) appendUntagged(marks []index.Mark, from, to int) ([]index.Mark, error) {
	edges, start := s.Edges(), -1
	x := edges[from>>6] & (^uint64(0) << (from & 63))
	for i := from >> 6; start < to; x &= x - 1 {
		for x == 0 {
			i++
			x = edges[i]
		}
		end := i<<6 + bits.TrailingZeros64(x)
		if start >= 0 && (s.Text[start] > 0x3000 || char.ClassOf(rune(s.Text[start])) != char.Break) {
			marks = append(marks, index.Mark{Start: uint32(start), End: uint32(end)})
		}
		start = end
	}
	return marks, nil
}

// WithAnyTag returns the same text, in which every word is wanted.
func (t *Text) WithAnyTag() *Text { return &Text{Scope: t.Scope, segments: t.segments} }

// eachCount gives visit the wanted words, with a part of their count at a time, and returns the number of all words.
// Where the text is most of a segment, it takes the stored counts and subtracts the rest, so a part may be negative.
func (t *Text) eachCount(ctx context.Context, visit func(worker int, word []uint16, count int64)) (int64, error) {
	bySegment := make([][]scope.Stretch, len(t.segments))
	for _, st := range t.Stretches {
		bySegment[st.Segment] = append(bySegment[st.Segment], st)
	}
	var total atomic.Int64
	err := parallel.EachOn(ctx, t.workers(), len(bySegment), func(worker, segment int) (err error) {
		stretches, sign, words := bySegment[segment], int64(1), int64(0)
		rest, restLength := complement(stretches, segment, t.Snapshot.Info(segment).Len)
		if t.tags == nil && len(stretches) > 0 && restLength < t.Snapshot.Info(segment).Len/2 {
			w, err := tagged.Open(t.Snapshot, segment)
			if err != nil {
				return err
			}
			listed, err := w.EachCount(func(word []uint16, count int) {
				words += int64(count)
				visit(worker, word, int64(count))
			})
			if err != nil {
				return err
			}
			if listed {
				stretches, sign = rest, -1
			}
		}
		var marks []index.Mark
		for i := 0; i < len(stretches) && err == nil; i++ {
			err = t.Scan(stretches[i], false, &marks, func(s *Segment, marks []index.Mark) {
				words += sign * int64(len(marks))
				for _, m := range marks {
					if t.tags == nil || s.Wanted[m.Tag] {
						visit(worker, s.Word(m), sign)
					}
				}
			})
		}
		total.Add(words)
		return err
	})
	return total.Load(), err
}

// workers is bounded, since each has a table of all words.
func (t *Text) workers() int { return min(8, max(1, parallel.Workers(len(t.segments)))) }

func complement(stretches []scope.Stretch, segment, length int) (rest []scope.Stretch, restLength int) {
	from := 1
	for _, st := range append(slices.Clip(stretches), scope.Stretch{Start: length}) {
		if from < st.Start {
			rest, restLength = append(rest, scope.Stretch{Segment: segment, Start: from, End: st.Start}), restLength+st.Start-from
		}
		from = st.End
	}
	return rest, restLength
}

// Count visits each wanted word that occurs at least minCount times, and returns the number of all words.
// To keep to a budget of memory, it takes a share of the vocabulary at a time. word is good until visit returns.
func (t *Text) Count(ctx context.Context, memory, minCount int64, visit func(word []uint16, count int64)) (total int64, err error) {
	passes := int(min(1+t.Size.Chars*TableBytesPerChar/memory, mostPasses))
	for pass := 0; pass < passes && err == nil; pass++ {
		workers := make([]*wordcount.Vocabulary, t.workers())
		for i := range workers {
			workers[i] = new(wordcount.Vocabulary)
		}
		total, err = t.eachCount(ctx, func(worker int, word []uint16, count int64) {
			if wordcount.Partition(word, passes) == pass {
				workers[worker].Add(word, count)
			}
		})
		// A word is summed in the first table that has it, so no table grows.
		for i, w := range workers {
			for id, count := range w.Counts {
				for _, later := range workers[i+1:] {
					if other, found := later.Find(w.Word(id)); found {
						count, later.Counts[other] = count+later.Counts[other], 0
					}
				}
				if count >= max(1, minCount) {
					visit(w.Word(id), count)
				}
			}
		}
	}
	return total, err
}

// Recount gives some words their counts in this text, and returns the number of all its words. It is
// quicker than [Text.Count], since a few words stay in the cache.
func (t *Text) Recount(ctx context.Context, words *wordcount.Vocabulary) (int64, error) {
	words.Loosen()
	workers := make([][]int64, t.workers())
	for i := range workers {
		workers[i] = make([]int64, words.Len())
	}
	total, err := t.eachCount(ctx, func(worker int, word []uint16, count int64) {
		if id, found := words.Find(word); found {
			workers[worker][id] += count
		}
	})
	clear(words.Counts)
	for _, counts := range workers {
		for id, count := range counts {
			words.Counts[id] += count
		}
	}
	return total, err
}

// IsPunctuation reports whether a word is nothing else.
func IsPunctuation(word []uint16) bool {
	for i := 0; i < len(word); i += units.Width(units.At(word, i)) {
		if char.ClassOf(units.At(word, i)) != char.Punct {
			return false
		}
	}
	return true
}

// The units that a question can count.
const (
	Words = "word"
	Chars = "char"
)

// ByWords reports whether to count words. With no unit, it does if tags are wanted or all the
// documents of the scopes have words, and otherwise it gives a note.
func ByWords(unit string, tags []string, scopes ...*scope.Scope) (byWords bool, notes []error, err error) {
	switch {
	case unit != "" && unit != Words && unit != Chars:
		return false, nil, message.BadRequest("{param unit} %s: use word or char", unit)
	case unit == Chars && len(tags) > 0:
		return false, nil, message.BadRequest("{param tag} %s: only words have tags", strings.Join(tags, ","))
	case unit != "" || len(tags) > 0:
		return unit != Chars, nil, nil
	}
	for _, s := range scopes {
		withWords, err := tagged.Scope(s, nil)
		if err != nil && !errors.Is(err, tagged.ErrNoWords) {
			return false, nil, err
		}
		if withWords != s {
			return false, []error{message.Note("some of the text is not cut into words, so strings are counted wherever they occur; `{op tag}` cuts it")}, nil
		}
	}
	return true, nil, nil
}
