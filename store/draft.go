package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"judou/internal/message"
)

// A draft is a file that nobody reads until it is renamed, so it needs no sync
// until then. Syncing it in the background keeps the disk busy meanwhile.
type draft struct {
	file     *os.File
	wanted   chan struct{}
	synced   chan error
	finished bool
}

// draftPath is a name that nobody would give to a file of their own.
func draftPath(store string) string {
	return filepath.Join(filepath.Dir(store), "."+filepath.Base(store)+".judou-draft")
}

// clearDraft removes a draft that a crash left. It reports false if another writer is at work on it.
func clearDraft(path string) bool {
	file, err := openFile(path, os.O_RDWR)
	if err != nil {
		return true // there is none, or none that could be removed
	}
	defer file.Close()
	locked, _ := tryLockAt(file, path)
	if locked {
		_ = os.Remove(path) // making the next draft reports it
	}
	return locked
}

// tryNewDraft makes and locks a draft of the store, with the access rights of the
// file that it will replace, if any. It returns nil while another writer has one.
func tryNewDraft(store string) (*draft, error) {
	path := draftPath(store)
	if !clearDraft(path) {
		return nil, nil
	}
	file, err := createPrivate(path)
	if errors.Is(err, fs.ErrExist) && !clearDraft(path) {
		return nil, nil
	}
	if errors.Is(err, fs.ErrExist) {
		file, err = createPrivate(path)
	}
	if err != nil {
		return nil, message.Errorf("%s: cannot write in the store's folder: %w", store, errors.Unwrap(err))
	}
	if locked, err := tryLockAt(file, path); !locked {
		return nil, cmp.Or(err, file.Close())
	}
	d := &draft{file: file, wanted: make(chan struct{}, 1), synced: make(chan error, 1)}
	go func() {
		var first error
		for range d.wanted {
			first = cmp.Or(first, file.Sync())
		}
		d.synced <- first
	}()
	if _, missing := os.Stat(store); missing == nil {
		if err := copyAccess(file, store); err != nil {
			d.close()
			return nil, message.Errorf("%s: %w", store, err)
		}
	}
	return d, nil
}

func (d *draft) syncSoon() {
	select {
	case d.wanted <- struct{}{}:
	default:
	}
}

// finish waits for the syncs that were asked for.
func (d *draft) finish() error {
	if d.finished {
		return nil
	}
	d.finished = true
	close(d.wanted)
	return <-d.synced
}

// close removes the draft, unless it has become the store.
func (d *draft) close() {
	_ = d.finish()
	if isAt(d.file, d.file.Name()) {
		_ = os.Remove(d.file.Name()) // else the next writer does
	}
	_ = d.file.Close()
}

// publishDraft puts the draft in the store's place.
func (w *writer) publishDraft() error {
	w.unmap()
	trimUnused(w.draft.file)
	w.draft.syncSoon()
	if err := w.draft.finish(); err != nil {
		return w.unchanged(err)
	}
	if openFilesAreFixed && w.file != nil {
		_ = w.file.Close() // the draft's lock still keeps other writers out
		w.file = nil
	}
	start := time.Now()
	err := w.store.poll(w.ctx, "other programs to close the store", func() (bool, error) {
		if !isAt(w.draft.file, draftPath(w.path)) {
			return false, errors.New("its draft was removed")
		}
		if err := os.Rename(draftPath(w.path), w.path); !isInUse(err) || time.Since(start) > time.Minute {
			return true, err
		}
		return false, nil
	})
	if err != nil {
		return w.unchanged(err)
	}
	if err := syncDir(filepath.Dir(w.path)); err != nil {
		return w.unconfirmed(err)
	}
	return nil
}
