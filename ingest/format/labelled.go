package format

import (
	"bytes"
	"strings"
)

// Labelled text has a character or a word on each line, and in the last column
// its place in a span: B(egin), M(iddle), I(nside), E(nd), S(ingle) or O(utside),
// perhaps with a type, as in B-PER. The spans are either words (BMES), or
// entities with the rest outside (BIO).

type label struct {
	unit  []byte // empty for a space
	place byte
	kind  []byte
}

func parseLabel(line []byte) (l label, ok bool) {
	end := len(line)
	for end > 0 && line[end-1] <= ' ' {
		end--
	}
	start := end
	for start > 0 && line[start-1] > ' ' {
		start--
	}
	name := line[start:end]
	if start == 0 || len(name) == 0 {
		return l, false
	}
	l.unit, _ = cutField(line[:start])
	switch l.place = name[0] &^ 0x20; l.place {
	case 'B', 'M', 'I', 'E', 'S', 'O', 'L', 'U':
		if len(name) > 2 && (name[1] == '-' || name[1] == '_') {
			l.kind = name[2:]
		}
		return l, len(name) == 1 && l.place != 'L' && l.place != 'U' || len(l.kind) > 0
	}
	return l, false
}

// surveyLabels reports whether a sample is labelled, and whether with entities.
func surveyLabels(sample []byte) (labelled, entities bool) {
	starts := 0
	labelled = mostLines(sample, func(line []byte) bool {
		l, ok := parseLabel(line)
		if ok && strings.IndexByte("BSO", l.place) >= 0 {
			starts++
		}
		return ok && len(l.unit) <= 30
	})
	if !labelled || starts == 0 {
		return false, false
	}
	for line := range filledLines(sample) {
		if l, ok := parseLabel(line); ok && (l.place == 'O' || len(l.kind) > 2 && entityTag(l.kind) != "") {
			return true, true
		}
	}
	return true, false
}

func isBMES(sample []byte) bool {
	labelled, entities := surveyLabels(sample)
	return labelled && !entities
}

func isBIO(sample []byte) bool {
	_, entities := surveyLabels(sample)
	return entities
}

// entityTag returns the PKU tag of a type of entity, or "".
func entityTag(kind []byte) string {
	switch strings.TrimSuffix(strings.ToUpper(string(kind)), ".NAM") {
	case "PER", "PERSON", "NAME", "NR", "人名":
		return "nr"
	case "LOC", "LOCATION", "GPE", "ADDRESS", "NS", "地名":
		return "ns"
	case "ORG", "ORGANIZATION", "ORGANISATION", "COMPANY", "GOVERNMENT", "NT", "机构名":
		return "nt"
	}
	return ""
}

func readLabelled(in *input) error {
	w := &in.out
	labelled, entities := surveyLabels(in.sample())
	spans := &w.Tokens
	if entities = entities || !labelled && in.format == "bio"; entities {
		spans = &w.Entities
	}
	var open bool // the last span may go on
	var kind string
	return in.sentenceDocument(func(text []byte, line int) error {
		l, ok := parseLabel(text)
		switch {
		case hasAnyPrefix(text, "-DOCSTART-") || !ok && text[0] == '#':
			return nil
		case !ok:
			return in.flaw(line, "not a character and its label, such as B-PER or O", "the line is left out")
		case !w.lineIsOpen():
			if open = false; len(l.unit) == 0 {
				return nil
			}
			w.anchor(line, 1)
		case len(l.unit) == 0:
			w.Text = append(w.Text, ' ')
			return nil
		}
		inside := l.place != 'O' && l.place != 'B' && l.place != 'S' && l.place != 'U'
		open = open && inside && kind == string(l.kind)
		if !entities && !open || runeCount(l.unit) > 1 {
			w.separate(l.unit)
		}
		if !open && l.place != 'O' {
			kind = w.intern(l.kind)
			span := Span{Start: len(w.Text), Tag: kind}
			if entities && entityTag(l.kind) != "" {
				span.Tag = entityTag(l.kind)
			}
			*spans = append(*spans, span)
		}
		if w.write(l.unit); l.place != 'O' {
			(*spans)[len(*spans)-1].End = len(w.Text)
		}
		open = l.place == 'B' || l.place == 'M' || l.place == 'I'
		// Some files mark no sentences.
		if len(w.Text)-w.lineStart > passageSize && bytes.Equal(l.unit, []byte("。")) {
			return w.endLine()
		}
		return nil
	})
}
