package shell

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/cmd/judou/op"
	"judou/internal/char"
	"judou/internal/message"
	"judou/query/recall"
)

// A state is the current SI set, lexicon and documents. Copies share their
// slices, so a change replaces a slice and never writes to it.
type state recall.Request

func (st *state) declare(p *op.Params) { op.RecallParams(p, (*recall.Request)(st)) }

// params returns the parts of the state, as parameters that read and write it.
func (st *state) params() *op.Params {
	var p op.Params
	st.declare(&p)
	return &p
}

// settings returns the parts that have been set.
func (st *state) settings() []*op.Param {
	return slices.DeleteFunc(st.params().List, func(p *op.Param) bool { return p.Value.IsZero() || p.Repeats() && p.Value.Len() == 0 })
}

func (st *state) equals(other state) bool {
	return slices.EqualFunc(st.settings(), other.settings(), func(a, b *op.Param) bool {
		return a.Name == b.Name && reflect.DeepEqual(a.Value.Interface(), b.Value.Interface())
	})
}

// applyTo makes the settings the defaults of a request, and returns those that it used.
func (st *state) applyTo(request *op.Request) []*op.Param {
	defaults := *st
	if with := request.Find("with"); with != nil && with.Given {
		defaults.Without = minus(defaults.Without, with.Value.String())
	}
	if slices.ContainsFunc(request.List, func(p *op.Param) bool { return p.Positional && p.Given && p.Reads() }) {
		defaults.In, defaults.Lexicon = nil, "" // files are read in place of the store
		if defaults.Ranking.Evidence != "builtin" {
			defaults.Ranking.Evidence = ""
		}
	}
	return slices.DeleteFunc(defaults.settings(), func(p *op.Param) bool { return !request.Inherit(p) })
}

// spell shows settings to the user as flags.
func spell(settings []*op.Param) string {
	var words []string
	for _, p := range settings {
		switch value := p.Value.Interface().(type) {
		case bool:
			words = append(words, "--"+p.Name)
		case []string:
			if p.CommaList {
				value = []string{strings.Join(value, ",")}
			}
			for _, item := range value {
				words = append(words, "--"+p.Name, quote(item))
			}
		default:
			words = append(words, "--"+p.Name, quote(fmt.Sprint(value)))
		}
	}
	return strings.Join(words, " ")
}

func (st *state) names() (names []string) {
	for _, p := range st.params().List {
		names = append(names, p.Name)
	}
	return names
}

// replace gives a setting the values that the user typed, or with none its default.
func (st *state) replace(name string, values ...string) error {
	p := st.params().Find(name)
	if p == nil {
		return message.BadRequest("%s: the settings are %s", name, strings.Join(st.names(), ", "))
	}
	p.Value.SetZero()
	for _, value := range values {
		if p.Value.CanInt() {
			value = char.FoldString(value) // a Chinese keyboard types full-width digits
		}
		if err := p.Set(value); err != nil {
			return err
		}
	}
	return nil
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
