package format

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"judou/internal/char"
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
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Iframe, atom.Noframes, atom.Noembed, atom.Rt, atom.Rp,
		atom.Video, atom.Audio, atom.Canvas, atom.Datalist:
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
		room[i] = b
		if isLetter(b) {
			room[i] |= 0x20
		}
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

// isMarkedUp tells a value that is HTML from one that speaks of a <script> or a <p>.
// It has an end tag, a line break, or a tag with attributes, or else it starts with a block. A tag that is mentioned does not count.
func isMarkedUp(value []byte) bool {
	for text := value; ; text = text[1:] {
		i := bytes.IndexByte(text, '<')
		if i < 0 {
			return false
		}
		text = text[i:]
		var room [16]byte
		t, size := parseTag(text)
		name := lowerName(&room, t.name)
		role := roleOf(name)
		if size == 0 || role != inline && role != block {
			continue
		}
		before := value[:len(value)-len(text)]
		isMarkup := t.closes || !isBlank(t.attributes) || isVoid(name) || role == block && len(before) == 0
		if isMarkup && !isMentioned(before, text[size:], role == block) {
			return true
		}
	}
}

// isMentioned reports whether a tag is spoken of: it is in quotes, is called a tag, or is named with its partner, as in 用<p>和</p>分段.
func isMentioned(before, after []byte, isBlock bool) bool {
	next, _ := utf8.DecodeRune(after)
	if strings.Contains("“” ‘’ 「」 `` '' \"\"", string([]rune{lastRune(before), next})) && next != ' ' && lastRune(before) != ' ' {
		return true
	}
	after = bytes.TrimLeft(after, " ")
	for _, noun := range []string{"标签", "標籤", "標簽", "元素", "标记", "標記"} {
		if rest, found := bytes.CutPrefix(after, []byte(noun)); found {
			return !hasAnyPrefix(rest, ":", "：") // which starts a list of keywords
		}
	}
	const joiners = "和与與及或、…. "
	rest, earlier := bytes.TrimLeft(after, joiners), bytes.TrimRight(before, joiners)
	opensPair := len(rest) < len(after) && hasAnyPrefix(rest, "</")
	closesPair := len(earlier) < len(before) && lastRune(earlier) == '>' && char.IsHan(next)
	return isBlock && (opensPair || closesPair)
}

