package format

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An element's role says what it does to the text.
type role uint8

const (
	unknown role = iota
	inline
	block  // has lines of its own
	hidden // holds no running text
)

func roleOf(name []byte) role {
	switch atom.Lookup(name) {
	case atom.A, atom.Abbr, atom.B, atom.Big, atom.Cite, atom.Code, atom.Del, atom.Em, atom.Font, atom.I, atom.Img, atom.Ins,
		atom.Mark, atom.Q, atom.Rb, atom.Ruby, atom.S, atom.Small, atom.Span, atom.Strike, atom.Strong, atom.Sub, atom.Sup, atom.U, atom.Wbr:
		return inline
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Br, atom.Button, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2,
		atom.H3, atom.H4, atom.H5, atom.H6, atom.Head, atom.Header, atom.Hr, atom.Html, atom.Legend, atom.Li, atom.Main, atom.Nav, atom.Ol,
		atom.Option, atom.P, atom.Pre, atom.Section, atom.Select, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Textarea, atom.Th,
		atom.Title, atom.Tr, atom.Ul:
		return block
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Iframe, atom.Noframes, atom.Noembed, atom.Rt, atom.Rp:
		return hidden
	}
	return unknown
}

// lowerName returns a short ASCII name in lower case, in room.
func lowerName(room *[16]byte, name []byte) []byte {
	if len(name) > len(room) {
		return nil
	}
	for i, b := range name {
		room[i] = b | 0x20
	}
	return room[:len(name)]
}

// countTags counts HTML's tags in text, up to most. <红楼梦> and a<b are none.
func countTags(text []byte, most int) (n int) {
	for n < most {
		i := bytes.IndexByte(text, '<')
		if i < 0 {
			break
		}
		var room [16]byte
		if t, size := parseTag(text[i:]); size > 0 && roleOf(lowerName(&room, t.name)) != unknown {
			n++
		}
		text = text[i+1:]
	}
	return n
}

// escapeStrayBrackets keeps the tokenizer from taking "a<b 的时候" for a tag.
func escapeStrayBrackets(text []byte) []byte {
	parts := bytes.Split(text, []byte("<"))
	out := append(make([]byte, 0, len(text)+16), parts[0]...)
	for _, part := range parts[1:] {
		inside, _, closed := bytes.Cut(part, []byte(">"))
		if name, _, _ := bytes.Cut(inside, []byte("=")); !hasAnyPrefix(part, "!--") && (!closed || runeCount(name) < len(name)) {
			out = append(out, "&lt;"...)
		} else {
			out = append(out, '<')
		}
		out = append(out, part...)
	}
	return out
}

// unescapeEntities decodes &nbsp; and its like, in text that has any.
func unescapeEntities(text []byte) []byte {
	var out []byte
	for done, at := 0, 0; ; at++ {
		i := bytes.IndexByte(text[at:], '&')
		if i < 0 && done == 0 {
			return text
		} else if i < 0 {
			return append(out, text[done:]...)
		}
		at += i
		// Without its semicolon it is left alone, as in a URL's &copy=1.
		end := at + 1
		for end < min(len(text), at+32) && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '#') {
			end++
		}
		if end < len(text) && text[end] == ';' {
			plain := html.UnescapeString(string(text[at : end+1]))
			if plain == "\r" {
				plain = "\n"
			}
			if utf8.RuneCountInString(plain) <= 2 {
				out = append(append(out, text[done:at]...), plain...)
				done, at = end+1, end
			}
		}
	}
}

// isHTML knows a page by its start, and a fragment by having more tags than lines.
func isHTML(in *input) bool {
	sample := underTitle(in.sample(), "<!DOCTYPE html", "<!doctype html", "<html")
	if !hasAnyPrefix(sample, "<") {
		sample = head(sample, 8<<10)
		tags := countTags(sample, 1000)
		return tags >= 2 && tags > bytes.Count(sample, newline) && !isCSV(in) && !isTSV(in)
	}
	if bytes.Contains(bytes.ToLower(head(sample, 1<<10)), []byte("<!doctype html")) {
		return true
	}
	first := firstElement(sample)
	var room [16]byte
	name := string(lowerName(&room, first))
	if name == "html" {
		return true
	}
	// Other names, such as article and title, are XML's as often.
	return !hasAnyPrefix(sample, "<?xml") && in.extension() != "xml" && countTags(sample, 2) == 2 &&
		(name == "meta" || name != "article" && roleOf([]byte(name)) != unknown)
}

func readHTML(in *input) error {
	return in.document("", nil, func() error {
		return in.writeHTML(in, htmlSource{line: 1, inSource: true, keepLines: in.options.Unwrap == "never"})
	})
}

// An htmlSource says how some HTML lies in its file.
type htmlSource struct {
	line      int
	inSource  bool // its line ends are those of the file
	keepLines bool // they end lines of text, and are not just white space
}

// An htmlWriter writes text as a browser lays it out.
type htmlWriter struct {
	htmlSource
	w           *writer
	spaced      bool // white space waits to be written
	wrapped     bool // and holds a line end
	inRuby      bool // in a reading beside the text
	hiddenDepth int
	preDepth    int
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
			if h.hiddenDepth == 0 && !h.inRuby {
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
		h.hiddenDepth = max(0, h.hiddenDepth+depth)
	case role == block:
		h.inRuby = false
		if string(name) == "pre" {
			h.preDepth = max(0, h.preDepth+depth)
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
		if h.keepLines || h.preDepth > 0 {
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
