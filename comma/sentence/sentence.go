// Package sentence splits Chinese text into sentences by its punctuation.
//
// A sentence ends at 。！？ or their ASCII forms, and at the end of a line, so join
// hard-wrapped lines first. Marks inside closed quotes and brackets end nothing, nor do
// the dots of decimals, list numbers, abbreviations and addresses. A quotation
// keeps the words that say who spoke.
//
// Every function is safe for concurrent use, and takes time linear in the text.
package sentence

import (
	"bufio"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

// MaxBytes bounds a sentence. A longer stretch is cut after a comma or other
// pause, or between characters if it has none.
const MaxBytes = 8192

// A Sentence is a stretch of one line, with no white space at either end.
type Sentence struct {
	Text         string
	Start, End   int // in bytes, from the start of the input
	Line, Column int // of its first character, from 1
}

// Split returns the sentences of text. Together they hold all of it but the
// white space between them.
func Split(text string) []Sentence { return slices.Collect(All(text)) }

// All yields the sentences that Split returns.
func All(text string) iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		c := cursor{line: 1, column: 1}
		c.drain(text, true, yield)
	}
}

// Read yields the sentences of UTF-8 text, each as soon as its line has arrived,
// in bounded memory. An error from r ends the sequence.
func Read(r io.Reader) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		c, in := cursor{line: 1, column: 1}, bufio.NewReaderSize(r, 4*MaxBytes)
		var pending []byte
		for {
			chunk, err := in.ReadSlice('\n')
			if err != nil && err != io.EOF && err != bufio.ErrBufferFull { //nolint:errorlint // ReadSlice returns these unwrapped
				yield(Sentence{}, err)
				return
			}
			pending = append(pending, chunk...)
			whole := err != bufio.ErrBufferFull //nolint:errorlint // as above
			rest, more := c.drain(string(pending), whole, func(s Sentence) bool { return yield(s, nil) })
			if !more || err == io.EOF {
				return
			}
			pending = append(pending[:0], rest...)
		}
	}
}

// BreakAfter cuts s after the commas, or any other characters, that start at the
// given byte offsets of s.Text. Closing quotes and further marks stay with the
// comma. An offset at which no character starts is ignored.
func (s Sentence) BreakAfter(offsets ...int) []Sentence {
	var parts []Sentence
	c, done := cursor{offset: s.Start, line: s.Line, column: s.Column}, 0
	for _, at := range slices.Sorted(slices.Values(offsets)) {
		if at < done || at >= len(s.Text) || !utf8.RuneStart(s.Text[at]) {
			continue
		}
		_, size := utf8.DecodeRuneInString(s.Text[at:])
		end := char.AfterMarks(s.Text, at+size, (char.Pause | char.Stop).Has)
		parts = append(parts, c.take(s.Text[done:end]))
		done = len(s.Text) - len(c.skipSpace(s.Text[end:]))
	}
	if done < len(s.Text) {
		parts = append(parts, c.take(s.Text[done:]))
	}
	return parts
}

// A cursor is a place in the input.
type cursor struct {
	offset, line, column int
	afterCR              bool
}

// drain yields the sentences of text. Unless text ends with a whole line, it
// stops where what follows could matter, and returns the rest.
func (c *cursor) drain(text string, whole bool, yield func(Sentence) bool) (rest string, more bool) {
	for {
		text = c.skipSpace(text)
		if text == "" || !whole && len(text) <= MaxBytes {
			return text, true
		}
		end := firstEnd(text)
		if !yield(c.take(text[:end])) {
			return "", false
		}
		text = text[end:]
	}
}

func (c *cursor) take(text string) Sentence {
	trimmed := strings.TrimRightFunc(text, isSpace)
	s := Sentence{trimmed, c.offset, c.offset + len(trimmed), c.line, c.column}
	c.offset, c.column, c.afterCR = c.offset+len(text), c.column+utf8.RuneCountInString(text), false
	return s
}

func (c *cursor) skipSpace(text string) string {
	for i, r := range text {
		switch {
		case !isSpace(r):
			c.offset += i
			return text[i:]
		case r == '\n' && c.afterCR, r == byteOrderMark && c.offset+i == 0:
		case r == '\n', r == '\r':
			c.line, c.column = c.line+1, 1
		default:
			c.column++
		}
		c.afterCR = r == '\r'
	}
	c.offset += len(text)
	return ""
}

const byteOrderMark = '\uFEFF'

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }
