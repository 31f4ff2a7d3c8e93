//go:build linux

package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// folder makes empty files, and a link for each "name>target".
func folder(t *testing.T, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		name, target, isLink := strings.Cut(name, ">")
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func checkWalk(t *testing.T, root, want string) {
	t.Helper()
	files, passed, err := Walk(t.Context(), root)
	var got []string
	for _, f := range files {
		if _, err := os.Stat(f.Path); err != nil {
			t.Error(err)
		}
		got = append(got, f.Label)
	}
	for _, f := range passed {
		got = append(got, fmt.Sprintf("%s (%.14s)", f.Label, f.Err))
	}
	if strings.Join(got, ", ") != want || err != nil {
		t.Errorf("got %q and %v, want %s", got, err, want)
	}
}

func TestWalk(t *testing.T) {
	root := folder(t, "c/a/z", "c/a.txt", "c/.git/x", "c/~$a.docx", "c/__MACOSX/x", "c/Desktop.ini", "c/file>a.txt", "c/dir>a", "c/dead>none", "link>c")
	if err := syscall.Mkfifo(root+"/c/pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"c", "link"} {
		checkWalk(t, filepath.Join(root, name), "a.txt, a/z, file, dead (no such file o), dir (a link to a fo), pipe (not an ordinar)")
	}
	if _, _, err := Walk(t.Context(), root+"/none"); !os.IsNotExist(err) {
		t.Errorf("a missing folder: got %v", err)
	}
}

// irregular is an entry as Windows shows a junction or a file in OneDrive.
type irregular struct{ fs.DirEntry }

func (irregular) Type() fs.FileMode { return fs.ModeIrregular }

func TestWalkTakesJunctionsAndOneDriveFiles(t *testing.T) {
	defer func() { readDir = os.ReadDir }()
	readDir = func(path string) ([]fs.DirEntry, error) {
		entries, err := os.ReadDir(path)
		for i, entry := range entries {
			if !entry.IsDir() {
				entries[i] = irregular{entry}
			}
		}
		return entries, err
	}
	root := folder(t, "c/real/a", "c/alias>real", "c/disk>../other", "other/b", "other/loop>../c")
	checkWalk(t, root+"/c", "disk/b, real/a, alias (the folder is ), disk/loop (the folder is )")
	if !IsFile(fs.ModeIrregular|0o666) || IsFile(fs.ModeIrregular|fs.ModeDir) {
		t.Error("IsFile misjudges OneDrive's files or folders")
	}
}

func TestNamesThatAreNotUTF8KeepDistinctLabels(t *testing.T) {
	const spring, autumn = "\xb4\xba", "\xc7\xef"
	root := folder(t, "诗/"+spring+".txt", "诗/"+autumn+".txt", "诗/秋.txt", "\xfe.txt", "\xff.txt")
	checkWalk(t, root, "诗/春.txt, 诗/%C7%EF.txt, 诗/秋.txt, %FE.txt, %FF.txt")
}
