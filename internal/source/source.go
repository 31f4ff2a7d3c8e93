// Package source is the one way from a path to decoded text. It walks folders,
// takes off compression and archives, and turns the bytes inside into UTF-8.
package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"judou/internal/message"
)

// ErrNotText is wrapped by the error for a file that holds no text.
var ErrNotText = errors.New("not a text file")

// stdinName stands for standard input in messages.
const stdinName = "standard input"

// A Reader passes the texts in files to a function. Its errors are a [Problem],
// but for those of its functions and of opening a file.
type Reader struct {
	Encoding string // "" or "auto" recognises it
	Strict   bool   // broken bytes are an error

	Text func(*Text) error
	// Package reads an EPUB or Office file, and PDF a PDF. Without them, such a file is no text.
	Package func(*Zip) error
	PDF     func(Place, *io.SectionReader) error
	// Note is given flaws, and Skip what gave no text. Either may be nil.
	Note, Skip func(Problem)
	// Waiting, if not nil, is called before each read of a pipe or a terminal.
	Waiting func() error
}

// A Place names a file, or a member of an archive in it.
type Place struct {
	Name   string // of both, for messages
	File   string // "-" for standard input
	Member string // "!member" for each archive around it
}

// Errorf returns an error that starts with the name, and the line unless it is 0.
func (p Place) Errorf(line int, format string, args ...any) error {
	return p.Problem(line, format, args...)
}

// Problem is like [Place.Errorf].
func (p Place) Problem(line int, format string, args ...any) Problem {
	return Problem{File: p.Name, Line: line, Err: message.Errorf(format, args...)}
}

// Refuse returns the error for a kind of file that is not read. It wraps [ErrNotText].
func (p Place) Refuse(kind, advice message.Phrase) error {
	return p.Errorf(0, "%w that can be read here, but %s; %s", ErrNotText, kind, advice)
}

func (p Place) wrap(err error) error { return Problem{File: p.Name, Err: err} }

func report(listener func(Problem), p Problem) {
	if listener != nil {
		listener(p)
	}
}

