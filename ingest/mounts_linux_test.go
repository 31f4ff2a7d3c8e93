package ingest_test

import (
	"os"
	"syscall"
	"testing"

	"judou/internal/storetest"
)

// macOS and most Linux desktops remove the mount point with the disk.
func TestPruningSparesADiskWhoseMountPointIsGone(t *testing.T) {
	for _, roots := range [][]string{{"c"}, {"c/a.txt", "c/disk"}} {
		d := newDesk(t)
		storetest.Must(t, os.MkdirAll(d.at("c/disk"), 0o777))
		if err := syscall.Mount("tmpfs", d.at("c/disk"), "tmpfs", 0, ""); err != nil {
			t.Skip("cannot mount a disk here:", err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(d.at("c/disk"), 0) }) // if the test stops early
		d.write("c/a.txt", "甲", "c/disk/b.txt", "乙")
		for _, root := range roots {
			d.ingest(root, into("c"))
		}
		storetest.Must(t, syscall.Unmount(d.at("c/disk"), 0))
		d.erase("c/disk")
		d.counts("0 0 1 0 1", roots[0], into("c"), pruning)
	}
}
