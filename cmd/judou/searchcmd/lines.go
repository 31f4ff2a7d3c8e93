package searchcmd

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/search"
)

// ContextFlags adds --width and --context. Call the result after parsing.
func ContextFlags(flags *pflag.FlagSet) func() (search.Context, error) {
	width := flags.Int("width", search.DefaultWidth, "show `N` characters on each side")
	unit := flags.String("context", "chars", "show `chars`, or the whole sentence")
	return func() (search.Context, error) {
		switch {
		case *unit != "chars" && *unit != "sentence":
			return search.Context{}, message.BadRequest("--context %s: use chars or sentence", *unit)
		case *width < 0:
			return search.Context{}, message.BadRequest("--width %d: use 0 to %d characters", *width, search.MaxWidth)
		case *width == 0:
			*width = -1
		}
		return search.Context{Width: *width, Sentence: *unit == "sentence"}, nil
	}
}

// Lines is a table of concordance lines.
type Lines struct {
	*output.Table
	highlight bool
}

// A table escapes control characters and pads by width, so a match passes through
// it between two marks of no width, which become colours on the way out.
const (
	matchStart, matchEnd = "\uFFF9", "\uFFFB"
	leftColumn           = 3
)

type highlighter struct{ w io.Writer }

func (h highlighter) Write(rows []byte) (int, error) {
	_, err := io.WriteString(h.w, strings.NewReplacer(matchStart, "\x1b[1;31m", matchEnd, "\x1b[0m").Replace(string(rows)))
	return len(rows), err
}

// PrintLines prints the lines that fill adds, as the shared flags ask. The columns
// are doc, line, column, left, match and right, and then those of more.
func PrintLines(c *console.Console, more []string, fill func(Lines) error) error {
	highlight := c.ToTerminal() && c.TableFormat() == output.Aligned && output.EnableColour(c.Out)
	if highlight {
		coloured := *c
		coloured.Out = terminal{highlighter{c.Out}, c.Out.(descriptor)}
		c = &coloured
	}
	return c.Table(slices.Concat([]string{"doc", "line", "column", "left", "match", "right"}, more), func(t *output.Table) error {
		t.AlignRight(leftColumn)
		return fill(Lines{t, highlight})
	})
}

type descriptor interface{ Fd() uintptr }

// A terminal is a writer that still shows which terminal it leads to.
type terminal struct {
	io.Writer
	descriptor
}

// Add starts a row. The caller adds its own cells, and ends it:
//
//	err := lines.Add(line).Text(class).End()
func (t Lines) Add(line search.Line) *output.Table {
	if t.highlight {
		line.Match = matchStart + line.Match + matchEnd
	}
	return t.Text(line.Document).Int(int64(line.Line)).Int(int64(line.Column)).Text(line.Left).Text(line.Match).Text(line.Right)
}
