package store

import (
	"cmp"
	"context"
	"os"

	"judou/internal/parallel"
)

// Compact rewrites the store with only what is in use, which gives its free
// space back and leaves no removed text in the file. It needs room for the copy.
// It returns the file's length before and after.
func (s *Store) Compact(ctx context.Context) (before, after int64, err error) {
	w, err := s.newWriter(ctx, "compact", false)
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
	w.isDraft = true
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
	used := int64(8 * pageSize)
	for _, r := range current.refs() {
		used += int64(r.Size) + pageSize
	}
	info, err := os.Stat(w.path)
	if err != nil || w.isDraft || used > largestTidied || info.Size() <= used+used/4 || !isOnlyMine(info) {
		return
	}
	w.closeMappings()
	next := &writer{ctx: w.ctx, store: w.store, path: w.path, locks: w.locks}
	if next.loadBase() == nil {
		_ = parallel.Guard(next.compact)
	}
	next.undo()
}
