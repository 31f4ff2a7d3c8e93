// Package scratch makes temporary files that go with their process, however it ends.
package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// New returns an empty file in the system's temporary folder. Closing it deletes it.
func New() (*os.File, error) {
	return create(filepath.Join(os.TempDir(), "judou-"+rand.Text()))
}
