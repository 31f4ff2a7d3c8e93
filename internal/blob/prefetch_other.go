//go:build !unix

package blob

const prefetchFrom = 1 << 62

// Prefetch does nothing: this system reads ahead by itself.
func Prefetch([]byte) {}
