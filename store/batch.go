package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"

	"judou/internal/blob"
)

// write stores a batch of blobs and, if it is given, the next manifest with them.
func (w *writer) write(batch []*blob.Blob, next *manifest) error {
	room := 0
	for _, b := range batch {
		room += len(b.Bytes()) + pageSize
	}
	err := w.withBolt(w.ctx, room, func(db *bolt.DB) error {
		if !w.wrote && !w.isDraft {
			if err := w.collect(db, w.base.manifest, false); err != nil {
				return err
			}
		}
		w.wrote = true
		if err := db.Update(func(tx *bolt.Tx) error { return put(tx, batch, next) }); err != nil || next == nil {
			return err
		}
		// The change is made, whatever happens now. A second commit puts it in both
		// of bbolt's meta pages, so that damage to one cannot undo it silently.
		_ = w.collect(db, next, true)
		return nil
	})
	if err != nil && !errors.Is(err, ErrDamaged) && w.ctx.Err() == nil {
		err = fmt.Errorf("%s: could not write, so the store is as it was: %w", w.store.Path, err)
	}
	return err
}

func put(tx *bolt.Tx, batch []*blob.Blob, next *manifest) error {
	// A bucket for each blob, or bbolt would rewrite its neighbours with it.
	for _, b := range batch {
		bucket, err := tx.CreateBucket(refTo(b).key())
		if err != nil {
			return err
		}
		if err := bucket.Put(refTo(b).key(), b.Bytes()); err != nil {
			return err
		}
	}
	if next == nil {
		return nil
	}
	encoded, err := next.encode()
	if err != nil {
		return err
	}
	root, err := tx.CreateBucketIfNotExists(rootBucket)
	if err != nil {
		return err
	}
	return root.Put(manifestKey, encoded)
}

// collect deletes the blobs that the current manifest does not name, unless a
// reader of an earlier one is still at work: then a later writer does it.
func (w *writer) collect(db *bolt.DB, current *manifest, commitAnyway bool) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails after a commit, as it should
	var garbage []blob.ID
	if w.isDraft || !w.locks.readersBefore(current.Generation) {
		used := current.uses()
		garbage = slices.DeleteFunc(blobIDs(tx), func(id blob.ID) bool { return used[id] })
	}
	for _, id := range garbage {
		if err := tx.DeleteBucket(ref{ID: id}.key()); err != nil {
			return err
		}
	}
	if len(garbage) == 0 && !commitAnyway {
		return nil
	}
	return tx.Commit()
}

// withBolt opens the target for writing, for as short a time as it can. room is
// how far the file may grow: mapping it at once saves bbolt copying the batch.
func (w *writer) withBolt(ctx context.Context, room int, use func(*bolt.DB) error) (err error) {
	if w.isDraft && w.draft == nil {
		if w.draft, err = newDraft(w.target(), w.path); err != nil {
			return err
		}
	}
	open := func() error {
		info, err := os.Stat(w.target())
		if err != nil {
			return err
		}
		db, file, err := w.store.openBolt(ctx, w.target(), bolt.Options{
			InitialMmapSize: int(info.Size()) + room + room/16, NoSync: w.isDraft, NoGrowSync: w.isDraft,
		})
		if err != nil {
			return err
		}
		db.AllocSize = 0 // grow by what is needed, not by 16 MB more
		if err = guardBolt(func() error { return use(db) }); err != nil {
			trimUnused(file)
		}
		if errors.Is(err, ErrDamaged) { // after a panic, Close could wait for ever
			return errors.Join(err, unlockBolt(file), file.Close())
		}
		return errors.Join(err, db.Close())
	}
	if w.isDraft {
		defer w.draft.syncSoon()
		return open()
	}
	return w.locks.throughGate(ctx, exclusive, open)
}

// trimUnused gives back what a failed commit wrote, which matters on a full disk.
func trimUnused(file *os.File) {
	if p, err := readPages(file); err == nil && p.fileSize > int64(p.used)*pageSize {
		_ = file.Truncate(int64(p.used) * pageSize) // the pages are reused in any case
	}
}
