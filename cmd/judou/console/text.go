package console

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"judou/cmd/judou/output"
)

// Text prints running text, buffered, where [Console.Write] sends it. Each
// write must be whole characters. A terminal gets control characters spelled out.
func (c *Console) Text(write func(io.Writer) error) error {
	return c.Write(func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 64<<10)
		if w = buffered; c.ToTerminal() {
			w = terminalText{buffered}
		}
		return cmp.Or(write(w), buffered.Flush())
	})
}

type terminalText struct{ w io.Writer }

func (t terminalText) Write(p []byte) (int, error) {
	for rest := string(p); rest != ""; {
		end := strings.IndexAny(rest, "\n\t")
		if end < 0 {
			end = len(rest)
		}
		next := min(len(rest), end+1)
		if _, err := io.WriteString(t.w, output.Visible(rest[:end])+rest[end:next]); err != nil {
			return 0, err
		}
		rest = rest[next:]
	}
	return len(p), nil
}