func isVoid(name []byte) bool {
	switch atom.Lookup(name) {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// escapeStrayBrackets keeps the tokenizer from taking "a<b 的时候" or List<T> for a tag,
// and from reading to the end in search of a </script> or a --> that never comes.
func escapeStrayBrackets(text []byte) []byte {
	parts := bytes.Split(text, []byte("<"))
	nameOf := func(part []byte) string { return strings.ToLower(string(part[:nameLength(part)])) }
	lastEnd := map[string]int{}
	for i, part := range parts {
		if hasAnyPrefix(part, "/") {
			lastEnd[nameOf(part[1:])] = i
		}
		if bytes.Contains(part, []byte("-->")) {
			lastEnd["--"] = i
		}
	}
	out := append(make([]byte, 0, len(text)+16), parts[0]...)
	for i, part := range parts[1:] {
		inside, _, closed := bytes.Cut(part, []byte(">"))
		start, _, hasValue := bytes.Cut(inside, []byte("="))
		isTag := closed && runeCount(start) == len(start)
		switch name := nameOf(part); {
		case hasAnyPrefix(part, "!--"):
			isTag = lastEnd["--"] > i
		case name == "" || name == "rt" || name == "rp" || lastEnd[name] > i || bytes.HasSuffix(inside, []byte("/")):
		case roleOf([]byte(name)) == hidden || name == "title" || name == "textarea" || name == "plaintext" || name == "xmp":
			isTag = false
		default:
			isTag = isTag && (hasValue || atom.Lookup([]byte(name)) != 0)
		}
		if isTag {
			out = append(out, '<')
		} else {
			out = append(out, "&lt;"...)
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
	// Other names, such as article and title, are XML's as often. A corpus has <s> for each sentence.
	sentences := bytes.Count(sample, []byte("</s>")) + bytes.Count(sample, []byte("</S>"))
	return !hasAnyPrefix(sample, "<?xml", "<!DOCTYPE") && sentences*3 <= bytes.Count(sample, []byte("</"))-bit(sentences > 0) && in.extension() != "xml" && countTags(sample, 2) == 2 &&
		(name == "meta" || name != "article" && roleOf([]byte(name)) != unknown)
}

func readHTML(in *input) error {
	return in.document("", nil, func() error {
		return in.writeHTML(in, htmlSource{line: 1, inSource: true, keepLines: in.options.Unwrap == "never", isPage: true})
	})
}

// An htmlSource says how some HTML lies in its file.
type htmlSource struct {
	line      int
	inSource  bool // its line ends are those of the file
	keepLines bool // they end lines of text, and are not just white space
	isPage    bool // and no value of a record
	isChapter bool // of a book, whose <title> only repeats a heading
}

// An htmlWriter writes text as a browser lays it out.
type htmlWriter struct {
	htmlSource
	flow
	inRuby   bool     // in a reading beside the text
	hiddenIn []string // the element that hides the text, and those open inside it
	svgDepth int
	preDepth int
}

func (in *input) writeHTML(r io.Reader, source htmlSource) error {
	h := htmlWriter{htmlSource: source, flow: flow{in: in}}
	tokens := html.NewTokenizer(r)
	tokens.SetMaxBuf(maxLine)
	tokens.AllowCDATA(source.isChapter)
	for {
		kind := tokens.Next()
		lines := bit(h.inSource) * bytes.Count(tokens.Raw(), newline)
		line := h.line
		var err error
		switch kind {
		case html.ErrorToken:
			err = tokens.Err()
			if errors.Is(err, io.EOF) {
				return h.endLine()
			}
		case html.TextToken:
			if len(h.hiddenIn) == 0 && !h.inRuby {
				err = h.characters(h.textOf(tokens))
			}
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // XHTML's <script/>
			fallthrough
		case html.StartTagToken, html.EndTagToken:
			hides := kind == html.StartTagToken && isHiddenTag(tokens.Raw())
			name, _ := tokens.TagName()
			err = h.tag(kind, name, hides)
		}
		if errors.Is(err, html.ErrBufferExceeded) || in.out.lineSize() > maxLine {
			return in.tooLong(line, "paragraph")
		} else if err != nil {
			return err
		}
		h.line = line + lines
	}
}

// textOf decodes entities. In a page, as in a browser, they need no semicolon.
func (h *htmlWriter) textOf(tokens *html.Tokenizer) []byte {
	if raw := tokens.Raw(); !h.isPage || bytes.IndexByte(raw, '&') < 0 && !hasAnyPrefix(raw, "<![CDATA[") {
		return unescapeEntities(raw)
	}
	return bytes.ReplaceAll(tokens.Text(), []byte("\r"), newline)
}

var hidingAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^<[^\s>]+(\s+[^\s=>"']+(\s*=\s*("[^"]*"|'[^']*'|[^\s>"']+))?)*?\s+` +
		`(hidden(\s*=\s*["']?(hidden|true)?["']?)?[\s/>]|style\s*=\s*["']?([^"'>]*[;\s])?display\s*:\s*none|(epub:type|role)\s*=\s*["'][^"']*(pagebreak|noteref))`)
})

// isHiddenTag knows what a browser does not show, and a book's page numbers and marks of notes.
func isHiddenTag(raw []byte) bool {
	if bytes.IndexByte(raw, ' ') < 0 {
		return false
	}
	lower := bytes.ToLower(raw)
	return slices.ContainsFunc([]string{"hidden", "none", "pagebreak", "noteref"}, func(word string) bool { return bytes.Contains(lower, []byte(word)) }) &&
		hidingAttribute().Match(raw)
}

// followHidden takes a tag within a hidden element, and reports whether it lies outside after all.
func (h *htmlWriter) followHidden(kind html.TokenType, name string) bool {
	switch kind {
	case html.EndTagToken:
		for i, open := range slices.Backward(h.hiddenIn) {
			if open == name {
				h.hiddenIn = h.hiddenIn[:i]
				return false
			}
		}
		if roleOf([]byte(name)) != block || name == "br" || name == "p" {
			return false
		}
	case html.StartTagToken:
		// An element whose end tag may be left out ends at the next of its kind, and a <p> at any block.
		root := h.hiddenIn[0]
		endsRoot := root == "p" && name != "br" && roleOf([]byte(name)) == block ||
			len(h.hiddenIn) == 1 && root == name && slices.Contains([]string{"li", "dt", "dd", "td", "th", "tr", "option"}, name)
		if !endsRoot {
			if !isVoid([]byte(name)) && len(h.hiddenIn) < maxDepth {
				h.hiddenIn = append(h.hiddenIn, name)
			}
			return false
		}
	default:
		return false
	}
	h.hiddenIn = h.hiddenIn[:0]
	return true
}

func (h *htmlWriter) tag(kind html.TokenType, name []byte, hides bool) error {
	if len(h.hiddenIn) > 0 && !h.followHidden(kind, string(name)) {
		return nil
	}
	depth := bit(kind == html.StartTagToken) - bit(kind == html.EndTagToken)
	isLabel := string(name) == "title" && (h.isChapter || h.svgDepth > 0) || string(name) == "desc" && h.svgDepth > 0
	switch role := roleOf(name); {
	case string(name) == "ruby": // the end tags of rt and rp may be left out
		h.inRuby = false
	case string(name) == "rt" || string(name) == "rp":
		h.inRuby = depth > 0
	case role == hidden || isLabel || hides && !isVoid(name) && string(name) != "body" && string(name) != "html": // scripts reveal those two
		if depth > 0 {
			h.hiddenIn = append(h.hiddenIn, string(name))
		}
	case string(name) == "svg":
		h.svgDepth = max(0, h.svgDepth+depth)
	case role == block:
		h.inRuby = false
		if string(name) == "pre" {
			h.preDepth = max(0, h.preDepth+depth)
		}
		return h.endLine()
	}
	return nil
}

func (h *htmlWriter) characters(text []byte) error {
	for {
		line, rest, more := bytes.Cut(text, newline)
		h.words(line, h.line)
		if !more {
			return nil
		}
		text = rest
		h.wrap()
		h.line += bit(h.inSource)
		if h.keepLines || h.preDepth > 0 {
			if err := h.endLine(); err != nil {
				return err
			}
		}
	}
}
