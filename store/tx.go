package store

import (
	"context"
	"slices"
	"sync"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
)

// A Tx is one all-or-nothing change. It is for package ingest, and not promised to outside programs. Its methods are safe for concurrent use,
// except that [Tx.Snapshot] must not overlap the others.
type Tx struct {
	mu            sync.Mutex
	writer        *writer
	working       *manifest
	tally         index.Tally
	changed, tidy bool
}

// Update calls change and, if that succeeds, commits what it did. It waits for
// any other writer. The store must exist.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, false, change)
}

// CreateOrUpdate is like [Store.Update], but a store that does not exist is
// made, and appears only on success.
func (s *Store) CreateOrUpdate(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, true, change)
}

func (s *Store) update(ctx context.Context, create bool, change func(*Tx) error) error {
	w, err := s.newWriter(ctx, create)
	if err != nil {
		return s.explain(err)
	}
	defer w.close()
	return s.explain(parallel.Guard(func() (err error) {
		tx := &Tx{writer: w, working: w.base.manifest.clone()}
		if tx.tally, err = w.base.Tally(); err != nil {
			return err
		}
		if err := change(tx); err != nil || !tx.changed && w.draft == nil {
			return err
		}
		totals, err := tx.tally.Pack()
		if err != nil {
			return err
		}
		tx.working.Totals = refTo(totals)
		if err := w.stage(totals); err != nil {
			return err
		}
		err = w.commit(tx.working)
		if err == nil && tx.tidy {
			w.tidy(tx.working)
		}
		return err
	}))
}

// Base returns the state that the change started from.
func (tx *Tx) Base() *Snapshot { return tx.writer.base }

// Snapshot returns the state with the changes so far, except for its Tally.
func (tx *Tx) Snapshot() (*Snapshot, error) {
	working := tx.working.clone()
	blobs, err := tx.writer.open(working.refs())
	if err != nil {
		return nil, err
	}
	return newSnapshot(working, blobs), nil
}

// edit changes the manifest, and then stages the blob, if any, that it now names.
func (tx *Tx) edit(b *blob.Blob, change func(*manifest)) error {
	tx.mu.Lock()
	change(tx.working)
	tx.changed = true
	tx.mu.Unlock()
	if b == nil {
		return nil
	}
	return tx.writer.stage(b)
}

// AddSegment adds a segment, with no tables yet.
func (tx *Tx) AddSegment(segment *index.Segment) error {
	info, err := describe(segment)
	if err != nil {
		return err
	}
	tally, err := segment.Tally()
	if err != nil {
		return err
	}
	return tx.edit(segment.Blob(), func(m *manifest) {
		m.Segments = append(m.Segments, segmentEntry{Blob: refTo(segment.Blob()), Info: info, Tables: make([]ref, len(m.Layers))})
		tx.tally = tx.tally.Plus(tally, 1)
	})
}

func (m *manifest) findSegment(segment *index.Segment) int {
	return slices.IndexFunc(m.Segments, func(e segmentEntry) bool { return e.Blob.ID == segment.Blob().ID() })
}

// RemoveSegment removes a segment of the current state, with its tables.
func (tx *Tx) RemoveSegment(segment *index.Segment) error {
	tally, err := segment.Tally()
	if err != nil {
		return err
	}
	return tx.edit(nil, func(m *manifest) {
		i := m.findSegment(segment)
		m.Segments = slices.Delete(m.Segments, i, i+1)
		tx.tally = tx.tally.Plus(tally, -1)
	})
}

// SetLedger stores the writer's record of its source files.
func (tx *Tx) SetLedger(v any) error {
	data, err := blob.Encode(v)
	if err != nil {
		return err
	}
	ledger, err := blob.Pack(blob.Ledger, data)
	if err != nil {
		return err
	}
	return tx.edit(ledger, func(m *manifest) {
		m.Ledger = refTo(ledger)
	})
}
