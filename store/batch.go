package store

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"judou/internal/blob"
	"judou/internal/message"
)

// commitBolt is a variable so that tests can make a sync fail.
var commitBolt = (*bolt.Tx).Commit

// write stores a batch of blobs and, if it is given, the next manifest with them.
func (w *writer) write(batch []*blob.Blob, next *manifest) error {
	room := 0
	for _, b := range batch {
		room += len(b.Bytes()) + pageSize
	}
	err := w.withBolt(room, func(db *bolt.DB) error {
		if !w.wrote && w.draft == nil {
			if err := w.collect(db, w.base.manifest, false); err != nil {
				return err
			}
		}
		w.wrote = true
		if err := put(db, batch, next); err != nil || next == nil {
			return err
		}
		// The change is made, whatever happens now. A second commit puts it in both
		// of bbolt's meta pages, so that damage to one cannot undo it silently.
		_ = w.collect(db, next, true)
		return nil
	})
	if err == nil {
		return nil
	}
	// A commit can reach the file and still report a failure, so the file decides.
	if next != nil && w.draft == nil {
		if current, _ := w.currentManifest(); current != nil && current.Generation == next.Generation {
			return w.unconfirmed(err)
		}
	}
	return w.unchanged(err)
}

func (w *writer) unchanged(cause error) error {
	if errors.Is(cause, ErrDamaged) || w.ctx.Err() != nil {
		return cause
	}
	return message.Errorf("%s: could not write, so the store is as it was: %w", w.store.Path, cause)
}

func (w *writer) unconfirmed(cause error) error {
	return message.Errorf("%s: the change was made, but the disk did not confirm it, so a power cut could undo it: %w", w.store.Path, cause)
}

func (w *writer) currentManifest() (*manifest, error) {
	p, err := readPages(w.file)
	if err != nil {
		return nil, err
	}
	return p.manifest(readStrictly)
}

func put(db *bolt.DB, batch []*blob.Blob, next *manifest) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails after a commit, as it should
	// A bucket for each value, or bbolt would rewrite its neighbours with it.
	putAlone := func(name, key, value []byte) error {
		bucket, err := tx.CreateBucketIfNotExists(name)
		if err != nil {
			return err
		}
		return bucket.Put(key, value)
	}
	for _, b := range batch {
		if err := putAlone(refTo(b).key(), refTo(b).key(), b.Bytes()); err != nil {
			return err
		}
	}
	if next != nil {
		encoded, err := next.encode()
		if err != nil {
			return err
		}
		if err := putAlone(rootBucket, manifestKey, encoded); err != nil {
			return err
		}
	}
	return commitBolt(tx)
}

// collect deletes the blobs that the current manifest does not name, unless a
// reader of an earlier one is still at work: then a later writer does it.
func (w *writer) collect(db *bolt.DB, current *manifest, commitAnyway bool) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails after a commit, as it should
	var garbage []ref
	if w.draft != nil || !mayBeReadBefore(w.file, current.Generation) {
		used, cursor := current.uses(), tx.Cursor()
		for key, _ := cursor.First(); key != nil; key, _ = cursor.Next() {
			if len(key) == 8 && !used[blob.ID(binary.BigEndian.Uint64(key))] {
				garbage = append(garbage, ref{ID: blob.ID(binary.BigEndian.Uint64(key))})
			}
		}
	}
	for _, r := range garbage {
		if err := tx.DeleteBucket(r.key()); err != nil {
			return err
		}
	}
	if len(garbage) == 0 && !commitAnyway {
		return nil
	}
	return commitBolt(tx)
}

// withBolt opens the target with bbolt. room is how far it may grow: mapping that at
// once saves bbolt copying the batch. On Windows bbolt makes the file as long as its
// map, so the size to map comes from the pages in use, never from the file's length.
func (w *writer) withBolt(room int, use func(*bolt.DB) error) (err error) {
	var handle *os.File
	options := bolt.Options{
		InitialMmapSize: room + room/16, NoSync: w.draft != nil, NoGrowSync: w.draft != nil,
		Timeout: time.Nanosecond, PageSize: pageSize, NoStatistics: true,
		OpenFile: func(string, int, os.FileMode) (_ *os.File, err error) {
			handle, err = handleForBolt(w.target())
			return handle, err
		},
	}
	if p, err := readPages(w.target()); err == nil { // a new draft has none
		options.InitialMmapSize += int(p.used) * pageSize
	}
	// On bad bytes bbolt panics or faults. Its Close could then wait for ever.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			_ = handle.Close()
			err = blob.Damaged("its directory of pages cannot be read")
		}
	}()
	var db *bolt.DB
	err = w.store.poll(w.ctx, "another program to close the store", func() (_ bool, err error) {
		db, err = bolt.Open(w.path, 0, &options)
		if errors.Is(err, bolterrors.ErrTimeout) {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		return err
	}
	db.AllocSize = 0 // grow by what is needed, not by 16 MB more
	err = use(db)
	// Close would drop the writer's lock along with bbolt's. With the handle gone, it only unmaps.
	_ = handle.Close()
	_ = db.Close()
	if w.draft != nil {
		w.draft.syncSoon()
	}
	return err
}

// trimUnused cuts the file after its last page in use. That gives back what Windows
// rounded it up by, and what a failed commit wrote, which matters on a full disk.
func trimUnused(file *os.File) {
	if p, err := readPages(file); err == nil && p.spareMeta == nil && p.fileSize > int64(p.used)*pageSize {
		_ = file.Truncate(int64(p.used) * pageSize) // the pages are reused in any case
	}
}
