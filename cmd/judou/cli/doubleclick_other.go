//go:build !windows

package cli

// WasDoubleClicked is false here, where a double click goes through a launcher of the release.
func WasDoubleClicked() bool { return false }
