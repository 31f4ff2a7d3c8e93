package char

import "strings"

const numerals = "〇零一二三四五六七八九十百千"

// CutOrdinal cuts text around its first ordinal in Han numerals, such as 第五十.
func CutOrdinal(text string) (before, after string, found bool) {
	for rest := text; ; {
		_, rest, found = strings.Cut(rest, "第")
		if !found {
			return text, "", false
		}
		after = strings.TrimLeft(rest, numerals)
		if len(after) < len(rest) {
			return text[:len(text)-len(rest)-len("第")], after, true
		}
	}
}
