package wholefile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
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

func TestOneDrivesFilesAreFiles(t *testing.T) {
	for mode, want := range map[fs.FileMode]bool{0: true, fs.ModeIrregular: true, fs.ModeDir | fs.ModeIrregular: false, fs.ModeNamedPipe: false, fs.ModeDevice: false} {
		info, err := fstest.MapFS{"a": {Mode: mode}}.Stat("a")
		if err != nil || IsFile(info) != want {
			t.Errorf("mode %v: want %v (%v)", mode, want, err)
		}
	}
}
