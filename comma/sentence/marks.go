package sentence

import (
	"strings"
	"unicode/utf8"

	"judou/internal/char"
)

// maxEnclosed bounds the bytes in a quotation or bracket that is kept whole, so
// that a stray mark cannot swallow a page.
const maxEnclosed = 2048

// maxNesting bounds the search for a closing mark in a run of opening ones.
const maxNesting = 4

func isLineEnd(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// closers returns the marks that close r, or nothing if r opens nothing.
func closers(r rune) string {
	switch r {
	case '“':
		return "”"
	case '‘':
		return "’"
	case '"', '＂':
		return `"＂”`
	case '（', '(':
		return "）)"
	case '[', '［':
		return "]］"
	case '「', '『', '〝', '﹁', '﹃', '｢', '【', '〔', '〖', '《', '〈':
		return string(r + 1)
	}
	return ""
}

// enclosure returns the length of the quotation or bracket that text starts
// with, or 0. An open quote lasts to the end of its line, as in a speech of
// several paragraphs.
func enclosure(text string) (length int, closed bool) {
	opener, size := utf8.DecodeRuneInString(text)
	ends, depth, reopened := closers(opener), 1, false
	length = len(text)
	for i, r := range text[size:] {
		at := size + i
		if at > maxEnclosed || depth > maxNesting {
			return 0, false
		}
		if '一' <= r && r <= '鿿' {
			continue
		}
		if isLineEnd(r) {
			length = at
			break
		}
		switch after := at + utf8.RuneLen(r); {
		case r == '’' && isLatin(lastRune(text[:at])) && isLatin(firstRune(text[after:])): // an apostrophe
		case strings.ContainsRune(ends, r), opener == '“' && r == '"' && char.Stop.Has(lastRune(text[:at])):
			if depth--; depth == 0 {
				return after, true
			}
		case closers(r) == ends:
			depth, reopened = depth+1, true
		}
	}
	if reopened || opener != '“' && opener != '「' {
		return 0, false
	}
	return length, false
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}
