package store

import (
	"os"

	"golang.org/x/sys/unix"
)

const setOpenFileLock, getOpenFileLock = unix.F_OFD_SETLK, unix.F_OFD_GETLK

// flockCoversBytes reports whether flock conflicts with locks on bytes, as it does on
// network file systems. It is a variable so that tests can take the path of macOS.
var flockCoversBytes = func(file *os.File) bool {
	var system unix.Statfs_t
	_ = unix.Fstatfs(int(file.Fd()), &system) // an unknown one counts as local
	switch system.Type {
	case unix.NFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC:
		return true
	}
	return false
}

// copyAccessList matters since the mode of a file with such a list overstates the rights of its group.
func copyAccessList(to *os.File, path string) error {
	const name = "system.posix_acl_access"
	list := make([]byte, 64<<10)
	if n, err := unix.Getxattr(path, name, list); err == nil {
		return unix.Fsetxattr(int(to.Fd()), name, list[:n], 0)
	}
	return nil
}
