package store

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"judou/index"
	"judou/internal/blob"
)

// A Snapshot is one whole state of a store. It is safe for concurrent use.
type Snapshot struct {
	manifest *manifest
	blobs    map[blob.ID]*blob.Blob
	segments []*index.Segment
	fileSize int64
	flaws    []error
	searched bool // found by Salvage

	documents func() ([]Document, error)
}

func newSnapshot(m *manifest, blobs map[blob.ID]*blob.Blob) *Snapshot {
	s := &Snapshot{manifest: m, blobs: blobs, segments: make([]*index.Segment, len(m.Segments))}
	for i, entry := range m.Segments {
		s.segments[i] = index.OpenSegment(blobs[entry.Blob.ID])
	}
	s.documents = sync.OnceValues(s.listDocuments)
	return s
}

// Version names the snapshot's state. Two with the same version hold the same text,
// lexicons and comma classes, even if the file was replaced between them. Versions have no order.
func (s *Snapshot) Version() string {
	var ids []byte // blobs never change, and their IDs are random
	for _, segment := range s.manifest.Segments {
		ids = append(append(ids, segment.Blob.key()...), segment.Predictions.key()...)
	}
	for _, lexicon := range s.manifest.Lexicons {
		ids = append(append(ids, lexicon.Name...), lexicon.Blob.key()...)
	}
	return fmt.Sprintf("%016x", xxh3.Hash(ids))
}

// FileSize returns the length of the store's file.
func (s *Snapshot) FileSize() int64 { return s.fileSize }

// Flaws returns the damage that was seen while opening the store, and overlooked.
func (s *Snapshot) Flaws() []error { return s.flaws }

// Segments returns the segments, in no meaningful order.
func (s *Snapshot) Segments() []*index.Segment { return s.segments }

// Info describes segment i without reading it.
func (s *Snapshot) Info(i int) SegmentInfo { return s.manifest.Segments[i].Info }

// Total returns the sum of [Snapshot.Info] over the segments.
func (s *Snapshot) Total() (total SegmentInfo) {
	for _, entry := range s.manifest.Segments {
		total.Len += entry.Info.Len
		total.Documents += entry.Info.Documents
		total.Size.Add(entry.Info.Size)
	}
	return total
}

// Tally returns the per-character statistics of the whole store. It reads no segment.
func (s *Snapshot) Tally() (index.Tally, error) {
	if s.manifest.Totals == (ref{}) {
		return index.Tally{}, nil
	}
	return index.OpenTally(s.blobs[s.manifest.Totals.ID])
}

// Ledger decodes what [Tx.SetLedger] last stored into v. If nothing was, v is left alone.
func (s *Snapshot) Ledger(v any) error {
	if s.manifest.Ledger == (ref{}) {
		return nil
	}
	return blob.Decode(s.blobs[s.manifest.Ledger.ID], 0, v)
}

// LexiconNames returns the names of the lexicons, sorted.
func (s *Snapshot) LexiconNames() []string {
	names := make([]string, len(s.manifest.Lexicons))
	for i, entry := range s.manifest.Lexicons {
		names[i] = entry.Name
	}
	return names
}

func (m *manifest) findLexicon(name string) (int, error) {
	i, found := slices.BinarySearchFunc(m.Lexicons, name, func(e lexiconEntry, name string) int { return strings.Compare(e.Name, name) })
	if found {
		return i, nil
	}
	known := "none; add one with `judou lexicon add` or `judou lexicon derive`"
	if len(m.Lexicons) > 0 {
		known = strings.Join((&Snapshot{manifest: m}).LexiconNames(), ", ")
	}
	return i, fmt.Errorf("%w: %q; the store has %s", ErrNoLexicon, name, known)
}

// A Lexicon is a lexicon with its witnesses in a snapshot. One that is not in
// the store has none, and is found by scanning.
type Lexicon struct {
	*index.Lexicon
	Name      string
	witnesses []*blob.Blob
}

// Witnesses returns the stored table for segment i, or nil if there is none.
func (l *Lexicon) Witnesses(i int) *blob.Blob {
	if l.witnesses == nil {
		return nil
	}
	return l.witnesses[i]
}

// WordCounts is like [Lexicon.Witnesses], but also gives nil for a table of
// format version 1, which has no counts of its words.
func (l *Lexicon) WordCounts(i int) (*blob.Blob, error) {
	table := l.Witnesses(i)
	if table == nil {
		return nil, nil
	}
	if counted, err := index.HasWordCounts(table); !counted {
		return nil, err
	}
	return table, nil
}

// Lexicon opens the named lexicon.
func (s *Snapshot) Lexicon(name string) (*Lexicon, error) {
	i, err := s.manifest.findLexicon(name)
	if err != nil {
		return nil, err
	}
	words, err := index.OpenLexicon(s.blobs[s.manifest.Lexicons[i].Blob.ID])
	if err != nil {
		return nil, err
	}
	l := &Lexicon{words, name, make([]*blob.Blob, len(s.segments))}
	for segment, entry := range s.manifest.Segments {
		l.witnesses[segment] = s.blobs[entry.Witnesses[i].ID]
	}
	return l, nil
}
