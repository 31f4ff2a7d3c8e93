// Package textenc turns the bytes of a text file into valid UTF-8 with "\n"
// line ends.
package textenc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/transform"
)

const (
	chunkSize = 64 << 10
	// maxRepairs bounds the list of repaired lines.
	maxRepairs = 1000
)

// ErrNotText is wrapped by the error for input that holds no text.
var ErrNotText = errors.New("not a text file")

var replacement = []byte("\uFFFD")

type buffers struct{ raw, decoded, lines []byte }

var bufferPool = sync.Pool{New: func() any { return &buffers{raw: make([]byte, 0, chunkSize)} }}

// A Reader yields valid UTF-8 with no BOM. LF, CRLF, CR CR LF and a lone CR each
// become one "\n". Broken bytes become U+FFFD.
type Reader struct {
	source    io.Reader
	sourceErr error
	name      string
	strict    bool
	guessed   bool     // the encoding was not given
	charset   *charset // nil while all the input has been ASCII

	*buffers        // nil once the input has ended
	used     int    // bytes of raw that are already decoded
	ready    []byte // decoded and not yet read
	err      error
	started  bool
	heldCRs  int // CRs whose meaning depends on the next byte

	line          int // of the next byte to be decoded
	size, broken  int // bytes decoded, and characters repaired
	repaired      []int
	repairedLines int
	lastRepaired  int
}

// NewReader reads the start of r and returns a Reader of its text. The name is
// for messages. An encoding of "" or "auto" is recognised. With strict, a broken
// byte is an error.
//
// The Reader waits for more input than has arrived only to recognise an
// encoding other than UTF-8.
func NewReader(r io.Reader, name, encoding string, strict bool) (*Reader, error) {
	given, err := lookup(encoding)
	if err != nil {
		return nil, err
	}
	t := &Reader{source: r, name: name, strict: strict, guessed: given == nil, charset: given, line: 1}
	t.buffers = bufferPool.Get().(*buffers)
	t.raw = t.raw[:0]
	for t.sourceErr == nil && mayStartBOM(t.raw) {
		t.readMore()
	}
	if marked := charsetOfBOM(t.raw); marked != nil {
		t.charset = marked
	} else if !t.charset.wide() && isBinary(t.raw) {
		t.err = t.notText()
	}
	if t.err == nil {
		t.err = t.decode()
	}
	if t.err != nil && !errors.Is(t.err, io.EOF) {
		t.release()
		return nil, t.err
	}
	return t, nil
}

// Encoding names the encoding in lower case, such as "utf-8" or "gb18030". It is
// "utf-8" for as long as the input has been ASCII.
func (t *Reader) Encoding() string {
	if t.charset == nil {
		return utf8Name
	}
	return t.charset.name
}

// Repaired returns the first 1,000 lines so far that held broken bytes, and the
// number of all such lines.
func (t *Reader) Repaired() (lines []int, total int) { return t.repaired, t.repairedLines }

func (t *Reader) Read(p []byte) (int, error) {
	for len(t.ready) == 0 {
		if t.err != nil {
			t.release()
			return 0, t.err
		}
		t.raw = t.raw[:copy(t.raw, t.raw[t.used:])]
		t.used = 0
		t.readMore()
		t.err = t.decode()
	}
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	return n, nil
}

func (t *Reader) release() {
	if t.buffers != nil {
		bufferPool.Put(t.buffers)
		t.buffers = nil
	}
}

func (t *Reader) readMore() {
	if t.sourceErr == nil {
		var n int
		n, t.sourceErr = t.source.Read(t.raw[len(t.raw):cap(t.raw)])
		t.raw = t.raw[:len(t.raw)+n]
	}
}

// decode makes as much of raw ready as it can. It returns io.EOF with the last text.
func (t *Reader) decode() error {
	if t.sourceErr != nil && !errors.Is(t.sourceErr, io.EOF) {
		return fmt.Errorf("%s: %w", t.name, t.sourceErr)
	}
	text, damaged, err := t.toUTF8()
	if err != nil {
		return err
	}
	if !t.started && len(text) > 0 {
		t.started = true
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	}
	last := t.sourceErr != nil && t.used == len(t.raw)
	text = t.unifyLineEnds(text, last)
	t.size += len(text)
	if damaged {
		if err := t.recordRepairs(text); err != nil {
			return err
		}
	}
	t.line += bytes.Count(text, []byte{'\n'})
	t.ready = text
	if last {
		return t.sourceErr
	}
	return nil
}

func (t *Reader) toUTF8() (text []byte, damaged bool, err error) {
	if t.charset == nil {
		ascii, err := t.recognise()
		if t.charset == nil {
			t.used = ascii
			return t.raw[:ascii], false, err
		}
	}
	if t.charset.name == utf8Name {
		if text = t.wholeRunes(); fastutf8.Valid(text) {
			t.used = len(text)
			return text, false, nil
		}
	}
	if t.decoded == nil {
		t.decoded = make([]byte, 3*chunkSize+utf8.UTFMax)
	}
	n, used, err := t.charset.decoder.Transform(t.decoded, t.raw, t.sourceErr != nil)
	if err != nil && (t.sourceErr != nil || !errors.Is(err, transform.ErrShortSrc)) {
		return nil, false, fmt.Errorf("%s:%d: not valid %s: %w", t.name, t.line, t.charset.name, err)
	}
	t.used, text = used, t.decoded[:n]
	// Decoders report no errors, so look for more U+FFFD than the source spells out.
	replaced := bytes.Count(text, replacement)
	return text, replaced > 0 && replaced > t.charset.countReplacements(t.raw[:used]), nil
}

// wholeRunes returns raw without a UTF-8 character whose end has yet to arrive.
func (t *Reader) wholeRunes() []byte {
	for i := len(t.raw) - 1; t.sourceErr == nil && i >= max(0, len(t.raw)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(t.raw[i]) && !utf8.FullRune(t.raw[i:]) {
			return t.raw[:i]
		}
	}
	return t.raw
}

func (t *Reader) unifyLineEnds(text []byte, last bool) []byte {
	if t.heldCRs == 0 && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	out := t.lines[:0]
	for {
		for len(text) > 0 && text[0] == '\r' && t.heldCRs < chunkSize {
			t.heldCRs++
			text = text[1:]
		}
		if len(text) == 0 && !last {
			break
		}
		if len(text) == 0 || text[0] != '\n' {
			for range t.heldCRs {
				out = append(out, '\n')
			}
		}
		t.heldCRs = 0
		cr := bytes.IndexByte(text, '\r')
		if cr < 0 {
			out = append(out, text...)
			break
		}
		out, text = append(out, text[:cr]...), text[cr:]
	}
	t.lines = out
	return out
}

func (t *Reader) recordRepairs(text []byte) error {
	number := t.line
	for line := range bytes.Lines(text) {
		n := bytes.Count(line, replacement)
		t.broken += n
		if n > 0 && t.strict {
			return fmt.Errorf("%s:%d: not valid %s; pass the right --encoding, or leave out --strict to replace the broken bytes",
				t.name, number, t.charset.name)
		}
		if n > 0 && number != t.lastRepaired {
			t.lastRepaired = number
			t.repairedLines++
			if len(t.repaired) < maxRepairs {
				t.repaired = append(t.repaired, number)
			}
		}
		number++
	}
	if t.guessed && t.broken > 100 && t.broken*len(replacement) > t.size/5 {
		return fmt.Errorf("%s:%d: too many bytes are not valid %s; the file may mix encodings; pass --encoding to read it anyway",
			t.name, t.repaired[0], t.charset.name)
	}
	return nil
}
