//go:build unix

package ingest

import (
	"path/filepath"
	"syscall"
)

func isMountPoint(folder string) bool {
	var inner, outer syscall.Stat_t
	return syscall.Stat(folder, &inner) == nil && syscall.Stat(filepath.Dir(folder), &outer) == nil && inner.Dev != outer.Dev
}
