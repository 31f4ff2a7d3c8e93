package format

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"judou/internal/char"
	"judou/internal/seq"
)

// A TEI file is an edition: a header, and a text with its editors' corrections,
// variants and notes. The reader keeps what a reader of the edition would read.
// Line and page breaks are those of the printed source, and fall within words.

func isTEI(in *input) bool {
	root := string(localName(firstElement(in.unread)))
	return in.options.Field == "" && (isTEIRoot(root) || strings.EqualFold(root, "teiCorpus"))
}

func isTEIRoot(name string) bool {
	return strings.EqualFold(name, "TEI") || strings.EqualFold(name, "TEI.2")
}

type tei struct {
	flow
	open     []teiElement
	inCorpus bool
	texts    int

	header  teiHeader
	word    openWord
	pending []byte // the content of the open <g>
	glued   bool   // white space before the next text is none

	noting int // the place in open of the <choice> whose fallback is being noted, or 0
	noted  int // the bytes of that so far
}

type teiElement struct {
	name                  string // in lower case
	hidden, aside, header bool
	chosen                bool   // one of its alternatives has been read
	ref                   string // of a <g>
	// fallback reads the content of a choice's first <sic>, <orig> or <abbr>, in case nothing better comes.
	fallback []func() error
}

func readTEI(in *input) error {
	t := &tei{flow: flow{in: in}, open: []teiElement{{}}}
	in.out.open(in.describe("", nil))
	if err := in.scanXML(t, false); err != nil {
		return err
	}
	if len(t.open) > 1 {
		in.account.Note(in.Problem(0, "<%s> never ends; the file may be cut short", t.open[1].name))
	}
	return t.close()
}

func (t *tei) top() *teiElement { return &t.open[len(t.open)-1] }

func (t *tei) tag(g tag, line int) (bool, error) {
	wasNoting := t.noting > 0
	err := t.readTag(g, line)
	if wasNoting && t.noting > 0 {
		g := tag{name: bytes.Clone(g.name), attributes: bytes.Clone(g.attributes), opens: g.opens, closes: g.closes}
		t.note(len(g.name)+len(g.attributes), func() error {
			_, err := t.tag(g, line)
			return err
		})
	}
	return true, err
}

// note adds a step to the open fallback. One that is longer than a passage is cut short, to bound the memory.
func (t *tei) note(size int, step func() error) {
	if t.noted += size; t.noted <= passageSize {
		t.open[t.noting].fallback = append(t.open[t.noting].fallback, step)
	}
}

func (t *tei) readTag(g tag, line int) error {
	var room [16]byte
	name := t.in.out.intern(lowerName(&room, localName(g.name)))
	switch name {
	case "lb", "pb", "cb":
		if !t.top().hidden && g.opens {
			t.wrap()
			t.glued = bytes.Contains(g.attributes, []byte("break")) && g.attribute("break") == "no"
		}
		return nil
	case "anchor", "milestone":
		return nil
	}
	if g.opens {
		if len(t.open) > maxDepth {
			return t.in.tooDeep(line)
		}
		if err := t.enter(name, g, line); err != nil {
			return err
		}
	}
	if !g.closes {
		return nil
	}
	for i := len(t.open) - 1; i > 0; i-- {
		if t.open[i].name == name {
			return t.closeTo(i, line)
		}
	}
	return nil
}

func (t *tei) enter(name string, g tag, line int) error {
	parent := t.top()
	e := teiElement{name: name, aside: parent.aside, header: parent.header || name == "teiheader"}
	e.hidden = parent.hidden || e.header || t.hides(name, g)
	t.open = append(t.open, e)
	switch {
	case e.header:
		t.header.enter(name, g)
	case e.hidden:
	case name == "teicorpus":
		t.inCorpus = true
	case isTEIRoot(name):
		before := t.in.out.documents - bit(t.in.out.begun)
		if err := t.close(); err != nil {
			return err
		}
		t.texts++
		record := ""
		if t.inCorpus || t.texts > 1 || t.in.out.documents > before {
			record = "#" + strconv.Itoa(t.texts)
		}
		t.in.out.open(t.in.describe(record, nil))
		t.in.out.setMeta("id", g.attribute("xml:id", "id"))
		t.header = teiHeader{glyphs: t.header.glyphs}
	case name == "note":
		t.top().aside, t.inAside = true, true
	case name == "g":
		t.top().ref, t.pending = strings.TrimPrefix(g.attribute("ref"), "#"), t.pending[:0]
	case name == "caesura", name == "gap", name == "space" && g.attribute("quantity") != "0":
		t.write([]byte(wideSpace), line)
	case name == "unclear" && g.closes:
		t.write([]byte("□"), line)
	case isWordElement(name) && !e.aside:
		t.word.enter(g, line)
	case isTEIBlock(name):
		return t.endLine()
	}
	return nil
}

