package wordlist

import (
	"strings"
	"unicode"
)

// Lists that people type: numbered, tagged as in a corpus, or all on one line.

// cutNumber removes the "12." or "12、" that numbers an item.
func cutNumber(line string) (string, bool) {
	rest := strings.TrimLeft(line, digits)
	for _, mark := range []string{".", "、", ")", "）", "．"} {
		if item, found := strings.CutPrefix(rest, mark); found && len(rest) < len(line) {
			item = strings.TrimSpace(item)
			return item, item != "" && !consistsOf(item[:1], digits) // 3.15晚会 is a word
		}
	}
	return line, false
}

// cutSlashTag splits 荷花/n.
func cutSlashTag(word string) (Entry, bool) {
	i := strings.LastIndexByte(word, '/')
	if i <= 0 || !isTag(word[i+1:]) || !hasHan(word[:i]) {
		return Entry{}, false
	}
	return Entry{Word: word[:i], Tags: []string{word[i+1:]}}, true
}

func runOnWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",，、;；", r) })
}

// isRunOn reports whether the list is one line of words, and not one saying with commas in it.
func isRunOn(l *list) bool {
	lines := l.firstLines()
	if len(lines) != 1 {
		return false
	}
	words := runOnWords(lines[0])
	return len(words) >= 3+min(1, strings.Count(lines[0], "，")) && count(words, hasHan) == len(words)
}

func readRunOn(l *list) error {
	return l.eachLine(func(text string, _ int) {
		for _, word := range runOnWords(text) {
			l.emit(Entry{Word: word})
		}
	})
}
