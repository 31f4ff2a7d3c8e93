package format

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// Corpora that look like XML seldom are: they have no root, and bare & and < in
// their text. So this scanner takes for a tag only what is shaped like one, and
// all else for text.

// A tag is a start tag, an end tag, or both.
type tag struct {
	name, attributes []byte
	opens, closes    bool
	after            []byte // the text that follows, as far as it is at hand
}

const maxTag = 64 << 10

func nameLength(text []byte) int {
	for i := 0; i < len(text); {
		b := text[i]
		if isLetter(b) || b == '_' || i > 0 && (isDigit(b) || b == '-' || b == ':' || b == '.') {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if b < utf8.RuneSelf || !unicode.IsLetter(r) {
			return i
		}
		i += size
	}
	return len(text)
}

// parseTag returns the tag that text starts with and its size, or 0.
func parseTag(text []byte) (t tag, size int) {
	text = text[:min(len(text), maxTag)]
	at := 1
	t.closes = hasAnyPrefix(text, "</")
	if t.closes {
		at++
	}
	t.opens = !t.closes
	t.name = text[at : at+nameLength(text[at:])]
	at += len(t.name)
	if len(t.name) == 0 || at == len(text) || text[at] != '>' && text[at] != '/' && text[at] > ' ' {
		return t, 0
	}
	var quote byte
	for end := at; end < len(text); end++ {
		switch b := text[end]; {
		case b == '<':
			return t, 0
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case (b == '"' || b == '\'') && text[end-1] == '=':
			quote = b
		case b == '>':
			t.attributes = text[at:end]
			if text[end-1] == '/' {
				t.closes, t.attributes = true, text[at:end-1]
			}
			if !isBlank(t.attributes) && bytes.IndexByte(t.attributes, '=') < 0 { // a<b and c>d
				return t, 0
			}
			t.after = text[end+1:]
			return t, end + 1
		}
	}
	return t, 0
}

// isFollowedByText reports whether a short element has text right after its end tag.
func (t tag) isFollowedByText() bool {
	near := t.after[:min(len(t.after), 256)]
	rest := near[max(0, bytes.IndexByte(near, '<')):]
	end := len("</>") + len(t.name)
	return !t.closes && len(rest) > end && rest[1] == '/' && rest[end-1] == '>' && bytes.Equal(rest[2:end-1], t.name) && rest[end] > ' ' && rest[end] != '<'
}

// eachAttribute yields names and values.
func (t tag) eachAttribute() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for rest := t.attributes; ; {
			name, after, _ := bytes.Cut(rest, []byte("="))
			after = bytes.TrimSpace(after)
			if len(after) == 0 {
				return
			}
			var value []byte
			if after[0] == '"' || after[0] == '\'' {
				value, rest, _ = bytes.Cut(after[1:], after[:1])
			} else {
				value, rest = cutField(after)
			}
			if !yield(bytes.TrimSpace(name), unescapeEntities(value)) {
				return
			}
		}
	}
}

// firstElement returns the name of the tag that a sample starts with, after any
// declarations and comments.
func firstElement(sample []byte) []byte {
	for {
		sample = bytes.TrimLeft(sample, " \t\n")
		if !hasAnyPrefix(sample, "<") {
			return nil
		}
		if t, size := parseTag(sample); size > 0 {
			return t.name
		}
		_, size := parseDeclaration(sample)
		if size <= 0 {
			return nil
		}
		sample = sample[size:]
	}
}

// parseDeclaration returns the size of the comment, CDATA section or declaration
// that text starts with: 0 if there is none, and -1 if it does not end.
func parseDeclaration(text []byte) (cdata []byte, size int) {
	for _, marks := range [...][2]string{{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?xml", "?>"}, {"<?mso", "?>"}, {"<!DOCTYPE", ">"}} {
		start, end := marks[0], marks[1]
		if !hasAnyPrefix(text, start) {
			continue
		}
		if i := bytes.IndexAny(text[:min(len(text), maxTag)], "[>"); end == ">" && i >= 0 && text[i] == '[' {
			end = "]>"
		}
		content, _, ended := bytes.Cut(text[len(start):], []byte(end))
		if !ended {
			return nil, -1
		}
		if end == "]]>" {
			cdata = content
		}
		return cdata, len(start) + len(content) + len(end)
	}
	return nil, 0
}

// An xmlHandler receives the parts of a file. A tag that it turns down is text.
type xmlHandler interface {
	tag(t tag, line int) (taken bool, err error)
	characters(text []byte, line int) error
}

// scanXML consumes the input. With sampleOnly, it looks at what is unread instead.
func (in *input) scanXML(h xmlHandler, sampleOnly bool) error {
	text, line := in.unread, 1
	for need := 2 * maxTag; ; {
		ended := sampleOnly || in.err != nil
		if len(text) < need && !ended {
			in.unread = text
			in.fill(max(need, recordSampleSize))
			text, ended = in.unread, in.err != nil
		}
		if len(text) == 0 || in.failure() != nil {
			return in.failure()
		}
		size, err := scanPart(h, text, line, ended)
		switch {
		case err != nil:
			return err
		case size < 0 && sampleOnly:
			return nil
		case size < 0 && ended:
			return in.Errorf(line, "a comment or CDATA section never ends")
		case size < 0 && len(text) > maxLine:
			return in.tooLong(line, "text")
		case size < 0:
			need = min(2*len(text), maxLine+1)
			continue
		}
		line += bytes.Count(text[:size], newline)
		text, need = text[size:], maxTag
	}
}

// scanPart hands over the first part of text. Its size is -1 if it needs more.
func scanPart(h xmlHandler, text []byte, line int, ended bool) (size int, err error) {
	if text[0] == '<' {
		if t, size := parseTag(text); size > 0 {
			if taken, err := h.tag(t, line); taken || err != nil {
				return size, err
			}
		} else if cdata, size := parseDeclaration(text); size != 0 {
			return size, h.characters(cdata, line)
		}
	}
	size = 1 + bytes.IndexByte(text[1:], '<')
	if size == 0 && !ended {
		return -1, nil
	} else if size == 0 {
		size = len(text)
	}
	return size, h.characters(unescapeEntities(text[:size]), line)
}
