package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	bolt "go.etcd.io/bbolt"

	"judou/internal/blob"
	"judou/internal/tuning"
)

// A writer holds the store's writer lock, and moves blobs to disk in the
// background. It writes to the store itself, or to a draft that will replace it.
type writer struct {
	ctx      context.Context
	store    *Store
	path     string
	locks    *locks
	base     *Snapshot
	mappings []*mapping
	isDraft  bool

	mu           sync.Mutex
	readable     map[blob.ID]*blob.Blob // mapped, or still pending
	pending      []*blob.Blob
	pendingBytes int
	flushing     chan error // the batch in flight, if any
	failed       error
	wrote, done  bool
	draft        *draft
}

func (s *Store) newWriter(ctx context.Context, purpose string, create bool) (_ *writer, err error) {
	path, exists, err := s.resolve()
	if err != nil {
		return nil, err
	}
	if !exists && !create {
		return nil, s.missing()
	}
	w := &writer{ctx: ctx, store: s, path: path, readable: map[blob.ID]*blob.Blob{}}
	if w.locks, err = joinLocks(ctx, path, s.Waiting); err != nil {
		if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
			err = fmt.Errorf("%s: cannot write in the store's folder: %w", s.Path, pathErr.Err)
		}
		return nil, err
	}
	defer func() {
		if err != nil {
			w.close()
		}
	}()
	if err := w.locks.becomeWriter(ctx, purpose); err != nil {
		return nil, err
	}
	_ = os.Remove(draftPath(path)) // left by a crash, if it is there at all

	if _, exists, err = s.resolve(); err != nil { // the writer before may have made it
		return nil, err
	}
	if !exists {
		w.base, w.isDraft = newSnapshot(new(manifest), nil), true
		return w, nil
	}
	return w, w.loadBase()
}

func (w *writer) loadBase() error {
	m, base, err := w.store.load(w.ctx, w.path, readCarefully)
	w.mappings = append(w.mappings, m)
	if err != nil {
		return err
	}
	w.base, w.readable = base, maps.Clone(base.blobs)
	for id, b := range base.blobs {
		if b.Size() == 0 { // writing on would delete what may be left of it
			return blob.Damaged("%v is missing", id)
		}
	}
	return m.unlock()
}

// stage queues a blob. It blocks while a full batch waits for the one before.
func (w *writer) stage(b *blob.Blob) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.readable[b.ID()] = b
	w.pending = append(w.pending, b)
	if w.pendingBytes += b.Size(); w.pendingBytes < tuning.BatchBytes || w.settle() != nil {
		return w.failed
	}
	batch, result := w.pending, make(chan error, 1)
	for _, b := range batch {
		delete(w.readable, b.ID())
	}
	w.pending, w.pendingBytes, w.flushing = nil, 0, result
	go func() { result <- w.write(batch, nil) }()
	return nil
}

// settle waits for the batch in flight.
func (w *writer) settle() error {
	if w.flushing != nil {
		w.failed, w.flushing = <-w.flushing, nil
	}
	return w.failed
}

// open returns blobs for reading, wherever they are by now.
func (w *writer) open(refs []ref) (map[blob.ID]*blob.Blob, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.settle(); err != nil {
		return nil, err
	}
	if onDisk := slices.DeleteFunc(refs, func(r ref) bool { return w.readable[r.ID] != nil }); len(onDisk) > 0 {
		m, err := w.store.mapFile(w.ctx, w.target())
		if err != nil {
			return nil, err
		}
		w.mappings = append(w.mappings, m)
		blobs, err := m.blobs(onDisk)
		if err = errors.Join(err, m.unlock()); err != nil {
			return nil, err
		}
		maps.Copy(w.readable, blobs)
	}
	return maps.Clone(w.readable), nil
}

func (w *writer) target() string {
	if w.isDraft {
		return draftPath(w.path)
	}
	return w.path
}

// commit makes next the state of the store.
func (w *writer) commit(next *manifest) error {
	if err := w.settle(); err != nil {
		return err
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	next.Generation++
	used := next.uses()
	if err := w.write(slices.DeleteFunc(w.pending, func(b *blob.Blob) bool { return !used[b.ID()] }), next); err != nil {
		return err
	}
	if w.isDraft {
		if err := w.publishDraft(next.Generation); err != nil {
			return err
		}
	}
	w.done = true
	return nil
}

func (w *writer) closeMappings() {
	for _, m := range w.mappings {
		m.close()
	}
	w.mappings = nil
}

func (w *writer) close() {
	w.undo()
	w.locks.leave()
}

// undo removes whatever was not committed. What it fails to remove, the next writer does.
func (w *writer) undo() {
	_ = w.settle()
	w.closeMappings()
	switch {
	case w.done:
	case w.draft != nil:
		w.draft.abandon()
	case w.wrote:
		_ = w.withBolt(w.ctx, 0, func(db *bolt.DB) error {
			// A commit can reach the disk and still report a failure, so the file decides.
			current, err := (&mapping{db: db}).manifest()
			if err != nil {
				return err
			}
			return w.collect(db, current, false)
		})
	}
}
