package format

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// A jsonWalker visits the scalars of a stream, each with its dotted path.
type jsonWalker struct {
	in      *input
	source  io.Reader
	decoder *jsontext.Decoder
	path    []byte
	value   []byte
	lines   int // line ends given to the decoder
	pending int // bytes given to it since the last token

	wants  func(path []byte) bool
	scalar func(path, value []byte, line int) error
	// item, if set, walks each item of an array.
	item func() error
}

func (in *input) newJSONWalker(source io.Reader) *jsonWalker {
	w := &jsonWalker{in: in, source: source}
	w.decoder = newJSONDecoder(w)
	return w
}

// Read feeds the decoder, a little at a time so that line has little to count.
func (w *jsonWalker) Read(p []byte) (int, error) {
	if w.pending > maxLine {
		return 0, w.in.tooLong(w.lines+1, "value")
	}
	n, err := w.source.Read(p[:min(len(p), max(2<<10, w.pending/8))])
	w.lines += bytes.Count(p[:n], newline)
	w.pending += n
	return n, err
}

// line returns the line at which the last token ended.
func (w *jsonWalker) line() int { return 1 + w.lines - bytes.Count(w.decoder.UnreadBuffer(), newline) }

// nextLine returns the line at which the token just peeked at starts.
func (w *jsonWalker) nextLine() int {
	return 1 + w.lines - bytes.Count(bytes.TrimLeft(w.decoder.UnreadBuffer(), " \t\n,:"), newline)
}

func (w *jsonWalker) walk() error {
	w.pending = 0
	kind := w.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		return w.walkScalar()
	}
	if _, err := w.decoder.ReadToken(); err != nil {
		return w.explain(err)
	}
	if w.decoder.StackDepth() > maxDepth {
		return w.in.tooDeep(w.line())
	}
	for w.decoder.PeekKind() != kind+2 { // } and ] are two past { and [
		var err error
		switch {
		case kind == '{':
			err = w.walkMember()
		case w.item != nil:
			err = w.item()
		default:
			err = w.walk()
		}
		if err != nil {
			return err
		}
	}
	_, err := w.decoder.ReadToken()
	return w.explain(err)
}

func (w *jsonWalker) walkMember() error {
	key, err := w.decoder.ReadValue()
	if err != nil {
		return w.explain(err)
	}
	parent := len(w.path)
	if parent > 0 {
		w.path = append(w.path, '.')
	}
	w.path = appendUnquoted(w.path, key)
	err = w.walk()
	w.path = w.path[:parent]
	return err
}

func (w *jsonWalker) walkScalar() error {
	wanted := w.wants(w.path)
	raw, err := w.decoder.ReadValue()
	if err != nil || !wanted {
		return w.explain(err)
	}
	switch w.value = w.value[:0]; raw[0] {
	case '"':
		w.value = appendUnquoted(w.value, raw)
	case 'n':
	default:
		w.value = append(w.value, raw...)
	}
	return w.scalar(w.path, w.value, w.line())
}

func appendUnquoted(dst, quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return append(dst, quoted[1:len(quoted)-1]...)
	}
	// The one error left is half a surrogate pair, which becomes U+FFFD.
	dst, _ = jsontext.AppendUnquote(dst, quoted)
	return dst
}

func (w *jsonWalker) explain(err error) error {
	var syntax *jsontext.SyntacticError
	if !errors.As(err, &syntax) {
		if cause := errors.Unwrap(err); cause != nil {
			return cause
		}
		return err
	}
	unread := w.decoder.UnreadBuffer()
	at := min(max(syntax.ByteOffset-w.decoder.InputOffset(), 0), int64(len(bytes.TrimRight(unread, "\n"))))
	return w.in.Errorf(w.line()+bytes.Count(unread[:at], newline),
		"not valid JSON: %w; correct it, or pass {param input-format} text", syntax.Err)
}

// eachValue calls walk at each top-level value.
func (w *jsonWalker) eachValue(walk func() error) error {
	for w.decoder.PeekKind() != 0 {
		if err := walk(); err != nil {
			return err
		}
	}
	if _, err := w.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return w.explain(err)
	}
	return nil
}
