package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"judou/query/words/internal/rating"
)

// The inputs are far from standard, and no linear rule separates the labels.
func TestFitLearnsAnInteractionOfRawSignals(t *testing.T) {
	rng, examples := rand.New(rand.NewPCG(1, 2)), make([]example, 2000)
	for i := range examples {
		e := &examples[i]
		a, b := rng.IntN(2), rng.IntN(2)
		e.inputs[0], e.inputs[1], e.label, e.weight = float32(100+a), float32(50*b), float32(a^b), 1
	}
	n := fit(slices.Clone(examples))
	for _, e := range examples[:50] {
		var hidden [rating.Hidden]float32
		if odds := n.Odds(&e.inputs, &hidden); odds*(2*e.label-1) < 2 {
			t.Fatalf("%v has the label %v and the log-odds %v", e.inputs[:2], e.label, odds)
		}
	}
}
