package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/internal/message"
)

// addCompletion adds the command that prints a shell's script. At each Tab the
// script runs a hidden command of cobra's, and only then are values looked for.
func addCompletion(root *cobra.Command, c *console.Console) {
	check := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			root.SetErr(io.Discard) // PowerShell would show cobra's remarks
			if typed, _, err := root.Find(args[:len(args)-1]); err == nil {
				offerValues(typed, c)
			}
		}
		return check(cmd, args)
	}
	root.AddCommand(&cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print the script that lets a shell complete commands, flags and values",
		Example: `  source <(judou completion bash)    # in ~/.bashrc; needs the package bash-completion
  source <(judou completion zsh)     # in ~/.zshrc, after compinit
  judou completion fish -o ~/.config/fish/completions/judou.fish
  judou completion powershell | Out-String | Invoke-Expression    # in $PROFILE`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]) {
				return message.BadRequest("name one shell: %s", strings.Join(cmd.ValidArgs, ", "))
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			return c.Write(map[string]func(io.Writer) error{
				"bash":       func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
				"zsh":        root.GenZshCompletion,
				"fish":       func(w io.Writer) error { return root.GenFishCompletion(w, true) },
				"powershell": root.GenPowerShellCompletionWithDesc,
			}[args[0]])
		},
	})
}

// offerValues tells cobra the values of a command's flags and arguments.
func offerValues(cmd *cobra.Command, c *console.Console) {
	register := func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		// It fails only for a flag that has its own completion.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			if namesFile(placeholder) {
				return nil, cobra.ShellCompDirectiveDefault
			}
			values, isList := flagValues(cmd, c, flag.Name, placeholder)
			choices, directive := choose(values, typed, isList)
			if len(choices) == 0 && cmd.Name() == "report" && flag.Name == "lexicon" { // which may be a word list
				directive = cobra.ShellCompDirectiveDefault
			}
			return choices, directive
		})
	}
	cmd.LocalFlags().VisitAll(register)
	cmd.InheritedFlags().VisitAll(register)
	if cmd.ValidArgsFunction != nil || cmd.ValidArgs != nil {
		return
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		switch placeholder := argumentAt(cmd, len(args)); {
		case namesFile(placeholder):
			return nil, cobra.ShellCompDirectiveDefault
		case placeholder == "NAME": // of a lexicon
			return choose(storedNames(cmd, c, lexicons), typed, false)
		case placeholder == "PATTERN" && cmd.Name() == "remove":
			return choose(storedNames(cmd, c, collections), typed, false)
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

func namesFile(placeholder string) bool {
	return slices.Contains([]string{"FILE", "PATH", "LIST", "FOLDER", "DIR"}, placeholder)
}

// argumentAt returns what the usage line calls argument i, or "" if there is none.
func argumentAt(cmd *cobra.Command, i int) string {
	for at, word := range strings.Fields(cmd.Use)[1:] {
		if strings.HasPrefix(word, "-") {
			break
		}
		if at == i || strings.Contains(word, "...") {
			return strings.Trim(word, "[].")
		}
	}
	return ""
}

// choose keeps the values that start with what is typed or, in a list, with its last item.
func choose(values []string, typed string, isList bool) (choices []string, _ cobra.ShellCompDirective) {
	var before string
	if isList {
		before = typed[:strings.LastIndexByte(typed, ',')+1]
	}
	for _, value := range values {
		if strings.HasPrefix(before+value, typed) && !slices.Contains(strings.Split(before, ","), value) {
			choices = append(choices, before+value)
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