// hides reports whether an element is no part of the reading text.
func (t *tei) hides(name string, g tag) bool {
	switch name {
	case "del", "surplus", "rt", "fw", "figdesc", "desc", "index", "metamark", "wit", "witdetail", "listapp", "listwit", "am",
		"facsimile", "standoff", "binaryobject", "interpgrp", "spangrp", "fs", "mulu", "docnumber":
		return true
	case "note": // the small print within a line is the author's or a commentator's
		place := g.attribute("place")
		return !strings.HasPrefix(place, "inline") && place != "interlinear"
	case "app": // one that points at its text repeats it
		return g.attribute("from") != ""
	case "div":
		kind := strings.ToLower(g.attribute("type"))
		return t.inside("back") && (hasAnyPrefix(g.name, "cb:") || kind == "apparatus" || strings.HasSuffix(kind, "notes"))
	case "t", "foreign": // CBETA sets Sanskrit and Pali beside the Chinese
		language := g.attribute("xml:lang")
		return strings.HasPrefix(g.attribute("place"), "foot") || name == "t" && language != "" && !strings.HasPrefix(language, "zh")
	}
	options := t.top()
	if options.name == "rdggrp" && len(t.open) > 2 {
		options = &t.open[len(t.open)-2]
	}
	switch {
	case options.name == "choice" && (name == "sic" || name == "orig" || name == "abbr"):
		if !options.chosen && options.fallback == nil {
			t.noting, t.noted = len(t.open)-1, 0
		}
		return true
	case options.name == "choice", options.name == "app" && (name == "lem" || name == "rdg"):
		wasChosen := options.chosen
		options.chosen = true
		return wasChosen
	}
	return name == "rdg"
}

func (t *tei) inside(name string) bool {
	return slices.ContainsFunc(t.open, func(e teiElement) bool { return e.name == name })
}

func isTEIBlock(name string) bool {
	switch name {
	case "text", "front", "body", "back", "p", "ab", "head", "l", "lg", "item", "list", "label", "row", "cell", "table", "sp", "speaker",
		"stage", "u", "s", "byline", "dateline", "opener", "closer", "salute", "signed", "trailer", "epigraph", "argument", "figure",
		"titlepart", "docauthor", "docimprint", "castitem", "entry", "form", "def", "sense", "juan", "jhead":
		return true
	}
	return strings.HasPrefix(name, "div")
}