// ReadPaths reads files and folders; "-" is stdin. What holds no text is skipped
// in a folder, and an error if it was named.
func (r *Reader) ReadPaths(ctx context.Context, paths []string, stdin io.Reader) error {
	for _, path := range paths {
		files, err := r.List(ctx, path)
		if err != nil {
			return err
		}
		for _, f := range files {
			err := r.ReadFile(ctx, f, stdin)
			if errors.Is(err, ErrNotText) && f.Path != path {
				report(r.Skip, Problem{File: f.Label, Err: Reason(err)})
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// List returns the files of a folder, or else the path itself. Labels start with the path.
func (r *Reader) List(ctx context.Context, path string) ([]File, error) {
	root := Label(path)
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []File{{Path: path, Label: root}}, nil //nolint:nilerr // opening it will say what is wrong
	}
	files, passed, err := Walk(ctx, path)
	for _, f := range passed {
		report(r.Skip, Problem{File: filepath.Join(root, f.Label), Err: f.Err})
	}
	for i, f := range files {
		files[i].Label = filepath.Join(root, f.Label)
	}
	if err == nil && len(files) == 0 {
		err = Place{Name: root}.Errorf(0, "the folder holds no files")
	}
	return files, err
}

// ReadFile reads one file, or stdin if its Path is "-".
func (r *Reader) ReadFile(ctx context.Context, f File, stdin io.Reader) error {
	if f.Path != "-" {
		content, err := os.Open(f.Path)
		if err != nil {
			return err
		}
		defer content.Close()
		return r.Read(ctx, content, f.Label)
	}
	if stdin == nil {
		return message.Errorf("there is no standard input to read")
	}
	if !IsComplete(stdin) {
		stdin = &pipe{ctx: ctx, source: stdin, waiting: r.Waiting}
	}
	return r.read(&sizeLimit{ctx: ctx}, Place{Name: stdinName, File: "-"}, stdin, "", 0)
}

// Read reads a file that is already open, in bounded memory.
func (r *Reader) Read(ctx context.Context, content io.Reader, name string) error {
	name = Label(name)
	return r.read(&sizeLimit{ctx: ctx}, Place{Name: name, File: name}, content, "", 0)
}

// read takes off compression and archives. The content comes out of a container of this kind.
func (r *Reader) read(m *sizeLimit, at Place, content io.Reader, kind string, depth int) error {
	l, err := m.open(content, kind, depth)
	if err == nil {
		l, err = l.decompressed()
	}
	switch {
	case err != nil:
		return at.wrap(err)
	case len(l.start) == startSize && string(l.start[257:262]) == "ustar" && bytes.IndexByte(l.start[:257], 0) >= 0:
		return r.newArchive(at, l, "tar").readTar()
	case l.startsWith("PK\x03\x04", "PK\x05\x06", "PK\x07\x08PK", "PK00PK"): // the last two were meant to be split
		return r.newArchive(at, l, "zip").readZip()
	case bytes.HasPrefix(bytes.TrimLeft(l.start, "\uFEFF \t\r\n"), []byte("%PDF-")):
		return r.readPDF(at, l)
	}
	for _, f := range foreignFiles {
		if l.has(f.at, f.magic) {
			return at.Refuse(f.kind, f.advice)
		}
	}
	return r.decode(at, l, r.Encoding, r.Text)
}

// foreignFiles are kinds of file that people keep text in, and that are refused by name.
var foreignFiles = [...]struct {
	at           int
	magic        string
	kind, advice message.Phrase
}{
	{0, `{\rtf`, "RTF", "save it as DOCX or text"},
	{0, "\xD0\xCF\x11\xE0", "an Office file that is old or has a password", "save it as DOCX or XLSX, with none"},
	{0, "7z\xBC\xAF\x27\x1C", "a 7z archive", "unpack it first"},
	{0, "Rar!\x1A\x07", "a RAR archive", "unpack it first"},
	{0, "\x04\x22\x4D\x18", "LZ4 data", "unpack it first"},
	{0, "\x1F\x9D", "the output of Unix compress", "unpack it first"},
	{0, "PAR1\x15", "a Parquet table", "save it as CSV or JSON Lines"},
	{0, "ARROW1\x00", "an Arrow table", "save it as CSV or JSON Lines"},
	{0, "SQLite format 3\x00", "an SQLite database", "save its table as CSV"},
	{0, "\x40\x15\x00\x00", "a Sogou cell dictionary", "export it as text"},
	{0, "AT&TFORM", "a DjVu scan", "save its text"},
	{60, "BOOKMOBI", "a Kindle book", "convert it to EPUB"},
	{0, "version https://git-lfs", "a Git LFS pointer to a file", "fetch the file itself"},
	{0, "/annex/objects/", "a git-annex pointer to a file", "fetch the file itself"},
	{0, "[InternetShortcut]", "a shortcut to a web page", "fetch the page itself"},
}

func (r *Reader) readPDF(at Place, l *layer) error {
	if r.PDF == nil {
		return at.Refuse("a PDF", "save it as text")
	}
	content, size, release, err := l.randomAccess()
	if err != nil {
		return at.wrap(err)
	}
	defer release()
	return r.PDF(at, io.NewSectionReader(content, 0, size))
}

// IsComplete reports whether all of a stream is there, so that no read waits for a writer.
func IsComplete(stream io.Reader) bool {
	if f, ok := stream.(fs.File); ok {
		info, err := f.Stat()
		return err == nil && IsFile(info.Mode())
	}
	_, inMemory := stream.(io.Seeker)
	return inMemory
}

// A pipe is a stream whose writer may wait for an answer. Its reads end with the context.
type pipe struct {
	ctx     context.Context
	source  io.Reader
	waiting func() error
	buffer  [chunkSize]byte // an abandoned read must not write to the caller's
}

func (p *pipe) Read(dst []byte) (int, error) {
	if p.waiting != nil {
		if err := p.waiting(); err != nil {
			return 0, err
		}
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = p.source.Read(p.buffer[:min(len(dst), chunkSize)])
		done <- err
	}()
	select {
	case err := <-done:
		return copy(dst, p.buffer[:n]), err
	case <-p.ctx.Done():
		return 0, p.ctx.Err()
	}
}

// A Problem is a flaw at a place in a file. Line is 0 when it concerns the whole file.
type Problem struct {
	File string
	Line int
	Err  error // what is wrong, without the place
}

// Place returns the file, with the line if there is one: "notes/a.txt:12".
func (p Problem) Place() string {
	if p.Line > 0 {
		return p.File + ":" + strconv.Itoa(p.Line)
	}
	return p.File
}

func (p Problem) Error() string { return p.Unwrap().Error() }

// Unwrap returns a message that a front end can word, place and all. It wraps Err.
func (p Problem) Unwrap() error {
	if p.Line > 0 {
		return message.Errorf("%s:%d: %w", p.File, p.Line, p.Err)
	}
	return message.Errorf("%s: %w", p.File, p.Err)
}

// Reason returns why a file could not be read, without its name.
func Reason(err error) error {
	switch named := err.(type) { //nolint:errorlint // a wrapper's own words must stay
	case Problem:
		return named.Err
	case *fs.PathError:
		return named.Err
	}
	return err
}
