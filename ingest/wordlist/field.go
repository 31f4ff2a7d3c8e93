package wordlist

import (
	"strconv"
	"strings"
	"unicode"

	"judou/internal/char"
)

func consistsOf(s, characters string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !strings.ContainsRune(characters, r) })
}

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// parseCount reads a whole number as programs and spreadsheets write one:
// 1234, 1,234, 1234.0 or 1.234E+3.
func parseCount(s string) (int64, bool) {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return max(n, 0), n >= 0
	}
	s = char.FoldString(s)
	if s == "" || !consistsOf(s[:1], digits) {
		return 0, false
	}
	s = strings.TrimSuffix(strings.TrimSuffix(s, ".00"), ".0")
	if strings.ContainsAny(s, "eE") {
		f, err := strconv.ParseFloat(s, 64)
		if err != nil || f >= 1<<62 || f != float64(int64(f)) {
			return 0, false
		}
		return int64(f), true
	}
	groups := strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == '\'' || unicode.IsSpace(r) })
	n, err := strconv.ParseInt(strings.Join(groups, ""), 10, 64)
	if err != nil || count(groups[1:], func(group string) bool { return len(group) != 3 }) > 0 {
		return 0, false
	}
	return n, true
}

func isCount(s string) bool {
	_, ok := parseCount(s)
	return ok
}

// isBadCount reports whether s stands for a count, and is none: 1.200, 3? or -1.
func isBadCount(s string) bool {
	return consistsOf(s, digits+".,?-") && strings.ContainsAny(s, digits) && !isCount(s)
}

// freq reads the cell where a count belongs. A bad count costs no word.
func (l *list) freq(cell string, line int) int64 {
	n, ok := parseCount(cell)
	if !ok && cell != "" {
		l.note(line, "%q is no count; the word is kept without one", cell)
	}
	return n
}

// isTag reports whether s has the shape of a part-of-speech tag: n, Vg, NR, nr1, AS-1.
func isTag(s string) bool {
	return len(s) <= 12 && consistsOf(s, lower+upper+digits+"-_") && consistsOf(s[:1], lower+upper)
}

// isShortTag turns down pinyin of several syllables, and a language such as zh-CN.
func isShortTag(s string) bool { return len(s) <= 5 && isTag(s) && !strings.HasPrefix(s, "zh-") }

func splitTags(cell string) []string {
	tags := strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == '"' || unicode.IsSpace(r) })
	if len(tags) == 0 {
		return nil
	}
	return tags
}

// isComment tells "# a remark" from the words # and #话题#. A Markdown fence is one too.
func isComment(word string) bool {
	rest := strings.TrimLeft(word, "#")
	return len(rest) < len(word) && strings.Contains(rest, " ") || strings.HasPrefix(word, "```")
}
