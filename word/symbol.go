package word

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"judou/internal/char"
	"judou/internal/script"
	"judou/internal/units"
)

// A symbol is what the model sees of a character, or of a whole run of digits or
// of Latin letters. The two scripts, and the two widths of a mark, have the same
// symbols. A character beyond the basic plane is seen as its first unit.
type symbol struct {
	code uint16
	kind kind
	_    uint8
}

// A kind groups symbols that behave alike.
type kind uint8

const (
	kindHan kind = iota
	kindNumeral
	kindDate
	kindMark
	kindSpace // also beyond either end of a line
	kindDigit
	kindLatin
	kindLineEnd
)

var space = symbol{code: ' ', kind: kindSpace}

// An alphabet gives the symbol of each folded unit. A model carries its own, so
// that newer Unicode or script tables change none of its answers.
type alphabet [1 << 16]symbol

func newAlphabet() *alphabet {
	a := new(alphabet)
	for u := range a {
		r := rune(u)
		if '！' <= r && r <= '～' && r != '，' {
			r += '!' - '！'
		}
		a[u] = symbol{code: uint16(r), kind: kindOf(rune(u))}
		if a[u].kind == kindSpace {
			a[u] = space
		}
	}
	for traditional, forms := range script.Simplifications() {
		form, _ := utf8.DecodeRuneInString(forms)
		if max(traditional, form) <= 0xFFFF {
			a[traditional] = symbol{code: uint16(form), kind: kindOf(form)}
		}
	}
	for _, pair := range strings.Fields("「“ 」” 『‘ 』’ ‧· •· ・· ─— 著着 妳你 牠它 麽么") {
		runes := []rune(pair)
		a[runes[0]] = a[runes[1]]
	}
	return a
}

func kindOf(r rune) kind {
	switch class := char.ClassOf(r); {
	case r == '\t' || unicode.Is(unicode.Zs, r):
		return kindSpace
	case class == char.Break:
		return kindLineEnd
	case strings.ContainsRune("〇○零一二两三四五六七八九十百千万亿", r):
		return kindNumeral
	case strings.ContainsRune("年月日时分", r):
		return kindDate
	case class == char.Digit:
		return kindDigit
	case class == char.Latin:
		return kindLatin
	case class == char.Punct, 0xD83C <= r && r <= 0xD83E: // the first units of emoji
		return kindMark
	}
	return kindHan
}

// runCode returns the code of a run of n units. Digits go by their number, and
// letters by their case.
func runCode(k kind, first, last uint16, n int) uint16 {
	switch {
	case k == kindDigit:
		return '0' + uint16(min(n, 5))
	case n == 1 && first < 'a':
		return 'A'
	case n == 1:
		return 'a'
	case first >= 'a':
		return 'b'
	case last < 'a':
		return 'B'
	}
	return 'C'
}

const (
	// margin is the number of spaces on each side of a line's symbols.
	margin = 2
	// A line is cut in parts, to bound the scratch space: after the first full stop
	// past longLine symbols, and in any case at maxLine.
	longLine = 1 << 11
	maxLine  = 1 << 14
)

// A line holds the symbols of one line of text, between margins.
type line struct {
	symbols []symbol
	offsets []int32 // where each symbol starts in the text; the right margin starts at the line's end
}

// end returns the index after the last symbol of the text.
func (l *line) end() int { return len(l.symbols) - margin }

// read takes the line that starts at text[at], and returns where the next starts.
func (l *line) read(a *alphabet, text []uint16, at int) (next int) {
	symbols, offsets := append(l.symbols[:0], space, space), append(l.offsets[:0], 0, 0)
	skip := 0
	for at < len(text) {
		start, s := at, a[text[at]]
		at++
		if s.kind == kindLineEnd {
			at, skip = start, 1
			break
		}
		if s.kind >= kindSpace {
			for at < len(text) && a[text[at]].kind == s.kind {
				at++
			}
			if s.kind != kindSpace {
				s.code = runCode(s.kind, text[start], text[at-1], at-start)
			}
		} else if units.IsSurrogate(s.code) && at < len(text) && units.IsTrail(text[at]) {
			at++
		}
		symbols, offsets = append(symbols, s), append(offsets, int32(start))
		if len(symbols) > longLine && (s.code == '。' || len(symbols) == maxLine) {
			break
		}
	}
	l.symbols, l.offsets = append(symbols, space, space), append(offsets, int32(at), int32(at))
	return at + skip
}

// A folded is the folded form of a string, with the way back to its bytes.
type folded struct {
	units  []uint16
	starts []int32 // the byte at which each unit's character starts, then the string's length
}

func (f *folded) set(text string) {
	list, starts := f.units[:0], f.starts[:0]
	for at, r := range text {
		if r > 0xFFFF || !char.FoldsToItself(uint16(r)) {
			r = char.Fold(r)
		}
		if r > 0xFFFF {
			lead, trail := utf16.EncodeRune(r)
			list, starts = append(list, uint16(lead), uint16(trail)), append(starts, int32(at), int32(at))
		} else if r != char.Ignored {
			list, starts = append(list, uint16(r)), append(starts, int32(at))
		}
	}
	f.units, f.starts = list, append(starts, int32(len(text)))
}

// join appends to text the folded words, and to spans their places. A space parts
// two digits or two Latin letters, as in a store. A word that folds to nothing gets
// an empty span.
func join(text []uint16, spans []Span, words []Word) ([]uint16, []Span) {
	for _, w := range words {
		word := units.Fold(w.Text)
		if len(text) > 0 && len(word) > 0 {
			class := char.ClassOf(units.At(word, 0))
			if (class == char.Digit || class == char.Latin) && class == char.ClassOf(units.Before(text, len(text))) {
				text = append(text, ' ')
			}
		}
		spans = append(spans, Span{Start: int32(len(text)), End: int32(len(text) + len(word))})
		text = append(text, word...)
	}
	return text, spans
}
