package cli

import (
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/op"
)

var _ = op.Add(&op.Op{
	Name: "completion", Define: printScript,
	Summary: "Print the script that lets a shell complete commands, flags and values",
	Usage:   "bash|zsh|fish|powershell",
	Example: `source <(judou completion bash)    # in ~/.bashrc; needs the package bash-completion
source <(judou completion zsh)     # in ~/.zshrc, after compinit
judou completion fish -o ~/.config/fish/completions/judou.fish
judou completion powershell | Out-String | Invoke-Expression    # in $PROFILE`,
})

// printScript prints a script that, at each Tab, runs a hidden command of cobra's.
func printScript(p *op.Params) op.Run {
	var shell string
	p.Arg(&shell, "shell", "the name of a shell: bash, zsh, fish or powershell").OneOf("bash", "zsh", "fish", "powershell")
	return func(c *op.Call) error {
		root := &cobra.Command{Use: "judou"}
		return c.Write(map[string]func(io.Writer) error{
			"bash":       func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
			"zsh":        root.GenZshCompletion,
			"fish":       func(w io.Writer) error { return root.GenFishCompletion(w, true) },
			"powershell": root.GenPowerShellCompletionWithDesc,
		}[shell])
	}
}

// offerValues tells that hidden command the values of the flags and arguments.
func offerValues(c *op.Call, root *cobra.Command, requests map[*cobra.Command]*op.Request) {
	offer := func(cmd *cobra.Command, p *op.Param, typed string) ([]string, cobra.ShellCompDirective) {
		o := &op.Op{}
		if requests[cmd] != nil {
			o = requests[cmd].Op
		}
		choices, isPath := o.Complete(c, p, typed)
		if isPath {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
	offerFlags := func(cmd *cobra.Command, params *op.Params) {
		for _, p := range params.List {
			// It fails only for an argument, which is no flag.
			_ = cmd.RegisterFlagCompletionFunc(p.Name, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
				return offer(cmd, p, typed)
			})
		}
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	offerFlags(root, &c.Shared)
	for cmd, request := range requests {
		if request != nil {
			offerFlags(cmd, &request.Params)
			cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
				return offer(cmd, request.ArgAt(len(args)), typed)
			}
		}
	}
}

// Complete runs the hidden command, which prints a choice a line, and then ":" and a directive.
func (s syntax) Complete(c *op.Call, ops []*op.Op, args []string) (choices []string, isPath bool) {
	var out strings.Builder
	c.Out = &out
	_, err := s.Parse(c, ops, append([]string{cobra.ShellCompNoDescRequestCmd}, args...))
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	choices = lines[:len(lines)-1]
	directive, notNumber := strconv.Atoi(strings.TrimPrefix(lines[len(lines)-1], ":"))
	if err != nil || notNumber != nil {
		return nil, false
	}
	return choices, len(choices) == 0 && cobra.ShellCompDirective(directive) == cobra.ShellCompDirectiveDefault
}
