package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"judou/internal/message"
)

// Every lock is on the store's file itself, so it holds by whatever path the file is
// reached, and the system drops it when its process dies.
//
// A writer locks the file for its whole command. While a store is being made or
// compacted, it locks the draft too. Readers ignore those locks, so a writer that is
// slow or stopped cannot block them. Each only pins the generation that it reads, with a
// shared lock on one byte far past the end of the file. Writers never wait for a pin:
// they leave the pinned blobs for a later writer to delete.

// poll calls try until it succeeds. If that takes long, it says what it is waiting for.
func (s *Store) poll(ctx context.Context, reason string, try func() (bool, error)) error {
	start, waiting := time.Now(), s.Waiting
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		waited := time.Since(start)
		if waiting != nil && waited > 300*time.Millisecond {
			waiting(reason)
			waiting = nil
		}
		time.Sleep(min(100*time.Microsecond+waited/20, 10*time.Millisecond))
	}
}

// lock waits until w is the only writer. It then holds the store's file or, for a new store, a draft.
func (w *writer) lock(create bool) error {
	return w.store.poll(w.ctx, "another writer", func() (locked bool, err error) {
		var exists bool
		w.path, exists, err = w.store.resolve()
		switch {
		case err != nil:
			return false, err
		case exists:
			locked, err = w.tryLockStore()
		case !create:
			return false, w.store.missing()
		default:
			locked, err = w.tryLockNewStore()
		}
		if !locked || err != nil {
			w.close()
		}
		return locked, err
	})
}

func (w *writer) tryLockStore() (locked bool, err error) {
	info, err := os.Stat(w.path)
	if err == nil && info.Mode().Perm()&0o222 == 0 { // which would not stop root
		err = fs.ErrPermission
	}
	if err == nil {
		w.file, err = openFile(w.path, os.O_RDWR)
	}
	if errors.Is(err, fs.ErrPermission) {
		return false, message.Errorf("%s: the store is write-protected", w.store.Path)
	}
	if err != nil {
		return false, err
	}
	if locked, err := tryLockAt(w.file, w.path); !locked {
		return false, err
	}
	return clearDraft(draftPath(w.path)), w.store.checkLinked(w.file, w.path)
}

// checkLinked refuses a file that was mounted by itself, once compacting has replaced it in its folder.
func (s *Store) checkLinked(file *os.File, path string) error {
	if linkCount(file) == 0 && isAt(file, path) {
		return message.Errorf("%s: leads to a store that has since been replaced; mount its folder, not the file", s.Path)
	}
	return nil
}

func (w *writer) tryLockNewStore() (locked bool, err error) {
	w.draft, err = tryNewDraft(w.path)
	if w.draft == nil {
		return false, err
	}
	_, exists, err := w.store.resolve() // the writer before may have just made it
	return !exists, err
}

// tryLockAt takes the writer's lock, and checks that path has not been given to another file meanwhile.
func tryLockAt(file *os.File, path string) (bool, error) {
	locked, err := tryLock(file)
	return locked && isAt(file, path), err
}

func isAt(file *os.File, path string) bool {
	open, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(open, named)
}
