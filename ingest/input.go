package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"judou/ingest/format"
	"judou/internal/parallel"
	"judou/store"
)

// An input is a file or folder that the user named.
type input struct {
	given    string // for messages
	path     string // canonical
	base     string // its last name, as given
	isDir    bool
	isStream bool // path is a copy of standard input or of a pipe
}

// A found file is one of an input's files.
type found struct {
	name  string // under its root, with slashes
	path  string // to open
	shown string // for messages
	stamp stamp
	err   error // why it cannot be read
}

const stdinName = "stdin"

func (in input) collectionName() string {
	switch {
	case in.isStream:
		return stdinName
	case in.isDir:
		return cmp.Or(strings.Trim(in.base, `/\`), "root")
	}
	return store.CollectionOfFile(in.base)
}

// openInputs checks that the paths exist. It copies streams to temporary files,
// to name them by their hash, and so that a slow one holds no lock.
func openInputs(paths []string, stdin io.Reader) (inputs []input, cleanUp func(), err error) {
	var copies []string
	cleanUp = func() {
		for _, path := range copies {
			_ = os.Remove(path) // it is in the system's temporary folder
		}
	}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) && path == "-" {
			continue
		}
		in := input{given: stdinName, isStream: true}
		if path != "-" {
			info, err := os.Stat(path)
			if err != nil {
				return nil, cleanUp, err
			}
			absolute, _ := filepath.Abs(path)
			in = input{given: path, path: canonical(path), base: filepath.Base(absolute), isDir: info.IsDir()}
			in.isStream = !in.isDir && !info.Mode().IsRegular()
		}
		if in.isStream {
			in.path, in.base, err = copyStream(path, stdin)
			copies = append(copies, in.path)
			if err != nil {
				return nil, cleanUp, err
			}
		}
		inputs = append(inputs, in)
	}
	return inputs, cleanUp, nil
}

func copyStream(path string, stream io.Reader) (copyPath, hash string, err error) {
	if path != "-" {
		pipe, err := os.Open(path)
		if err != nil {
			return "", "", err
		}
		defer pipe.Close()
		stream = pipe
	} else if stream == nil {
		return "", "", errors.New("there is no standard input to read")
	}
	temp, err := os.CreateTemp("", "judou-stream-")
	if err != nil {
		return "", "", err
	}
	hasher := xxh3.New()
	n, err := io.Copy(io.MultiWriter(temp, hasher), stream)
	if err == nil && n == 0 {
		err = errors.New("standard input is empty")
	}
	return temp.Name(), fmt.Sprintf("%016x", hasher.Sum64()), cmp.Or(err, temp.Close())
}

// list returns the input's files, by name, and the folders in it that it passed over.
func (in input) list(ctx context.Context, ignore []string) (files []found, passed []format.Problem, err error) {
	if !in.isDir {
		files = []found{{name: in.base, path: in.path, shown: in.given}}
	} else if files, passed, err = in.walk(ctx, ignore); err != nil {
		return nil, nil, err
	}
	now := time.Now()
	err = parallel.Each(ctx, len(files), func(_, i int) error {
		f := &files[i]
		info, err := os.Stat(f.path)
		switch {
		case err != nil:
			f.err = err
		case info.IsDir():
			f.err = errors.New("a link to a folder is not followed; name the folder itself")
		case !info.Mode().IsRegular():
			f.err = errors.New("not an ordinary file")
		default:
			f.stamp = stampOf(info, now)
		}
		return nil
	})
	return files, passed, err
}

func (in input) walk(ctx context.Context, ignore []string) (files []found, passed []format.Problem, err error) {
	ignored := map[string]bool{}
	for _, path := range ignore {
		ignored[filepath.Join(canonical(filepath.Dir(path)), filepath.Base(path))] = true
	}
	err = filepath.WalkDir(in.path, func(path string, entry fs.DirEntry, err error) error {
		name, _ := under(in.path, path)
		switch {
		case path == in.path:
			return err
		case err != nil:
			passed = append(passed, format.Problem{File: filepath.Join(in.given, name), Message: reason(err)})
		case isHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return ctx.Err()
		case !isHidden(entry.Name()) && !ignored[path]:
			files = append(files, found{name: name, path: path, shown: filepath.Join(in.given, name)})
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no files", in.given)
	}
	slices.SortFunc(files, func(a, b found) int { return strings.Compare(a.name, b.name) })
	return files, passed, err
}

// isHidden reports whether a name belongs to a program rather than to the corpus.
func isHidden(name string) bool {
	return name[0] == '.' || strings.HasPrefix(name, "~$") || name == "__MACOSX" || strings.EqualFold(name, "desktop.ini")
}

// reason returns why a file could not be read, without its path.
func reason(err error) string {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return pathErr.Err.Error()
	}
	return err.Error()
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// holdsFiles reports whether a folder has anything in it. One that has not may
// be a disk that is not mounted.
func holdsFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isHidden(e.Name()) })
}
