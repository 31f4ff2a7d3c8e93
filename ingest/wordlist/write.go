package wordlist

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"
)

// Write writes entries as a dictionary for "jieba", "rime" or "hanlp". Rime
// needs the name. Each format keeps what it has room for: jieba one tag, in
// lower case, and Rime none. Write counts the entries that it had to leave out
// because the format would read their words differently.
func Write(w io.Writer, format, name string, entries iter.Seq[Entry]) (skipped int, err error) {
	out := bufio.NewWriter(w)
	var lineOf func(Entry) (string, bool)
	switch format {
	case "jieba":
		lineOf = jiebaLine
	case "hanlp":
		lineOf = hanLPLine
	case "rime":
		lineOf = func(e Entry) (string, bool) { return rimeLine(e), true }
		fmt.Fprintf(out, "# Rime dictionary\n---\nname: %q\nversion: \"1\"\nsort: by_weight\n...\n%s\n", name, rimeLiteral)
	default:
		return 0, fmt.Errorf("unknown dictionary format %q; use jieba, rime or hanlp", format)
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
		if tag = strings.ToLower(tag); consistsOf(tag, lower) && parseJieba(line+" "+tag, false).Word == e.Word {
			line += " " + tag
			break
		}
	}
	return line, parseJieba(line, true).Word == e.Word && !isComment(e.Word)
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

// rimeLine leaves the code empty, which has Rime spell the word from its characters.
func rimeLine(e Entry) string {
	if e.Freq > 0 {
		return e.Word + "\t\t" + strconv.FormatInt(e.Freq, 10)
	}
	return e.Word
}
