package char

import "unicode/utf8"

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
