// Package cli is judou's command line. Its commands parse flags, call one
// operation of the library, and print the result.
package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"judou/cmd/judou/commacmd"
	"judou/cmd/judou/console"
	"judou/cmd/judou/parsecmd"
	"judou/cmd/judou/reportcmd"
	"judou/cmd/judou/searchcmd"
	"judou/cmd/judou/sentencescmd"
	"judou/cmd/judou/shell"
	"judou/cmd/judou/storecmd"
	"judou/cmd/judou/studycmd"
	"judou/cmd/judou/web"
	"judou/cmd/judou/wordscmd"
	"judou/internal/message"
)

// Exit statuses.
const (
	statusFailed      = 1
	statusWrongCall   = 2
	StatusInterrupted = 130
)

// commands builds only the command that a line names or, if it names none, all.
// Building all takes a tenth of a quick query's time.
func commands(c *console.Console, args []string) (built []*cobra.Command) {
	builders := map[string]func(*console.Console) *cobra.Command{
		"ingest": storecmd.Ingest, "remove": storecmd.Remove, "docs": storecmd.Docs, "stats": storecmd.Stats, "verify": storecmd.Verify,
		"compact": storecmd.Compact, "export": storecmd.Export, "lexicon": storecmd.Lexicon,
		"iws": studycmd.IWS, "split": studycmd.Split, "recall": studycmd.Recall, "report": reportcmd.New,
		"words": wordscmd.Words, "optimize": studycmd.Optimize,
		"count": searchcmd.Count, "kwic": searchcmd.KWIC, "freq": searchcmd.Freq, "collocates": searchcmd.Collocates, "keywords": searchcmd.Keywords,
		"comma": commacmd.New, "parse": parsecmd.New, "sentences": sentencescmd.New,
		"serve": web.Command, "shell": func(c *console.Console) *cobra.Command { return shell.Command(c, execute) },
	}
	if build := builders[commandName(args)]; build != nil {
		return []*cobra.Command{build(c)}
	}
	for _, build := range builders {
		built = append(built, build(c))
	}
	return built
}

// commandName passes over the flags that apply everywhere, each of which has a value.
func commandName(args []string) string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !strings.HasPrefix(arg, "-"):
			return arg
		case !strings.HasPrefix(arg, "--"):
			return ""
		case !strings.Contains(arg, "="):
			i++
		}
	}
	return ""
}

// Run runs one command line, and returns its exit status.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	c := &console.Console{In: in, Out: out, Err: errOut}
	err := execute(ctx, c, args, nil)
	switch {
	case err == nil || isClosedPipe(err):
		return 0
	case ctx.Err() != nil:
		c.Note("judou: interrupted")
		return StatusInterrupted
	}
	c.Note("judou: %s", console.Describe(err))
	if message.IsBadRequest(err) {
		return statusWrongCall
	}
	return statusFailed
}

// execute runs a command line on a fresh tree of commands, which adapt may change first.
func execute(ctx context.Context, c *console.Console, args []string, adapt func(root *cobra.Command)) error {
	accepted := false
	root := &cobra.Command{
		Use:           "judou",
		Short:         "judou indexes Chinese corpora once, and then answers questions about them at once.",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			// A command lists its own output formats in the annotation "formats".
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), c.Check(strings.Fields(cmd.Annotations["formats"])))
			accepted = err == nil
			shell.ExpandGlobs(cmd)
			return err
		},
	}
	c.AddFlags(root.PersistentFlags())
	root.AddCommand(commands(c, args)...)
	addVersion(root, c)
	requireSubcommands(root)
	if adapt != nil {
		adapt(root)
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for "use os.Args"
	root.SetIn(c.In)
	root.SetOut(c.Out)
	root.SetErr(c.Err)

	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !accepted {
		return message.BadRequest("%w; see `%s`", err, strings.Replace(cmd.CommandPath(), "judou", "judou help", 1))
	}
	return err
}

// requireSubcommands makes a mistyped subcommand a wrong call. cobra would print help and succeed.
func requireSubcommands(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		requireSubcommands(sub)
	}
	if cmd.Runnable() {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.SuggestionsMinimumDistance = 2
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return message.BadRequest("unknown command %q (did you mean %s?)", args[0], near[0])
		}
		return message.BadRequest("unknown command %q", args[0])
	}
}

func isClosedPipe(err error) bool {
	const windowsPipeClosing = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsPipeClosing)
}
