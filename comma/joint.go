package comma

import (
	"fmt"
	"math"
	"slices"

	"judou/comma/tree"
)

// DefaultAlpha is the α of a model that has not been tuned.
const DefaultAlpha = 0.5

// CheckAlpha returns an error unless α lies in 0 to 1.
func CheckAlpha(alpha float64) error {
	if !(0 <= alpha && alpha <= 1) {
		return fmt.Errorf("alpha must lie in 0 to 1, not %v", alpha)
	}
	return nil
}

// joint chooses the tree and classes that maximise the paper's score,
//
//	(1 − α) log P(c | t, s) + α log P(t | s).
//
// A tree whose own score is not finite is chosen only if all are like it.
func (c *candidates) joint(alpha float64) Decision {
	scored := slices.ContainsFunc(c.parses, tree.Parse.Finite)
	best, bestScore := 0, math.Inf(-1)
	for t, parse := range c.parses {
		if scored && !parse.Finite() {
			continue
		}
		score := 0.0
		for _, classes := range c.classesIn(t) {
			score += (1 - alpha) * math.Log(slices.Max(classes[:]))
		}
		if scored {
			score += alpha * parse.LogProb
		}
		if score > bestScore {
			best, bestScore = t, score
		}
	}
	return c.decision(best, c.classesIn(best))
}
