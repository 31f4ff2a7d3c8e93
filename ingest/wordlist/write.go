package wordlist

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/message"
)

// Write writes entries as a dictionary for "jieba", "rime" or "hanlp". Rime
// needs the name. Each format keeps what it has room for: jieba one tag, in
// lower case, and Rime none. Write counts the entries that it had to leave out
// because the format would read their words differently.
//
// The format "jieba-user" is for jieba's load_userdict, and keeps every word whole.
// It has no counts, which would replace jieba's own: jieba then picks one that
// outweighs the word's parts. So the parts, the shorter words, come first.
func Write(w io.Writer, format, name string, entries iter.Seq[Entry]) (skipped int, err error) {
	out := bufio.NewWriter(w)
	var lineOf func(Entry) (string, bool)
	switch format {
	case "jieba":
		lineOf = jiebaLine
	case "jieba-user":
		byLength := func(a, b Entry) int { return utf8.RuneCountInString(a.Word) - utf8.RuneCountInString(b.Word) }
		lineOf, entries = jiebaUserLine, slices.Values(slices.SortedStableFunc(entries, byLength))
	case "hanlp":
		lineOf = hanLPLine
	case "rime":
		lineOf = func(e Entry) (string, bool) { return rimeLine(e), true }
		fmt.Fprintf(out, rimeHeader, name)
	default:
		return 0, message.BadRequest("unknown dictionary format %q; use jieba, rime or hanlp", format)
	}
	for e := range entries {
		line, ok := lineOf(e)
		if !ok || e.Word == "" || e.Word != strings.TrimSpace(e.Word) || strings.ContainsFunc(e.Word, unicode.IsControl) {
			skipped++
		} else if _, err := out.WriteString(line + "\n"); err != nil {
			return skipped, err
		}
	}
	return skipped, out.Flush()
}

// jiebaLine writes no count for none: to jieba, 0 means "never this word".
func jiebaLine(e Entry) (string, bool) {
	line := e.Word
	if e.Freq > 0 {
		line += " " + strconv.FormatInt(e.Freq, 10)
	}
	for _, tag := range e.Tags {
		tag = strings.ToLower(tag)
		if consistsOf(tag, lower) && parseJieba(line+" "+tag, false).Word == e.Word {
			line += " " + tag
			break
		}
	}
	return line, parseJieba(line, true).Word == e.Word && !isComment(e.Word)
}

// jiebaUserLine refuses a word with a character at which jieba always cuts.
func jiebaUserLine(e Entry) (string, bool) {
	line, ok := jiebaLine(Entry{Word: e.Word, Tags: e.Tags})
	return line, ok && !strings.ContainsFunc(e.Word, func(r rune) bool {
		alphanumeric := r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
		return (r < 0x4E00 || r > 0x9FD5) && !alphanumeric && !strings.ContainsRune("+#&._%-", r)
	})
}

// hanLPLine gives the whole count to the first tag, and HanLP's default tag to
// a count that has none.
func hanLPLine(e Entry) (string, bool) {
	line, freq := e.Word, e.Freq
	for _, tag := range e.Tags {
		if isTag(tag) {
			line, freq = line+" "+tag+" "+strconv.FormatInt(freq, 10), 0
		}
	}
	if freq > 0 {
		line += " n " + strconv.FormatInt(freq, 10)
	}
	return line, !strings.ContainsFunc(e.Word, unicode.IsSpace)
}

// rimeHeader imports a table of characters, without which Rime can spell no word.
const rimeHeader = `# Rime dictionary
---
name: %q
version: "1"
sort: by_weight
import_tables: [luna_pinyin]
...
` + rimeLiteral + "\n"

// rimeLine leaves the code empty, which has Rime spell the word from its characters.
func rimeLine(e Entry) string {
	if e.Freq > 0 {
		return e.Word + "\t\t" + strconv.FormatInt(e.Freq, 10)
	}
	return e.Word
}
