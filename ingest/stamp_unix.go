//go:build unix

package ingest

import "syscall"

// deviceOf tells the disks of folders apart. The number may change when a disk is plugged in again.
func deviceOf(folder string) uint64 {
	var stat syscall.Stat_t
	_ = syscall.Stat(folder, &stat) // a folder that is gone is on no disk
	return uint64(stat.Dev)         //nolint:unconvert // it is narrower on macOS
}
