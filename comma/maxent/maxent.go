// Package maxent has two classifiers over named yes-or-no features: a
// maximum-entropy [Model], and a [Network] that puts a hidden layer before one.
// Training gives the same weights, bit for bit, on any number of cores.
package maxent

import (
	"fmt"
	"math"
	"slices"
)

// MaxClasses is the most classes that a classifier can have. A row of this
// many sums stays in registers, which is where training gets its speed.
const MaxClasses = 8

// A row holds one number for each class.
type row = [MaxClasses]float64

func checkClasses(n int) error {
	if n < 2 || n > MaxClasses {
		return fmt.Errorf("a classifier needs 2 to %d classes, not %d", MaxClasses, n)
	}
	return nil
}

// A vocabulary numbers features from 1. Id 0 is the bias, which every example has.
type vocabulary struct {
	features []string
	ids      map[string]int
}

func vocabularyOf(features []string) vocabulary {
	v := vocabulary{features, make(map[string]int, len(features))}
	for i, feature := range features {
		v.ids[feature] = i + 1
	}
	return v
}

func (v vocabulary) size() int { return len(v.features) + 1 }

// each calls use for the bias and for each known feature.
func (v vocabulary) each(features []string, use func(id int)) {
	use(0)
	for _, feature := range features {
		if id, ok := v.ids[feature]; ok {
			use(id)
		}
	}
}

// A Model is a maximum-entropy classifier. It is safe for concurrent use.
type Model struct {
	vocabulary
	classes int
	weights []float32 // for each id, one for each class
}

// Classes returns the number of classes.
func (m *Model) Classes() int { return m.classes }

// Probabilities returns the probability of each class. Features that training
// did not see are ignored.
func (m *Model) Probabilities(features []string) []float64 {
	scores := make([]float64, m.classes)
	m.each(features, func(id int) {
		for c, w := range m.weights[id*m.classes:][:m.classes] {
			scores[c] += float64(w)
		}
	})
	Softmax(scores)
	return scores
}

// Softmax turns scores into probabilities in place, and returns the logarithm
// of the sum of their exponentials.
func Softmax(scores []float64) float64 {
	best := slices.Max(scores)
	total := 0.0
	for c, score := range scores {
		scores[c] = math.Exp(score - best)
		total += scores[c]
	}
	for c := range scores {
		scores[c] /= total
	}
	return best + math.Log(total)
}
