package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/internal/char"
	"judou/internal/message"
)

// A changer is a command that changes one setting. It takes several arguments if its usage ends in "...".
type changer struct {
	use, short, example string
	change              func(st *state, args []string) error
}

func (c changer) name() string { return strings.Fields(c.use)[0] }

var changers = []changer{
	{"top N", "Make the first N IIWs SIs", "top 100", setTop},
	{"with CHARS...", "Add each of these characters to the SI set", "with 的了", addChars},
	{"without CHARS...", "Leave out each of these characters, or an added string", "without ·、", dropChars},
	{"with-string STRING...", "Add whole strings to the SI set", "with-string 因为 所以", addStrings},
	{"si CLASSES...", "Choose the classes that are SIs: punct, digit, latin, or none", "si punct,digit", setClasses},
	{"power POWER", "Choose the power of frequency in IWS: 1 or 2", "power 1", setPower},
	{"evidence EVIDENCE", "Choose the word evidence: builtin, corpus or a lexicon", "evidence builtin", setEvidence},
	{"in PATTERN...", "Keep to these collections, globs of names, or key=value", "in news laws", setDocuments},
	{"any-script on|off", "Match simplified and traditional forms together", "any-script on", setAnyScript},
}

func setTop(st *state, args []string) (err error) {
	if st.Top, err = strconv.Atoi(char.FoldString(args[0])); err != nil || st.Top < 0 {
		return message.BadRequest("top %s: give one whole number; curve shows a range", args[0])
	}
	return nil
}

func addChars(st *state, args []string) error {
	st.add(strings.Join(args, ""))
	return nil
}

func dropChars(st *state, args []string) error {
	for _, arg := range args {
		st.drop(arg)
	}
	return nil
}

func addStrings(st *state, args []string) error {
	for _, arg := range args {
		st.addString(arg)
	}
	return nil
}

func setClasses(st *state, args []string) error   { return st.replace("si", args...) }
func setPower(st *state, args []string) error     { return st.replace("power", char.FoldString(args[0])) }
func setEvidence(st *state, args []string) error  { return st.replace("evidence", args...) }
func setDocuments(st *state, args []string) error { return st.replace("in", args...) }
func setLexicon(st *state, args []string) error   { return st.replace("lexicon", args...) }

func setAnyScript(st *state, args []string) error {
	if st.AnyScript = args[0] == "on"; args[0] != "on" && args[0] != "off" {
		return message.BadRequest("any-script %s: use on or off", args[0])
	}
	return nil
}

func resetSettings(st *state, flags []string) error {
	if len(flags) == 0 {
		*st = state{}
	}
	for _, flag := range flags {
		if err := st.reset(flag); err != nil {
			return err
		}
	}
	return nil
}

// commands returns those that only the shell has.
func (s *shell) commands(c *console.Console) []*cobra.Command {
	plain := func(use, short string, run func(context.Context) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) }}
	}
	reset := s.changing(c, changer{"reset [SETTING...]", "Put some settings, or all, back to their defaults", "reset with without", resetSettings})
	reset.Args, reset.ValidArgs = cobra.ArbitraryArgs, settingNames
	exit := plain("exit", "Leave the shell, as Ctrl-D does", func(context.Context) error { s.leaving = true; return nil })
	exit.Aliases = []string{"quit"}
	commands := []*cobra.Command{
		reset, exit, curveCommand(c),
		plain("show", "Show the settings and their recall", func(ctx context.Context) error { return report(ctx, c, s.current, s.current) }),
		plain("undo", "Take back the last change", func(ctx context.Context) error { return s.undo(ctx, c) }),
		plain("won", "List the words that the last change won", func(ctx context.Context) error { return s.listChanges(ctx, c, true) }),
		plain("lost", "List the words that the last change lost", func(ctx context.Context) error { return s.listChanges(ctx, c, false) }),
	}
	for _, one := range changers {
		commands = append(commands, s.changing(c, one))
	}
	return commands
}

func (s *shell) changing(c *console.Console, one changer) *cobra.Command {
	cmd := &cobra.Command{
		Use: one.use, Short: one.short, Example: "  " + one.example,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 1 && !strings.HasSuffix(one.use, "...") {
				return message.BadRequest("write %s, as in `%s`", one.use, one.example)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			next := s.current
			if err := one.change(&next, args); err != nil {
				return err
			}
			if err := report(cmd.Context(), c, s.current, next); err != nil {
				return err
			}
			if !next.equals(s.current) {
				s.previous, s.earlier, s.current = new(s.current), append(s.earlier, s.current), next
			}
			return nil
		},
	}
	if values := strings.Fields(one.use)[1]; strings.Contains(values, "|") {
		cmd.ValidArgs = strings.Split(values, "|")
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put -- before a value that starts with -", err)
	})
	return cmd
}

// addChoice makes `lexicon NAME` choose one, and `lexicon use NAME` too, for one with the name of a subcommand.
func (s *shell) addChoice(lexicon *cobra.Command, c *console.Console) {
	use := s.changing(c, changer{"use NAME", "Choose the lexicon; the word use may be left out", "lexicon use jieba", setLexicon})
	lexicon.AddCommand(use)
	lexicon.Use, lexicon.Short = "lexicon [NAME]", "Choose the lexicon, or keep word lists in the store"
	lexicon.Args = cobra.MaximumNArgs(1)
	lexicon.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		return use.RunE(cmd, args)
	}
}

func (s *shell) undo(ctx context.Context, c *console.Console) error {
	if len(s.earlier) == 0 {
		return errors.New("there is no change to undo")
	}
	last := len(s.earlier) - 1
	if err := report(ctx, c, s.current, s.earlier[last]); err != nil {
		return err
	}
	s.previous, s.current, s.earlier = new(s.current), s.earlier[last], slices.Clip(s.earlier[:last])
	return nil
}
