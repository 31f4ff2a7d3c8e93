//go:build linux || darwin

package store

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// openFilesAreFixed says whether an open file cannot be removed or replaced.
const openFilesAreFixed = false

// setLock uses locks that belong to the open file, not to the process, so that
// they also work between goroutines.
func setLock(file *os.File, at, n int64, kind int16) error {
	command := 37 // F_OFD_SETLK
	if runtime.GOOS == "darwin" {
		command = 90
	}
	return unix.FcntlFlock(file.Fd(), command, &unix.Flock_t{Type: kind, Start: at, Len: n})
}

func tryLock(file *os.File, at, n int64, mode lockMode) (bool, error) {
	kind := int16(unix.F_RDLCK)
	if mode == exclusive {
		kind = unix.F_WRLCK
	}
	switch err := setLock(file, at, n, kind); {
	case err == nil:
		return true, nil
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES), errors.Is(err, unix.EINTR):
		return false, nil
	default:
		return false, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
}

func unlock(file *os.File, at, n int64) error { return setLock(file, at, n, unix.F_UNLCK) }

// unlockBolt drops the lock that bolt.Open took.
func unlockBolt(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_UN) }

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
