package format

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"unicode/utf8"

	"judou/internal/char"
)

const wideSpace = "\u3000"

func classOf(r rune) char.Class {
	r = char.Fold(r)
	if r == char.Ignored {
		return char.Other
	}
	return char.ClassOf(r)
}

// mayBeAlphanumeric is false for the first byte of nearly every Han character.
func mayBeAlphanumeric(lead byte) bool { return lead < 0xE3 || lead > 0xE9 }

// runeCount is utf8.RuneCount for valid text, eight bytes at a time.
func runeCount(text []byte) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		n -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, b := range text {
		if !utf8.RuneStart(b) {
			n--
		}
	}
	return n
}

// countHan estimates the Han characters in text by their first bytes.
func countHan(text []byte) (n int) {
	for _, b := range text {
		if b-0xE4 <= 0xE9-0xE4 {
			n++
		}
	}
	return n
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// spaceAt returns the size of the space, tab or U+3000 at text[i], or 0.
func spaceAt(text []byte, i int) int {
	switch b := text[i]; {
	case b == ' ' || b == '\t':
		return 1
	case b == wideSpace[0] && i+2 < len(text) && text[i+1] == wideSpace[1] && text[i+2] == wideSpace[2]:
		return len(wideSpace)
	}
	return 0
}

func trimLeft(text []byte) []byte {
	for len(text) > 0 {
		size := spaceAt(text, 0)
		if size == 0 {
			break
		}
		text = text[size:]
	}
	return text
}

// cutField returns the first stretch of text between spaces, which is empty if
// there is none, and what follows it.
func cutField(text []byte) (field, rest []byte) {
	text = trimLeft(text)
	for i, b := range text {
		if (b <= ' ' || b == wideSpace[0]) && spaceAt(text, i) > 0 {
			return text[:i], text[i:]
		}
	}
	return text, nil
}

func fields(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for field, rest := cutField(text); len(field) > 0 && yield(field); {
			field, rest = cutField(rest)
		}
	}
}

// filledLines yields the lines of a sample that are not blank, trimmed.
func filledLines(sample []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(sample) {
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}

// head returns about the first size bytes of text: whole lines, or else whole words.
func head(text []byte, size int) []byte {
	if len(text) <= size {
		return text
	}
	for _, separator := range []byte("\n ") {
		if end := bytes.LastIndexByte(text[:size], separator); end > size/2 {
			return text[:end+1]
		}
	}
	return text[:size]
}

// underTitle returns a sample from the one of its first lines that has some
// opening, or else from its first line that is not blank.
func underTitle(sample []byte, openings ...string) []byte {
	sample = bytes.TrimLeft(sample, " \t\n")
	for rest, i := sample, 0; i < 3 && !hasAnyPrefix(sample, "<"); i++ {
		_, rest, _ = bytes.Cut(rest, newline)
		rest = bytes.TrimLeft(rest, " \t\n")
		if hasAnyPrefix(rest, openings...) {
			return rest
		}
	}
	return sample
}

// mostLines reports whether nearly all of a sample's first lines pass a test.
// A few may fail, such as a title.
func mostLines(sample []byte, test func(line []byte) bool) bool {
	passed, failed := 0, 0
	for line := range filledLines(sample) {
		if test(line) {
			passed++
		} else {
			failed++
		}
		if failed > 3+passed/10 || passed >= 200 {
			break
		}
	}
	return passed > failed && failed <= 3+passed/10
}

// blankGap returns 1 if a blank line follows every line, so that it takes two to end a sentence.
func blankGap(sample []byte) int {
	sample = bytes.TrimSpace(sample)
	previous := false
	for line := range bytes.Lines(sample) {
		filled := !isBlank(line)
		if filled && previous {
			return 0
		}
		previous = filled
	}
	return bit(bytes.Count(sample, newline) > 4)
}

// oneLine returns text with a space for each line end.
func oneLine(text []byte) []byte {
	if bytes.IndexByte(text, '\n') < 0 {
		return text
	}
	return bytes.ReplaceAll(text, newline, []byte(" "))
}

// trimWord is bytes.TrimSpace, and quicker for a word that starts and ends in a Han character.
func trimWord(word []byte) []byte {
	if n := len(word); n >= 3 && word[0]-0xE4 <= 0xE9-0xE4 && word[n-3]-0xE4 <= 0xE9-0xE4 {
		return word
	}
	return bytes.TrimSpace(word)
}

// cutByte is bytes.Cut, and quicker where the separator is near.
func cutByte(text []byte, separator byte) (before, after []byte) {
	for i, b := range text {
		if b == separator {
			return text[:i], text[i+1:]
		}
	}
	return text, nil
}
