// Package units works on folded text as the index holds it: well-formed UTF-16.
// A position counts units, so a character beyond the basic plane takes two.
package units

import (
	"cmp"
	"unicode/utf16"
	"unicode/utf8"

	"judou/internal/char"
)

// IsSurrogate reports whether u is one half of a character.
func IsSurrogate(u uint16) bool { return u&0xF800 == 0xD800 }

// IsTrail reports whether u is the second half of a character.
func IsTrail(u uint16) bool { return u&0xFC00 == 0xDC00 }

// Fold returns the folded form of s.
func Fold(s string) []uint16 {
	return utf16.Encode([]rune(char.FoldString(s)))
}

// At returns the character that starts at text[i].
func At(text []uint16, i int) rune {
	if u := text[i]; !IsSurrogate(u) {
		return rune(u)
	}
	return join(text[i], text[i+1])
}

// Before returns the character that ends just before text[i].
func Before(text []uint16, i int) rune {
	if u := text[i-1]; !IsSurrogate(u) {
		return rune(u)
	}
	return join(text[i-2], text[i-1])
}

func join(lead, trail uint16) rune {
	return rune(lead&0x3FF)<<10 + rune(trail&0x3FF) + 0x10000
}

// Width returns the number of units that r takes.
func Width(r rune) int {
	if r > 0xFFFF {
		return 2
	}
	return 1
}

// Count returns the number of characters in text.
func Count(text []uint16) int {
	n := len(text)
	for _, u := range text {
		if IsTrail(u) {
			n--
		}
	}
	return n
}

// AppendUTF8 appends text to dst.
func AppendUTF8(dst []byte, text []uint16) []byte {
	for i := 0; i < len(text); i++ {
		if u := text[i]; u >= 0x800 && !IsSurrogate(u) {
			dst = append(dst, 0xE0|byte(u>>12), 0x80|byte(u>>6)&0x3F, 0x80|byte(u)&0x3F)
			continue
		}
		r := At(text, i)
		dst = utf8.AppendRune(dst, r)
		i += Width(r) - 1
	}
	return dst
}

// String returns text as a string.
func String(text []uint16) string {
	var buf [64]byte
	return string(AppendUTF8(buf[:0], text))
}

// Order maps a unit to a number that sorts by code point, which puts the
// surrogates above the rest of the basic plane.
func Order(u uint16) uint16 {
	switch {
	case u < 0xD800:
		return u
	case u < 0xE000:
		return u + 0x2000
	}
	return u - 0x800
}

// Compare orders two texts by code point.
func Compare(a, b []uint16) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(Order(a[i]), Order(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}