func (t *tei) closeTo(depth, line int) error {
	for len(t.open) > depth {
		e := *t.top()
		if e.header {
			t.header.leave(t.open, &t.in.out)
		}
		t.open = t.open[:len(t.open)-1]
		t.inAside = t.top().aside
		if len(t.open) <= t.noting+1 {
			t.noting = 0
		}
		var err error
		switch {
		case e.hidden:
		case e.name == "choice" && !e.chosen:
			err = seq.EachOf(e.fallback, func(step func() error) error { return step() })
		case e.name == "g":
			err = t.characters(t.header.glyph(e.ref, t.pending), line)
		case isWordElement(e.name) && !e.aside:
			t.word.leave(&t.in.out)
			t.asideOpen, t.spaced = false, false
		case isTEIBlock(e.name):
			err = t.endLine()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tei) characters(text []byte, line int) error {
	switch e := t.top(); {
	case e.header:
		t.header.characters(text)
	case t.noting > 0:
		text := bytes.Clone(text)
		t.note(len(text), func() error { return t.characters(text, line) })
	case e.hidden:
	case e.name == "g":
		t.pending = append(t.pending, text[:min(len(text), max(0, maxLabel-len(t.pending)))]...)
	case t.word.depth > 0 && !e.aside:
		return t.word.characters(t.in, text)
	case e.name == "choice" || e.name == "app" || e.name == "subst" || e.name == "rdggrp":
		if !isBlank(text) {
			return t.text(text, line)
		}
	case t.glued:
		trimmed := bytes.TrimLeft(text, " \t\n")
		t.spaced, t.glued = false, len(trimmed) == 0
		return t.text(trimmed, line+bytes.Count(text[:len(text)-len(trimmed)], newline))
	default:
		return t.text(text, line)
	}
	return nil
}

// A teiHeader gathers a text's metadata, and the characters that its <g> elements stand for.
type teiHeader struct {
	text       []byte // of the field that is open
	inField    string
	attributes tag
	best       map[string]rankedValue
	glyphID    string
	property   string
	glyphs     map[string]rankedValue
}

// A rankedValue gives way to one of a higher rank.
type rankedValue struct {
	value string
	rank  int
}

func offer(values *map[string]rankedValue, key, value string, rank int) {
	const most = 1 << 17
	if *values == nil {
		*values = map[string]rankedValue{}
	}
	if value != "" && rank > (*values)[key].rank && len(*values) < most {
		(*values)[key] = rankedValue{value, rank}
	}
}

func (h *teiHeader) enter(name string, g tag) {
	switch name {
	case "char", "glyph":
		h.glyphID = g.attribute("xml:id")
	case "title", "author", "date", "creation", "mapping", "localname", "value":
		if h.inField == "" || h.inField == "creation" {
			h.inField, h.text, h.attributes = name, h.text[:0], tag{attributes: bytes.Clone(g.attributes)}
		}
	}
}

func (h *teiHeader) characters(text []byte) {
	if h.inField != "" && len(h.text)+len(text) < maxLabel/2 {
		h.text = append(h.text, text...)
	}
}

// leave is called at the end of the last of the open elements.
func (h *teiHeader) leave(open []teiElement, w *writer) {
	name := open[len(open)-1].name
	if name == "teiheader" {
		for key, v := range h.best {
			w.setMeta(key, v.value)
		}
	}
	if name != h.inField || name == "" {
		return
	}
	h.inField = ""
	under := func(parent string) bool {
		return slices.ContainsFunc(open, func(e teiElement) bool { return e.name == parent })
	}
	text, g := string(bytes.TrimSpace(h.text)), h.attributes
	switch name {
	case "title", "author":
		if under("titlestmt") { // CBETA gives the canon's title first, and each in two languages
			ofWork := g.attribute("level") == "m" || g.attribute("level") == "a" || g.attribute("type") == "main"
			offer(&h.best, name, text, 1+4*bit(ofWork)+2*bit(char.HasHan(h.text))+bit(strings.HasPrefix(g.attribute("xml:lang"), "zh")))
		}
	case "date", "creation": // the other dates are those of the electronic edition
		date := cmp.Or(g.attribute("when"), text)
		switch {
		case !startsWithYear(date):
		case under("creation"), under("sourcedesc"), under("settingdesc"):
			offer(&h.best, "date", date, 1+bit(!under("sourcedesc")))
		case under("publicationstmt"):
			offer(&h.best, "published", date, 1)
		}
	case "localname":
		h.property = text
	case "value":
		if h.property == "normalized form" {
			offer(&h.glyphs, h.glyphID, text, 1)
		}
	case "mapping":
		if code, err := strconv.ParseUint(strings.TrimPrefix(text, "U+"), 16, 21); err == nil && code > ' ' {
			text = string(rune(code))
		}
		if !strings.ContainsFunc(text, isPrivate) && runeCount([]byte(text)) <= 2 {
			offer(&h.glyphs, h.glyphID, text, 2+bit(strings.EqualFold(g.attribute("type"), "unicode")))
		}
	}
}

func isPrivate(r rune) bool { return unicode.Is(unicode.Co, r) }

// unknownGlyph stands for a character that Unicode lacks.
const unknownGlyph = "〓"

// glyph returns the character for a <g>: its content, unless that is private and the header knows better.
func (h *teiHeader) glyph(id string, content []byte) []byte {
	content = bytes.TrimSpace(content)
	if len(content) > 0 && !bytes.ContainsFunc(content, isPrivate) {
		return content
	}
	return []byte(cmp.Or(h.glyphs[id].value, string(content), unknownGlyph))
}
