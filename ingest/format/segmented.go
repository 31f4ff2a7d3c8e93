package format

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"judou/internal/char"
)

// readSegmented reads words that are separated by spaces, U+3000 or slashes.
func readSegmented(in *input) error {
	slashed := isSlashed(in.sample())
	return in.lineDocument(func(text []byte, line int) error {
		in.out.anchor(line, 1)
		in.out.writeSegmented(text, slashed)
		return in.out.endLine()
	})
}

func (w *writer) writeSegmented(line []byte, slashed bool) {
	eachWord(line, slashed, func(word []byte) {
		w.sendPiece()
		w.token(word, nil)
	})
}

// isSlashed reports whether slashes, with or without spaces, separate the words.
func isSlashed(sample []byte) bool {
	spaced := 0
	for line := range filledLines(sample) {
		for field := range fields(line) {
			if string(field) != "/" {
				spaced++
			}
		}
	}
	return bytes.Count(sample, []byte("/")) > spaced/2
}

func eachWord(line []byte, slashed bool, do func(word []byte)) {
	line, _ = cutLineID(line)
	for field := range fields(line) {
		if !slashed {
			do(field)
			continue
		}
		for len(field) > 0 {
			end := bytes.IndexByte(field, '/')
			switch {
			case end < 0:
				do(field)
				end = len(field) - 1
			case end > 0:
				do(field[:end])
			case len(field) > 1 && field[1] == '/': // the slash as a word
				do(field[:1])
				end++
			}
			field = field[end+1:]
		}
	}
}

// hasSeparators is the quick test that lets nearly all raw text pass by.
func hasSeparators(sample []byte) bool {
	sample = head(sample, 4<<10)
	n := 0
	for _, separator := range [...]string{" ", "/", "\t", wideSpace} {
		n += bytes.Count(sample, []byte(separator))
	}
	return n*24 > len(sample)
}

// Frequent words of one character, which running text cannot do without.
const functionWords = "的了是在和有不我你他她也都就很这這与與之而"

// endsInParticle reports whether a particle is joined to what it follows, as in
// subtitles, whose spaces mark pauses.
func endsInParticle(word []byte, han int) bool {
	last, _ := utf8.DecodeLastRune(word)
	return han >= 2 && strings.ContainsRune("啊吗嗎呢", last) || han == 3 && last == '了' && !bytes.HasSuffix(word, []byte("不了"))
}

// isSegmented tells segmented sentences from raw text, lists and verse that have
// spaces or slashes. Its words are short, some of one character and some of
// more, and punctuation stands apart from them.
func isSegmented(sample []byte) bool {
	if !hasSeparators(sample) {
		return false
	}
	var byLength [6]int
	var lines, words, characters, glued, marks, function int
	slashed := isSlashed(sample)
	for line := range filledLines(sample) {
		lines++
		eachWord(line, slashed, func(word []byte) {
			han, punctuated := 0, false
			for _, r := range string(word) {
				if char.IsHan(r) {
					han++
				} else if r >= utf8.RuneSelf && (char.Stop|char.Pause).Has(r) || r == ',' {
					punctuated = true
				}
			}
			switch {
			case han > 0 && punctuated, endsInParticle(word, han):
				glued++
			case punctuated && len(word) <= 3:
				marks++
			case han == 1 && strings.Contains(functionWords, string(word)):
				function++
			}
			if han > 0 {
				words++
				characters += han
				byLength[min(han, 5)]++
			}
		})
	}
	short := characters*10 <= words*24 && byLength[5] <= 1+words/25 && glued*50 <= words
	mixed := byLength[1] > 0 && byLength[2]*8 >= words
	sentences := function*50 >= words || marks*25 >= words && function > 0 || marks*8 >= words
	// Text with its stop words and punctuation removed needs more of a sample.
	bagOfWords := words >= 200 && words >= 6*lines && byLength[1]*30 >= words && byLength[2]*2 >= words
	if !slashed && marks > 0 && glued == 0 && words >= max(3, 2*marks) && byLength[2]*4 >= words && characters*10 <= words*28 && byLength[5] <= 1+words/10 {
		return true // nobody types a space before each mark and between short words
	}
	if slashed && marks == 0 && words < 5*lines { // 是/否
		return false
	}
	return words >= 3 && words+marks >= 2*lines && short && mixed && (sentences || bagOfWords)
}
