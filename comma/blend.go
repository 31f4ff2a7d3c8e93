package comma

import (
	"context"
	"iter"
	"math"

	"judou/comma/maxent"
	"judou/internal/message"
	"judou/internal/nn"
	"judou/internal/parallel"
)

// The joint score gains little, because the classes are defined on trees: a
// classifier that reads them off a tree is as sure on a wrong tree as on a
// right one. Blend instead multiplies three estimates that err in different ways:
//
//   - votes: the tree classifier's answer, averaged over the K trees;
//   - phrases: a network on the tags and small phrases near the comma, averaged likewise;
//   - words: a network on the words and characters, which no parser can mislead.
type estimates [numEstimates]Distribution // as logarithms

const numEstimates = 3

// blendWeights are a power for each estimate, and then a bias for each class.
type blendWeights [numEstimates + NumClasses]float64

// defaultBlend is, rounded, what suits the Berkeley parser on the MCTB development set.
var defaultBlend = blendWeights{0.18, 0.45, 0.5}

const (
	sharpness = 0.3  // a parser is too sure of its best tree, so its probabilities are evened out
	floor     = 0.02 // added to each vote, since all K trees can be wrong
	tiny      = 1e-6 // keeps a logarithm finite
)

func (w *blendWeights) mix(o *estimates) (d Distribution) {
	for class := range d {
		d[class] = w[numEstimates+class]
		for i := range o {
			d[class] += w[i] * o[i][class]
		}
	}
	nn.Softmax(d[:])
	return d
}

// comparable reports whether tree t has the commas of the first tree. It can
// lack them if the parser cut the words another way.
func (c *candidates) comparable(t int) bool {
	return len(c.outline(t).sites) == len(c.outline(0).sites)
}

// estimates returns the three estimates for each comma.
func (c *candidates) estimates() []estimates {
	first := c.outline(0)
	all := make([]estimates, len(first.sites))
	shares := c.parses.Posteriors(sharpness)
	var f featureList
	for i, s := range first.sites {
		f = f[:0]
		first.addText(&f, s)
		text := len(f)
		first.addBags(&f, s)
		words := c.model.words.Probabilities(f)

		var votes, phrases Distribution
		seen := map[surroundings][]float64{} // most of the K trees agree near any one comma
		for t, share := range shares {
			if share == 0 || !c.comparable(t) {
				continue
			}
			o := c.outline(t)
			near := o.near(o.sites[i])
			if seen[near] == nil {
				f = f[:text]
				o.addPhrases(&f, o.sites[i])
				seen[near] = c.model.phrases.Probabilities(f)
			}
			answer := seen[near]
			for class := range votes {
				votes[class] += share * c.classesIn(t)[i][class]
				phrases[class] += share * answer[class]
			}
		}
		for class := range votes {
			all[i][0][class] = math.Log(votes[class] + floor)
			all[i][1][class] = math.Log(phrases[class] + tiny)
			all[i][2][class] = math.Log(words[class] + tiny)
		}
	}
	return all
}

// blend decides the commas, and then chooses the tree that agrees with most of
// them; of several, the likeliest.
func (c *candidates) blend() Decision {
	var classes []Distribution
	for _, o := range c.estimates() {
		classes = append(classes, c.model.blend.mix(&o))
	}
	best, mostAgreed := 0, -1
	for t, parse := range c.parses {
		if len(classes) == 0 || !c.comparable(t) {
			continue
		}
		agreed := 0
		for i, own := range c.classesIn(t) {
			if own.Best() == classes[i].Best() {
				agreed++
			}
		}
		if agreed > mostAgreed || agreed == mostAgreed && parse.LogProb > c.parses[best].LogProb {
			best, mostAgreed = t, agreed
		}
	}
	return c.decision(best, classes)
}

const (
	alphaSteps = 20
	// blendPrecision holds the blend near its default when there is little to tune on.
	blendPrecision = 20
)

// tuningData is what tuning needs to know of one sentence, or of all.
type tuningData struct {
	right     [alphaSteps + 1]int // commas that the joint score gets right, for each α
	estimates []estimates
	gold      []Class // for each of the estimates
}

// Tuned returns a copy of the model whose α and blend suit a parser, given its
// output for sentences that neither it nor the model was trained on. Not promised.
func (m *Model) Tuned(ctx context.Context, examples iter.Seq2[Example, error]) (*Model, error) {
	var all tuningData
	for one, err := range parallel.InOrder(ctx, examples, func(e Example) (tuningData, error) { return m.measure(e), nil }) {
		if err != nil {
			return nil, err
		}
		for step, right := range one.right {
			all.right[step] += right
		}
		all.estimates, all.gold = append(all.estimates, one.estimates...), append(all.gold, one.gold...)
	}
	if len(all.gold) == 0 {
		return nil, message.Errorf("the development data has no parsed commas to tune on")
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

func (m *Model) measure(e Example) (t tuningData) {
	if len(e.Parses) == 0 || len(e.Commas) == 0 {
		return t
	}
	c := m.candidates(e.Parses)
	for step := range t.right {
		t.right[step] = countRight(e.guesses(c.joint(float64(step) / alphaSteps)))
	}
	var found []estimates
	if m.CanBlend() {
		found = c.estimates()
	}
	for i, at := range e.match(c.decide(Rules)) {
		if at >= 0 {
			t.gold = append(t.gold, e.Commas[i].Class)
			if m.CanBlend() {
				t.estimates = append(t.estimates, found[at])
			}
		}
	}
	return t
}

// blendLoss is the negative log likelihood of the gold classes, plus a prior around the default.
func (t *tuningData) blendLoss(x, gradient []float64) (loss float64) {
	for i, w := range x {
		gradient[i] = blendPrecision * (w - defaultBlend[i])
		loss += gradient[i] * (w - defaultBlend[i]) / 2
	}
	for n, gold := range t.gold {
		residuals := (*blendWeights)(x).mix(&t.estimates[n])
		loss -= math.Log(residuals[gold] + math.SmallestNonzeroFloat64)
		residuals[gold]--
		for class, e := range residuals {
			gradient[numEstimates+class] += e
			for i := range numEstimates {
				gradient[i] += e * t.estimates[n][i][class]
			}
		}
	}
	return loss
}
