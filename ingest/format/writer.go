package format

import (
	"strings"
	"unicode/utf8"

	"judou/internal/char"
	"judou/internal/passage"
)

// Bounds on the metadata of a document.
const (
	maxLabel = 4 << 10
	maxKeys  = 100
)

// A writer gathers lines into passages for the Sink.
type writer struct {
	Passage
	sink    Sink
	drop    LineFilter
	dropped int
	tags    [passage.TagSlots]string

	doc       Document
	begun     bool
	documents int // that have begun

	lineStart int // offset of the open line
	nextLine  int // the source line that the anchors so far imply for the open line

	sent     int   // bytes of the open line that went out in pieces
	lastSent rune  // the last character of those
	pieceErr error // from the sink, which the next flush returns

	placed Anchor // the last that place made, moved to offset 0 by a flush
}

func (w *writer) document(doc Document, write func() error) error {
	w.open(doc)
	if err := w.begin(); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	return w.close()
}

// open starts a document that the sink hears of only with its first text. Until
// then its metadata may grow, and without text it is no document.
func (w *writer) open(doc Document) {
	w.reset()
	w.doc, w.begun, w.placed = doc, false, Anchor{}
}

func (w *writer) begin() error {
	if w.begun {
		return nil
	}
	w.begun = true
	w.documents++
	return w.sink.Begin(w.doc)
}

func (w *writer) close() error {
	if err := w.endOpenLine(); err != nil {
		return err
	}
	if err := w.flush(); err != nil || !w.begun {
		return err
	}
	w.begun = false
	return w.sink.End()
}

// setMeta gives the open document a value, unless it has one or the sink has heard of it.
func (w *writer) setMeta(key, value string) {
	value = strings.Join(strings.Fields(value), " ")
	if w.begun || key == "" || value == "" || w.doc.Meta[key] != "" || len(key)+len(value) > maxLabel || len(w.doc.Meta) >= maxKeys {
		return
	}
	if w.doc.Meta == nil {
		w.doc.Meta = map[string]string{}
	}
	w.doc.Meta[key] = value
}

func (w *writer) reset() {
	w.Passage = Passage{Text: w.Text[:0], Tokens: w.Tokens[:0], Entities: w.Entities[:0], Anchors: w.Anchors[:0]}
	w.lineStart, w.nextLine, w.placed.Offset = 0, 0, 0
}

func (w *writer) flush() error {
	err := w.pieceErr
	if len(w.Text) > 0 && err == nil {
		err = w.begin()
	}
	if len(w.Text) > 0 && err == nil {
		err = w.sink.Text(w.Passage)
	}
	w.reset()
	return err
}

// sendPiece passes on the open line so far, if it is very long. It is called
// between spans. A line that may yet be dropped has to stay whole.
func (w *writer) sendPiece() {
	if len(w.Text)-w.lineStart > pieceSize && len(w.drop) == 0 {
		if _, wanted := w.sink.(PieceSink); wanted {
			w.sent, w.lastSent, w.Open = w.lineSize(), w.lastRune(), true
			w.pieceErr = w.flush()
		}
	}
}

// lineSize returns the bytes written since the last line end.
func (w *writer) lineSize() int { return w.sent + len(w.Text) - w.lineStart }

func (w *writer) lastRune() rune {
	if len(w.Text) == 0 {
		return w.lastSent
	}
	r, _ := utf8.DecodeLastRune(w.Text)
	return r
}

func (w *writer) lineIsOpen() bool { return w.lineSize() > 0 }

// anchor says where in the source the next character stands.
func (w *writer) anchor(line, column int) {
	if n := len(w.Anchors); n > 0 && w.Anchors[n-1].Offset == len(w.Text) {
		w.Anchors = w.Anchors[:n-1]
	} else if !w.lineIsOpen() && line == w.nextLine && column == 1 {
		return
	}
	w.Anchors = append(w.Anchors, Anchor{Offset: len(w.Text), Line: line, Column: column})
	w.nextLine = line
}

// place anchors text that was taken out of markup, where the source's own
// columns mean little. Its column counts the text so far from that source line.
func (w *writer) place(line int) {
	if line == w.placed.Line {
		w.advancePlace()
	} else {
		w.placed = Anchor{Offset: len(w.Text), Line: line, Column: 1}
	}
	w.anchor(line, w.placed.Column)
}

func (w *writer) advancePlace() {
	w.placed.Column += runeCount(w.Text[w.placed.Offset:])
	w.placed.Offset = len(w.Text)
}

func (w *writer) write(text []byte) { w.Text = append(w.Text, text...) }

// separate writes the one space that stays between two digits or two Latin
// letters, if next would otherwise run into the open line.
func (w *writer) separate(next []byte) {
	if mayBeAlphanumeric(next[0]) && w.lineIsOpen() {
		after, _ := utf8.DecodeRune(next)
		if class := classOf(after); (class == char.Digit || class == char.Latin) && class == classOf(w.lastRune()) {
			w.Text = append(w.Text, ' ')
		}
	}
}

// token writes one word of segmented text.
func (w *writer) token(word, tag []byte) {
	w.separate(word)
	w.Tokens = append(w.Tokens, Span{Start: len(w.Text), End: len(w.Text) + len(word), Tag: w.intern(tag)})
	w.write(word)
}

func (w *writer) intern(tag []byte) string {
	known := &w.tags[passage.TagSlot(tag)]
	if *known != string(tag) {
		*known = string(tag)
	}
	return *known
}

// drops reports whether a line is to be left out, and counts it.
func (w *writer) drops(line []byte) bool {
	dropped := w.drop.Drops(line)
	w.dropped += bit(dropped)
	return dropped
}

// endLine ends the open line, or takes it back if it is to be dropped.
func (w *writer) endLine() error {
	if !w.drops(w.Text[w.lineStart:]) {
		return w.keepLine()
	}
	w.Text = w.Text[:w.lineStart]
	w.Tokens, w.Entities = spansBefore(w.Tokens, w.lineStart), spansBefore(w.Entities, w.lineStart)
	for n := len(w.Anchors); n > 0 && w.Anchors[n-1].Offset >= w.lineStart; n-- {
		w.Anchors = w.Anchors[:n-1]
	}
	for n := len(w.Commas); n > 0 && w.Commas[n-1].Offset >= w.lineStart; n-- {
		w.Commas = w.Commas[:n-1]
	}
	w.nextLine, w.placed.Offset = 0, min(w.placed.Offset, w.lineStart)
	return nil
}

// endOpenLine ends the open line, if it has any text.
func (w *writer) endOpenLine() error {
	if !w.lineIsOpen() {
		return nil
	}
	return w.endLine()
}

func (w *writer) keepLine() error {
	w.Text = append(w.Text, '\n')
	wasCut := w.sent > 0
	w.lineStart, w.sent = len(w.Text), 0
	w.nextLine++
	if len(w.Text) < passageSize && !wasCut {
		return nil
	}
	w.advancePlace()
	return w.flush()
}

func spansBefore(spans []Span, offset int) []Span {
	for len(spans) > 0 && spans[len(spans)-1].Start >= offset {
		spans = spans[:len(spans)-1]
	}
	return spans
}
