package store

import (
	"cmp"
	"context"
	"os"

	"judou/internal/parallel"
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

// Compact rewrites the store with only what is in use, which gives its free
// space back and leaves no removed text in the file. It needs room for the copy.
// It returns the file's length before and after.
func (s *Store) Compact(ctx context.Context) (before, after int64, err error) {
	w, err := s.newWriter(ctx, "compact", false)
	if err != nil {
		return 0, 0, s.explain(err)
	}
	defer w.close()
	w.isDraft = true
	err = parallel.Guard(func() error {
		for _, r := range w.base.manifest.refs() {
			b := w.base.blobs[r.ID]
			if err := cmp.Or(ctx.Err(), b.Check()); err != nil {
				return err
			}
			if err := w.stage(b); err != nil {
				return err
			}
		}
		return w.commit(w.base.manifest.clone())
	})
	if err != nil {
		return 0, 0, s.explain(err)
	}
	info, err := os.Stat(w.path)
	if err != nil {
		return 0, 0, err
	}
	return w.base.fileSize, info.Size(), nil
}
