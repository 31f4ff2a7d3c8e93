package store

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

const setOpenFileLock, getOpenFileLock = unix.F_OFD_SETLK, unix.F_OFD_GETLK

func fileSystemOf(file *os.File) int64 {
	var system unix.Statfs_t
	_ = unix.Fstatfs(int(file.Fd()), &system) // an unknown one counts as local
	return system.Type
}

func isOnNetwork(file *os.File) bool {
	return slices.Contains([]int64{unix.NFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.V9FS_MAGIC}, fileSystemOf(file))
}

// flockCoversBytes reports whether flock may conflict with locks on bytes.
// It is a variable so that tests can take the path of macOS.
var flockCoversBytes = func(file *os.File) bool { return isOnNetwork(file) || fileSystemOf(file) == unix.FUSE_SUPER_MAGIC }

// copyAccessList matters since the mode of a file with such a list overstates the rights of its group.
func copyAccessList(to *os.File, path string) error {
	const name = "system.posix_acl_access"
	list := make([]byte, 64<<10)
	if n, err := unix.Getxattr(path, name, list); err == nil {
		return unix.Fsetxattr(int(to.Fd()), name, list[:n], 0)
	}
	return nil
}
