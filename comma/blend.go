package comma

import (
	"math"
	"slices"

	"judou/internal/nn"
)

// The joint score gains little, because the classes are defined on trees: a
// classifier that reads them off a tree is as sure on a wrong tree as on a
// right one. Blend instead multiplies three opinions that err in different ways:
//
//   - votes: the tree classifier's answer, averaged over the K trees;
//   - phrases: a network on the tags and small phrases near the comma, averaged likewise;
//   - words: a network on the words and characters, which no parser can mislead.
type opinions [numOpinions]Distribution // as logarithms

const numOpinions = 3

// blendWeights are a power for each opinion, and then a bias for each class.
type blendWeights [numOpinions + NumClasses]float64

// defaultBlend is, rounded, what suits the Berkeley parser on the MCTB development set.
var defaultBlend = blendWeights{0.18, 0.45, 0.5}

const (
	sharpness = 0.3  // a parser is too sure of its best tree, so its probabilities are evened out
	floor     = 0.02 // added to each vote, since all K trees can be wrong
	tiny      = 1e-6 // keeps a logarithm finite
)

func (w *blendWeights) mix(o *opinions) (d Distribution) {
	for class := range d {
		d[class] = w[numOpinions+class]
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

// opinions returns the opinions on each comma.
func (c *candidates) opinions() []opinions {
	first := c.outline(0)
	all := make([]opinions, len(first.sites))
	shares := c.parses.Posteriors(sharpness)
	var f featureList
	for i, s := range first.sites {
		f = f[:0]
		first.addText(&f, s)
		text := len(f)
		first.addBags(&f, s)
		words := c.model.words.Probabilities(f)

		var votes, phrases Distribution
		var seen []phraseView // most of the K trees agree near any one comma
		for t, share := range shares {
			if share == 0 || !c.comparable(t) {
				continue
			}
			near := c.outline(t).near(c.outline(t).sites[i])
			at := slices.IndexFunc(seen, func(v phraseView) bool { return v.near.equal(near) })
			if at < 0 {
				f = f[:text]
				near.addPhrases(&f)
				seen = append(lastFew(seen), phraseView{near, c.model.phrases.Probabilities(f)})
				at = len(seen) - 1
			}
			for class := range votes {
				votes[class] += share * c.classesIn(t)[i][class]
				phrases[class] += share * seen[at].classes[class]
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

// A phraseView is the phrase network's answer for one reading of a comma's surroundings.
type phraseView struct {
	near    *surroundings
	classes []float64
}

// blend decides the commas, and then chooses the tree that agrees with most of
// them; of several, the likeliest.
func (c *candidates) blend() Decision {
	var classes []Distribution
	for _, o := range c.opinions() {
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
