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
	CommaLevel               // and at commas of class SB, and at stops inside quotations
	ClauseLevel              // and at those stops, at semicolons, and at every comma that ends a clause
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

// Lengths bound the characters in a sentence. Zero sets no bound.
type Lengths struct {
	// Min is a wish: a shorter sentence is joined to a neighbour on its line, if Max allows.
	Min int
	// Max is never passed. A longer sentence is cut at its likeliest breaks: a stop
	// inside a quotation, a semicolon, a comma, another mark, a word's edge, or else anywhere.
	Max int
}

// Check returns an error if the lengths are negative or contradict each other.
func (l Lengths) Check() error {
	switch {
	case l.Min < 0 || l.Max < 0:
		return message.BadRequest("{param min-len} and {param max-len} cannot be negative")
	case l.Max > 0 && l.Min > l.Max:
		return message.BadRequest("{param min-len} %d is more than {param max-len} %d", l.Min, l.Max)
	}
	return nil
}

// Sentences splits text. Together the sentences hold all of it but the white
// space between them. None ends inside a 《title》. At [PunctLevel], c may be nil.
func (c *Classifier) Sentences(ctx context.Context, text string, level Level) ([]Sentence, error) {
	return c.SentencesWithin(ctx, text, level, Lengths{})
}

// SentencesWithin is like [Classifier.Sentences], but adds and drops breaks to keep
// to the lengths. Only Max can cut a title. If there is a Max, c must not be nil.
func (c *Classifier) SentencesWithin(ctx context.Context, text string, level Level, lengths Lengths) ([]Sentence, error) {
	if err := lengths.Check(); err != nil {
		return nil, err
	}
	var all []Sentence
	for rest := sentence.Split(text); len(rest) > 0; {
		n := 1 // of the sentences that may be joined
		for lengths.Min > 0 && n < len(rest) && !strings.ContainsAny(text[rest[n-1].End:rest[n].Start], lineEnds) {
			n++
		}
		whole := rest[0]
		whole.End = rest[n-1].End
		whole.Text = text[whole.Start:whole.End]
		parts, err := c.cut(ctx, whole, rest[:n], level, lengths)
		if err != nil {
			return nil, err
		}
		all, rest = append(all, parts...), rest[n:]
	}
	return all, nil
}

const lineEnds = "\n\v\f\r\u0085\u2028\u2029"

// Split cuts one sentence where the level asks. Not promised.
func (c *Classifier) Split(ctx context.Context, s sentence.Sentence, level Level) ([]Sentence, error) {
	return c.cut(ctx, s, []sentence.Sentence{s}, level, Lengths{})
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
