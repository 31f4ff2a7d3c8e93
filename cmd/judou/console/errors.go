package console

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"judou/ingest/format"
)

// ErrInputTaken is what a command gets from standard input when that is the shell's script.
var ErrInputTaken = errors.New("the script is on standard input, so this command needs a file")

// NoteProblems prints the first few problems, each after the prefix, and the number of the rest.
func (c *Console) NoteProblems(prefix string, problems []format.Problem, most int) {
	for _, p := range problems[:min(len(problems), most)] {
		c.Note("%s%s: %s", prefix, p.Place(), p.Message)
	}
	if len(problems) > most {
		c.Note("%s%d more like that", cmp.Or(prefix, "and "), len(problems)-most)
	}
}

// Describe returns an error as one line, without the name of a system call.
func Describe(err error) string {
	text := err.Error()
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		text = strings.Replace(text, pathErr.Op+" "+pathErr.Path, pathErr.Path, 1)
	}
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "; ")
}
