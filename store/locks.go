package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// bbolt has one lock, held from Open to Close, with no queue. So the processes
// that use a store agree among themselves, by locking bytes of a file beside it.
// The file exists only while the store is in use: the last to leave removes it.
// The system drops a dead process's locks, so a crash leaves nothing stuck.
const (
	// The bytes lie past the file's content, which is the writer's purpose.
	presenceByte  = 1<<20 + iota // shared by everyone who uses the file
	writerByte                   // held by the writer for its whole command
	turnstileByte                // held while waiting for the gate, so that neither side starves
	gateByte                     // shared while a reader opens; exclusive for one bbolt commit
	firstPinByte                 // plus a generation: shared by the readers of that generation
)

// The files beside a store have names that nobody would give to one of their own.
func lockPath(store string) string  { return beside(store, "lock") }
func draftPath(store string) string { return beside(store, "draft") }

func beside(store, role string) string {
	return filepath.Join(filepath.Dir(store), "."+filepath.Base(store)+".judou-"+role)
}

type lockMode bool

const (
	shared    lockMode = false
	exclusive lockMode = true
)

type locks struct {
	file    *os.File
	waiting func(string)
}

// poll calls try until it succeeds, and tells waiting why if that takes long.
func poll(ctx context.Context, waiting func(string), reason func() string, try func() (bool, error)) error {
	start := time.Now()
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		waited := time.Since(start)
		if waiting != nil && waited > 300*time.Millisecond {
			waiting(reason())
			waiting = nil
		}
		time.Sleep(min(100*time.Microsecond+waited/20, 10*time.Millisecond))
	}
}

func joinLocks(ctx context.Context, storePath string, waiting func(string)) (*locks, error) {
	for {
		file, err := openLockFile(lockPath(storePath))
		if errors.Is(err, errLockFileGone) {
			continue
		}
		if err != nil {
			return nil, err
		}
		l := &locks{file, waiting}
		if err = l.acquire(ctx, presenceByte, shared, "another judou to finish"); err == nil && l.isCurrent() {
			return l, nil
		}
		_ = file.Close()
		if err != nil {
			return nil, err
		}
	}
}

var errLockFileGone = errors.New("the lock file was just removed")

func openLockFile(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_ = file.Chmod(0o666) // the store's owner must be able to lock a file that a reader made
		return file, nil
	}
	info, statErr := os.Lstat(path)
	switch {
	case statErr != nil && errors.Is(err, fs.ErrExist):
		return nil, errLockFileGone
	case statErr != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is in the way of the store's lock file", path)
	}
	if file, err = os.OpenFile(path, os.O_RDWR, 0); err != nil {
		file, err = os.Open(path) // enough for shared locks
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errLockFileGone
	}
	return file, err
}

// isCurrent reports whether the path still leads to the open file.
func (l *locks) isCurrent() bool {
	mine, err := l.file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(l.file.Name())
	return err == nil && os.SameFile(mine, named)
}

// leave drops every lock. A failure here leaves at worst an idle lock file.
func (l *locks) leave() {
	if l == nil {
		return
	}
	l.release(presenceByte, 1)
	last, _ := tryLock(l.file, presenceByte, 1, exclusive)
	if last && !openFilesAreFixed && l.isCurrent() {
		_ = os.Remove(l.file.Name())
	}
	_ = l.file.Close()
	if last && openFilesAreFixed {
		_ = os.Remove(l.file.Name()) // fails, as it should, if someone has opened it since
	}
}

func (l *locks) acquire(ctx context.Context, at int64, mode lockMode, reason string) error {
	return poll(ctx, l.waiting, func() string { return reason }, func() (bool, error) { return tryLock(l.file, at, 1, mode) })
}

func (l *locks) release(at, n int64) {
	_ = unlock(l.file, at, n) // closing the file releases it at the latest
}

// becomeWriter waits for the writer before it, and then tells later ones what they wait for.
func (l *locks) becomeWriter(ctx context.Context, purpose string) error {
	const width = 200
	holder := func() string {
		buf := make([]byte, width)
		n, _ := l.file.ReadAt(buf, 0)
		return "another writer: " + string(buf[:n])
	}
	if err := poll(ctx, l.waiting, holder, func() (bool, error) { return tryLock(l.file, writerByte, 1, exclusive) }); err != nil {
		return err
	}
	// Only a courtesy, and on a full disk `remove` should still work.
	_ = l.file.Truncate(0)
	_, _ = l.file.WriteAt(fmt.Appendf(nil, "%s (process %d)", purpose, os.Getpid()), 0)
	return nil
}

// throughGate runs enter while no commit, or if exclusive nobody at all, has bbolt's lock.
func (l *locks) throughGate(ctx context.Context, mode lockMode, enter func() error) error {
	if l == nil {
		return enter()
	}
	reason := "a writer to finish a commit"
	if mode == exclusive {
		reason = "readers to open the store"
	}
	if err := l.acquire(ctx, turnstileByte, mode, reason); err != nil {
		return err
	}
	err := l.acquire(ctx, gateByte, mode, reason)
	l.release(turnstileByte, 1)
	if err != nil {
		return err
	}
	defer l.release(gateByte, 1)
	return enter()
}

func (l *locks) pin(ctx context.Context, generation uint64) error {
	return l.acquire(ctx, firstPinByte+int64(generation), shared, "a writer to finish a commit")
}

// readersBefore reports whether a reader may hold an earlier generation.
func (l *locks) readersBefore(generation uint64) bool {
	if generation == 0 {
		return false
	}
	free, _ := tryLock(l.file, firstPinByte, int64(generation), exclusive)
	if free {
		l.release(firstPinByte, int64(generation))
	}
	return !free
}
