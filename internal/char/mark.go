package char

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Mark is a kind of punctuation mark, or several kinds joined by |.
type Mark uint16

// The kinds of mark. The table below lists their characters.
const (
	CommonStop Mark = 1 << iota
	RareStop
	Comma
	ListComma
	Semicolon
	Colon
	Dot // a stop only in some places
	Ellipsis
	OpeningQuote
	ClosingQuote // but no straight quote, which may as well open
	ClosingBracket

	Stop      = CommonStop | RareStop // ends a sentence
	Closer    = ClosingQuote | ClosingBracket
	Pause     = Comma | ListComma | Semicolon | Colon
	ClauseEnd = Stop | Comma | Semicolon | Colon
	// ModelPause ends a stretch in comma models and stored comma features, whose formats fix it.
	ModelPause = CommonStop | Comma | Semicolon | Colon
)

// marks has the characters of each kind, in the order of the constants.
var marks = [...]string{
	"。！？!?",
	"｡︒﹗﹖‼⁇⁈⁉",
	"，,",
	"、",
	"；;",
	"：:",
	".．﹒",
	"…⋯",
	`“‘「『〝﹁﹃｢"＂`,
	"”’」』〞﹂﹄｣",
	"）)]］】〕〗》〉}｝",
}

var markOf [1 << 16]Mark

func init() {
	for i, chars := range marks {
		for _, r := range chars {
			markOf[r] = 1 << i
		}
	}
}

// Has reports whether r is a mark of this kind.
func (m Mark) Has(r rune) bool { return uint32(r) <= 0xFFFF && markOf[r]&m != 0 }

// HasWord reports whether a word is one mark of this kind.
func (m Mark) HasWord(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && m.Has(r)
}

// Chars returns all the marks of this kind.
func (m Mark) Chars() (chars string) {
	for i, ofKind := range marks {
		if m&(1<<i) != 0 {
			chars += ofKind
		}
	}
	return chars
}

// IsStraightQuote reports whether r is a quote that may either open or close.
func IsStraightQuote(r rune) bool { return r == '"' || r == '＂' }

// MayClose reports whether r can end a quotation or a bracket.
func MayClose(r rune) bool { return Closer.Has(r) || IsStraightQuote(r) }

// AfterMarks returns the end of the marks that start at an offset of a sentence. It
// takes in the closing quotes and brackets among them, even after a space.
func AfterMarks(sentence string, at int, isMark func(rune) bool) int {
	for {
		rest := strings.TrimLeftFunc(sentence[at:], isMark)
		next := strings.TrimLeftFunc(rest, unicode.IsSpace)
		r, size := utf8.DecodeRuneInString(next)
		at = len(sentence) - len(next) + size
		if !Closer.Has(r) && (!IsStraightQuote(r) || !quoteCloses(sentence, at)) {
			return len(sentence) - len(rest)
		}
	}
}

// quoteCloses reports whether the straight quote before an offset is the second of a pair, or opens nothing.
func quoteCloses(sentence string, end int) bool {
	return end == len(sentence) || (strings.Count(sentence[:end], `"`)+strings.Count(sentence[:end], "＂"))%2 == 0
}
