package lexicon

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

// The keys of units that are runs. No other unit has a digit or a Latin letter as its key.
const (
	numberKey = '0'
	yearKey   = '4' // a number of four digits
	latinKey  = 'a'
)

// A Unit is a stretch text[Start:End] that no word boundary falls inside: a
// character with its marks, a number, a dash, an ellipsis, or a run of Latin
// letters with any digits after them.
type Unit struct {
	Key        rune // what models see of it
	Start, End int
}

// normalForm returns the form in which models see r, or char.Ignored.
func normalForm(r rune) rune {
	switch r {
	case ',', ';', ':', '?', '!', '(', ')':
		return r - '!' + '！'
	case '「':
		return '“'
	case '」':
		return '”'
	}
	r = char.Fold(r)
	if r < '一' {
		return unicode.ToLower(r)
	}
	return r
}

// Units cuts text into units, and leaves out white space.
func Units(text string) []Unit {
	units := make([]Unit, 0, len(text)/len("字")+1)
	for at := 0; at < len(text); {
		written, size := utf8.DecodeRuneInString(text[at:])
		if '一' <= written && written <= '鿿' { // most units: these neither fold nor join
			units, at = append(units, Unit{written, at, at + size}), at+size
			continue
		}
		r, last := normalForm(written), &Unit{End: -1}
		if n := len(units); n > 0 && units[n-1].End == at {
			last = &units[n-1]
		}
		key, class := r, char.Other
		if r != char.Ignored {
			class = char.ClassOf(r)
		}
		switch class {
		case char.Digit:
			key = numberKey
		case char.Latin:
			key = latinKey
		}
		switch {
		case class == char.Break:
		case r == char.Ignored, last.End == at && continues(last.Key, key, written, text[at+size:]):
			last.End = at + size
		default:
			units = append(units, Unit{key, at, at + size})
		}
		at += size
	}
	for i, u := range units {
		if u.Key == numberKey && utf8.RuneCountInString(text[u.Start:u.End]) == 4 && leadingDigits(text[u.Start:]) == 4 {
			units[i].Key = yearKey
		}
	}
	return units
}

func continues(last, key, written rune, rest string) bool {
	switch {
	case key == numberKey:
		return last == numberKey || last == latinKey
	case key == latinKey, key == '—', key == '…':
		return last == key
	case written == '.', written == '．':
		return last == numberKey && leadingDigits(rest) > 0
	case written == ',':
		return last == numberKey && leadingDigits(rest) == 3
	}
	return written < '一' && unicode.IsMark(written)
}

// PartsThousands reports whether a mark between these texts stands as the comma of 12,480 does.
func PartsThousands(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return unicode.IsDigit(last) && leadingDigits(after) == 3
}

// leadingDigits counts up to five digits.
func leadingDigits(s string) (n int) {
	for _, r := range s {
		if !unicode.IsDigit(r) || n == 5 {
			break
		}
		n++
	}
	return n
}

// Keys returns the key of each unit.
func Keys(units []Unit) []rune {
	keys := make([]rune, len(units))
	for i, u := range units {
		keys[i] = u.Key
	}
	return keys
}

// Key returns the form in which models see a word. It is never empty.
func Key(word string) string {
	if key := string(Keys(Units(word))); key != "" {
		return key
	}
	return "\uFFFD"
}

// CountChars counts the characters of the words that are not white space. Places in
// two texts are compared by it, since the two may be cut and spaced differently.
func CountChars(words ...string) (n int) {
	for _, r := range strings.Join(words, "") {
		if !unicode.IsSpace(r) {
			n++
		}
	}
	return n
}
