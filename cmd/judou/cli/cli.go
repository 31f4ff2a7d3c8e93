// Package cli binds the table of operations to the command line. It is the only user of cobra and pflag.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/op"
	"judou/cmd/judou/shell"
	"judou/cmd/judou/web"
	"judou/internal/message"
)

// Exit statuses.
const (
	statusFailed      = 1
	statusWrongCall   = 2
	StatusInterrupted = 130
)

var (
	_ = op.Add(web.Serve)
	_ = op.Add(shell.New(syntax{}))
)

var wording = message.Wording{
	Param: func(name string) string { return "--" + name },
	Op:    func(name string) string { return "judou " + name },
}

// Run runs one command line, and returns its exit status.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	c := op.NewCall(ctx, in, out, errOut, wording)
	request, err := syntax{}.Parse(c, op.All(), args)
	if request != nil {
		err = request.Run(c)
	}
	const windowsPipeClosing = syscall.Errno(232)
	switch {
	case err == nil || errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsPipeClosing):
		return 0
	case ctx.Err() != nil:
		c.Note("judou: interrupted")
		return StatusInterrupted
	}
	c.Note("judou: %w", err)
	if message.IsBadRequest(err) {
		return statusWrongCall
	}
	return statusFailed
}

// syntax reads command lines, for the shell too.
type syntax struct{}

// Parse returns no request for a line that asks for help, which it prints.
func (syntax) Parse(c *op.Call, ops []*op.Op, args []string) (request *op.Request, err error) {
	root := newRoot(c, ops, args, func(r *op.Request) { request = r })
	cmd, err := root.ExecuteC()
	if err != nil {
		return nil, message.BadRequest("%w; see `%s`", err, message.Op("help"+strings.TrimPrefix(cmd.CommandPath(), "judou")))
	}
	return request, nil
}

// newRoot returns the commands, ready to parse args and to pass on the request that they make.
// If args name a command it builds no other, which would take a tenth of a quick query's time.
func newRoot(c *op.Call, ops []*op.Op, args []string, parsed func(*op.Request)) *cobra.Command {
	root := &cobra.Command{
		Use: "judou", Short: "judou indexes Chinese corpora once, and then answers questions about them at once.",
		SilenceErrors: true, SilenceUsage: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for "use os.Args"
	root.SetOut(c.Out)
	root.SetErr(io.Discard) // PowerShell would show cobra's remarks on a completion
	root.SetFlagErrorFunc(explainFlag)
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if flag := cmd.Flags().Lookup("help"); flag != nil {
			flag.Value = struct{ pflag.Value }{flag.Value} // pflag would show its own kind of switch with [=true|false]
		}
		help(cmd, args)
	})
	var own op.Params
	own.Add(new(false), "version", "print the version")
	addFlags(root.Flags(), &own)
	addFlags(root.PersistentFlags(), &c.Shared)
	listSubcommands(root)
	root.RunE = func(*cobra.Command, []string) error {
		if !own.Given("version") {
			return root.Help()
		}
		parsed(versionOp.NewRequest())
		return nil
	}

	name := commandName(args)
	commands := map[string]*cobra.Command{}
	var built []*op.Op
	for _, o := range ops {
		if first, _, _ := strings.Cut(o.Name, " "); first == name {
			built = append(built, o)
		}
	}
	if built == nil {
		built = ops
	}
	requests := map[*cobra.Command]*op.Request{}
	for _, o := range built {
		cmd, request := newCommand(o, parsed)
		commands[o.Name], requests[cmd] = cmd, request
	}
	for _, o := range built {
		parent := cmp.Or(commands[o.Name[:max(0, strings.LastIndexByte(o.Name, ' '))]], root)
		if o.Section != "" && !parent.ContainsGroup(o.Section) {
			parent.AddGroup(&cobra.Group{ID: o.Section, Title: o.Section + ":"})
		}
		parent.AddCommand(commands[o.Name])
	}
	if strings.HasPrefix(name, cobra.ShellCompRequestCmd) {
		offerValues(c, root, requests)
	}
	return root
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

// newCommand returns no request for an operation that only gathers others.
func newCommand(o *op.Op, parsed func(*op.Request)) (*cobra.Command, *op.Request) {
	cmd := &cobra.Command{
		Use: o.Name[strings.LastIndexByte(o.Name, ' ')+1:], GroupID: o.Section,
		Short: o.Summary, Long: strings.TrimSpace(o.Summary + ".\n\n" + o.Help),
	}
	if o.Example != "" {
		cmd.Example = "  " + strings.ReplaceAll(o.Example, "\n", "\n  ")
	}
	if o.Define == nil {
		listSubcommands(cmd)
		return cmd, nil
	}
	request := o.NewRequest()
	addFlags(cmd.Flags(), &request.Params)
	cmd.Use = strings.TrimSpace(cmd.Use + " " + cmp.Or(o.Usage, argumentNames(request)))
	cmd.Args = func(_ *cobra.Command, args []string) error { return request.SetArgs(args) }
	cmd.Run = func(*cobra.Command, []string) { parsed(request) }
	return cmd, request
}

func argumentNames(request *op.Request) string {
	var names []string
	for _, p := range request.List {
		if !p.Positional {
			continue
		}
		name := strings.ToUpper(p.Name)
		if p.Repeats() {
			name += "..."
		}
		if !p.Required {
			name = "[" + name + "]"
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

// listSubcommands makes a command print its help, and a mistyped subcommand a wrong call.
func listSubcommands(cmd *cobra.Command) {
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

func addFlags(flags *pflag.FlagSet, params *op.Params) {
	for _, p := range params.List {
		if !p.Positional {
			flag := flags.VarPF(flagValue{p}, p.Name, p.Short, p.Usage)
			flag.NoOptDefVal, flag.Hidden = p.Bare, p.Hidden
		}
	}
}

// A flagValue is a parameter as pflag wants it.
type flagValue struct{ *op.Param }

func (v flagValue) String() string { return v.Default }

func (v flagValue) Type() string {
	if v.Value.Kind() == reflect.Slice {
		return "stringArray" // by which cobra knows to offer the flag again
	}
	return v.Value.Kind().String()
}

// explainFlag takes pflag's words off a parameter's own error.
func explainFlag(_ *cobra.Command, err error) error {
	if own, ok := errors.AsType[*message.Message](err); ok {
		return own
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
		return message.BadRequest("%w; put -- before a value that starts with -", err)
	}
	return err
}
