package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// A draft is a file that nobody reads until it is renamed, so it needs no sync
// until then. Syncing it in the background keeps the disk busy meanwhile.
type draft struct {
	file     *os.File
	wanted   chan struct{}
	synced   chan error
	finished bool
}

// newDraft creates the file, with the permissions of the one that it will replace.
func newDraft(path, replaces string) (*draft, error) {
	perm := os.FileMode(0o666)
	old, missing := os.Stat(replaces)
	if missing == nil {
		perm = 0o600
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	if missing == nil {
		copyOwner(file, old)
		_ = file.Chmod(old.Mode().Perm() | 0o600) // some file systems have no permissions
	}
	d := &draft{file, make(chan struct{}, 1), make(chan error, 1), false}
	go func() {
		var first error
		for range d.wanted {
			first = cmp.Or(first, file.Sync())
		}
		d.synced <- cmp.Or(first, file.Close())
	}()
	return d, nil
}

func (d *draft) syncSoon() {
	select {
	case d.wanted <- struct{}{}:
	default:
	}
}

// finish waits for the syncs that were asked for, and closes the file.
func (d *draft) finish() error {
	if d.finished {
		return nil
	}
	d.finished = true
	close(d.wanted)
	return <-d.synced
}

func (d *draft) abandon() {
	_ = d.finish()
	_ = os.Remove(d.file.Name()) // else the next writer does
}

func (w *writer) publishDraft(generation uint64) error {
	if err := w.draft.finish(); err != nil {
		return fmt.Errorf("%s: could not write: %w", w.store.Path, err)
	}
	w.closeMappings()
	err := w.locks.throughGate(w.ctx, exclusive, func() error {
		err := poll(w.ctx, w.store.Waiting, func() string { return "readers to finish" }, func() (bool, error) {
			return !openFilesAreFixed || !w.locks.readersBefore(generation), nil
		})
		if err != nil {
			return err
		}
		return os.Rename(w.target(), w.path)
	})
	if err != nil {
		return err
	}
	return syncDir(filepath.Dir(w.path))
}
