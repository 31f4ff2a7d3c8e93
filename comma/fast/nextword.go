package fast

import (
	"math/rand/v2"
	"slices"

	"judou/internal/nn"
)

const (
	rivalWords     = 64  // at least, beside the sentence's own
	nextWordWeight = 0.2 // of a word in the loss, where a comma has 1
)

// A wordPredictor has each direction of the word reader pick the word that it reads next,
// from the sentence's words and some of earlier sentences. So unlabelled text teaches grammar.
type wordPredictor struct {
	guesses [2]nn.Linear // from a direction's state to a vector like those of the table
	words   *nn.Param
	rivals  []int32 // words seen lately
	rng     *rand.Rand
}

func newWordPredictor(words, stateSize int, rng *rand.Rand) *wordPredictor {
	return &wordPredictor{
		guesses: [2]nn.Linear{nn.NewLinear(stateSize, slotSize), nn.NewLinear(stateSize, slotSize)},
		words:   nn.NewTable(words, slotSize, 0.05), rivals: make([]int32, 1<<14), rng: rng,
	}
}

func (w *wordPredictor) params() []*nn.Param {
	return slices.Concat(w.guesses[0].Params(), w.guesses[1].Params(), []*nn.Param{w.words})
}

// learn takes the rows of a sentence's words and their states, and adds the states' gradient to dStates.
func (w *wordPredictor) learn(a *nn.Arena, words []int32, states, dStates nn.Matrix) {
	n, size := len(words), states.Cols/2
	candidates := slices.Clone(words)
	for len(candidates) < n+rivalWords || len(candidates)%nn.Block != 0 {
		candidates = append(candidates, w.rivals[w.rng.IntN(len(w.rivals))])
	}
	vectors, transposed, dVectors := a.Unset(len(candidates), slotSize), a.Unset(slotSize, len(candidates)), a.Matrix(len(candidates), slotSize)
	for i, word := range candidates {
		copy(vectors.Row(i), w.words.Row(int(word)))
	}
	vectors.Transpose(transposed)
	for direction, layer := range w.guesses { // leftward, then rightward
		own := func(m nn.Matrix) nn.Matrix { return m.Columns(direction*size, size).Slice(1-direction, n-1) }
		guesses, scores, dGuesses := layer.Forward(a, own(states)), a.Matrix(n-1, len(candidates)), a.Matrix(n-1, slotSize)
		nn.AddProduct(scores, guesses, transposed)
		nn.Exp(scores.Data, scores.Data)
		for i := range scores.Rows {
			crossEntropy(scores.Row(i), i+direction, nextWordWeight)
		}
		nn.AddProduct(dGuesses, scores, vectors)
		nn.AddTransposedProduct(dVectors, scores, guesses)
		layer.Backward(own(states), own(dStates), dGuesses)
	}
	for i, word := range candidates {
		w.words.Learn(int(word), dVectors.Row(i))
	}
	for _, word := range words {
		w.rivals[w.rng.IntN(len(w.rivals))] = word
	}
}
