// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write gives path the content that write produces, unless write fails. A file
// that is replaced keeps its permissions. A device or a pipe is written directly.
func Write(path string, write func(io.Writer) error) error {
	target := path
	old, missing := os.Stat(path)
	if missing == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(file), file.Close())
	}
	perm := fs.FileMode(0o666)
	if missing == nil {
		perm = old.Mode().Perm()
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			target = resolved
		}
	}
	draft := filepath.Join(filepath.Dir(target), fmt.Sprintf(".judou-%08x", rand.Uint32()))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err == nil {
		if missing == nil {
			_ = file.Chmod(perm) // past the umask; some file systems have no permissions
		}
		if err = cmp.Or(write(file), file.Close()); err == nil {
			return os.Rename(draft, target)
		}
		_ = os.Remove(draft)
	}
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) && pathErr.Path == draft {
		pathErr.Path = path
	}
	return err
}
