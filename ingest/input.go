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

	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/scratch"
	"judou/internal/source"
	"judou/store"
)

// An input is a file or folder that the user named.
type input struct {
	given  string // for messages
	path   string // absolute, with every link resolved but one that is the file itself
	base   string // its last name, as given
	isDir  bool
	stream *sentFile // a copy of standard input or of a pipe, which cannot be opened by its path
}

// A found file is one of an input's files. Its name is under the input.
type found struct {
	source.File
	shown  string // for messages
	target string // where it leads, if it is a link
	stamp  stamp
	sent   *sentFile // its bytes, if it was uploaded or is a stream
}

func (f *found) open() (openFile, error) {
	if f.sent != nil {
		return f.sent.open(), nil
	}
	return os.Open(f.Path)
}

const stdinName = "stdin"

func (in input) collectionName() string {
	switch {
	case in.isStream():
		return stdinName
	case in.isDir:
		return cmp.Or(source.Label(strings.Trim(in.base, `/\`)), "root")
	}
	return store.CollectionOfFile(source.Label(in.base))
}

func (in input) isStream() bool { return in.stream != nil }

// openInputs checks that the paths exist. It copies streams to temporary files,
// to name them by their hash, and so that a slow one holds no lock.
func openInputs(paths []string, stdin io.Reader) (inputs []input, cleanUp func(), err error) {
	var copies []*os.File
	cleanUp = func() {
		for _, spool := range copies {
			_ = spool.Close() // nothing in it is wanted
		}
	}
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], path) {
			continue
		}
		if path != "-" {
			info, err := os.Stat(path)
			if err != nil {
				return nil, cleanUp, err
			}
			if info.IsDir() || source.IsFile(info.Mode()) {
				inputs = append(inputs, inputAt(path, info.IsDir()))
				continue
			}
		}
		spool, err := scratch.New()
		if err != nil {
			return nil, cleanUp, err
		}
		copies = append(copies, spool)
		in := input{given: path}
		if path == "-" {
			in.given = stdinName
		}
		if in.stream, err = copyStream(spool, path, stdin); err != nil {
			return nil, cleanUp, err
		}
		in.path, in.base = spool.Name(), in.stream.name
		if !slices.ContainsFunc(inputs, func(other input) bool { return other.isStream() && other.stream.hash == in.stream.hash }) {
			inputs = append(inputs, in)
		}
	}
	return inputs, cleanUp, nil
}

func inputAt(path string, isDir bool) input {
	absolute, _ := filepath.Abs(path)
	in := input{given: path, base: filepath.Base(absolute), isDir: isDir}
	if isDir {
		in.path = resolved(absolute)
	} else {
		in.path = filepath.Join(resolved(filepath.Dir(absolute)), in.base)
	}
	return in
}

// resolved follows the links in an absolute path, where it can.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// copyStream names the copy by its hash.
func copyStream(spool *os.File, path string, stream io.Reader) (*sentFile, error) {
	if path != "-" {
		pipe, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer pipe.Close()
		stream = pipe
	} else if stream == nil {
		return nil, errors.New("there is no standard input to read")
	}
	hasher := xxh3.New()
	n, err := io.Copy(io.MultiWriter(spool, hasher), stream)
	if err == nil && n == 0 {
		err = errors.New("standard input is empty")
	}
	return &sentFile{name: fmt.Sprintf("%016x", hasher.Sum64()), spool: spool, size: n, hash: hasher.Sum128().Bytes()}, err
}

// list returns the input's files by name, and after them what it had to pass over, with the reason in Err.
func (in input) list(ctx context.Context) ([]found, error) {
	listed := []source.File{{Name: in.base, Label: source.Label(in.base), Path: in.path}}
	if in.isDir {
		files, passed, err := source.Walk(ctx, in.path)
		if err != nil {
			return nil, err
		}
		listed = append(files, passed...)
	}
	if len(listed) == 0 {
		return nil, message.Errorf("%s: the folder holds no files", in.given)
	}
	given := source.Label(in.given)
	folder := strings.TrimSuffix(filepath.Join(given, "_"), "_") // with its separator, unless it is "."
	files, now := make([]found, len(listed)), time.Now()
	return files, parallel.Each(ctx, len(files), func(_, i int) error {
		f := &files[i]
		f.File, f.shown, f.sent = listed[i], given, in.stream
		if in.isDir {
			f.shown = folder + filepath.FromSlash(f.Label)
		}
		if f.Err == nil {
			f.Err = f.stat(now)
		}
		return nil
	})
}

func (f *found) stat(now time.Time) error {
	if f.sent != nil {
		f.stamp = stamp{Size: f.sent.size}
		return nil
	}
	info, err := os.Lstat(f.Path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		f.target = resolved(f.Path)
		info, err = os.Stat(f.Path)
	}
	if err == nil {
		f.stamp = stampOf(f.Path, info, now)
	}
	return err
}
