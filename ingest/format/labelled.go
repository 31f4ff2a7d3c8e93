package format

import (
	"bytes"
	"cmp"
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
	for start > 0 && line[start-1] > ' ' && line[start-1] != ',' && line[start-1] != ';' {
		start--
	}
	if start == 0 {
		return l, false
	}
	unit, _ := cutField(line[:start-1])
	if line[start-1] > ' ' && len(unit) > 2 && unit[0] == '"' && unit[len(unit)-1] == '"' { // in CSV
		unit = bytes.ReplaceAll(unit[1:len(unit)-1], []byte(`""`), []byte(`"`))
	}
	return newLabel(unit, line[start:end])
}

func newLabel(unit, name []byte) (l label, ok bool) {
	l.unit = unit
	if len(name) == 0 {
		return l, false
	}
	l.place = name[0] &^ 0x20
	switch l.place {
	case 'B', 'M', 'I', 'E', 'S', 'O', 'L', 'U':
		if len(name) > 2 && (name[1] == '-' || name[1] == '_') {
			l.kind = name[2:]
		}
		return l, len(name) == 1 && l.place != 'L' && l.place != 'U' || len(l.kind) > 0
	}
	return l, false
}

// A labelling is what a sample shows of its labels.
type labelling struct {
	found    bool
	entities bool
	inline   bool // a sentence is a line of 我/B 们/E
}

// eachLabel yields the labels on a line, and whether each is well formed.
func (g labelling) eachLabel(line []byte, do func(label, bool)) {
	if !g.inline {
		do(parseLabel(line))
		return
	}
	for field := range fields(line) {
		f := cutTag(field, '/')
		do(newLabel(f.word, f.tag))
	}
}

func surveyLabels(sample []byte) labelling {
	for _, inline := range [...]bool{false, true} {
		g := labelling{inline: inline}
		if inline && !bytes.Contains(head(sample, 1<<10), []byte("/B")) && !bytes.Contains(head(sample, 1<<10), []byte("/O")) {
			break
		}
		labels, characters, starts, typed := 0, 0, 0, 0
		g.found = mostLines(sample, func(line []byte) bool {
			all := true
			g.eachLabel(line, func(l label, ok bool) {
				all = all && ok && len(l.unit) <= 30
				if all {
					labels++
					typed += bit(len(l.kind) > 0)
					characters += bit(runeCount(l.unit) <= 1)
					starts += bit(strings.IndexByte("BSO", l.place) >= 0)
				}
			})
			return all
		})
		if !g.found || starts == 0 {
			continue
		}
		for line := range filledLines(sample) {
			g.eachLabel(line, func(l label, ok bool) {
				g.entities = g.entities || ok && (l.place == 'O' || len(l.kind) > 2 && entityTag(l.kind) != "")
			})
		}
		// Words can carry entity labels, but only characters make up words.
		g.found = g.entities && typed > 0 || characters*2 > labels
		if g.found {
			return g
		}
	}
	return labelling{}
}

func isBMES(sample []byte) bool {
	g := surveyLabels(sample)
	return g.found && !g.entities
}

func isBIO(sample []byte) bool { return surveyLabels(sample).entities }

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
	g := surveyLabels(in.sample())
	s := spanWriter{writer: &in.out, entities: g.entities || !g.found && in.format == "bio"}
	gap := blankGap(in.sample()) * bit(!g.inline)
	return in.sentenceDocument(gap, func(text []byte, line int) error {
		if text[0] == '-' && hasAnyPrefix(text, "-DOCSTART-") {
			return nil
		}
		wellFormed := true
		g.eachLabel(text, func(l label, ok bool) {
			wellFormed = wellFormed && ok
			if ok {
				s.add(l, line)
			}
		})
		if !wellFormed && text[0] != '#' {
			if err := in.leaveOut(line, "a character lacks its label, such as B-PER or O"); err != nil {
				return err
			}
		}
		// Some files mark no sentences.
		if g.inline || s.lineSize() > passageSize && hasAnyPrefix(text, "。") {
			return s.endOpenLine()
		}
		return nil
	})
}

// A spanWriter gathers labelled units into tokens or entities.
type spanWriter struct {
	*writer
	entities  bool
	open      bool // the last span may go on
	kind, tag string
}

func (s *spanWriter) add(l label, line int) {
	switch begun := s.lineIsOpen(); {
	case len(l.unit) == 0:
		if begun {
			s.Text = append(s.Text, ' ')
		}
		return
	case !begun:
		s.open = false
		s.anchor(line, 1)
	}
	spans := &s.Tokens
	if s.entities {
		spans = &s.Entities
	}
	s.open = s.open && l.place != 'O' && l.place != 'B' && l.place != 'S' && l.place != 'U' && s.kind == string(l.kind)
	if !s.open {
		s.sendPiece()
	}
	if mayBeAlphanumeric(l.unit[0]) && (!s.entities && !s.open || runeCount(l.unit) > 1) {
		s.separate(l.unit)
	}
	if !s.open && l.place != 'O' {
		if s.kind != string(l.kind) {
			s.kind = s.intern(l.kind)
			s.tag = s.kind
			if s.entities {
				s.tag = cmp.Or(entityTag(l.kind), s.kind)
			}
		}
		*spans = append(*spans, Span{Start: len(s.Text), Tag: s.tag})
	}
	s.write(l.unit)
	if l.place != 'O' {
		(*spans)[len(*spans)-1].End = len(s.Text)
	}
	s.open = l.place == 'B' || l.place == 'M' || l.place == 'I'
}
