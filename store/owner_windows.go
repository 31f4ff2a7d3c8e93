package store

import (
	"io/fs"
	"os"
)

// isOnlyMine says no: replacing a file here has to wait for its readers.
func isOnlyMine(fs.FileInfo) bool { return false }

func copyOwner(*os.File, fs.FileInfo) {}
