package rawtext

import (
	"context"
	"slices"

	"judou/comma"
	"judou/comma/internal/lexicon"
	"judou/internal/message"
	"judou/internal/parallel"
)

// Evaluate scores the classifier on the raw text of labelled sentences: on the
// lines, one for each sentence, or if they are nil on the sentences' joined words.
// A comma that it does not find counts as wrong. Not promised.
func (c *Classifier) Evaluate(ctx context.Context, setting string, gold []comma.Labelled, lines []string) (comma.Scores, error) {
	sentences := slices.DeleteFunc(slices.Clone(gold), func(s comma.Labelled) bool { return len(s.Words) == 0 })
	if lines != nil && len(lines) != len(sentences) {
		return comma.Scores{}, message.Errorf("the raw text has %d lines, for %d gold trees; it needs one for each", len(lines), len(sentences))
	}
	guesses := make([][]comma.Guess, len(sentences))
	err := parallel.Each(ctx, len(sentences), func(_, i int) (err error) {
		s, text := sentences[i], comma.Text(sentences[i].Words)
		if lines != nil {
			if lexicon.CountChars(lines[i]) != lexicon.CountChars(text) {
				return message.Errorf("%s:%d: this tree is of %.20q, but the raw text has %.20q; the two need the same sentences in the same order", s.File, s.Line, text, lines[i])
			}
			text = lines[i]
		}
		guesses[i], err = c.guesses(ctx, s, text)
		return err
	})
	if err == nil && len(slices.Concat(guesses...)) == 0 {
		err = message.Errorf("the gold trees have no commas to score")
	}
	return comma.Score(setting, guesses, nil), err
}

func (c *Classifier) guesses(ctx context.Context, gold comma.Labelled, text string) ([]comma.Guess, error) {
	classes := map[int]comma.Class{}
	err := c.Classify(ctx, text, func(offset int, class comma.Class) { classes[lexicon.CountChars(text[:offset])] = class })
	guesses := make([]comma.Guess, len(gold.Commas))
	for i, right := range gold.Commas {
		guesses[i] = comma.Guess{Gold: right.Class, Class: comma.Missed}
		if class, found := classes[lexicon.CountChars(gold.Words[:right.Token]...)]; found {
			guesses[i].Class = class
		}
	}
	return guesses, err
}
