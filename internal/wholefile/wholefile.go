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
	"runtime"
	"syscall"

	"judou/internal/message"
	"judou/internal/source"
)

// Write gives path the content that write produces, unless write fails. A file
// that is replaced keeps its permissions. A device or a pipe is written directly.
func Write(path string, write func(io.Writer) error) error {
	target, perm := path, fs.FileMode(0o666)
	old, missing := os.Stat(path)
	if missing == nil {
		if source.IsFile(old.Mode()) && old.Mode()&0o222 == 0 {
			return message.Errorf("%s is write-protected; write to another file", path)
		}
		// A rename would ignore the file's permissions, and meet another program's lock only after the work.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return explain(path, err)
		}
		if !source.IsFile(old.Mode()) {
			return cmp.Or(write(file), file.Close())
		}
		_ = file.Close() // nothing was written
		perm = old.Mode().Perm()
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			target = resolved
		}
	}
	draft := filepath.Join(filepath.Dir(target), fmt.Sprintf(".judou-%08x", rand.Uint32()))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return explain(path, err)
	}
	defer os.Remove(draft) //nolint:errcheck // it is gone after a rename
	if missing == nil {
		_ = file.Chmod(perm) // past the umask; some file systems have no permissions
	}
	if err := cmp.Or(write(file), file.Close()); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == draft {
			pathErr.Path = path
		}
		return err
	}
	if err := os.Rename(draft, target); err != nil {
		return explain(path, err)
	}
	return nil
}

// explain words an error from opening or renaming in terms of the user's file, not the draft.
func explain(path string, err error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	_, renaming := errors.AsType[*os.LinkError](err)
	if runtime.GOOS == "windows" && (errors.Is(err, sharingViolation) || renaming && errors.Is(err, accessDenied)) {
		return message.Errorf("%s is open in another program; close it there, or write to another file", path)
	}
	return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
}
