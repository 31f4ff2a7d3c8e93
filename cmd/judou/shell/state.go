package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/searchcmd"
	"judou/internal/char"
	"judou/internal/message"
	"judou/query/recall"
)

// A state is the current SI set, lexicon and documents. Copies share their
// slices, so a change replaces a slice and never writes to it.
type state recall.Request

// A setting is a part of the state, as the flag that gives it.
type setting struct {
	flag   string
	values []string
}

func (st *state) addFlags(flags *pflag.FlagSet) {
	console.SIFlags(flags, &st.Set, nil)
	console.InFlag(flags, &st.In)
	searchcmd.AnyScriptFlag(flags, &st.AnyScript)
	flags.StringVar(&st.Lexicon, "lexicon", "", "the lexicon's `NAME`, if the store has several")
}

// settings returns the parts that have been set.
func (st *state) settings() (set []setting) {
	add := func(flag string, isSet bool, values ...string) {
		if isSet {
			set = append(set, setting{flag, values})
		}
	}
	add("si", st.Classes != nil, strings.Join(st.Classes, ","))
	add("top", st.Top != 0, strconv.Itoa(st.Top))
	add("with", st.With != "", st.With)
	add("with-string", len(st.Strings) > 0, st.Strings...)
	add("without", st.Without != "", st.Without)
	add("power", st.Ranking.Power != 0, strconv.Itoa(st.Ranking.Power))
	add("evidence", st.Ranking.Evidence != "", st.Ranking.Evidence)
	add("lexicon", st.Lexicon != "", st.Lexicon)
	add("in", len(st.In) > 0, st.In...)
	add("any-script", st.AnyScript, "true")
	return set
}

// spell returns settings as they would be typed.
func spell(settings []setting) string {
	var words []string
	for _, s := range settings {
		for _, value := range s.values {
			if words = append(words, "--"+s.flag); s.flag != "any-script" {
				words = append(words, quote(value))
			}
		}
	}
	return strings.Join(words, " ")
}

func (st *state) reset(flag string) error {
	switch strings.TrimLeft(flag, "-") {
	case "si":
		st.Classes = nil
	case "top":
		st.Top = 0
	case "with":
		st.With = ""
	case "with-string":
		st.Strings = nil
	case "without":
		st.Without = ""
	case "power":
		st.Ranking.Power = 0
	case "evidence":
		st.Ranking.Evidence = ""
	case "lexicon":
		st.Lexicon = ""
	case "in":
		st.In = nil
	case "any-script":
		st.AnyScript = false
	default:
		return message.BadRequest("reset %s: the settings are %s", flag, strings.Join(settingNames, ", "))
	}
	return nil
}

var settingNames = []string{"si", "top", "with", "with-string", "without", "power", "evidence", "lexicon", "in", "any-script"}

// replace gives a setting new values, which its flag parses.
func (st *state) replace(flag string, values ...string) error {
	flags, kept := pflag.NewFlagSet("", pflag.ContinueOnError), *st
	st.addFlags(flags) // which writes the flags' defaults
	*st = kept
	err := st.reset(flag)
	for i := 0; i < len(values) && err == nil; i++ {
		if err = flags.Lookup(flag).Value.Set(values[i]); err != nil {
			err = message.BadRequest("%s %s: %v", flag, values[i], err)
		}
	}
	return err
}

// add and drop let the later command win, where the flag --without always does.
func (st *state) add(chars string) {
	st.With, st.Without = union(st.With, chars), minus(st.Without, chars)
}

// drop takes out an added string, or else each character.
func (st *state) drop(chars string) {
	if i := st.stringIndex(chars); i >= 0 {
		st.Strings = slices.Concat(st.Strings[:i], st.Strings[i+1:])
		if utf8.RuneCountInString(char.FoldString(chars)) > 1 {
			return
		}
	}
	st.With, st.Without = minus(st.With, chars), union(st.Without, chars)
}

func (st *state) addString(text string) {
	if utf8.RuneCountInString(char.FoldString(text)) == 1 {
		st.add(text)
	} else if st.stringIndex(text) < 0 {
		st.Strings = append(slices.Clip(st.Strings), text)
	}
}

func (st *state) stringIndex(text string) int {
	return slices.IndexFunc(st.Strings, func(s string) bool { return char.FoldString(s) == char.FoldString(text) })
}

func union(chars, more string) string {
	all := []rune(char.FoldString(chars + more))
	seen := map[rune]bool{}
	return string(slices.DeleteFunc(all, func(r rune) (repeated bool) {
		repeated, seen[r] = seen[r], true
		return repeated
	}))
}

func minus(chars, unwanted string) string {
	unwanted = char.FoldString(unwanted)
	return string(slices.DeleteFunc([]rune(char.FoldString(chars)), func(r rune) bool { return strings.ContainsRune(unwanted, r) }))
}

func (st *state) equals(other state) bool { return spell(st.settings()) == spell(other.settings()) }
