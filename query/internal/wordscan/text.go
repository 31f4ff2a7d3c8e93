// Package wordscan reads the words of a scope one after another, and counts them.
package wordscan

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/tagged"
)

// A Text is the documents of a scope that have words. It is safe for concurrent use.
type Text struct {
	*scope.Scope
	Notes []error

	tags     *tagged.TagSet // nil for any
	segments []func() (*Segment, error)
}

// A Segment has the words of one segment.
type Segment struct {
	*tagged.Words
	Wanted []bool // by the number of a tag

	source *index.Segment
	length int
}

// Open returns the words of a scope. If there are tags, only words with one of them are wanted.
func Open(s *scope.Scope, tags []string) (*Text, error) {
	withWords, err := tagged.Scope(s, nil)
	if err != nil {
		return nil, err
	}
	t := &Text{Scope: withWords}
	if left := s.Count - withWords.Count; left > 0 {
		t.Notes = append(t.Notes, tagged.LeftOut(left, s.Count))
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
	s := &Segment{Words: words, Wanted: make([]bool, len(words.Tags)), source: t.Snapshot.Segments()[i], length: t.Snapshot.Info(i).Len}
	for tag := range s.Wanted {
		s.Wanted[tag] = t.tags == nil || t.tags.Has(words, tag)
	}
	return s, nil
}

// Segment returns one of the snapshot's.
func (t *Text) Segment(i int) (*Segment, error) { return t.segments[i]() }

// JoinNotes adds the notes that are new.
func JoinNotes(notes, more []error) []error {
	for _, note := range more {
		if !slices.ContainsFunc(notes, func(old error) bool { return old.Error() == note.Error() }) {
			notes = append(notes, note)
		}
	}
	return notes
}

// Of returns the words of another scope of the same snapshot, with the same tags wanted and no notes.
func (t *Text) Of(s *scope.Scope) (*Text, error) {
	withWords, err := tagged.Scope(s, nil)
	return &Text{Scope: withWords, tags: t.tags, segments: t.segments}, err
}

// WithAnyTag returns the same text, in which every word is wanted.
func (t *Text) WithAnyTag() *Text { return &Text{Scope: t.Scope, segments: t.segments} }

// IsPunctuation reports whether a word is nothing else.
func IsPunctuation(word []uint16) bool {
	for i := 0; i < len(word); {
		r := units.At(word, i)
		if char.ClassOf(r) != char.Punct {
			return false
		}
		i += units.Width(r)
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

// HasTags reports whether only the words with some tags are wanted. t may be nil.
func (t *Text) HasTags() bool { return t != nil && t.tags != nil }
