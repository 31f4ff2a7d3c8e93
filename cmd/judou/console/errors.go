package console

import (
	"errors"
	"io/fs"
	"strings"

	"judou/internal/message"
)

// ErrInputTaken is what a command gets from standard input when that is the shell's script.
var ErrInputTaken = errors.New("the script is on standard input, so this command needs a file")

var wording = message.Wording{
	Param: func(name string) string { return "--" + name },
	Op:    func(name string) string { return "judou " + name },
}

// Describe returns an error as one line, without the name of a system call.
func Describe(err error) string {
	text := wording.Of(err)
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		text = strings.Replace(text, pathErr.Op+" "+pathErr.Path, pathErr.Path, 1)
	}
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "; ")
}
