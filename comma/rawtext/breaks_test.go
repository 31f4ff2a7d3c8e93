package rawtext

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCheapestAgainstEverySetOfBreaks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	costs := []float64{askedStop, askedSemicolon, askedComma, stopCost, commaCost, markCost, wordCost}
	for range 2000 {
		lengths, places := Lengths{Min: rng.IntN(8), Max: rng.IntN(2) * (7 + rng.IntN(8))}, []place{{}}
		for range 1 + rng.IntN(8) {
			end := places[len(places)-1].nextChars + 1 + rng.IntN(7)
			places = append(places, place{endChars: end, nextChars: end + rng.IntN(2), cost: costs[rng.IntN(len(costs))]})
		}
		total := func(chosen []place) (sum float64) {
			start := 0
			for _, p := range chosen {
				if lengths.Max > 0 && p.endChars-start > lengths.Max {
					return math.Inf(1)
				}
				sum, start = sum+p.cost+lengths.cost(p.endChars-start), p.nextChars
			}
			return sum
		}
		inner, least := places[1:len(places)-1], math.Inf(1)
		for set := range 1 << len(inner) {
			var chosen []place
			for i, p := range inner {
				if set>>i&1 == 1 {
					chosen = append(chosen, p)
				}
			}
			least = min(least, total(append(chosen, places[len(places)-1])))
		}
		if got := total(cheapest(places, lengths)); math.Abs(got-least) > 1e-6 {
			t.Fatalf("%+v, %v: cost %v, want %v", lengths, places, got, least)
		}
	}
}
