package output

import (
	"bufio"
	"io"
)

// A Text buffers running text. Each write must be whole characters.
type Text struct {
	buffer     *bufio.Writer
	toTerminal bool
}

// NewText returns a Text. For a terminal, it spells out all control characters but tabs and line ends.
func NewText(w io.Writer, toTerminal bool) *Text {
	return &Text{bufio.NewWriterSize(w, flushBytes), toTerminal}
}

func (t *Text) Write(p []byte) (int, error) {
	if t.toTerminal {
		return t.WriteString(string(p))
	}
	return t.buffer.Write(p)
}

// WriteString implements [io.StringWriter].
func (t *Text) WriteString(s string) (int, error) {
	if !t.toTerminal {
		return t.buffer.WriteString(s)
	}
	_, err := t.buffer.Write(escape(nil, s, appendInText))
	return len(s), err
}

// Line writes s and a line end.
func (t *Text) Line(s string) error {
	_, _ = t.WriteString(s) // the buffer keeps a failure
	return t.buffer.WriteByte('\n')
}

// Flush writes what is buffered.
func (t *Text) Flush() error { return t.buffer.Flush() }
