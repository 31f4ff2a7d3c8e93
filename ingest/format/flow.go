package format

import (
	"bytes"
	"unicode/utf8"
)

// A flow writes text that comes out of markup, where white space and line ends
// are only layout. What stands beside a paragraph, such as a note or a text box,
// is held back until the paragraph ends, so that it cuts no word.
type flow struct {
	in      *input
	spaced  bool // white space waits to be written
	wrapped bool // and holds a line end

	inAside   bool
	asideOpen bool // the last of asides may go on
	aside     []byte
	asides    []piece // of aside
}

// wrap marks a line end of the source or of the printed page.
func (f *flow) wrap() { f.spaced, f.wrapped = true, true }

// text writes text that starts at a line of the source.
func (f *flow) text(text []byte, line int) error {
	for more := true; more; line++ {
		var first []byte
		first, text, more = bytes.Cut(text, newline)
		f.words(first, line)
		if more {
			f.wrap()
		}
	}
	return f.checkSize(line)
}

func (f *flow) checkSize(line int) error {
	if f.in.out.lineSize()+len(f.aside)+16*len(f.asides) > maxLine {
		return f.in.tooLong(line, "paragraph")
	}
	return nil
}

// words writes one source line's text, with each run of white space as one space.
// A line end between Chinese characters is no space.
func (f *flow) words(text []byte, line int) {
	for len(text) > 0 {
		if text[0] == ' ' || text[0] == '\t' {
			text, f.spaced = text[1:], true
			continue
		}
		if last := f.lastRune(); f.spaced && last != '\n' && (!f.wrapped || last < utf8.RuneSelf && text[0] < utf8.RuneSelf) {
			f.write([]byte{' '}, max(f.in.out.placed.Line, 1))
		}
		word, _, _ := bytes.Cut(text, []byte(" "))
		f.write(word, line)
		text, f.spaced, f.wrapped = text[len(word):], false, false
	}
}

// lastRune returns '\n' at the start of a line.
func (f *flow) lastRune() rune {
	switch {
	case f.inAside && f.asideOpen:
		r, _ := utf8.DecodeLastRune(f.aside)
		return r
	case !f.inAside && f.in.out.lineIsOpen():
		return f.in.out.lastRune()
	}
	return '\n'
}

// write takes text as it is.
func (f *flow) write(text []byte, line int) {
	w := &f.in.out
	switch {
	case len(text) == 0:
	case f.inAside:
		if !f.asideOpen {
			f.asides, f.asideOpen = append(f.asides, piece{line: line}), true
		}
		f.aside = append(f.aside, text...)
		f.asides[len(f.asides)-1].end = len(f.aside)
	default:
		if !w.lineIsOpen() || line != w.placed.Line {
			w.place(line)
		}
		w.write(text)
		f.asideOpen = false
	}
}

// endLine ends a line of the aside, or else the paragraph, and writes its asides after it.
func (f *flow) endLine() error {
	f.asideOpen = false
	if f.inAside {
		return nil
	}
	w, start := &f.in.out, 0
	for _, aside := range f.asides {
		if err := w.endOpenLine(); err != nil {
			return err
		}
		f.write(f.aside[start:aside.end], aside.line)
		start = aside.end
	}
	f.aside, f.asides = f.aside[:0], f.asides[:0]
	return w.endOpenLine()
}

// close ends the document.
func (f *flow) close() error {
	f.inAside = false
	if err := f.endLine(); err != nil {
		return err
	}
	return f.in.out.close()
}
