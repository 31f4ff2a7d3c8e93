//go:build !windows

package output

func enableEscapes(uintptr) bool { return true }
