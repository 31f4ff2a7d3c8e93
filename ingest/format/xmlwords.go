package format

import (
	"bytes"
	"slices"
)

// XML may have an element for each word, as the Lancaster corpus (LCMC) has:
//
//	<text ID="A"> <s n="1"> <w POS="r">我们</w> <c POS="ew">。</c> </s> </text>

func isWordElement(name string) bool {
	switch name {
	case "w", "c", "pc", "tok", "token", "word":
		return true
	}
	return false
}

// isXMLWords asks that most of the Chinese stand in such elements.
func isXMLWords(in *input) bool {
	hasWords := func(end string) bool { return bytes.Contains(in.unread, []byte(end)) }
	if in.options.Field != "" || !isXML(in) || !slices.ContainsFunc([]string{"w>", "W>", "<tok", "<TOK", "<word", "<WORD"}, hasWords) {
		return false
	}
	var c wordCounter
	return in.scanXML(&c, true) == nil && c.words >= 2 && c.inside > c.outside && c.inside <= 4*c.words
}

type wordCounter struct {
	words, inside, outside int // the last two in Han characters
	inWord, inRemark       bool
}

func (c *wordCounter) tag(t tag, _ int) (bool, error) {
	var room [16]byte
	name := string(lowerName(&room, localName(t.name)))
	if isRemarkElement(name) {
		c.inRemark = !t.closes
	}
	c.inWord = t.opens && isWordElement(name) && (name == "w" || name == "tok" || wordTag(t) != nil)
	if c.inWord {
		c.words++
		c.inside += countHan(wordForm(t))
		c.inWord = !t.closes
	}
	return true, nil
}

func (c *wordCounter) characters(text []byte, _ int) error {
	if c.inWord {
		c.inside += countHan(text)
	} else if !c.inRemark {
		c.outside += countHan(text)
	}
	return nil
}

func wordTag(t tag) []byte {
	return t.attributeBytes("pos", "xpos", "tag", "postag", "upos", "type", "ana", "msd")
}

// wordForm returns the word of an element that has no content.
func wordForm(t tag) []byte {
	if !t.closes {
		return nil
	}
	return t.attributeBytes("form", "cont", "word", "text")
}

// An openWord gathers the content of a word's element. Those inside it are its parts.
type openWord struct {
	depth, line int
	text, tag   []byte
}

func (o *openWord) enter(t tag, line int) {
	o.depth++
	if o.depth == 1 {
		o.line, o.text = line, append(o.text[:0], wordForm(t)...)
		o.tag = append(o.tag[:0], bytes.TrimPrefix(wordTag(t), []byte("#"))...)
	}
}

func (o *openWord) characters(in *input, text []byte) error {
	o.text = append(o.text, text...)
	if in.out.lineSize()+len(o.text) > maxLine {
		return in.tooLong(o.line, "sentence")
	}
	return nil
}

func (o *openWord) leave(w *writer) {
	o.depth--
	word := trimWord(o.text)
	if o.depth > 0 || len(word) == 0 {
		return
	}
	if bytes.IndexByte(word, '\n') >= 0 {
		word = bytes.Join(bytes.Fields(word), nil)
	}
	w.sendPiece()
	if !w.lineIsOpen() {
		w.place(o.line)
	}
	w.token(word, o.tag)
}

type xmlWords struct {
	structure
	word openWord
}

func readXMLWords(in *input) error {
	x := &xmlWords{structure: structure{input: in}}
	if err := in.scanXML(x, false); err != nil {
		return err
	}
	x.endWord()
	return x.finish()
}

func (x *xmlWords) endWord() {
	if x.word.depth > 0 {
		x.word.depth = 1
		x.word.leave(&x.out)
	}
}

func (x *xmlWords) tag(t tag, line int) (bool, error) {
	var room [16]byte
	name := x.out.intern(lowerName(&room, localName(t.name)))
	if !isWordElement(name) || x.hiddenIn != "" {
		if x.word.depth > 0 && !isSentenceElement(name) && !isTextElement(name) {
			return true, nil
		}
		x.endWord()
		return true, x.follow(name, t)
	}
	if t.opens {
		if err := x.start(line); err != nil {
			return true, err
		}
		x.word.enter(t, line)
	}
	if t.closes && x.word.depth > 0 {
		x.word.leave(&x.out)
	}
	return true, nil
}

func (x *xmlWords) characters(text []byte, line int) error {
	if x.word.depth > 0 {
		return x.word.characters(x.input, text)
	}
	if x.hiddenIn != "" || isBlank(text) {
		return nil
	}
	if err := x.start(line); err != nil {
		return err
	}
	f := flow{in: x.input}
	return f.text(text, line)
}
