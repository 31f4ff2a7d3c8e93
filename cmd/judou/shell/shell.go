// Package shell binds the table of operations to a prompt, with a current SI set and lexicon as their defaults.
package shell

import (
	"context"
	"errors"
	"io"
	"slices"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/message"
)

// A Syntax reads the words of a line as the command line does. It sets the call's shared parameters.
type Syntax interface {
	// Parse returns no request for a line that asks for help, which it prints.
	Parse(c *op.Call, ops []*op.Op, args []string) (*op.Request, error)
	// Complete returns the choices for the last word, or says that it is a path.
	Complete(c *op.Call, ops []*op.Op, args []string) (choices []string, isPath bool)
}

// A shell holds only settings between commands: no lock, snapshot or open file.
type shell struct {
	*op.Call // its own, whose shared parameters are defaults too
	syntax   Syntax
	ops      []*op.Op
	current  state
	previous *state  // before the last change, be it an undo
	earlier  []state // what undo goes back through
	prompted bool
	leaving  bool
}

var wording = message.Wording{Param: func(name string) string { return "--" + name }}

// New returns the operation shell.
func New(syntax Syntax) *op.Op {
	return &op.Op{
		Name:    "shell",
		Summary: "Try SI sets at a prompt, or run a script from standard input",
		Help: `The shell runs every command. It keeps a current SI set and lexicon as their
defaults, and says what each change does to recall. Its flags are the settings to
start with. Type help there for the rest.`,
		Example: "judou shell --top 100\nprintf 'top 100\\nwithout 、\\ncurve\\n' | judou shell",
		Define: func(p *op.Params) op.Run {
			s := &shell{syntax: syntax}
			s.current.declare(p)
			return s.start
		},
	}
}

func (s *shell) start(c *op.Call) error {
	if c.Output != "" {
		return message.BadRequest("-o %s: give -o to a command in the shell, not to the shell", c.Output)
	}
	if len(s.current.settings()) > 0 {
		if _, err := measure(c, s.current, s.current, 1); err != nil {
			return err
		}
	}
	s.Call, s.prompted = c, output.IsTerminal(c.In)
	s.ops = append(slices.DeleteFunc(op.All(), func(o *op.Op) bool { return o.Name == "shell" || o.Name == "lexicon" }), s.ownOps()...)
	if s.prompted {
		return s.converse()
	}
	return s.runScript()
}

// run runs one line. in is the standard input of its command.
func (s *shell) run(ctx context.Context, line string, in io.Reader) (err error) {
	c := op.NewCall(ctx, in, s.Out, s.Err, wording)
	defer func() {
		if err != nil {
			err = wordedError{c.Word(err), err}
		}
	}()
	words, err := splitLine(line)
	words = withoutProgram(words)
	if err != nil || len(words) == 0 {
		return err
	}
	isSetting := s.current.params().Find(words[0].text) != nil
	args := make([]string, len(words))
	for i, w := range words {
		args[i] = w.expanded()
		if !isSetting && i < len(words)-1 && w.isOperator() {
			return message.BadRequest("the shell has no pipes or redirection; write a file with -o, or quote '%s' to mean the character", w.text)
		}
	}
	request, err := s.syntax.Parse(c, s.ops, args)
	if request == nil {
		return err
	}
	s.inheritShared(c)
	if used := s.current.applyTo(request); s.prompted && len(used) > 0 {
		c.Note("using %s", spell(used))
	}
	return request.Run(c)
}

// inheritShared gives a line the db, format and limit that the shell itself was given.
func (s *shell) inheritShared(c *op.Call) {
	for _, p := range s.Shared.List {
		if p.Given && (p.Name != "format" || c.Output == "") { // a file's extension picks its format
			c.Shared.Inherit(p)
		}
	}
}

// withoutProgram lets a line be pasted from the manual, or from another shell.
func withoutProgram(words []word) []word {
	if len(words) > 0 && words[0].text == "judou" {
		return words[1:]
	}
	return words
}

// A wordedError stays in the shell's words when it ends a script, and so reaches the command line.
type wordedError struct {
	text  string
	cause error
}

func (e wordedError) Error() string        { return e.text }
func (e wordedError) Is(target error) bool { return errors.Is(e.cause, target) }
