package tree

import "math"

// A Parse is one of a parser's trees for a sentence.
type Parse struct {
	Tree *Node
	// LogProb is ln P(t | s), give or take a constant that the whole list
	// shares. It is −Inf where the parser's score was not finite.
	LogProb float64
}

// A KBest is a parser's trees for one sentence in the parser's own order, which
// need not be that of their probabilities. It is empty if the parser failed.
type KBest []Parse

// First returns the tree that the parser put first, or nil if it failed.
func (k KBest) First() *Node {
	if len(k) == 0 {
		return nil
	}
	return k[0].Tree
}

// Posteriors returns each tree's share of the list's probability, after the
// log probabilities are multiplied by sharpness: 1 takes them as they are, and
// less evens them out. Trees whose score is not finite get nothing, unless no
// tree has a finite one; then all get the same.
func (k KBest) Posteriors(sharpness float64) []float64 {
	best := math.Inf(-1)
	for _, parse := range k {
		if parse.Finite() {
			best = max(best, parse.LogProb)
		}
	}
	shares := make([]float64, len(k))
	total := 0.0
	for i, parse := range k {
		switch {
		case math.IsInf(best, -1):
			shares[i] = 1
		case parse.Finite():
			shares[i] = math.Exp(sharpness*parse.LogProb - sharpness*best)
		}
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// Finite reports whether the parser gave the tree a usable score.
func (p Parse) Finite() bool { return !math.IsInf(p.LogProb, 0) && !math.IsNaN(p.LogProb) }
