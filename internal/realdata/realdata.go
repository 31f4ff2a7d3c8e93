// Package realdata finds the real corpora that some tests read in place. Their
// terms do not let them ship with the project.
package realdata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a file or folder under the data folder, which is
// $JUDOU_DATA or else ../shared/data beside the checkout. It skips the test
// where that path is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("JUDOU_DATA")
	if dir == "" {
		_, here, _, _ := runtime.Caller(0)
		dir = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the real data file %s, which does not ship with judou; set JUDOU_DATA to its folder", name)
	}
	return path
}
