package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

// firstEnd returns where the first sentence of text ends. It reads no further
// than the first line or MaxBytes, so a stream gives the same result as a string.
func firstEnd(text string) int {
	cut := len(text) > MaxBytes
	if cut {
		end := MaxBytes
		for end > MaxBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	for at := 0; at < len(text); {
		if b := text[at]; 0xE4 <= b && b <= 0xE9 || !utf8.RuneStart(b) { // part of a Han character
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		next, ends := at+size, false
		switch {
		case isLineEnd(r):
			return at
		case char.Stop.Has(r):
			ends = !isPrintableASCII(r) || !isPrintableASCII(lastRune(text[:at])) || !continuesAddress(firstRune(text[next:]))
		case char.Ellipsis.Has(r), char.Dot.Has(r) && char.Dot.Has(firstRune(text[next:])):
			next = skip(text, at, (char.Dot | char.Ellipsis).Has)
			ends = at > 0 && firstRune(text[next:]) == '“' // otherwise a hesitation, or items left out
		case char.Dot.Has(r):
			ends = dotEnds(text[:at], text[next:])
		case closers(r) != "" && (r != '"' || !unicode.IsDigit(lastRune(text[:at]))): // not inches
			if length, closed := enclosure(text[at:]); length > 0 {
				next = at + length
				ends = closed && enclosureEnds(text[:at], text[at:next], text[next:])
			}
		}
		if at = next; ends {
			at = skipTrailers(text, at)
			if !char.Pause.Has(firstRune(trimIndent(text[at:]))) {
				return at
			}
		}
	}
	if cut {
		if at := strings.LastIndexFunc(text, func(r rune) bool { return char.Pause.Has(r) || r == ' ' }); at > 0 {
			return at + utf8.RuneLen(firstRune(text[at:]))
		}
	}
	return len(text)
}

func skip(text string, at int, over func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], over))
}

func trimIndent(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool { return isSpace(r) && !isLineEnd(r) })
}

func endsLine(s string) bool {
	s = trimIndent(s)
	return s == "" || isLineEnd(firstRune(s))
}

func isPrintableASCII(r rune) bool { return ' ' < r && r <= '~' }

func continuesAddress(r rune) bool {
	return r == '=' || r == '/' || isPrintableASCII(r) && isAlphanumeric(r)
}

// skipTrailers passes over what belongs to a sentence after its stop: more
// marks, emoji, footnote numbers, and a source in brackets that ends the line.
func skipTrailers(text string, at int) int {
	for {
		at = skip(text, at, func(r rune) bool {
			return (char.Stop | char.Dot | char.Ellipsis | char.Closer).Has(r) || isEmoji(r) || r == '~' || r == '～'
		})
		rest, r := text[at:], firstRune(text[at:])
		if closers(r) == "" {
			if spaced := trimIndent(rest); len(spaced) < len(rest) && char.Closer.Has(firstRune(spaced)) {
				at = len(text) - len(spaced)
				continue
			}
			return at
		}
		length, closed := enclosure(rest)
		switch {
		case r == '"' && !closed:
			at++
		case closed && !char.OpeningQuote.Has(r) && (isFootnote(rest[:length]) || endsLine(rest[length:]) && !endsInStop(rest[:length])):
			at += length
		default:
			return at
		}
	}
}

func isEmoji(r rune) bool {
	return 0x1F300 <= r && r <= 0x1FAFF || r == '❤' || r == '\uFE0F' || r == '\u200D'
}

func isFootnote(bracket string) bool {
	return strings.ContainsRune("[［", firstRune(bracket)) && strings.Trim(bracket, "[]［］0123456789,-–注 ") == ""
}
