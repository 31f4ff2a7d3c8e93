package source

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"
	fastutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

const chunkSize = 64 << 10

var (
	replacement = []byte("\uFFFD")
	newline     = []byte{'\n'}
)

type buffers struct{ start, raw, decoded, lines []byte }

var bufferPool = sync.Pool{New: func() any { return &buffers{raw: make([]byte, 0, chunkSize+detectorSample)} }}

// A Text yields one file or member as valid UTF-8 with no BOM. LF, CRLF, CR CR LF
// and a lone CR each become one "\n". Broken bytes become U+FFFD.
//
// With no BOM and no encoding given, bytes pass through for as long as they are
// UTF-8. The encoding is chosen once, at the first that are not.
type Text struct {
	Place
	// Live says that the text comes from a pipe or a terminal, and that a read
	// returns what has arrived.
	Live bool

	reader *Reader
	source io.Reader
	rawErr error

	encodingName string
	encoding     encoding.Encoding // nil until one is chosen
	decoder      transform.Transformer
	gaveUTF8     bool // more than ASCII has passed through

	*buffers
	used    int    // bytes of raw that are already decoded
	ready   []byte // decoded and not yet read
	err     error
	started bool
	heldCRs int // CRs whose meaning depends on the next byte

	line, lastRepaired int
}

// decode passes a layer's text to use, which must not keep it.
func (r *Reader) decode(at Place, l *layer, label string, use func(*Text) error) error {
	if err := CheckEncoding(label); err != nil {
		return err
	}
	t := &Text{Place: at, Live: l.live, reader: r, source: l, line: 1, buffers: bufferPool.Get().(*buffers)}
	defer bufferPool.Put(t.buffers)
	t.setEncoding(cmp.Or(encodingOfBOM(l.start), label))
	t.raw = t.raw[:0]
	t.readUpTo(chunkSize)
	t.start = append(t.start[:0], t.raw[:min(len(t.raw), 1024)]...)
	hasZeros := strings.HasPrefix(t.encodingName, "utf-16") || strings.HasPrefix(t.encodingName, "utf-32")
	if !hasZeros && isBinary(t.start) {
		return t.notText()
	}
	t.err = t.decode()
	if t.err != nil && !errors.Is(t.err, io.EOF) {
		return t.err
	}
	return use(t)
}

func (t *Text) notText() error {
	return t.Errorf(0, "%w (UTF-16 without a BOM needs {param encoding})", ErrNotText)
}

func (t *Text) setEncoding(label string) {
	t.encoding, t.encodingName = lookup(label)
	if t.encoding != nil {
		t.decoder = t.encoding.NewDecoder()
	}
}

// Encoding names the encoding in lower case. It is "utf-8" until another is chosen.
func (t *Text) Encoding() string { return cmp.Or(t.encodingName, utf8Name) }

func (t *Text) Read(p []byte) (int, error) {
	for len(t.ready) == 0 {
		if t.err != nil {
			return 0, t.err
		}
		t.raw = t.raw[:copy(t.raw, t.raw[t.used:])]
		t.used = 0
		t.readUpTo(chunkSize)
		t.err = t.decode()
	}
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	return n, nil
}

// readUpTo reads once, which gives raw this size unless the text is live or ends.
func (t *Text) readUpTo(size int) {
	if t.rawErr == nil {
		var n int
		n, t.rawErr = t.source.Read(t.raw[len(t.raw):size])
		t.raw = t.raw[:len(t.raw)+n]
	}
}

// decode makes as much of raw ready as it can. It returns io.EOF with the last text.
func (t *Text) decode() error {
	if t.rawErr != nil && !errors.Is(t.rawErr, io.EOF) {
		return t.wrap(t.rawErr)
	}
	text, repaired, err := t.toUTF8()
	if err != nil {
		return err
	}
	if !t.started && len(text) > 0 {
		t.started = true
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	}
	last := errors.Is(t.rawErr, io.EOF) && t.used == len(t.raw)
	text = t.unifyLineEnds(text, last)
	if repaired {
		if err := t.reportRepairs(text); err != nil {
			return err
		}
	}
	t.line += bytes.Count(text, newline)
	t.ready = text
	if last {
		return io.EOF
	}
	return nil
}

