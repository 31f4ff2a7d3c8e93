// Package message keeps errors and notes as values, so that each front end can word
// them for itself: with its own names for parameters, and in its own language.
//
// A format is that of [fmt.Errorf], and may also name a parameter as {param encoding}
// and an operation as {op lexicon add}. Only the format is searched for these, so
// users' text in the arguments stays as it is.
package message

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// ErrBadRequest matches every error from [BadRequest].
var ErrBadRequest = errors.New("bad request")

// A Message is an error or a note. Its format is also the key to its translations.
type Message struct {
	Format string
	Args   []any

	badRequest bool
}

// A Param or an Op, as an argument, is worded like the {param x} or {op x} of a format.
type (
	Param string
	Op    string
)

// A Phrase is a constant that is translated where it is an argument, as plain strings are not.
// It suits a table of kinds that share one sentence.
type Phrase string

// Count returns a number with its noun, as an argument: "1 line", "2 lines".
func Count[N int | int64](n N, noun string) *Message {
	if n != 1 {
		noun += "s"
	}
	return Note("%d "+noun, n)
}

// Join returns a list as one argument. The format, such as "%v or %v", joins two items.
func Join[T any](format Phrase, items []T) *Message {
	list := Note("")
	for i, item := range items {
		if i == 0 {
			list = Note("%v", item)
		} else {
			list = Note(string(format), list, item)
		}
	}
	return list
}

// Note returns a remark on a result.
func Note(format string, args ...any) *Message { return &Message{Format: format, Args: args} }

// Errorf is like [fmt.Errorf].
func Errorf(format string, args ...any) error { return Note(format, args...) }

// BadRequest is like [Errorf], for a request that could never succeed.
func BadRequest(format string, args ...any) error {
	return &Message{Format: format, Args: args, badRequest: true}
}

// IsBadRequest reports whether err comes from [BadRequest].
func IsBadRequest(err error) bool { return errors.Is(err, ErrBadRequest) }

// Error words the message for a Go program.
func (m *Message) Error() string { return Wording{}.Of(m) }

// Is makes [errors.Is] find [ErrBadRequest].
func (m *Message) Is(target error) bool { return m.badRequest && target == ErrBadRequest }

// Unwrap returns the arguments of %w.
func (m *Message) Unwrap() []error { return unwrap(fmt.Errorf(m.Format, m.Args...)) }

// A Wording is how one front end words messages. A nil function changes nothing.
type Wording struct {
	Param     func(name string) string
	Op        func(name string) string
	Translate func(format string) string
}

// Of returns the text of an error or a note.
func (w Wording) Of(err error) string {
	if path, ok := err.(*fs.PathError); ok && w.Translate != nil { //nolint:errorlint // wrappers are handled below
		err = Errorf("%s: %w", path.Path, path.Err) // the name of a system call has no translation
	}
	m, isMessage := err.(*Message) //nolint:errorlint // wrappers are handled below
	if !isMessage {
		// Another kind of error keeps its own words around those of the errors in it.
		// With none in it, as in a sentinel or an error of the system, its text is its key.
		text, wrapped := err.Error(), unwrap(err)
		if len(wrapped) == 0 {
			return apply(w.Translate, text)
		}
		for _, inner := range wrapped {
			text = strings.Replace(text, inner.Error(), w.Of(inner), 1)
		}
		return text
	}
	args := make([]any, len(m.Args))
	for i, arg := range m.Args {
		switch arg := arg.(type) {
		case error:
			args[i] = errors.New(w.Of(arg))
		case Phrase:
			args[i] = w.format(string(arg))
		case Param:
			args[i] = apply(w.Param, string(arg))
		case Op:
			args[i] = apply(w.Op, string(arg))
		default:
			args[i] = arg
		}
	}
	return fmt.Errorf(w.format(m.Format), args...).Error()
}

func (w Wording) format(format string) string {
	format = apply(w.Translate, format)
	format = replaceMarks(format, "{param ", w.Param)
	return replaceMarks(format, "{op ", w.Op)
}

func replaceMarks(format, opening string, word func(name string) string) string {
	before, rest, found := strings.Cut(format, opening)
	if !found {
		return format
	}
	name, after, _ := strings.Cut(rest, "}")
	return before + apply(word, name) + replaceMarks(after, opening, word)
}

func apply(f func(string) string, s string) string {
	if f == nil {
		return s
	}
	return f(s)
}

func unwrap(err error) []error {
	switch wrapper := err.(type) { //nolint:errorlint // one level only
	case interface{ Unwrap() []error }:
		return wrapper.Unwrap()
	case interface{ Unwrap() error }:
		if inner := wrapper.Unwrap(); inner != nil {
			return []error{inner}
		}
	}
	return nil
}
