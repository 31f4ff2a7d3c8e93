package console

import (
	"errors"
	"io/fs"
	"strings"
)

// ErrInputTaken is what a command gets from standard input when that is the shell's script.
var ErrInputTaken = errors.New("the script is on standard input, so this command needs a file")

// Describe returns an error as one line, without the name of a system call.
func Describe(err error) string {
	text := err.Error()
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		text = strings.Replace(text, pathErr.Op+" "+pathErr.Path, pathErr.Path, 1)
	}
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "; ")
}
