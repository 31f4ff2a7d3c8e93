package format

import (
	"bytes"
	"iter"
	"regexp"
	"strings"
	"sync"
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
		case (b == '"' || b == '\'') && (text[end-1] == '=' || text[end-1] == ' ' && text[end-2] == '='):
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

// attributeBytes returns the value of the first of these attributes that the tag has,
// in any letter case and with any prefix, or nil.
func (t tag) attributeBytes(names ...string) (found []byte) {
	for name, value := range t.eachAttribute() {
		local := localName(name)
		for i, wanted := range names {
			if len(local) == len(wanted) && strings.EqualFold(string(local), wanted) || string(name) == wanted {
				if i == 0 {
					return value
				}
				found, names = value, names[:i]
				break
			}
		}
	}
	return found
}

func (t tag) attribute(names ...string) string { return string(t.attributeBytes(names...)) }

func localName(name []byte) []byte {
	for i, b := range name {
		if b == ':' {
			return name[i+1:]
		}
	}
	return name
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

// parseDeclaration returns the size of the comment, CDATA section, instruction or
// declaration that text starts with: 0 if there is none, and -1 if it does not end.
func parseDeclaration(text []byte) (cdata []byte, size int) {
	through := func(from int, end string, text []byte) int {
		if i := bytes.Index(text[from:], []byte(end)); i >= 0 {
			return from + i + len(end)
		}
		return -1
	}
	switch {
	case hasAnyPrefix(text, "<![CDATA["):
		size = through(len("<![CDATA["), "]]>", text)
		if size > 0 {
			cdata = text[len("<![CDATA[") : size-len("]]>")]
		}
		return cdata, size
	case hasAnyPrefix(text, "<!--"):
		return nil, through(len("<!--"), "-->", text)
	case hasAnyPrefix(text, "<?") && len(text) > 2 && isLetter(text[2]): // one that does not end soon is text
		near := text[:min(len(text), maxTag)]
		if next := bytes.Index(near[2:], []byte("<?")); next >= 0 {
			near = near[:2+next]
		}
		return nil, max(0, through(2, "?>", near))
	case !isDoctype(text):
		return nil, 0
	}
	for at, inSubset := 2, false; at > 0 && at < len(text); {
		switch b := text[at]; {
		case b == '>' && !inSubset:
			return nil, at + 1
		case b == '"' || b == '\'':
			at = through(at+1, string(b), text)
		case hasAnyPrefix(text[at:], "<!--"):
			at = through(at, "-->", text)
		default:
			inSubset = b == '[' || inSubset && b != ']'
			at++
		}
	}
	return nil, -1
}

func isDoctype(text []byte) bool { return hasAnyPrefix(text, "<!DOCTYPE", "<!doctype") }

// An xmlHandler receives the parts of a file. A tag that it turns down is text.
type xmlHandler interface {
	tag(t tag, line int) (taken bool, err error)
	characters(text []byte, line int) error
}

// scanXML consumes the input. With sampleOnly, it looks at what is unread instead.
func (in *input) scanXML(h xmlHandler, sampleOnly bool) error {
	text, line := in.unread, 1
	s := &xmlScanner{in: in, handler: h, quiet: sampleOnly}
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
		size, err := s.scanPart(text, line, ended)
		switch {
		case err != nil:
			return err
		case size < 0 && sampleOnly:
			return nil
		case size < 0 && ended:
			return in.Errorf(line, "a comment, CDATA section or DOCTYPE never ends")
		case size < 0 && len(text) > maxLine:
			return in.tooLong(line, "text")
		case size < 0:
			need = min(2*len(text), maxLine+1)
			continue
		}
		line += bytes.Count(text[:size], newline)
		text, need = text[size:], maxTag
		s.scanned += size
	}
}

// An xmlScanner knows the entities that a file declares. It never opens another file for one.
type xmlScanner struct {
	in                *input
	handler           xmlHandler
	quiet             bool
	entities          map[string][]byte // nil for one that stands in another file
	depth             int
	scanned, expanded int
}

// scanPart hands over the first part of text. Its size is -1 if it needs more.
func (s *xmlScanner) scanPart(text []byte, line int, ended bool) (size int, err error) {
	if text[0] == '<' {
		if t, size := parseTag(text); size > 0 {
			if s.entities != nil && bytes.IndexByte(t.attributes, '&') >= 0 {
				t.attributes = s.expandAttributes(t.attributes)
			}
			if taken, err := s.handler.tag(t, line); taken || err != nil {
				return size, err
			}
		} else if cdata, size := parseDeclaration(text); size != 0 {
			if size > 0 && isDoctype(text) {
				s.declare(text[:size])
			}
			return size, s.handler.characters(cdata, line)
		}
	}
	size = 1 + bytes.IndexByte(text[1:], '<')
	if size == 0 && !ended {
		return -1, nil
	} else if size == 0 {
		size = len(text)
	}
	return size, s.characters(text[:size], line)
}

var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<!--.*?-->|<!ENTITY\s+([^\s%]\S*)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)`)
})

func (s *xmlScanner) declare(doctype []byte) {
	const most = 1 << 17
	for _, match := range entityDeclaration().FindAllSubmatch(doctype, most) {
		if s.entities == nil {
			s.entities = map[string][]byte{}
		}
		if _, known := s.entities[string(match[1])]; !known && match[1] != nil && len(s.entities) < most {
			s.entities[string(match[1])] = bytes.Clone(match[2+bit(match[3] != nil)])
		}
	}
}

// cutEntity finds the first reference to a declared entity.
func (s *xmlScanner) cutEntity(text []byte) (before, name, after []byte) {
	for at := 0; s.entities != nil; {
		i := bytes.IndexByte(text[at:], '&')
		if i < 0 {
			break
		}
		at += i + 1
		end := at + nameLength(text[at:])
		if _, declared := s.entities[string(text[at:end])]; declared && hasAnyPrefix(text[end:], ";") {
			return text[:at-1], text[at:end], text[end+1:]
		}
	}
	return text, nil, nil
}

func (s *xmlScanner) expandAttributes(text []byte) (out []byte) {
	for len(text) > 0 && len(out) < maxTag {
		before, name, after := s.cutEntity(text)
		value := s.entities[string(name)]
		out, text = append(append(out, before...), value[:min(len(value), maxLabel)]...), after
	}
	return out
}

func (s *xmlScanner) characters(text []byte, line int) error {
	for {
		before, name, after := s.cutEntity(text)
		if err := s.handler.characters(unescapeEntities(before), line); err != nil || name == nil {
			return err
		}
		line += bytes.Count(before, newline)
		if err := s.expand(name, line); err != nil {
			return err
		}
		text = after
	}
}

func (s *xmlScanner) expand(name []byte, line int) error {
	const free, factor, deepest = 4 << 20, 10, 16
	value := s.entities[string(name)]
	if value == nil && !s.quiet {
		return s.in.leaveOut(line, "&%s; stands for another file", string(name))
	}
	s.expanded += len(value) + 1
	if s.depth == deepest || s.expanded > free+factor*s.scanned {
		return s.in.Errorf(line, "entities expand past the limit of %d MiB plus %d times the text, or of %d levels", free>>20, factor, deepest)
	}
	s.depth++
	defer func() { s.depth-- }()
	for len(value) > 0 {
		size, err := s.scanPart(value, line, true)
		if err != nil || size < 0 {
			return err
		}
		value = value[size:]
	}
	return nil
}
