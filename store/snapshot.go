package store

import (
	"fmt"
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
	layers   []*Layer
	fileSize int64
	flaws    []error
	searched bool // found by Salvage

	documents func() ([]Document, error)
	known     selection // see Knowing
}

func newSnapshot(m *manifest, blobs map[blob.ID]*blob.Blob) *Snapshot {
	s := &Snapshot{manifest: m, blobs: blobs, layers: m.openLayers(blobs), segments: make([]*index.Segment, len(m.Segments))}
	for i, entry := range m.Segments {
		s.segments[i] = index.OpenSegment(blobs[entry.Blob.ID])
	}
	s.documents = sync.OnceValues(s.listDocuments)
	return s
}

// Version names the snapshot's state. Two with the same version hold the same text
// and layers, even if the file was replaced between them. Versions have no order.
func (s *Snapshot) Version() string {
	var ids []byte // blobs never change, and their IDs are random
	for _, r := range s.manifest.refs() {
		if r != s.manifest.Ledger && r != s.manifest.Totals {
			ids = append(ids, r.key()...)
		}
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
