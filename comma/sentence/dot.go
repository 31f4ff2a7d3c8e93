package sentence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

func isAlphanumeric(r rune) bool { return isLatin(r) || unicode.IsDigit(r) }

// dotEnds reports whether a single dot, between the sentence so far and the
// text after it, is a full stop. Chinese science writing uses it as one.
func dotEnds(before, after string) bool {
	next := firstRune(trimIndent(after))
	if before == "" || isAlphanumeric(firstRune(after)) && !startsAfresh(before, after) || unicode.IsLower(next) {
		return false
	}
	word := before[len(strings.TrimRightFunc(before, isLatin)):]
	if utf8.RuneCountInString(word) == 1 && !unicode.IsDigit(lastRune(before[:len(before)-len(word)])) {
		return false // an initial, or a list's letter
	}
	return !isAbbreviation(word) && !isListNumber(before)
}

// startsAfresh reports whether a dot with no space around it can still be a
// stop: one that follows Chinese, before a number or a capital.
func startsAfresh(before, after string) bool {
	last := lastRune(before)
	return (unicode.Is(unicode.Han, last) || char.Closer.Has(last)) && !unicode.IsLower(firstRune(after)) &&
		!hasPrefix(after, "NET", "TXT", "PDF", "DOC", "XLS", "PPT", "JPG", "PNG", "ZIP", "EXE", "MP3", "MP4")
}

func isAbbreviation(word string) bool {
	return slices.Contains([]string{
		"mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "etc", "al", "cf", "no", "vol", "pp", "fig", "eq",
		"inc", "ltd", "co", "corp", "ph", "ed", "eds", "mt", "sp", "spp", "var", "ver", "feat",
		"jan", "feb", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
	}, strings.ToLower(word))
}

// isListNumber reports whether the sentence so far ends in a number that starts an item.
func isListNumber(before string) bool {
	rest := strings.TrimRightFunc(before, func(r rune) bool {
		return unicode.IsNumber(r) || strings.ContainsRune("一二三四五六七八九十IVX", r)
	})
	digits := utf8.RuneCountInString(before[len(rest):])
	switch last := lastRune(rest); {
	case !strings.ContainsFunc(rest, unicode.IsLetter): // 3. or (3). or ## 2.1.
		return true
	case digits == 0 || digits > 2:
		return false
	case last == ',' || last == ':': // not 5,6. or 10:30.
		return !unicode.IsDigit(lastRune(rest[:len(rest)-1]))
	case last == ' ':
		return !isAlphanumeric(lastRune(rest[:len(rest)-1]))
	default:
		return char.Pause.Has(last) || isSpace(last)
	}
}
