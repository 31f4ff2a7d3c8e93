package rawtext

import (
	"context"
	"slices"
	"strings"

	"judou/comma"
	"judou/comma/internal/lexicon"
	"judou/comma/sentence"
	"judou/internal/message"
)

// A Level says where sentences end.
type Level int

// The levels.
const (
	PunctLevel  Level = iota // where package sentence ends them; needs no model
	CommaLevel               // and at commas of class SB
	ClauseLevel              // and instead at every comma that ends a stretch with a predicate of its own
)

// ParseLevel returns the level named punct, comma or clause. Not promised.
func ParseLevel(name string) (Level, error) {
	if i := slices.Index([]string{"punct", "comma", "clause"}, strings.ToLower(strings.TrimSpace(name))); i >= 0 {
		return Level(i), nil
	}
	return 0, message.BadRequest("%q is not a level; use punct, comma or clause", name)
}

// Breaks reports whether a sentence ends at the comma, and how probable that is if so.
func (c Comma) Breaks(level Level) (probability float64, breaks bool) {
	if level == ClauseLevel {
		return c.Clause, c.Clause > 0.5
	}
	return c.Probability, level == CommaLevel && c.Class == comma.SB
}

// A Sentence is a stretch of text with its place.
type Sentence struct {
	sentence.Sentence
	Comma *Comma // that ends it, or nil if its punctuation alone does
}

// Sentences splits text. Together the sentences hold all of it but the white
// space between them. At [PunctLevel], c may be nil.
func (c *Classifier) Sentences(ctx context.Context, text string, level Level) ([]Sentence, error) {
	var all []Sentence
	for s := range sentence.All(text) {
		parts, err := c.Split(ctx, s, level)
		if err != nil {
			return nil, err
		}
		all = append(all, parts...)
	}
	return all, nil
}

// wholeNumbers hides the full-width comma of 100，000, which must end nothing.
// A soft hyphen, which models ignore, pads the ASCII comma to keep every offset.
func wholeNumbers(text string) string {
	for at := 0; ; at += len("，") {
		next := strings.Index(text[at:], "，")
		if next < 0 {
			return text
		}
		at += next
		if before, after := text[:at], text[at+len("，"):]; lexicon.PartsThousands(before, after) {
			text = before + "\u00AD," + after
		}
	}
}

// Split cuts one sentence at the commas that the level asks for. Not promised.
func (c *Classifier) Split(ctx context.Context, s sentence.Sentence, level Level) ([]Sentence, error) {
	if level == PunctLevel {
		return []Sentence{{Sentence: s}}, ctx.Err()
	}
	commas, err := c.commasAs(ctx, s, wholeNumbers(s.Text))
	commas = slices.DeleteFunc(commas, func(c Comma) bool {
		_, breaks := c.Breaks(level)
		return !breaks
	})
	offsets := make([]int, len(commas))
	for i := range commas {
		offsets[i] = commas[i].Offset - s.Start
	}
	var parts []Sentence
	for _, part := range s.BreakAfter(offsets...) {
		parts = append(parts, Sentence{Sentence: part})
		for ; len(commas) > 0 && commas[0].Offset < part.End; commas = commas[1:] {
			parts[len(parts)-1].Comma = &commas[0]
		}
	}
	return parts, err
}
