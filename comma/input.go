package comma

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"sync"

	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/seq"
	"judou/internal/source"
)

// An Input names files of trees, in any encoding, plain, compressed or in archives.
type Input struct {
	Paths    []string         // files and folders; "-" is Stdin
	Stdin    io.Reader        // needed only for "-"
	Encoding string           // empty to recognise it
	Note     func(note error) // if not nil, hears of broken bytes and skipped files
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
// Not promised.
func (in Input) KBest() iter.Seq2[Parsed, error] { return in.sentences(tree.ReadKBest) }

func (in Input) sentences(read func(io.Reader, string) iter.Seq2[tree.Sentence, error]) iter.Seq2[Parsed, error] {
	return seq.Of(func(emit func(Parsed) error) error {
		number := -1
		use := func(text io.Reader, name string) error {
			return seq.Each(read(text, name), func(sentence tree.Sentence) error {
				number++
				return emit(Parsed{Place{name, sentence.Line, number}, sentence.Parses})
			})
		}
		files, err := in.Files()
		for i := 0; i < len(files) && err == nil; i++ {
			err = in.withText(files[i], use)
			if errors.Is(err, source.ErrNotText) && !slices.Contains(in.Paths, files[i]) {
				in.note("skipped %w", err)
				err = nil
			}
		}
		return err
	})
}

func (in Input) note(format string, args ...any) {
	if in.Note != nil {
		in.Note(message.Note(format, args...))
	}
}

func (in Input) reader() *source.Reader {
	return &source.Reader{Encoding: in.Encoding, Skip: func(p source.Problem) { in.note("skipped %w", p) }}
}

// Files lists the input's files. A folder gives those under it, by name. If it is
// a Chinese Treebank, it gives one file for each id, then any others that hold trees.
// Not promised.
func (in Input) Files() ([]string, error) {
	var files []string
	for _, path := range in.Paths {
		listed, err := in.reader().List(context.Background(), path)
		if err != nil {
			return nil, err
		}
		var found []string
		for _, f := range listed {
			found = append(found, f.Path)
		}
		if treebank := treebankFiles(found); len(treebank) > 0 {
			others := slices.DeleteFunc(found, func(file string) bool { return fileID(file) >= 0 || !in.startsWithTree(file) })
			found = append(treebank, others...)
		}
		files = append(files, found...)
	}
	return files, nil
}

// withText calls use with each text in a file, and its name for messages.
func (in Input) withText(path string, use func(text io.Reader, name string) error) error {
	var first source.Problem
	problems := 0
	r := in.reader()
	r.Text = func(text *source.Text) error { return use(text, text.Name) }
	r.Note = func(p source.Problem) {
		if problems == 0 {
			first = p
		}
		problems++
	}
	err := r.ReadFile(context.Background(), source.File{Path: path, Label: path}, in.Stdin)
	if problems > 1 {
		in.note("%w, and %d more like that", first, problems-1)
	} else if problems == 1 {
		in.note("%w", first)
	}
	return err
}

// treeStart matches the first line of a tree, after any scores.
var treeStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?([\d.eE+-]+|Infinity|NaN)\s+)*\(\s*($|\(\s*(\)\s*\)|[A-Z(]|$)|[A-Z][^\s()]*\s*($|\(\s*[A-Z])|[A-Z]+\s+[^\s()]+\)$)`)
})

// HoldsTrees reports whether the first file starts as trees or K-best lists do,
// and not as raw text. It reads no more of Stdin than it must, and puts that back.
// Not promised.
func (in *Input) HoldsTrees() (bool, error) {
	files, err := Input{Paths: in.Paths, Encoding: in.Encoding}.Files()
	if err != nil || len(files) == 0 || len(treebankFiles(files[:1])) > 0 {
		return err == nil, err
	}
	probe := *in
	if file, ok := in.Stdin.(io.Seeker); ok && files[0] == "-" {
		// A file that is rewound is still known as one, and not taken for a pipe.
		if at, err := file.Seek(0, io.SeekCurrent); err == nil && source.IsComplete(in.Stdin) {
			holds := in.startsWithTree("-")
			_, err = file.Seek(at, io.SeekStart)
			return holds, err
		}
	}
	if in.Stdin != nil && files[0] == "-" {
		var seen bytes.Buffer
		probe.Stdin, in.Stdin = io.TeeReader(in.Stdin, &seen), io.MultiReader(&seen, in.Stdin)
	}
	return probe.startsWithTree(files[0]), nil
}

// startsWithTree is false for a file that cannot be read; its next reader will say why.
func (in Input) startsWithTree(path string) (starts bool) {
	_ = Input{Stdin: in.Stdin, Encoding: in.Encoding}.withText(path, func(text io.Reader, _ string) error {
		lines := bufio.NewReader(io.LimitReader(text, 64<<10))
		for {
			line, err := lines.ReadBytes('\n')
			line = bytes.TrimSpace(line)
			if err != nil || len(line) > 0 && line[0] != '<' && line[0] != '#' {
				starts = treeStart().Match(line)
				return errors.New("one line is enough")
			}
		}
	})
	return starts
}
