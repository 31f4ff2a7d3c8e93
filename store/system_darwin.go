package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// F_OFD_SETLK and F_OFD_GETLK, from sys/fcntl.h.
const setOpenFileLock, getOpenFileLock = 90, 92

// flockCoversBytes is always true: see fcntl(2).
func flockCoversBytes(*os.File) bool { return true }

func copyAccessList(*os.File, string) error { return nil }

func isOnNetwork(file *os.File) bool {
	var system unix.Statfs_t
	return unix.Fstatfs(int(file.Fd()), &system) == nil && system.Flags&unix.MNT_LOCAL == 0
}
