package comma

import (
	"context"
	"errors"
	"iter"
	"math"

	"judou/comma/maxent"
	"judou/internal/parallel"
)

const (
	alphaSteps = 20
	// blendPrecision holds the blend near its default when there is little to tune on.
	blendPrecision = 20
)

// A trial is what tuning needs to know of one sentence.
type trial struct {
	right    [alphaSteps + 1]int // commas that the joint score gets right, for each α
	opinions []opinions
	gold     []Class // for each of the opinions
}

// Tuned returns a copy of the model whose α and blend suit a parser, given its
// output for sentences that neither it nor the model was trained on.
func (m *Model) Tuned(ctx context.Context, examples iter.Seq2[Example, error]) (*Model, error) {
	var all trial
	for one, err := range parallel.InOrder(ctx, examples, func(e Example) (trial, error) { return m.try(e), nil }) {
		if err != nil {
			return nil, err
		}
		for step, right := range one.right {
			all.right[step] += right
		}
		all.opinions, all.gold = append(all.opinions, one.opinions...), append(all.gold, one.gold...)
	}
	if len(all.gold) == 0 {
		return nil, errors.New("the development data has no parsed commas to tune on")
	}
	tuned, best := *m, 0
	for step, right := range all.right {
		if right >= all.right[best] { // of equals, the one that trusts the parser most
			best = step
		}
	}
	tuned.alpha = float64(best) / alphaSteps
	if m.CanBlend() {
		start := defaultBlend
		weights, err := maxent.Minimize(ctx, all.blendLoss, start[:], 100)
		if err != nil {
			return nil, err
		}
		tuned.blend = blendWeights(weights)
	}
	return &tuned, nil
}

func (m *Model) try(e Example) (t trial) {
	if len(e.Parses) == 0 || len(e.Commas) == 0 {
		return t
	}
	c := m.candidates(e.Parses)
	for step := range t.right {
		t.right[step] = countRight(e.guesses(c.joint(float64(step) / alphaSteps)))
	}
	var found []opinions
	if m.CanBlend() {
		found = c.opinions()
	}
	for i, at := range e.match(c.decide(Rules)) {
		if at >= 0 {
			t.gold = append(t.gold, e.Commas[i].Class)
			if m.CanBlend() {
				t.opinions = append(t.opinions, found[at])
			}
		}
	}
	return t
}

// blendLoss is the negative log likelihood of the gold classes, plus a prior around the default.
func (t *trial) blendLoss(x, gradient []float64) (loss float64) {
	for i, w := range x {
		gradient[i] = blendPrecision * (w - defaultBlend[i])
		loss += gradient[i] * (w - defaultBlend[i]) / 2
	}
	for n, gold := range t.gold {
		misses := (*blendWeights)(x).mix(&t.opinions[n])
		loss -= math.Log(misses[gold] + math.SmallestNonzeroFloat64)
		misses[gold]--
		for class, e := range misses {
			gradient[numOpinions+class] += e
			for i := range numOpinions {
				gradient[i] += e * t.opinions[n][i][class]
			}
		}
	}
	return loss
}
