package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"judou/store"
)

// ToFolder writes each document to a file of its own under dir, which must be
// new or empty, so that nothing is overwritten.
func (e *Export) ToFolder(ctx context.Context, dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s: the folder is not empty; export into a new one", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, d := range e.Documents {
		file, err := createNew(root, fileName(d))
		if err != nil {
			return err
		}
		if err := cmp.Or(e.Write(ctx, file, d), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// fileName keeps the folders of the source file. The names of members and
// records come from inside a file, so they never become folders.
func fileName(d *store.Document) string {
	suffix := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, d.Name[d.SourceLen:])
	dir, base := path.Split(d.Source())
	const longest = 230 // most file systems allow 255 bytes
	if base += suffix; len(base) > longest {
		base = strings.ToValidUTF8(base[:longest], "")
	}
	if ext := strings.ToLower(path.Ext(base)); ext != ".txt" && ext != ".md" {
		base += ".txt"
	}
	return filepath.FromSlash(dir + base)
}

// createNew numbers a name that is taken, as on a disk that ignores letter case.
func createNew(root *os.Root, name string) (*os.File, error) {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return nil, err
	}
	ext := filepath.Ext(name)
	for n, candidate := 2, name; ; n++ {
		file, err := root.OpenFile(candidate, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		candidate = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(name, ext), n, ext)
	}
}
