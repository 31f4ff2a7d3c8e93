package console

import (
	"cmp"
	"fmt"

	"judou/cmd/judou/output"
	"judou/ingest/format"
	"judou/internal/message"
	"judou/query/iws"
)

// Plural returns a number with its noun: "1 line", "2 lines".
func Plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// NoteProblems prints the first few problems, each after the prefix, and the number of the rest.
func (c *Console) NoteProblems(prefix string, problems []format.Problem, most int) {
	for _, p := range problems[:min(len(problems), most)] {
		c.Note("%s%s: %s", prefix, p.Place(), p.Message)
	}
	if len(problems) > most {
		c.Note("%s%d more like that", cmp.Or(prefix, "and "), len(problems)-most)
	}
}

// Note prints one line on standard error.
func (c *Console) Note(format string, args ...any) {
	fmt.Fprintln(c.Err, output.Visible(wording.Of(message.Note(format, args...))))
}

// NoteEvidence says which word evidence a ranking used, if there was one.
func (c *Console) NoteEvidence(name string) {
	if name != "" {
		c.Note("word evidence: %s (%s)", name, iws.DescribeEvidence(name))
	}
}
