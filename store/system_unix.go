//go:build linux || darwin

package store

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"judou/internal/message"
)

// openFilesAreFixed says whether an open file cannot be replaced.
const openFilesAreFixed = false

func openFile(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0) }

// createPrivate makes a new file that only its owner can read.
func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// copyAccess gives a file the owner and permissions of the one at path.
func copyAccess(to *os.File, path string) error {
	var old unix.Stat_t
	if err := unix.Stat(path, &old); err != nil {
		return err
	}
	if now := statOf(to); now.Uid != old.Uid || now.Gid != old.Gid {
		if err := to.Chown(int(old.Uid), int(old.Gid)); err != nil {
			return message.Errorf("a copy could not keep its owner and group: %w", errors.Unwrap(err))
		}
	}
	_ = to.Chmod(os.FileMode(old.Mode).Perm()) // some file systems have no permissions
	return copyAccessList(to, path)
}

func statOf(file *os.File) *syscall.Stat_t {
	info, err := file.Stat()
	if err != nil {
		return &syscall.Stat_t{Nlink: 1} // a file that fails here fails when it is read too
	}
	return info.Sys().(*syscall.Stat_t)
}

func linkCount(file *os.File) int { return int(statOf(file).Nlink) }

// tryLock takes the lock that bbolt takes, so other programs that use bbolt wait too.
func tryLock(file *os.File) (bool, error) {
	return lockResult(file, unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB))
}

func lockResult(file *os.File, err error) (bool, error) {
	if err == nil || errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) || errors.Is(err, unix.EINTR) {
		return err == nil, nil
	}
	return false, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
}

// handleForBolt returns a second handle that shares the lock of the first.
func handleForBolt(file *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), file.Name()), nil
}

// pins are the bytes that stand for a store's generations. They belong to the open
// file, not to the process, so they also work between goroutines.
type pins struct {
	file     *os.File
	first    int64
	inFolder bool
}

// openPins uses the store's file, unless bbolt's lock there would cover every byte.
// Then it uses a range of the folder, which needs no right to write either.
func openPins(file *os.File) (pins, error) {
	if !flockCoversBytes(file) {
		return pins{file: file, first: 1 << 62}, nil
	}
	folder, err := os.Open(filepath.Dir(file.Name()))
	return pins{folder, int64(statOf(file).Ino%(1<<30)) << 32, true}, err
}

func (p pins) close() {
	if p.inFolder {
		_ = p.file.Close() // it was only read
	}
}

func (p pins) tryPin(generation uint64) (bool, error) {
	err := unix.FcntlFlock(p.file.Fd(), setOpenFileLock, &unix.Flock_t{Type: unix.F_RDLCK, Start: p.first + int64(generation), Len: 1})
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTSUP) || errors.Is(err, unix.ENOLCK) {
		return true, nil // a writer cannot test pins here either, and so deletes nothing
	}
	return lockResult(p.file, err)
}

// mayBeReadBefore reports whether a reader may hold an earlier generation of the store.
func mayBeReadBefore(file *os.File, generation uint64) bool {
	p, err := openPins(file)
	defer p.close()
	if err != nil || p.inFolder && (linkCount(file) > 1 || isOnNetwork(file)) { // a reader may be in another folder, or on another computer
		return true
	}
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: p.first, Len: int64(generation)}
	return unix.FcntlFlock(p.file.Fd(), getOpenFileLock, &lock) != nil || lock.Type != unix.F_UNLCK
}

func isInUse(error) bool { return false }

// syncDir makes a rename in dir durable.
func syncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Sync(); !errors.Is(err, unix.EINVAL) { // some file systems cannot
		return err
	}
	return nil
}
