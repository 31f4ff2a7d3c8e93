package format

import (
	"bytes"
)

// readPlain reads text and Markdown, whose every character is text.
func readPlain(in *input) error {
	w := &in.out
	return in.document("", nil, func() error {
		p := prose{in: in}
		err := in.eachBlock(func(block []byte, line int) error {
			p.findWraps(block)
			if p.joins() || len(w.drop) > 0 {
				return p.write(block, line, true)
			}
			w.Anchors = append(w.Anchors[:0], Anchor{Line: line, Column: 1})
			defer w.reset()
			return w.sink.Text(Passage{Text: block, Anchors: w.Anchors})
		})
		if err != nil {
			return err
		}
		return p.close()
	})
}

// prose writes running text, joining the lines of hard-wrapped paragraphs.
type prose struct {
	in   *input
	wrap wrapping

	previous []byte // the source line that the open line ends with
	blanks   int    // blank lines since previous
	joined   bool
	tags     []byte // for the words of a tokenList that are yet to come
}

func (p *prose) joins() bool { return p.wrap.width > 0 || p.in.options.Unwrap == "always" }

// findWraps looks for hard wraps in the text that comes next.
func (p *prose) findWraps(text []byte) {
	if p.in.options.Unwrap != "never" && (!p.in.live || p.in.format != "text") {
		if found := findWrapping(text); found.width > 0 {
			p.wrap = found
		}
	}
}

// write takes whole lines. Unless inSource, they all come from one line of the
// source, as those of a JSON string do.
func (p *prose) write(text []byte, line int, inSource bool) error {
	w := &p.in.out
	for source := range bytes.Lines(text) {
		source = bytes.TrimSuffix(source, newline)
		var err error
		switch {
		case w.drops(source):
		case p.joins() && isBlank(source) && w.lineIsOpen():
			p.blanks++
		default:
			err = p.writeLine(source, line, inSource)
		}
		if err != nil {
			return err
		}
		if inSource {
			line++
		}
	}
	// The text may be overwritten before the next line arrives.
	p.previous = bytes.Clone(p.previous)
	return nil
}

func (p *prose) writeLine(source []byte, line int, inSource bool) error {
	w := &p.in.out
	text := source
	if w.lineIsOpen() && p.continues(source) {
		text, p.joined = trimLeft(source), true
		w.Text = bytes.TrimRight(w.Text, " \t"+wideSpace)
		if spaceAtWrap(p.previous, text) {
			w.Text = append(w.Text, ' ')
		}
		p.blanks = 0
	} else if err := p.endParagraph(); err != nil {
		return err
	}
	if inSource {
		w.anchor(line, 1+runeCount(source[:len(source)-len(text)]))
	} else {
		w.place(line)
	}
	w.write(text)
	if !p.joins() || isBlank(source) {
		return w.keepLine()
	}
	p.previous = source
	return nil
}

// endParagraph ends the open line. Any blank lines after it become one.
func (p *prose) endParagraph() error {
	w := &p.in.out
	if !w.lineIsOpen() {
		return nil
	}
	if p.blanks > 0 {
		w.Text = append(w.Text, '\n')
		w.nextLine++
	}
	p.blanks = 0
	return w.keepLine()
}

func (p *prose) continues(next []byte) bool {
	w := &p.in.out
	if size := len(w.Text) - w.lineStart; size+len(next) > maxLine || size > 4*passageSize && endsSentence(p.previous) {
		return false // a paragraph that never ends would fill the memory
	}
	if p.blanks > p.wrap.gap || startsBlock(p.previous, next) {
		return false
	}
	if p.wrap.width == 0 {
		return indentOf(next) <= indentOf(p.previous) && (indentOf(next) < indentOf(p.previous) || indentOf(next) == 0 || !endsSentence(p.previous))
	}
	return indentOf(next) <= p.wrap.indent+1 && (p.in.options.Unwrap == "always" || p.wrap.fills(p.previous, next) && !areVerse(p.previous, next))
}

func (p *prose) close() error {
	if p.joined {
		p.in.account.Unwrapped++
	}
	return p.endParagraph()
}
