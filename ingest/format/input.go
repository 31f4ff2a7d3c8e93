package format

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"judou/internal/message"
	"judou/internal/source"
)

// Limits that tests lower.
var (
	passageSize = 256 << 10
	pieceSize   = 1 << 20
	maxLine     = 256 << 20 // also bounds one record
)

// How much of a file's start shows its format, and how much its fields.
const (
	sampleSize       = 32 << 10
	recordSampleSize = 256 << 10
)

// maxDepth bounds the nesting of JSON and XML.
const maxDepth = 500

var newline = []byte{'\n'}

// An input is one decoded file or archive member. A format takes it either in
// whole lines or as an io.Reader.
type input struct {
	*job
	source.Place
	format string
	live   bool // each line is passed on as it arrives
	text   *source.Text
	unread []byte // a part of job.buffer
	err    error  // of text, once it has given one
}

// fill reads until size bytes are unread, or a line of live text, or the text ends.
func (in *input) fill(size int) {
	in.fillUntil(size, func(text []byte, from int) bool { return in.live && bytes.IndexByte(text[from:], '\n') >= 0 })
}

// fillUntil also stops once enough approves of the text, which is new at from.
func (in *input) fillUntil(size int, enough func(text []byte, from int) bool) {
	if len(in.unread) >= size || in.err != nil || enough(in.unread, 0) {
		return
	}
	// One more byte leaves room for a last line end.
	in.buffer = append(slices.Grow(in.buffer[:0], size+1), in.unread...)
	for n := 0; len(in.buffer) < size && in.err == nil && !enough(in.buffer, len(in.buffer)-n); {
		n, in.err = in.text.Read(in.buffer[len(in.buffer):size])
		in.buffer = in.buffer[:len(in.buffer)+n]
	}
	in.unread = in.buffer
}

// failure returns the error, other than its end, that stopped the text.
func (in *input) failure() error {
	if errors.Is(in.err, io.EOF) {
		return nil
	}
	return in.err
}

func (in *input) Read(p []byte) (int, error) {
	if len(in.unread) > 0 {
		n := copy(p, in.unread)
		in.unread = in.unread[n:]
		return n, nil
	}
	if in.err != nil {
		return 0, in.err
	}
	var n int
	n, in.err = in.text.Read(p)
	return n, in.err
}

// eachBlock passes on the text in blocks of whole lines, each ending in "\n",
// with the number of the block's first line.
func (in *input) eachBlock(do func(block []byte, line int) error) error {
	for line, size := 1, passageSize; ; {
		in.fill(size)
		if err := in.failure(); err != nil || len(in.unread) == 0 {
			return err
		}
		if in.err != nil && in.unread[len(in.unread)-1] != '\n' {
			in.unread = append(in.unread, '\n')
		}
		end := bytes.LastIndexByte(in.unread[:min(passageSize, len(in.unread))], '\n') + 1
		if end == 0 {
			end = bytes.IndexByte(in.unread, '\n') + 1
		}
		if end == 0 {
			if len(in.unread) > maxLine {
				return in.tooLong(line, "line")
			}
			size = min(2*len(in.unread), maxLine+1)
			continue
		}
		block := in.unread[:end]
		in.unread, size = in.unread[end:], passageSize
		if err := do(block, line); err != nil {
			return err
		}
		line += bytes.Count(block, newline)
	}
}

// eachLine passes on every line, without its end.
func (in *input) eachLine(do func(text []byte, line int) error) error {
	return in.eachBlock(func(block []byte, line int) error {
		for ; len(block) > 0; line++ {
			end := bytes.IndexByte(block, '\n')
			if err := do(block[:end], line); err != nil {
				return err
			}
			block = block[end+1:]
		}
		return nil
	})
}

// document delivers what write puts in the writer as one document.
func (in *input) document(record string, meta map[string]string, write func() error) error {
	return in.out.document(in.describe(record, meta), write)
}

func (in *input) describe(record string, meta map[string]string) Document {
	encoding := "utf-8"
	if in.text != nil {
		encoding = in.text.Encoding()
	}
	return Document{File: in.File, Suffix: in.Member + record, Format: in.format, Encoding: encoding, Meta: meta}
}

// lineDocument delivers the whole input as one document, written line by line.
func (in *input) lineDocument(write func(text []byte, line int) error) error {
	return in.document("", nil, func() error { return in.eachLine(write) })
}

func (in *input) tooLong(line int, what message.Phrase) error {
	return in.Errorf(line, "a %s is longer than the limit of %d MiB; split it", what, maxLine>>20)
}

// leaveOut notes a part of the text that cannot be read, or refuses it if strict.
func (in *input) leaveOut(line int, format string, args ...any) error {
	if in.options.Strict {
		return in.Errorf(line, "%v; correct it, or leave out {param strict}", message.Note(format, args...))
	}
	in.account.Note(in.Problem(line, "%v; it is left out", message.Note(format, args...)))
	return nil
}

func (in *input) tooDeep(line int) error {
	return in.Errorf(line, "nested deeper than the limit of %d levels", maxDepth)
}
