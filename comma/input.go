package comma

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"judou/comma/tree"
	"judou/internal/textenc"
)

// An Input names files of trees, in any encoding, plain or gzipped.
type Input struct {
	Paths    []string          // files and folders; "-" is Stdin
	Stdin    io.Reader         // needed only for "-"
	Encoding string            // empty to recognise it
	Warn     func(note string) // if not nil, hears of broken bytes
}

// A Place says where a sentence was read.
type Place struct {
	File   string
	Line   int // of the file, from 1
	Number int // from 0, running on from one file to the next
}

// Parsed is a sentence's trees as they were read.
type Parsed struct {
	Place
	Parses tree.KBest
}

// KBest reads the input as a parser's output.
func (in Input) KBest() iter.Seq2[Parsed, error] { return in.sentences(tree.ReadKBest) }

func (in Input) sentences(read func(io.Reader, string) iter.Seq2[tree.Sentence, error]) iter.Seq2[Parsed, error] {
	return func(yield func(Parsed, error) bool) {
		files, err := in.Files()
		number, stopped := 0, false
		for i := 0; i < len(files) && err == nil && !stopped; i++ {
			err = in.withText(files[i], func(text io.Reader, name string) error {
				for sentence, err := range read(text, name) {
					if err != nil {
						return err
					}
					if stopped = !yield(Parsed{Place{name, sentence.Line, number}, sentence.Parses}, nil); stopped {
						break
					}
					number++
				}
				return nil
			})
		}
		if err != nil {
			yield(Parsed{}, err)
		}
	}
}

// Files lists the input's files. A folder gives those under it, by name; if it
// is a Chinese Treebank, only one file of trees for each id.
func (in Input) Files() ([]string, error) {
	var files []string
	for _, path := range in.Paths {
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			files = append(files, path) // opening it will say what is wrong
			continue
		}
		found, err := filesUnder(path)
		if err != nil {
			return nil, err
		}
		if treebank := treebankFiles(found); len(treebank) > 0 {
			found = treebank
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: the folder holds no files", path)
		}
		files = append(files, found...)
	}
	return files, nil
}

func filesUnder(dir string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			files = append(files, filepath.Join(dir, filepath.FromSlash(path)))
		}
		return nil
	})
	return files, err
}

// withText calls use with a file's text in UTF-8, and its name for messages.
func (in Input) withText(path string, use func(text io.Reader, name string) error) error {
	name, source := "standard input", in.Stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		name, source = path, f
	}
	if source == nil {
		return errors.New("there is no standard input to read")
	}
	buffered := bufio.NewReader(source)
	source = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return named(err, name)
		}
		source = unzipped
	}
	text, err := textenc.NewReader(source, name, in.Encoding, false)
	if err != nil {
		return named(err, name)
	}
	if err := use(text, name); err != nil {
		return named(err, name)
	}
	if lines, total := text.Repaired(); total > 0 && in.Warn != nil {
		in.Warn(fmt.Sprintf("%s:%d: bytes that are not %s were replaced, on %d lines in all", name, lines[0], text.Encoding(), total))
	}
	return nil
}

// named adds the file's name to an error that lacks it, as those of gzip do.
func named(err error, name string) error {
	if strings.Contains(err.Error(), name) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
