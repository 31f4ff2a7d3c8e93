// Package segment cuts text into words. A linear model scores each unit's place
// in its word, from the units around it and the dictionary words that cover it.
package segment

import (
	"judou/comma/internal/lexicon"
	"judou/comma/internal/nn"
	"judou/comma/internal/wire"
)

const (
	places  = 4
	slots   = 1 << 18 // features are hashed to these
	rowSize = 1024
)

// A Model is safe for concurrent use.
type Model struct {
	dictionary *lexicon.Dictionary
	weights    nn.Matrix // by slot and place, folded into rows for storage
}

func newModel(d *lexicon.Dictionary) *Model {
	return &Model{d, nn.NewMatrix(slots*places/rowSize, rowSize)}
}

// Write writes the model, without its dictionary.
func (m *Model) Write(w *wire.Writer) { w.Matrix(m.weights) }

// Read reads what Write wrote.
func Read(r *wire.Reader, d *lexicon.Dictionary) *Model {
	m := newModel(d)
	r.Matrix(m.weights)
	return m
}

// Words returns the words of text, as written.
func (m *Model) Words(text string) []string {
	units := lexicon.Units(text)
	var words []string
	start := 0
	for i, place := range bestPlaces(units, m.score(features(m.dictionary, units))) {
		if endsWord(place) {
			words = append(words, text[units[start].Start:units[i].End])
			start = i + 1
		}
	}
	return words
}

func endsWord(p lexicon.Place) bool { return p == lexicon.Last || p == lexicon.Alone }

func (m *Model) score(features [][]uint32) [][places]float32 {
	scores := make([][places]float32, len(features))
	for i, list := range features {
		for _, slot := range list {
			for p, w := range m.weights.Data[slot*places:][:places] {
				scores[i][p] += w
			}
		}
	}
	return scores
}

// mustBreak reports whether no word can hold both units. Commas stand alone, so
// that each can be classified.
func mustBreak(a, b lexicon.Unit) bool {
	return a.End != b.Start || a.Key == '，' || b.Key == '，' || a.Key == '。' || b.Key == '。'
}

// bestPlaces finds the best places that make whole words, by Viterbi's method.
func bestPlaces(units []lexicon.Unit, scores [][places]float32) []lexicon.Place {
	type path struct {
		score float64
		place lexicon.Place
	}
	better := func(a, b path) path {
		if b.score > a.score {
			return b
		}
		return a
	}
	const never = -1e30
	inside, closed := make([]path, len(units)+1), make([]path, len(units)+1)
	inside[0].score = never
	for i, s := range scores {
		if i > 0 && mustBreak(units[i-1], units[i]) {
			inside[i].score = never
		}
		after := func(from path, p lexicon.Place) path { return path{from.score + float64(s[p]), p} }
		inside[i+1] = better(after(closed[i], lexicon.First), after(inside[i], lexicon.Middle))
		closed[i+1] = better(after(closed[i], lexicon.Alone), after(inside[i], lexicon.Last))
	}
	best, from := make([]lexicon.Place, len(units)), closed
	for i := len(units) - 1; i >= 0; i-- {
		best[i] = from[i+1].place
		if from = inside; best[i] == lexicon.First || best[i] == lexicon.Alone {
			from = closed
		}
	}
	return best
}
