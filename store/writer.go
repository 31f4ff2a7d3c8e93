package store

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	bolt "go.etcd.io/bbolt"

	"judou/internal/blob"
	"judou/internal/tuning"
)

// A writer holds the store's lock, and moves blobs to disk in the background.
// It writes to the store itself, or to a draft that will replace it.
type writer struct {
	ctx      context.Context
	store    *Store
	path     string
	file     *os.File // nil for a new store
	draft    *draft
	base     *Snapshot
	mappings []*mapping

	mu           sync.Mutex
	readable     map[blob.ID]*blob.Blob // mapped, or still pending
	pending      []*blob.Blob
	pendingBytes int
	flushing     chan error // the batch in flight, if any
	failed       error
	wrote, done  bool
}

func (s *Store) newWriter(ctx context.Context, create bool) (*writer, error) {
	w := &writer{ctx: ctx, store: s, base: newSnapshot(new(manifest), nil), readable: map[blob.ID]*blob.Blob{}}
	err := w.lock(create)
	if err == nil && w.file != nil {
		err = w.loadBase()
	}
	if err != nil {
		w.close()
	}
	return w, err
}

func (w *writer) loadBase() error {
	m, base, err := w.store.load(w.ctx, w.file, readCarefully, func(uint64) (bool, error) { return true, nil })
	if err != nil {
		return err
	}
	w.mappings, w.base, w.readable, w.pending = append(w.mappings, m), base, maps.Clone(base.blobs), nil
	for id, b := range base.blobs {
		if b.Size() == 0 { // writing on would delete what may be left of it
			return blob.Damaged("%v is missing", id)
		}
	}
	return nil
}

// stage queues a blob. It blocks while a full batch waits for the one before.
func (w *writer) stage(b *blob.Blob) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.readable[b.ID()] = b
	w.pending = append(w.pending, b)
	w.pendingBytes += b.Size()
	if w.pendingBytes < tuning.BatchBytes || w.settle() != nil {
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
	onDisk := slices.DeleteFunc(refs, func(r ref) bool { return w.readable[r.ID] != nil })
	if len(onDisk) > 0 {
		p, err := readPages(w.target())
		if err != nil {
			return nil, err
		}
		if err := p.check(readStrictly); err != nil {
			return nil, err
		}
		m, err := mapPages(p)
		if err != nil {
			return nil, err
		}
		w.mappings = append(w.mappings, m)
		maps.Copy(w.readable, m.blobs(onDisk))
	}
	return maps.Clone(w.readable), nil
}

func (w *writer) target() *os.File {
	if w.draft != nil {
		return w.draft.file
	}
	return w.file
}

// commit makes next the state of the store.
func (w *writer) commit(next *manifest) error {
	if err := w.settle(); err != nil {
		return err
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if w.file != nil && !isAt(w.file, w.path) {
		return w.unchanged(errors.New("the file was moved or replaced meanwhile"))
	}
	next.Generation++
	used := next.uses()
	err := w.write(slices.DeleteFunc(w.pending, func(b *blob.Blob) bool { return !used[b.ID()] }), next)
	w.done = err == nil
	if w.done && w.draft != nil {
		return w.publishDraft()
	}
	return err
}

func (w *writer) unmap() {
	for _, m := range w.mappings {
		m.close()
	}
	w.mappings = nil
}

// close removes whatever was not committed, and lets the next writer in. That one removes what this fails to.
func (w *writer) close() {
	_ = w.settle()
	w.unmap()
	if w.draft != nil {
		w.draft.close()
	} else if w.wrote && !w.done {
		if current, err := w.currentManifest(); err == nil {
			_ = w.withBolt(0, func(db *bolt.DB) error { return w.collect(db, current, false) })
		}
	}
	if w.file != nil {
		if w.wrote {
			trimUnused(w.file)
		}
		_ = w.file.Close()
	}
	w.file, w.draft = nil, nil
}
