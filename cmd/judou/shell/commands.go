package shell

import (
	"errors"
	"slices"
	"strings"

	"judou/cmd/judou/op"
	"judou/internal/message"
)

// ownOps returns the operations that only the shell has.
func (s *shell) ownOps() []*op.Op {
	plain := func(name, summary string, run op.Run) *op.Op {
		return &op.Op{Name: name, Summary: summary, Define: func(*op.Params) op.Run { return run }}
	}
	leave := func(*op.Call) error {
		s.leaving = true
		return nil
	}
	ops := []*op.Op{
		s.setter("top", "N", "Make the first N IIWs SIs", "100", nil),
		s.setter("with", "CHARS...", "Add each of these characters to the SI set", "的了", (*state).add),
		s.setter("without", "CHARS...", "Leave out each of these characters, or an added string", "·、", (*state).drop),
		s.setter("with-string", "STRING...", "Add whole strings to the SI set", "因为 所以", (*state).addString),
		s.setter("si", "CLASSES...", "Choose the classes that are SIs: punct, digit, latin, or none", "punct,digit", nil),
		s.setter("power", "POWER", "Choose the power of frequency in IWS: 1 or 2", "1", nil),
		s.setter("evidence", "EVIDENCE", "Choose the word evidence: builtin, corpus or a lexicon", "builtin", nil),
		s.setter("in", "PATTERN...", "Keep to these collections, globs of names, or key=value", "news laws", nil),
		s.setter("lexicon", "NAME", "Choose the lexicon, or keep word lists in the store", "jieba", nil),
		s.setter("lexicon use", "NAME", "Choose a lexicon that is named like a subcommand", "list", nil),
		{Name: "any-script", Define: s.anyScript, Usage: "on|off", Summary: "Match simplified and traditional forms together", Example: "any-script on"},
		{Name: "reset", Define: s.reset, Summary: "Put some settings, or all, back to their defaults", Example: "reset with without"},
		{Name: "curve", Define: curve, Summary: "Draw recall by top N, with the current N marked", Example: "curve\ncurve --to 2000 --category place"},
		plain("show", "Show the settings and their recall", func(c *op.Call) error { return s.change(c, func(*state) error { return nil }) }),
		plain("undo", "Take back the last change", s.undo),
		plain("won", "List the words that the last change won", func(c *op.Call) error { return s.listChanges(c, true) }),
		plain("lost", "List the words that the last change lost", func(c *op.Call) error { return s.listChanges(c, false) }),
		plain("exit", "Leave the shell, as Ctrl-D does", leave),
		plain("quit", "The same as exit", leave),
	}
	for _, o := range ops {
		o.Section = "In the shell"
	}
	return ops
}

// setter returns the command for a setting. It applies each argument or, if apply is nil, replaces the setting.
func (s *shell) setter(name, usage, summary, example string, apply func(*state, string)) *op.Op {
	o := &op.Op{Name: name, Usage: usage, Summary: summary, Example: name + " " + example}
	o.Define = func(p *op.Params) op.Run {
		var values []string
		setting := s.current.params().Find(strings.Fields(name)[0])
		p.Arg(&values, "value", "a value, as in `"+o.Example+"`").Completion = setting.Completion
		return func(c *op.Call) error {
			return s.change(c, func(st *state) error {
				if apply != nil {
					for _, value := range values {
						apply(st, value)
					}
					return nil
				}
				if len(values) > 1 && !setting.Repeats() {
					return message.BadRequest("%s takes one value, as in `%s`", name, o.Example)
				}
				return st.replace(setting.Name, values...)
			})
		}
	}
	return o
}

func (s *shell) anyScript(p *op.Params) op.Run {
	var value string
	p.Arg(&value, "value", "on or off").OneOf("on", "off")
	return func(c *op.Call) error {
		return s.change(c, func(st *state) error {
			st.AnyScript = value == "on"
			return nil
		})
	}
}

func (s *shell) reset(p *op.Params) op.Run {
	var names []string
	p.Arg(&names, "setting", "a setting").Optional().Suggest(s.current.names()...)
	return func(c *op.Call) error {
		return s.change(c, func(st *state) (err error) {
			if len(names) == 0 {
				*st = state{}
			}
			for _, name := range names {
				err = errors.Join(err, st.replace(strings.TrimLeft(name, "-")))
			}
			return err
		})
	}
}

// change edits a copy of the state, and keeps it once its report has been made.
func (s *shell) change(c *op.Call, edit func(*state) error) error {
	c.Wording.Param = s.settingCommand
	next := s.current
	if err := edit(&next); err != nil {
		return err
	}
	if err := report(c, s.current, next); err != nil {
		return err
	}
	if !next.equals(s.current) {
		s.previous, s.earlier, s.current = new(s.current), append(s.earlier, s.current), next
	}
	return nil
}

// settingCommand words a parameter in a report on the settings, where a command sets it and no flag.
func (s *shell) settingCommand(name string) string {
	switch {
	case name == "any-script":
		return "`any-script on`"
	case slices.Contains(s.current.names(), name):
		return name
	}
	return wording.Param(name)
}

func (s *shell) undo(c *op.Call) error {
	if len(s.earlier) == 0 {
		return errors.New("there is no change to undo")
	}
	c.Wording.Param = s.settingCommand
	last := len(s.earlier) - 1
	if err := report(c, s.current, s.earlier[last]); err != nil {
		return err
	}
	s.previous, s.current, s.earlier = new(s.current), s.earlier[last], slices.Clip(s.earlier[:last])
	return nil
}
