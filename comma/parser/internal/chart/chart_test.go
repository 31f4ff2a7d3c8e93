package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"judou/internal/nn"
)

var small = &Grammar{Phrases: []Label{{1, 1, Top}, {1, 2, 2}, {3, 5, Top}}, Leaves: []int{Transparent, 3}}

// allTrees lists every tree over words i to j−1.
func allTrees(i, j int) (trees []*Node) {
	if j == i+1 {
		return []*Node{{0, i, j, nil}, {1, i, j, nil}}
	}
	var extend func(children []*Node, at int)
	extend = func(children []*Node, at int) {
		for l := 0; at == j && l < len(small.Phrases); l++ {
			trees = append(trees, &Node{l, i, j, children})
		}
		for end := at + 1; end <= j && end-at < j-i; end++ {
			for _, child := range allTrees(at, end) {
				extend(append(slices.Clone(children), child), end)
			}
		}
	}
	extend(nil, i)
	return trees
}

func TestChartMatchesEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 15 {
		var a nn.Arena
		n := 1 + round%5
		s := Scores{a.Matrix(n, 8), a.Matrix(Span(0, n+1), 8), a.Matrix(n+1, FenceScores)}
		for _, m := range s.Parts() {
			for i := range m.Data {
				m.Data[i] = float32(rng.NormFloat64()) * float32(1+round/5)
			}
		}
		c, want, sampled := New(&a, small, s), s.Zeros(&a), s.Zeros(&a)
		var logProbs []float64
		total := 0.0
		for _, tree := range allTrees(0, n) {
			p := math.Exp(c.LogProb(tree))
			logProbs, total = append(logProbs, c.LogProb(tree)), total+p
			small.EachPart(want, tree, func(v *float32) { *v += float32(p) })
		}
		if math.Abs(total-1) > 1e-3 {
			t.Fatalf("%d words: probabilities sum to %g", n, total)
		}
		slices.Sort(logProbs)
		slices.Reverse(logProbs)
		best := c.Best(60)
		if len(best) != min(60, len(logProbs)) {
			t.Fatalf("%d words: %d best trees", n, len(best))
		}
		for i, tree := range best {
			if math.Abs(c.LogProb(tree)-logProbs[i]) > 1e-3 {
				t.Fatalf("%d words: tree %d has %g, not %g", n, i, c.LogProb(tree), logProbs[i])
			}
		}
		for _, tree := range c.Sample(2000, rng) {
			small.EachPart(sampled, tree, func(v *float32) { *v += 1.0 / 2000 })
		}
		for part, m := range c.Marginals().Parts() {
			for i, got := range m.Data {
				w, drawn := want.Parts()[part].Data[i], sampled.Parts()[part].Data[i]
				if math.Abs(float64(got-w)) > 2e-3 || math.Abs(float64(drawn-w)) > 0.08 {
					t.Fatalf("%d words: part %d.%d has marginal %g and share of samples %g, not %g", n, part, i, got, drawn, w)
				}
			}
		}
	}
}
