package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// evict takes files out of the page cache.
func evict(paths []string) {
	settle() // a page that is not yet written would stay
	for _, path := range paths {
		file := must(os.Open(path))
		check(unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
		check(file.Close())
	}
}