func (t *Text) toUTF8() (text []byte, repaired bool, err error) {
	if t.Encoding() == utf8Name {
		text = t.wholeRunes()
		valid := fastutf8.Valid(text)
		if valid && t.encoding == nil && !t.gaveUTF8 && !ascii.Valid(text) {
			t.gaveUTF8 = true
			if !bytes.ContainsFunc(text, func(r rune) bool { return r >= 0x800 }) { // 目录 in GBK is also Ŀ¼ in UTF-8
				t.setEncoding(declaredEncoding(t.start))
			}
		}
		if valid && t.Encoding() == utf8Name {
			t.used = len(text)
			return text, false, nil
		}
	}
	if t.encoding == nil {
		if err := t.chooseEncoding(); err != nil {
			return nil, false, err
		}
	}
	if t.decoded == nil {
		t.decoded = make([]byte, 3*cap(t.raw)+utf8.UTFMax)
	}
	n, used, err := t.decoder.Transform(t.decoded, t.raw, t.rawErr != nil)
	if err != nil && (t.rawErr != nil || !errors.Is(err, transform.ErrShortSrc)) {
		return nil, false, t.Errorf(t.line, "not valid %s: %w", t.encodingName, err)
	}
	t.used, text = used, t.decoded[:n]
	// Decoders report no errors, so look for more U+FFFD than the source spells out.
	replaced := bytes.Count(text, replacement)
	if replaced == 0 {
		return text, false, nil
	}
	spelled, _ := t.encoding.NewEncoder().Bytes(replacement) // empty if the encoding has none
	return text, len(spelled) == 0 || replaced > bytes.Count(t.raw[:used], spelled), nil
}

// chooseEncoding is called when raw holds the first bytes that are not UTF-8.
func (t *Text) chooseEncoding() error {
	from, wide := firstInvalidRun(t.raw)
	isUTF8 := t.gaveUTF8 || wide > 1 // one character can be chance
	name := ""
	if !isUTF8 {
		name = declaredEncoding(t.start)
		for t.rawErr == nil && len(t.raw) < from+detectorSample {
			t.readUpTo(from + detectorSample)
		}
	}
	if name == "" {
		name = detectEncoding(t.raw[from:])
	}
	t.setEncoding(name)
	line := t.line + bytes.Count(t.raw[:from], newline)
	switch {
	case isUTF8 && t.Encoding() != utf8Name:
		return t.Errorf(line, "UTF-8 turns into %s here; split the file, or pass {param encoding} to read it anyway", t.encodingName)
	case isUTF8:
		t.setEncoding(utf8Name)
	case t.encoding == nil && !t.started && bytes.IndexByte(t.raw, 0) >= 0:
		return t.notText()
	case t.encoding == nil:
		return t.Errorf(line, "not valid UTF-8, and its encoding is unclear; pass {param encoding} gb18030 if it is GBK, or {param encoding} big5")
	}
	return nil
}

// firstInvalidRun returns the start of the first run of bytes above ASCII that is
// not UTF-8, and how many characters of three bytes or more come before the flaw.
func firstInvalidRun(raw []byte) (start, wide int) {
	for i := 0; i < len(raw); {
		r, size := utf8.DecodeRune(raw[i:])
		i += size
		switch {
		case r < utf8.RuneSelf:
			start = i
		case size == 1:
			return start, wide
		case size >= 3:
			wide++
		}
	}
	return start, wide
}

// wholeRunes returns raw without a UTF-8 character whose end has yet to arrive.
func (t *Text) wholeRunes() []byte {
	for i := len(t.raw) - 1; t.rawErr == nil && i >= max(0, len(t.raw)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(t.raw[i]) && !utf8.FullRune(t.raw[i:]) {
			return t.raw[:i]
		}
	}
	return t.raw
}

func (t *Text) unifyLineEnds(text []byte, last bool) []byte {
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

func (t *Text) reportRepairs(text []byte) error {
	number := t.line
	for line := range bytes.Lines(text) {
		if number != t.lastRepaired && bytes.Contains(line, replacement) {
			if t.reader.Strict {
				return t.Errorf(number, "not valid %s; pass the right {param encoding}, or leave out {param strict} to replace the broken bytes", t.encodingName)
			}
			t.lastRepaired = number
			report(t.reader.Note, t.Problem(number, "bytes that are not valid %s became U+FFFD", t.encodingName))
		}
		number++
	}
	return nil
}
