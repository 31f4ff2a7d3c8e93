package format

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// An htmlSource says how some HTML lies in its file.
type htmlSource struct {
	line      int
	inSource  bool // its line ends are those of the file
	keepLines bool // they end lines of text, and are not just white space
}

// An htmlWriter writes text as a browser lays it out.
type htmlWriter struct {
	htmlSource
	w       *writer
	spaced  bool // white space waits to be written
	wrapped bool // and holds a line end
	inRuby  bool // in a reading beside the text
	hiddens int
	pres    int
}

func (in *input) writeHTML(r io.Reader, source htmlSource) error {
	h := htmlWriter{htmlSource: source, w: &in.out}
	tokens := html.NewTokenizer(r)
	tokens.SetMaxBuf(maxLine)
	for {
		kind := tokens.Next()
		lines := bit(h.inSource) * bytes.Count(tokens.Raw(), newline)
		line := h.line
		var err error
		switch kind {
		case html.ErrorToken:
			if err = tokens.Err(); errors.Is(err, io.EOF) {
				return h.w.endOpenLine()
			}
		case html.TextToken:
			if h.hiddens == 0 && !h.inRuby {
				err = h.text(unescapeEntities(tokens.Raw()))
			}
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // XHTML's <script/>
			fallthrough
		case html.StartTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			err = h.tag(kind, name)
		}
		if errors.Is(err, html.ErrBufferExceeded) || len(h.w.Text)-h.w.lineStart > maxLine {
			return in.tooLong(line, "paragraph")
		} else if err != nil {
			return err
		}
		h.line = line + lines
	}
}

func (h *htmlWriter) tag(kind html.TokenType, name []byte) error {
	depth := bit(kind == html.StartTagToken) - bit(kind == html.EndTagToken)
	switch role := roleOf(name); {
	case string(name) == "ruby": // the end tags of rt and rp may be left out
		h.inRuby = false
	case string(name) == "rt" || string(name) == "rp":
		h.inRuby = depth > 0
	case role == hidden:
		h.hiddens = max(0, h.hiddens+depth)
	case role == block:
		if h.inRuby = false; string(name) == "pre" {
			h.pres = max(0, h.pres+depth)
		}
		return h.w.endOpenLine()
	}
	return nil
}

func (h *htmlWriter) text(text []byte) error {
	for {
		line, rest, more := bytes.Cut(text, newline)
		h.words(line)
		if !more {
			return nil
		}
		text, h.spaced, h.wrapped = rest, true, true
		h.line += bit(h.inSource)
		if h.keepLines || h.pres > 0 {
			if err := h.w.endOpenLine(); err != nil {
				return err
			}
		}
	}
}

// words writes one source line's text, with each run of white space as one space.
// A line end between Chinese characters is no space.
func (h *htmlWriter) words(text []byte) {
	w := h.w
	for len(text) > 0 {
		if text[0] == ' ' || text[0] == '\t' {
			text, h.spaced = text[1:], true
			continue
		}
		open := w.lineIsOpen()
		if open && h.spaced && (!h.wrapped || w.Text[len(w.Text)-1] < utf8.RuneSelf && text[0] < utf8.RuneSelf) {
			w.Text = append(w.Text, ' ')
		}
		if !open || h.line != w.placed.Line {
			w.place(h.line)
		}
		word, _, _ := bytes.Cut(text, []byte(" "))
		w.write(word)
		text, h.spaced, h.wrapped = text[len(word):], false, false
	}
}
