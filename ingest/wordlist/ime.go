package wordlist

import (
	"regexp"
	"strings"
	"sync"

	"judou/internal/char"
)

// Input methods export a word with the keys that type it:
//
//	shi'qiao 石桥 2, shi'q 1    QQ Pinyin; Sogou has 'shi'qiao 石桥
//	dgst 石桥 石板               Wubi, with all the words of a code
//	石桥(shi|qiao) 2            Baidu
//	sq,1=石桥                   a custom phrase, with its place among the candidates

var imeLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-zü']+ +(?P<words>[^\t]+?)(?: +(?P<count>\d+)(?:,.*)?)?` +
		`|(?P<word>[^\s(]+)(?:\([a-z|']+\)| +[a-z]+(?:\|[a-z]+)+) *(?P<count>\d*)` +
		`|[a-z]+(?:,\d+=|=\d+,)(?P<word>.+))$`)
})

// parseIME returns the words of a line and their count.
func parseIME(line string) (words []string, freq string) {
	for i, part := range imeLine().FindStringSubmatch(strings.TrimSpace(line)) {
		switch name := imeLine().SubexpNames()[i]; {
		case part == "":
		case name == "words":
			words = strings.Fields(part)
		case name == "word":
			words = []string{part}
		case name == "count":
			freq = part
		}
	}
	return words, freq
}

func isIME(line string) bool {
	words, _ := parseIME(line)
	return len(words) > 0 && count(words, char.HasHan) == len(words)
}

func readIME(l *list) error {
	return l.eachLine(func(text string, line int) {
		words, freq := parseIME(text)
		if len(words) == 0 && !strings.ContainsAny(text[:1], "#;") {
			l.skip(line, "the line has no code and word")
		}
		for _, word := range words {
			l.emit(Entry{Word: word, Freq: l.freq(freq, line)})
		}
	})
}
