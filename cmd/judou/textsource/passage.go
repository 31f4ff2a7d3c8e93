package textsource

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"judou/ingest/format"
)

// A Passage is some lines of a document.
type Passage struct {
	Doc    string
	Offset int // in the bytes of the document's text

	text        string
	linesBefore int
	anchors     []format.Anchor // those not yet passed
	at          format.Anchor
}

// Place returns the source's line and column for an offset in the passage. Offsets must not fall.
func (p *Passage) Place(offset int) (line, column int) {
	for ; len(p.anchors) > 0 && p.anchors[0].Offset <= offset; p.anchors = p.anchors[1:] {
		p.at = p.anchors[0]
	}
	passed := p.text[p.at.Offset:offset]
	if end := strings.LastIndexByte(passed, '\n'); end >= 0 {
		p.at.Line, p.at.Column, passed = p.at.Line+strings.Count(passed, "\n"), 1, passed[end+1:]
	}
	p.at.Offset, p.at.Column = offset, p.at.Column+utf8.RuneCountInString(passed)
	return p.linesBefore + p.at.Line, p.at.Column
}

// blame adds the sentence's place to an error.
func (s Sentence) blame(err error) error {
	if err == nil {
		return nil
	}
	line, _ := s.Place(s.Start)
	return fmt.Errorf("%s:%d: %w", s.Doc, line, err)
}
