package wholefile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileThatCannotBeReplacedLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "k.csv")
	err := Write(path, func(io.Writer) error { return os.MkdirAll(filepath.Join(path, "in the way"), 0o777) })
	if left, _ := os.ReadDir(dir); err == nil || strings.Contains(err.Error(), ".judou-") || len(left) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
}

func TestAWriteProtectedFileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k.csv")
	if err := os.WriteFile(path, []byte("old"), 0o444); err != nil {
		t.Fatal(err)
	}
	err := Write(path, func(io.Writer) error { return nil })
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "write-protected") || string(kept) != "old" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}
