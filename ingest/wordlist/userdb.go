package wordlist

import (
	"bytes"
	"strings"
)

// Rime keeps the words that a user has typed in a database, and writes it out in two ways.
// A count below zero marks a word that the user deleted.
//
//	zhu lan <tab>竹篮<tab>c=3 d=0.5 t=90    a snapshot, as in luna_pinyin.userdb.txt
//	竹篮<tab>zhu lan<tab>3                  an export

func isUserDB(l *list) bool {
	return bytes.HasPrefix(bytes.TrimSpace(l.sample), []byte("# Rime user dictionary")) ||
		l.most(func(line string) bool { return strings.Contains(line, "\tc=") && strings.Contains(line, " d=") })
}

func readUserDB(l *list) error {
	return l.eachLine(func(text string, line int) {
		cells := strings.Split(strings.TrimSpace(text), "\t")
		word, commits := cells[0], strings.TrimSpace(cellAt(cells, 2))
		if rest, isSnapshot := strings.CutPrefix(commits, "c="); isSnapshot {
			word = cells[1]
			commits, _, _ = strings.Cut(rest, " ")
		}
		word = strings.TrimSpace(word)
		switch {
		case strings.HasPrefix(cells[0], "#"):
		case len(cells) < 2 || word == "":
			l.skip(line, "the line has no code and word")
		case strings.HasPrefix(commits, "-"):
			l.skip(line, "the word is marked as deleted")
		default:
			l.emit(Entry{Word: word, Freq: l.freq(commits, line)})
		}
	})
}
