package segment

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"

	"judou/comma/internal/lexicon"
)

const (
	epochs = 12
	margin = 24 // by which the right place must win, in updates
)

type example struct {
	units    []lexicon.Unit
	features [][]uint32
	places   []lexicon.Place
}

func newExample(d *lexicon.Dictionary, words []string) example {
	ends, at := map[int]bool{}, 0
	for _, word := range words {
		at += len(word)
		ends[at] = true
	}
	e := example{units: lexicon.Units(strings.Join(words, ""))}
	e.features = features(d, e.units)
	for i, u := range e.units {
		if i+1 == len(e.units) || ends[u.End] || mustBreak(u, e.units[i+1]) {
			n := i + 1 - len(e.places)
			for at := range n {
				e.places = append(e.places, lexicon.PlaceIn(at, n))
			}
		}
	}
	return e
}

// Train learns from segmented sentences, by the averaged perceptron with a margin.
func Train(ctx context.Context, d *lexicon.Dictionary, sentences [][]string, rng *rand.Rand) (*Model, error) {
	examples := make([]example, len(sentences))
	for i, words := range sentences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		examples[i] = newExample(d, words)
	}
	m := newModel(d)
	weights, late, step := m.weights.Data, make([]float64, slots*places), 1.0
	for range epochs {
		for _, i := range rng.Perm(len(examples)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e := examples[i]
			scores := m.score(e.features)
			for u, right := range e.places {
				scores[u][right] -= margin
			}
			for u, got := range bestPlaces(e.units, scores) {
				if got == e.places[u] {
					continue
				}
				for _, slot := range e.features[u] {
					right, wrong := slot*places+uint32(e.places[u]), slot*places+uint32(got)
					weights[right], late[right] = weights[right]+1, late[right]+step
					weights[wrong], late[wrong] = weights[wrong]-1, late[wrong]-step
				}
			}
			step++
		}
	}
	for i, w := range weights {
		weights[i] = float32(math.Round(2*(float64(w)-late[i]/step)) / 2)
	}
	return m, nil
}
