//go:build unix

package blob

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const prefetchFrom = 64 << 10

// Prefetch asks the system to read mapped bytes ahead. bbolt turns read-ahead
// off, which makes a cold scan twenty times slower.
func Prefetch(data []byte) {
	const step = 512 << 10 // Linux cuts a longer request to the disk's read-ahead size
	page := uintptr(os.Getpagesize())
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(data))) % page)
	for at := skip; at < len(data); at += step {
		_ = unix.Madvise(data[at:min(len(data), at+step)], unix.MADV_WILLNEED) // only a hint
	}
}
