package store

import (
	"cmp"
	"context"
	"os"
	"time"

	"judou/internal/message"
	"judou/internal/parallel"
)

// Compact rewrites the store with only what is in use, which gives its free
// space back and leaves no removed text in the file. It needs room for the copy.
// It returns the file's length before and after.
func (s *Store) Compact(ctx context.Context) (before, after int64, err error) {
	w, err := s.newWriter(ctx, false)
	if err != nil {
		return 0, 0, s.explain(err)
	}
	defer w.close()
	if err := parallel.Guard(w.compact); err != nil {
		return 0, 0, s.explain(err)
	}
	info, err := os.Stat(w.path)
	if err != nil {
		return 0, 0, err
	}
	return w.base.fileSize, info.Size(), nil
}

func (w *writer) compact() error {
	if linkCount(w.file) > 1 {
		return message.Errorf("%s: has a second hard link, which would keep the old file; remove that link first", w.store.Path)
	}
	err := w.store.poll(w.ctx, "another writer", func() (_ bool, err error) {
		w.draft, err = tryNewDraft(w.path)
		return w.draft != nil, err
	})
	if err != nil {
		return err
	}
	for _, r := range w.base.manifest.refs() {
		b := w.base.blobs[r.ID]
		if err := cmp.Or(w.ctx.Err(), b.Check()); err != nil {
			return err
		}
		if err := w.stage(b); err != nil {
			return err
		}
	}
	return w.commit(w.base.manifest.clone())
}

// largestTidied bounds the stores that compact themselves. In a larger one, the
// holes that merges leave are a small share, and a copy would be noticed.
const largestTidied = 128 << 20

// Tidy asks for a small store to be compacted after the commit, if a fifth of it
// is free. Merging its segments leaves holes as large as all the rest.
func (tx *Tx) Tidy() { tx.tidy = true }

// tidy follows a commit. If it fails, the store stays as that commit left it.
func (w *writer) tidy(current *manifest) {
	needed := int64(8 * pageSize)
	for _, r := range current.refs() {
		needed += int64(r.Size) + pageSize
	}
	if w.draft != nil || needed > largestTidied || openFilesAreFixed && mayBeReadBefore(w.file, current.Generation+1) {
		return
	}
	if p, err := readPages(w.file); err != nil || int64(p.used)*pageSize <= needed+needed/4 {
		return
	}
	ctx, cancel := context.WithTimeout(w.ctx, 2*time.Second) // on Windows, a reader that came since would hold it up
	defer cancel()
	w.unmap()
	w.ctx, w.store = ctx, &Store{Path: w.store.Path}
	if w.loadBase() == nil {
		_ = parallel.Guard(w.compact)
	}
}
