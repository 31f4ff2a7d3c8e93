//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

// isOnlyMine reports whether replacing a file would keep its owner, and break no hard link.
func isOnlyMine(info fs.FileInfo) bool {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Nlink == 1 && int(stat.Uid) == os.Geteuid()
}

func copyOwner(to *os.File, from fs.FileInfo) {
	stat := from.Sys().(*syscall.Stat_t)
	if to.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = to.Chown(-1, int(stat.Gid)) // only root can give a file away
	}
}
