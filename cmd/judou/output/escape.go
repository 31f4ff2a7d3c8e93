package output

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainPrefix returns the length of the start of s that no format has to change.
func plainPrefix(s string) int {
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case c >= 0xE3 && c <= 0xEC && i+2 < len(s) && s[i+1]&0xC0 == 0x80 && s[i+2]&0xC0 == 0x80: // U+3000 to U+CFFF
			i += 3
		case c < utf8.RuneSelf:
			if c < ' ' || c == 0x7F || c == '\\' || c == '"' || c == '&' || c == '<' || c == '>' || c == '_' {
				return i
			}
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 || controls(r) || r == 0xFFFE || r == 0xFFFF {
				return i
			}
			i += size
		}
	}
	return len(s)
}

// controls reports whether a terminal would obey r rather than show it.
func controls(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

// escape appends s, and lets special append each character that may need it.
// A byte that is not UTF-8, as in some file names, becomes U+FFFD.
func escape(dst []byte, s string, special func(dst []byte, r rune) []byte) []byte {
	for {
		n := plainPrefix(s)
		dst = append(dst, s[:n]...)
		if n == len(s) {
			return dst
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		dst, s = special(dst, r), s[n+size:]
	}
}

func appendVisible(dst []byte, r rune) []byte {
	switch {
	case r == '\t':
		return append(dst, `\t`...)
	case r == '\n':
		return append(dst, `\n`...)
	case !controls(r):
		return utf8.AppendRune(dst, r)
	case r <= 0xFF:
		return fmt.Appendf(dst, `\x%02x`, r)
	}
	return fmt.Appendf(dst, `\u%04x`, r)
}

// appendInText is like appendVisible, but keeps tabs and line ends.
func appendInText(dst []byte, r rune) []byte {
	if r == '\t' || r == '\n' {
		return append(dst, byte(r))
	}
	return appendVisible(dst, r)
}

func appendLine(dst []byte, s string) []byte { return escape(dst, s, appendVisible) }

// Visible returns one line of text with its control characters spelled out.
func Visible(s string) string { return string(appendLine(nil, s)) }

// appendTSV quotes a cell that holds a quote, which pandas, R and Excel would take to open one.
func appendTSV(dst []byte, s string) []byte {
	n := plainPrefix(s)
	if n == len(s) {
		return append(dst, s...)
	}
	quote := ""
	if strings.Contains(s[n:], `"`) {
		quote = `"`
	}
	dst = append(append(dst, quote...), s[:n]...)
	dst = escape(dst, s[n:], func(dst []byte, r rune) []byte {
		if r == '\\' || r == '"' {
			dst = append(dst, byte(r))
		}
		return appendVisible(dst, r)
	})
	return append(dst, quote...)
}

func appendJSON(dst []byte, s string) []byte {
	dst = escape(append(dst, '"'), s, func(dst []byte, r rune) []byte {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\')
		case controls(r) && r != '\t' && r != '\n':
			return fmt.Appendf(dst, `\u%04x`, r)
		}
		return appendVisible(dst, r)
	})
	return append(dst, '"')
}

func appendCSV(dst []byte, s string) []byte {
	quoted := strings.ContainsAny(s, "\",;\n\t") // some locales split at ; or a tab
	if quoted {
		dst = append(dst, '"')
	}
	// An apostrophe keeps a spreadsheet from running the cell. One that was
	// there is doubled, so that a reader can always take the first away.
	if start := strings.TrimLeft(s, " \t\n"); start != "" && strings.IndexByte("=+-@'", start[0]) >= 0 {
		dst = append(dst, '\'')
	}
	dst = escape(dst, s, func(dst []byte, r rune) []byte {
		if r == '"' {
			return append(dst, `""`...)
		}
		return appendInText(dst, r)
	})
	if quoted {
		dst = append(dst, '"')
	}
	return dst
}
