package format

import (
	"bytes"
	"math"
	"slices"
)

// conlluColumns returns the first columns of a token's line: ID, FORM, LEMMA,
// UPOS and XPOS.
func conlluColumns(line []byte) (columns [5][]byte, ok bool) {
	tabbed := bytes.IndexByte(line, '\t') >= 0
	for i := range columns {
		if tabbed {
			columns[i], line, _ = bytes.Cut(line, []byte("\t"))
		} else {
			columns[i], line = cutField(line)
		}
	}
	id := columns[0]
	return columns, len(id) > 0 && isDigit(id[0]) && isDigit(id[len(id)-1]) && len(columns[1]) > 0 && len(line) > 0
}

func isCoNLLU(sample []byte) bool {
	sentences := 0
	return mostLines(sample, func(line []byte) bool {
		if line[0] == '#' || !isDigit(line[0]) {
			return line[0] == '#'
		}
		columns, ok := conlluColumns(line)
		if tabs := bytes.Count(line, []byte("\t")); tabs != 9 && (tabs > 0 || len(bytes.Fields(line)) != 10) {
			return false
		}
		if string(columns[0]) == "1" {
			sentences++
		}
		tag := columns[3]
		return ok && len(tag) > 0 && (isLetter(tag[0]) || tag[0] == '_') && len(columns[1]) <= 60
	}) && sentences > 0
}

// readCoNLLU writes each sentence as a line. The ids tell where one starts.
func readCoNLLU(in *input) error {
	w := &in.out
	return in.sentenceDocument(math.MaxInt, func(text []byte, line int) error {
		if text[0] == '#' {
			return nil
		}
		columns, ok := conlluColumns(text)
		if !ok {
			return in.leaveOut(line, "not the ten columns of a CoNLL-U token")
		}
		id, form, universal, tag := columns[0], columns[1], columns[3], columns[4]
		if slices.Contains(id, '-') || slices.Contains(id, '.') { // a range of words, or an empty node
			return nil
		}
		if string(id) == "1" {
			if err := w.endOpenLine(); err != nil {
				return err
			}
		}
		if !w.lineIsOpen() {
			w.anchor(line, 1)
		}
		// Some treebanks tag a mark with itself, which is of no use in a lexicon.
		if len(tag) == 0 || !isLetter(tag[0]) {
			tag = bytes.TrimPrefix(universal, []byte("_"))
		}
		w.sendPiece()
		w.token(form, tag)
		return nil
	})
}

// sentenceDocument delivers a file that has a token on each line, and more
// than gap blank lines after each sentence.
func (in *input) sentenceDocument(gap int, token func(text []byte, line int) error) error {
	w := &in.out
	return in.document("", nil, func() error {
		blanks := 0
		err := in.eachLine(func(text []byte, line int) error {
			if len(trimLeft(text)) == 0 || string(text) == "," || string(text) == ";" {
				blanks++
				if blanks <= gap {
					return nil
				}
				return w.endOpenLine()
			}
			blanks = 0
			if w.lineSize() > maxLine {
				return in.tooLong(line, "sentence")
			}
			return token(text, line)
		})
		if err != nil {
			return err
		}
		return w.endOpenLine()
	})
}
