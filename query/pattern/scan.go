package pattern

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
	"judou/internal/message"
)

// Limits of a pattern.
const (
	MaxLength = 10_000 // in characters
	MaxCount  = 1000   // of a gap or a repeat
	maxDepth  = 50
)

// An Error says where a pattern is wrong.
type Error struct {
	Pattern string
	Column  int // in characters as typed, from 1
	Message string

	problem error // Message, for a front end to word
}

// Error returns the message with its place in the pattern.
func (e *Error) Error() string { return e.withPlace(e.Message).Error() }

// Unwrap returns the same as a bad request, for a front end to word.
func (e *Error) Unwrap() error { return e.withPlace(e.problem) }

func (e *Error) withPlace(problem any) error {
	const shown = 20
	typed := []rune(e.Pattern)
	at := min(e.Column-1, len(typed))
	return message.BadRequest("pattern %s►%s, column %d: %v",
		string(typed[max(0, at-shown):at]), string(typed[at:min(len(typed), at+shown)]), e.Column, problem)
}

func newError(pattern string, column int, format string, args ...any) error {
	problem := message.BadRequest(format, args...)
	return &Error{pattern, column, problem.Error(), problem}
}

const end rune = -1

// A scanner walks a folded pattern. After its first error it is at the end.
type scanner struct {
	typed   string
	text    []rune
	columns []int // of each character, and of the end
	at      int
	err     error
}

func newScanner(typed string) *scanner {
	s := &scanner{typed: typed}
	column := 1
	for offset, r := range typed {
		folded := char.Fold(r)
		switch _, size := utf8.DecodeRuneInString(typed[offset:]); {
		case column > MaxLength:
			s.err = newError(typed, column, "a pattern has at most %d characters; count a long list with {param file}", MaxLength)
		case r == utf8.RuneError && size == 1:
			s.err = newError(typed, column, "this is not UTF-8; set the terminal to UTF-8")
		case folded == char.Ignored:
		case char.ClassOf(folded) == char.Break && !IsSpace(folded):
			s.err = newError(typed, column, "a hit never holds a line end or a control character")
		default:
			s.text, s.columns = append(s.text, folded), append(s.columns, column)
		}
		if s.err != nil {
			return s
		}
		column++
	}
	s.columns = append(s.columns, column)
	if len(s.text) == 0 {
		s.fail(0, "it is empty")
	}
	return s
}

// IsSpace reports whether r is horizontal white space.
func IsSpace(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

func (s *scanner) fail(at int, format string, args ...any) {
	if s.err == nil {
		s.err = newError(s.typed, s.columns[min(at, len(s.text))], format, args...)
	}
}

func (s *scanner) peek(ahead int) rune {
	if s.err != nil || s.at+ahead >= len(s.text) {
		return end
	}
	return s.text[s.at+ahead]
}

func (s *scanner) next() rune {
	r := s.peek(0)
	if r != end {
		s.at++
	}
	return r
}

// accept takes an ASCII prefix, if it is there.
func (s *scanner) accept(prefix string) bool {
	for i, r := range prefix {
		if s.peek(i) != r {
			return false
		}
	}
	s.at += len(prefix)
	return true
}

// until takes the text before the first of the stops.
func (s *scanner) until(stops string) string {
	from := s.at
	for s.peek(0) != end && !strings.ContainsRune(stops, s.peek(0)) {
		s.at++
	}
	return string(s.text[from:s.at])
}

func (s *scanner) close(opened int, closer string) {
	if !s.accept(closer) {
		s.fail(opened, `%c has no %s; write \%[1]c for the character itself`, s.text[opened], closer)
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (s *scanner) number() (n int) {
	from := s.at
	for isDigit(s.peek(0)) {
		n = 10*n + int(s.next()-'0')
		if n > MaxCount {
			s.fail(from, "a gap or a repeat is at most %d", MaxCount)
		}
	}
	if s.at == from {
		s.fail(from, "a number is missing")
	}
	return n
}

func (s *scanner) skipSpaces() {
	for IsSpace(s.peek(0)) {
		s.next()
	}
}

// take is like accept, after any spaces.
func (s *scanner) take(prefix string) bool {
	s.skipSpaces()
	return s.accept(prefix)
}

func (s *scanner) expect(closer string) {
	if !s.take(closer) {
		s.fail(s.at, "%s is missing here", closer)
	}
}

// name takes a run of ASCII letters, after any spaces.
func (s *scanner) name() string {
	s.skipSpaces()
	from := s.at
	for isLetter(s.peek(0)) || s.peek(0) == '_' {
		s.next()
	}
	return string(s.text[from:s.at])
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
