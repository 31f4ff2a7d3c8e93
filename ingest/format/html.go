package format

import (
	"bytes"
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
