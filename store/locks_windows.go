package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// openFilesAreFixed says whether an open file cannot be removed or replaced.
const openFilesAreFixed = true

func overlapped(at int64) *windows.Overlapped {
	return &windows.Overlapped{Offset: uint32(at), OffsetHigh: uint32(at >> 32)}
}

func tryLock(file *os.File, at, n int64, mode lockMode) (bool, error) {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if mode == exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	switch err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, uint32(n), uint32(n>>32), overlapped(at)); {
	case err == nil:
		return true, nil
	case errors.Is(err, windows.ERROR_LOCK_VIOLATION):
		return false, nil
	default:
		return false, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
}

func unlock(file *os.File, at, n int64) error {
	return windows.UnlockFileEx(windows.Handle(file.Fd()), 0, uint32(n), uint32(n>>32), overlapped(at))
}

// unlockBolt drops the lock that bolt.Open took, which is on the byte at offset -1.
func unlockBolt(file *os.File) error { return unlock(file, -1, 1) }

// syncDir does nothing: Windows cannot flush a folder.
func syncDir(string) error { return nil }
