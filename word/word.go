// Package word cuts Chinese text into words and tags their parts of speech.
//
// [Builtin] follows the Chinese Treebank's standard, in both scripts. [Train]
// learns any other standard from segmented text, and [Model.Adapt] learns a
// corpus's own names and terms from its raw text.
//
// Words tile each line, and hold no white space. Each line is cut by itself, and
// the same way on every machine. A run of digits or of Latin letters is never cut.
package word

import (
	"slices"
	"strings"
	"unicode/utf8"

	"judou/internal/char"
)

// A Word is a word and its tag, which is empty if it has none.
type Word struct {
	Text string
	Tag  string
}

// A Span is a word at its place in a text, which must be under 2 GiB.
type Span struct {
	Start, End int32
	Tag        uint8 // an index in [Model.Tags]; 0 if the word was not tagged
}

// Words returns the words of text, as written, with their tags. For many texts, a
// [Cutter] is quicker.
func (m *Model) Words(text string) []Word {
	spans := m.NewCutter().CutAndTag(text)
	words := make([]Word, len(spans))
	for i, s := range spans {
		words[i] = Word{text[s.Start:s.End], m.tagName(s.Tag)}
	}
	return words
}

func (m *Model) tagName(tag uint8) string {
	if int(tag) >= len(m.tags) {
		return ""
	}
	return m.tags[tag]
}

// A Cutter applies a model. It keeps its scratch space, so that cutting allocates
// nothing once it has seen a long text. It serves one goroutine, and each result
// lasts until its next call.
type Cutter struct {
	model *Model
	lattice
	folded  folded
	tagging bool
	gaps    []gapFeatures
	scores  []score
	best    []path
	bounds  []int32
	tokens  []token
	spans   []Span
}

// NewCutter returns a Cutter that uses m.
func (m *Model) NewCutter() *Cutter { return &Cutter{model: m} }

// Cut returns the words of text, which may have many lines, as offsets in bytes.
// A variation selector or format character goes with the word that it follows.
func (c *Cutter) Cut(text string) []Span { return c.cutString(text, false) }

// CutAndTag is like Cut, and also tags the words.
func (c *Cutter) CutAndTag(text string) []Span { return c.cutString(text, true) }

// CutUnits is like Cut, for text that is already folded and in UTF-16, as an index
// holds it. The offsets count units.
func (c *Cutter) CutUnits(text []uint16) []Span { return c.cut(text, false) }

// CutAndTagUnits is like CutUnits, and also tags the words.
func (c *Cutter) CutAndTagUnits(text []uint16) []Span { return c.cut(text, true) }

func (c *Cutter) cutString(text string, tag bool) []Span {
	c.folded.set(text)
	spans, starts := c.cut(c.folded.units, tag), c.folded.starts
	for i := range spans {
		spans[i].Start, spans[i].End = starts[spans[i].Start], starts[spans[i].End]
	}
	return spans
}

func (c *Cutter) cut(text []uint16, tag bool) []Span {
	c.spans, c.tagging = c.spans[:0], tag && len(c.model.tags) > 0
	for at := 0; at < len(text); {
		at = c.read(c.model.alphabet, text, at)
		if c.end() == margin {
			continue
		}
		first := len(c.spans)
		c.cutLine(text)
		if c.tagging {
			c.fixTags(text, c.spans[first:])
			c.tagLine(c.spans[first:])
		}
	}
	return c.spans
}

// TagUnits sets the tags of given words, which lie in order in folded text.
func (c *Cutter) TagUnits(text []uint16, words []Span) {
	for len(words) > 0 && len(c.model.tags) > 0 {
		n := c.tokenize(text, words)
		c.fixTags(text, words[:n])
		c.tagLine(words[:n])
		words = words[n:]
	}
}

// tokenize sets c.tokens to those of the words that are on the first one's line,
// and returns their number.
func (c *Cutter) tokenize(text []uint16, words []Span) int {
	endsLine := func(u uint16) bool { return c.model.alphabet[u].kind == kindLineEnd }
	c.tokens = append(c.tokens[:0], token{}, token{})
	for i, w := range words {
		if i == maxLine || i > 0 && slices.ContainsFunc(text[words[i-1].End:w.Start], endsLine) {
			return i
		}
		c.read(c.model.alphabet, text[w.Start:w.End], 0)
		c.tokens = c.model.appendToken(c.tokens, c.symbols[margin:max(c.end(), margin+1)])
	}
	return len(words)
}

// Tag sets the tags of a sentence's words.
func (c *Cutter) Tag(words []Word) {
	c.folded.units, c.spans = join(c.folded.units[:0], c.spans[:0], words)
	c.TagUnits(c.folded.units, c.spans)
	for i, s := range c.spans {
		words[i].Tag = c.model.tagName(s.Tag)
	}
}

// splitAtBreaks returns the words with none that is empty once folded, or holds a
// break. The parts of such a word keep its tag.
func splitAtBreaks(words []Word) []Word {
	isBreak := func(r rune) bool { return char.ClassOf(r) == char.Break }
	parts := make([]Word, 0, len(words))
	for _, w := range words {
		for part := range strings.FieldsFuncSeq(char.FoldString(strings.ToValidUTF8(w.Text, string(utf8.RuneError))), isBreak) {
			parts = append(parts, Word{part, w.Tag})
		}
	}
	return parts
}
