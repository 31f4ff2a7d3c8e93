package words

import (
	"slices"
	"unicode/utf8"

	"judou/index"
	"judou/internal/units"
	"judou/store"
)

// A Grade compares the words of one length with a gold lexicon. Not promised.
type Grade struct {
	Length int // 0 for all lengths
	// Gold counts the lexicon's words that the request allows, whether or not they occur.
	Found, Correct, Gold int
}

// Precision is the share of the words found that are gold, or NaN if none was found.
func (g Grade) Precision() float64 { return float64(g.Correct) / float64(g.Found) }

// Recall is the share of the gold words that were found, or NaN if there is none.
func (g Grade) Recall() float64 { return float64(g.Correct) / float64(g.Gold) }

// Grade scores the result's words: all together, and then each length that either side has. Not promised.
func (r *Result) Grade(snapshot *store.Snapshot, gold *index.Lexicon) ([]Grade, error) {
	f, err := newFilter(snapshot, r.request)
	if err != nil {
		return nil, err
	}
	grades := make([]Grade, MaxLength+1)
	for length := range grades {
		grades[length].Length = length
	}
	for w := range gold.Len() {
		if word := gold.Word(w); f.fits(word) && !f.excludes(word) {
			grades[0].Gold++
			grades[utf8.RuneCountInString(word)].Gold++
		}
	}
	for i := range r.Words {
		word := units.Fold(r.Words[i].Text)
		_, correct := gold.Find(word)
		for _, g := range []*Grade{&grades[0], &grades[units.Count(word)]} {
			g.Found++
			if correct {
				g.Correct++
			}
		}
	}
	return slices.DeleteFunc(grades, func(g Grade) bool { return g.Length > 0 && g.Found+g.Gold == 0 }), nil
}
