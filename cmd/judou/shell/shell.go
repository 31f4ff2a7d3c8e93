// Package shell is `judou shell`. It runs each line through the command line's
// own tree of commands, with a current SI set and lexicon as their defaults.
package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/internal/message"
)

// An Executor runs one command line on a fresh tree of commands, which adapt may change first.
type Executor func(ctx context.Context, c *console.Console, args []string, adapt func(root *cobra.Command)) error

// A shell holds only settings between commands: no lock, snapshot or open file.
type shell struct {
	*console.Console
	execute  Executor
	shared   []setting // --db and the like, as the shell itself was given them
	current  state
	previous *state  // before the last change, be it an undo
	earlier  []state // what undo goes back through
	prompted bool
	leaving  bool
}

// Command returns `judou shell`.
func Command(c *console.Console, execute Executor) *cobra.Command {
	s := &shell{Console: c, execute: execute}
	cmd := &cobra.Command{
		Use:   "shell",
		Short: "Try SI sets at a prompt, or run a script from standard input",
		Long: `Run every command at a prompt, or from a script on standard input. The shell keeps
a current SI set and lexicon as their defaults, and says what each change does to
recall. Its flags are the settings to start with. Type help there for the rest.`,
		Example: "  judou shell --top 100\n  printf 'top 100\\nwithout 、\\ncurve\\n' | judou shell",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if c.Output != "" {
				return message.BadRequest("-o %s: give -o to a command in the shell, not to the shell", c.Output)
			}
			cmd.Root().PersistentFlags().VisitAll(func(f *pflag.Flag) {
				if f.Changed {
					s.shared = append(s.shared, setting{f.Name, []string{f.Value.String()}})
				}
			})
			if len(s.current.settings()) > 0 {
				if _, err := measure(cmd.Context(), c, s.current, s.current, 1); err != nil {
					return err
				}
			}
			if s.prompted = console.IsTerminal(c.In); s.prompted {
				return s.converse(cmd.Context())
			}
			return s.runScript(cmd.Context())
		},
	}
	s.current.addFlags(cmd.Flags())
	return cmd
}

// run runs one line. in is the standard input of its command.
func (s *shell) run(ctx context.Context, line string, in io.Reader) error {
	words, err := splitLine(line)
	if err != nil {
		return err
	}
	if words = withoutProgram(words); len(words) == 0 {
		return nil
	}
	isSetting := slices.ContainsFunc(changers, func(c changer) bool { return c.name() == words[0].text })
	args := make([]string, len(words))
	for i, w := range words {
		if args[i] = w.expanded(); !isSetting && i < len(words)-1 && w.isOperator() {
			return message.BadRequest("the shell has no pipes or redirection; write a file with -o, or quote '%s' to mean the character", w.text)
		}
	}
	c := &console.Console{In: in, Out: stoppable{ctx, s.Out}, Err: s.Err}
	return s.execute(ctx, c, args, func(root *cobra.Command) { s.adapt(root, c) })
}

// withoutProgram lets a line be pasted from the manual, or from another shell.
func withoutProgram(words []word) []word {
	if len(words) > 0 && words[0].text == "judou" {
		return words[1:]
	}
	return words
}

// adapt makes the command line's tree the shell's.
func (s *shell) adapt(root *cobra.Command, c *console.Console) {
	root.AddGroup(&cobra.Group{ID: "shell", Title: "In the shell:"})
	for _, cmd := range s.commands(c) {
		cmd.GroupID = "shell"
		root.AddCommand(cmd)
	}
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "lexicon":
			s.addChoice(cmd, c)
		case "shell":
			cmd.Hidden = true
			cmd.RunE = func(*cobra.Command, []string) error { return errors.New("this is the shell already") }
		}
	}
	check := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if err := s.applyDefaults(cmd, args); err != nil {
			return err
		}
		return check(cmd, args)
	}
}

// stoppable is an output that fails once ctx ends, so that Ctrl-C cuts any long listing short.
type stoppable struct {
	ctx context.Context
	out io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.out.Write(p)
}

// Fd lets a command see whether it writes to a terminal.
func (s stoppable) Fd() uintptr {
	if file, ok := s.out.(*os.File); ok {
		return file.Fd()
	}
	return ^uintptr(0)
}
