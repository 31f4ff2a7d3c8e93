package format

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"judou/internal/char"
)

// Tagged text is word/tag, word_tag or, from Academia Sinica, word(tag).
// The PKU corpus adds a line id, compounds
// in brackets, and in its 2003 form readings in braces:
//
//	19980101-01-001-002/m  [中央/n  电视台/n]nt  看{kan4}/v

const lineIDShape = "00000000-00-000-000"

// cutLineID returns a line without its PKU id.
func cutLineID(line []byte) (rest []byte, found bool) {
	id := trimLeft(line)
	if len(id) < len(lineIDShape) {
		return line, false
	}
	for i := range len(lineIDShape) {
		if lineIDShape[i] == '-' && id[i] != '-' || lineIDShape[i] == '0' && !isDigit(id[i]) {
			return line, false
		}
	}
	return bytes.TrimPrefix(id[len(lineIDShape):], []byte("/m")), true
}

func hasLineIDs(sample []byte) bool {
	return mostLines(sample, func(line []byte) bool {
		_, found := cutLineID(line)
		return found
	})
}

func isPKU(sample []byte) bool { return hasLineIDs(sample) && isTagged(sample) }

// A taggedField is word/tag, with the tags of any compounds that it closes.
type taggedField struct {
	word, tag, closes []byte
	tagged            bool
}

// cutTag splits a field at the mark before its tag. Without a tag, it is all word.
func cutTag(field []byte, mark byte) taggedField {
	if mark == '(' {
		return cutSinicaTag(field)
	}
	for i := 1; i < len(field)-1; i++ {
		if field[i] != mark {
			continue
		}
		if !isLetter(field[i+1]) {
			// Penn's tags for punctuation are punctuation too, and of no use.
			if field[0] >= utf8.RuneSelf && len(bytes.Trim(field[i+1:], ",.:()`'")) == 0 {
				return taggedField{word: field[:i], tagged: true}
			}
			continue
		}
		end := i + 2
		for end < len(field) && (isLetter(field[end]) || isDigit(field[end]) || field[end] == '-') {
			end++
		}
		if end == len(field) || field[end] == ']' {
			return taggedField{field[:i], field[i+1 : end], field[end:], true}
		}
	}
	return taggedField{word: field}
}

// cutSinicaTag splits 我們(Nh), 。(PERIODCATEGORY) and 研究(VE)[+nom].
func cutSinicaTag(field []byte) taggedField {
	open := bytes.LastIndexByte(field, '(')
	tag, rest, closed := bytes.Cut(field[open+1:], []byte(")"))
	tag, _, _ = bytes.Cut(tag, []byte("["))
	if open <= 0 || !closed || len(tag) == 0 || !isLetter(tag[0]) || runeCount(tag) < len(tag) || len(rest) > 0 && rest[0] != '[' ||
		len(tag) > 6 && !bytes.HasSuffix(tag, []byte("CATEGORY")) && string(tag) != "WHITESPACE" {
		return taggedField{word: field}
	}
	return taggedField{word: field[:open], tag: tag, tagged: true}
}

// tagMark returns the mark that joins nearly all of a sample's words to tags, or 0.
func tagMark(sample []byte) byte {
	for _, mark := range []byte("/_#(") {
		all, tagged, chinese, lines := 0, 0, 0, 0
		most := mostLines(sample, func(line []byte) bool {
			line, _ = cutLineID(line)
			n, withTag := 0, 0
			for field := range fields(line) {
				n++
				if n > 100 {
					break
				}
				if f := cutTag(field, mark); f.tagged && (len(f.tag) <= 12 || mark == '(') {
					withTag++
					if char.HasHan(f.word) && len(f.word) <= 12 {
						chinese++
					}
				}
			}
			if withTag > 0 || tagged > 0 { // past any title
				all, tagged, lines = all+n, tagged+withTag, lines+1
			}
			return withTag*2 >= n
		})
		// A title and one tagged line are no majority of lines.
		short := lines == 1 && tagged == all && tagged >= 4 && bytes.Count(bytes.TrimSpace(sample), newline) <= 4
		if (most && tagged*4 >= all*3 || short) && chinese >= 2 && chinese*4 >= tagged && (mark != '(' || tagged >= 2*lines) { // or else a glossary
			return mark
		}
	}
	return 0
}

func isTagged(sample []byte) bool {
	return (hasSeparators(sample) || bytes.Count(head(sample, 256), []byte("_")) > 1) && tagMark(sample) != 0
}

func readTagged(in *input) error {
	mark := cmp.Or(tagMark(in.sample()), '/')
	return in.lineDocument(func(text []byte, line int) error {
		in.out.anchor(line, 1)
		in.out.writeTagged(text, mark)
		return in.out.endLine()
	})
}

// writeTagged writes the words of one line.
func (w *writer) writeTagged(text []byte, mark byte) {
	text, _ = cutLineID(text)
	if !isTaggedLine(text, mark) { // such as a title: text, but no evidence of a word
		w.write(bytes.TrimSpace(text))
		return
	}
	var open []int // the first token of each open compound
	for field := range fields(text) {
		if len(open) > 0 && len(w.Text)-w.Tokens[open[0]].Start > pieceSize { // a stray bracket
			open = open[:0]
		}
		if len(open) == 0 {
			w.sendPiece()
		}
		f := cutTag(field, mark) // a word may have lost its tag
		if !f.tagged {
			w.token(field, nil)
			continue
		}
		for len(f.word) > 1 && f.word[0] == '[' {
			f.word, open = f.word[1:], append(open, len(w.Tokens))
		}
		w.token(cutReading(f.word), f.tag)
		for len(f.closes) > 0 && len(open) > 0 {
			tag, _, _ := bytes.Cut(f.closes[1:], []byte("]"))
			f.closes = f.closes[1+len(tag):]
			start := w.Tokens[open[len(open)-1]].Start
			open = open[:len(open)-1]
			at := len(w.Entities) // it goes before the compounds that start inside it
			for at > 0 && w.Entities[at-1].Start > start {
				at--
			}
			w.Entities = slices.Insert(w.Entities, at, Span{Start: start, End: len(w.Text), Tag: w.intern(bytes.TrimPrefix(tag, []byte{mark}))})
		}
	}
}

// isTaggedLine tells tagged words from a line such as "and/or 速度 km/h".
func isTaggedLine(line []byte, mark byte) bool {
	all, tagged, chinese := 0, 0, false
	for field := range fields(line) {
		f := cutTag(field, mark)
		all, tagged = all+1, tagged+bit(f.tagged)
		chinese = chinese || f.tagged && f.word[len(f.word)-1] >= utf8.RuneSelf
		if chinese && tagged >= 2 || all == 200 {
			break
		}
	}
	return tagged == all || chinese && (tagged >= 2 || 2*tagged >= all)
}

// cutReading removes the pinyin from 看{kan4}.
func cutReading(word []byte) []byte {
	if word[len(word)-1] == '}' {
		if i := bytes.LastIndexByte(word, '{'); i > 0 && isLetter(word[i+1]) {
			return word[:i]
		}
	}
	return word
}

// readLineIDs reads raw text whose lines start with PKU ids.
func readLineIDs(in *input) error {
	return in.lineDocument(func(text []byte, line int) error {
		rest, found := cutLineID(text)
		if found {
			rest = trimLeft(rest)
		}
		in.out.anchor(line, 1+runeCount(text[:len(text)-len(rest)]))
		in.out.write(rest)
		return in.out.endLine()
	})
}
