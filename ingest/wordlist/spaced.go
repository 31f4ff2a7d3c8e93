package wordlist

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
	"judou/internal/message"
)

// These lists have a word on each line, and then, after spaces:
//
//	年画 4 n            jieba: a count, a tag, both or neither
//	年画 n 4 v 1        HanLP: pairs of a tag and a count
//	年画 nian2 hua4     input methods: a reading
//
// A word may hold spaces too, so lines are taken apart from the right.

func readWholeLines(l *list) error {
	return l.eachLine(func(text string, _ int) { l.emit(Entry{Word: strings.TrimSpace(text)}) })
}

func (l *list) spacedFormat() string {
	hanlp, others := 0, 0
	for _, line := range l.firstLines() {
		first := strings.Fields(line)[0]
		switch e := parseHanLP(line); {
		case len(first) == len(line):
		// New York 3 is no sign of HanLP.
		case len(e.Tags) > 0 && e.Word == first && (!strings.ContainsAny(first, lower+upper) || consistsOf(e.Tags[0], lower)):
			hanlp++
		default:
			others++
		}
	}
	if hanlp > others {
		return "hanlp"
	}
	return "jieba"
}

func readSpaced(l *list) error {
	// After a count, any tag is one. Elsewhere, capitals are a word's (卡拉 OK)
	// unless the whole list has them.
	tagged := len(l.firstLines()) >= 3 && l.most(func(line string) bool {
		word, last := cutLast(line)
		return char.HasHan(word) && isTag(last)
	})
	numbered := l.most(func(line string) bool { _, found := cutNumber(line); return found })
	slashed := l.most(func(line string) bool { _, found := cutSlashTag(strings.Fields(line)[0]); return found })
	var numbers []string
	for _, line := range l.firstLines() {
		_, last := cutLast(line)
		numbers = append(numbers, last)
	}
	hasIDs := len(counts(numbers)) >= 8 && isNumbering(numbers, false, false)
	if hasIDs {
		l.noteNumbering()
	}
	plain := l.Format == "jieba"
	err := l.eachLine(func(text string, line int) {
		text = strings.TrimSpace(text)
		if item, found := cutNumber(text); numbered && found {
			text = item
		}
		e := parseHanLP(text)
		if len(e.Tags) == 0 || l.Format != "hanlp" && (!char.HasHan(e.Word) || !consistsOf(e.Tags[0], lower) || strings.Contains(e.Word, " ")) {
			e = parseJieba(text, tagged)
		}
		e = l.dropBadCount(e, line)
		if hasIDs {
			e.Freq = 0
		}
		if split, found := cutSlashTag(e.Word); slashed && found {
			e.Word, e.Tags = split.Word, append(e.Tags, split.Tags...)
		}
		if !isComment(e.Word) {
			plain = plain && e.Word == text
			l.emit(e)
		}
	})
	if plain {
		l.Format = "list"
	}
	return err
}

// dropBadCount takes what is no count off the end of a word, with a note.
func (l *list) dropBadCount(e Entry, line int) Entry {
	word, last := cutLast(e.Word)
	if !char.HasHan(word) || e.Freq != 0 || !isBadCount(last) {
		return e
	}
	e.Word, e.Freq = word, l.freq(last, line)
	if before, tag := cutLast(word); len(e.Tags) == 0 && isTag(tag) && consistsOf(tag[:1], lower) { // HanLP's order
		e.Word, e.Tags = before, []string{tag}
	}
	return e
}

// cutLast splits off the last field of a line that has several.
func cutLast(line string) (before, last string) {
	i := strings.LastIndexFunc(line, unicode.IsSpace)
	if i < 0 {
		return line, ""
	}
	_, size := utf8.DecodeRuneInString(line[i:])
	return strings.TrimRightFunc(line[:i], unicode.IsSpace), line[i+size:]
}

func parseJieba(line string, tagged bool) Entry {
	e := Entry{Word: line}
	if word, ok := cutReading(line); ok {
		return Entry{Word: word}
	}
	if before, tag := cutLast(line); isTag(tag) {
		_, previous := cutLast(before)
		// Neither "ice cream" nor "# note" is a word and its tag.
		short := len(tag) <= 3 || char.HasHan(before)
		if isCount(previous) || consistsOf(tag, lower) && short || tagged && char.HasHan(before) {
			e.Word, e.Tags = before, []string{tag}
		}
	}
	before, last := cutLast(e.Word)
	if freq, ok := parseCount(last); ok {
		e.Word, e.Freq = before, freq
		e.Word, _ = cutReading(e.Word)
	}
	return e
}

func parseHanLP(line string) Entry {
	e := Entry{Word: line}
	for {
		before, last := cutLast(e.Word)
		word, tag := cutLast(before)
		freq, ok := parseCount(last)
		if !ok || !isTag(tag) || e.Freq+freq < 0 {
			slices.Reverse(e.Tags)
			return e
		}
		e = Entry{word, append(e.Tags, tag), e.Freq + freq}
	}
}

func isHanLPEntry(line string) bool {
	e := parseHanLP(line)
	return len(e.Tags) > 0 && !strings.Contains(e.Word, " ")
}

// cutReading removes the pinyin that follows a word.
func cutReading(line string) (word string, found bool) {
	word, rest, _ := strings.Cut(strings.Replace(line, "\t", " ", 1), " ")
	if isReading(word, strings.FieldsFunc(rest, func(r rune) bool { return r == ' ' || r == '\'' })) {
		return word, true
	}
	return line, false
}

// isReading reports whether there is a syllable for each character of a word.
// One syllable without a tone could be a tag, and is taken for one.
func isReading(word string, syllables []string) bool {
	const toned = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
	isSyllable := func(s string) bool {
		return consistsOf(strings.TrimRight(s, "012345"), lower+toned+"ü:") && strings.ContainsAny(s, "aeiouvü"+toned)
	}
	n := len(syllables)
	return n > 0 && n == utf8.RuneCountInString(word) && char.HasHan(word) && count(syllables, isSyllable) == n &&
		(n > 1 || !consistsOf(syllables[0], lower))
}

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
	if i <= 0 || !isTag(word[i+1:]) || !char.HasHan(word[:i]) {
		return Entry{}, false
	}
	return Entry{Word: word[:i], Tags: []string{word[i+1:]}}, true
}

func runOnWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || (char.Pause &^ char.Colon).Has(r) })
}

// isRunOn reports whether the list is one line of words, and not one saying with commas in it.
func isRunOn(l *list) bool {
	lines := l.firstLines()
	if len(lines) != 1 {
		return false
	}
	words := runOnWords(lines[0])
	return len(words) >= 3+min(1, strings.Count(lines[0], "，")) && count(words, char.HasHan) == len(words)
}

func readRunOn(l *list) error {
	return l.eachLine(func(text string, _ int) {
		for _, word := range runOnWords(text) {
			l.emit(Entry{Word: word})
		}
	})
}

// ErrRunningText is wrapped by the error for a file of segmented sentences or of trees.
// Read as a list, each of its lines would become one word.
var ErrRunningText = message.Errorf("this is segmented text or a treebank, and no word list; {op lexicon derive} takes its words")

func isRunningText(line string) bool {
	const fewestWords = 4 // an entry may hold a space or two, or be followed by a gloss
	fields := strings.Fields(line)
	isBracketed := len(fields) > 1 && line[0] == '(' && line[len(line)-1] == ')' && !char.HasHan(fields[0])
	return isBracketed || count(fields, char.HasHan) >= fewestWords
}
