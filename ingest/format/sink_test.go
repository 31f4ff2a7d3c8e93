package format

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// A gathered document has its passages joined, and its spans as "word/tag".
type gathered struct {
	Document
	text             string
	tokens, entities []string
	places           []Anchor // of each character, but for Offset
}

// A gatherer is a Sink that refuses whatever breaks the promises of a Passage.
type gatherer struct {
	docs     []*gathered
	suffixes map[string]bool
	open     bool
	text     strings.Builder
	largest  int
}

func (g *gatherer) Begin(d Document) error {
	if g.open || g.suffixes[d.Suffix] || d.Format == "" || d.Encoding == "" || !utf8.ValidString(d.Suffix) {
		panic(fmt.Sprintf("bad Begin: %+v", d))
	}
	g.open, g.suffixes[d.Suffix] = true, true
	g.docs = append(g.docs, &gathered{Document: d})
	g.text.Reset()
	return nil
}

func (g *gatherer) End() error {
	g.open, g.docs[len(g.docs)-1].text = false, g.text.String()
	return nil
}

func (g *gatherer) Text(p Passage) error {
	if !g.open || !utf8.Valid(p.Text) || !bytes.HasSuffix(p.Text, newline) || bytes.Contains(p.Text, []byte("\r")) ||
		len(p.Anchors) == 0 || p.Anchors[0].Offset != 0 {
		panic(fmt.Sprintf("bad passage %q with anchors %v", p.Text, p.Anchors))
	}
	doc := g.docs[len(g.docs)-1]
	g.text.Write(p.Text)
	g.largest = max(g.largest, len(p.Text))
	doc.tokens = append(doc.tokens, spell(p.Text, p.Tokens, false)...)
	doc.entities = append(doc.entities, spell(p.Text, p.Entities, true)...)
	var at Anchor
	for offset, r := range string(p.Text) {
		if len(p.Anchors) > 0 && p.Anchors[0].Offset == offset {
			at, p.Anchors = p.Anchors[0], p.Anchors[1:]
		}
		if at.Line < 1 || at.Column < 1 {
			panic(fmt.Sprintf("bad anchor %v", at))
		}
		doc.places = append(doc.places, Anchor{Line: at.Line, Column: at.Column})
		if at.Column++; r == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
	if len(p.Anchors) > 0 {
		panic(fmt.Sprintf("anchors out of order or within a character of %q: %v", p.Text, p.Anchors))
	}
	return nil
}

func spell(text []byte, spans []Span, mayOverlap bool) (words []string) {
	least := 0
	for _, s := range spans {
		word := string(text[s.Start:s.End])
		if s.Start < least || word == "" || strings.Contains(word, "\n") || !utf8.ValidString(word) {
			panic(fmt.Sprintf("bad span %v of %q", s, text))
		}
		if least = s.End; mayOverlap {
			least = s.Start
		}
		if s.Tag != "" {
			word += "/" + s.Tag
		}
		words = append(words, word)
	}
	return words
}

// placeOf returns the line and column of a string's first occurrence.
func (d *gathered) placeOf(s string) [2]int {
	at := d.places[utf8.RuneCountInString(d.text[:strings.Index(d.text, s)])]
	return [2]int{at.Line, at.Column}
}

// texts shows every document's text, with | between documents.
func (g *gatherer) texts() string {
	var texts []string
	for _, d := range g.docs {
		texts = append(texts, d.text)
	}
	return strings.Join(texts, "|")
}

func tryRead(t testing.TB, name, content string, opts Options) (*gatherer, Account, error) {
	g := &gatherer{suffixes: map[string]bool{}}
	account, err := Read(t.Context(), strings.NewReader(content), name, opts, g)
	if err == nil && g.open {
		t.Fatal("the last document has no End")
	}
	return g, account, err
}

func read(t testing.TB, name, content string, opts Options) (*gatherer, Account) {
	t.Helper()
	g, account, err := tryRead(t, name, content, opts)
	if err != nil {
		t.Fatalf("%v, reading %.300q", err, content)
	}
	return g, account
}

func wantError(t *testing.T, name, content string, opts Options, parts ...string) {
	t.Helper()
	_, _, err := tryRead(t, name, content, opts)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%.80q: got the error %v, want one with %q", content, err, part)
		}
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if g, w := fmt.Sprintf("%q", fmt.Sprint(got)), fmt.Sprintf("%q", fmt.Sprint(want)); g != w {
		t.Errorf("%s:\n got %.1000s\nwant %.1000s", what, g, w)
	}
}

func encode(t testing.TB, text, encoding string) string {
	t.Helper()
	enc, err := htmlindex.Get(encoding)
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasPrefix(encoding, "utf") {
		text = "\uFEFF" + text
	}
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// lower sets a limit for the rest of a test.
func lower[T any](t testing.TB, limit *T, value T) {
	old := *limit
	*limit = value
	t.Cleanup(func() { *limit = old })
}
