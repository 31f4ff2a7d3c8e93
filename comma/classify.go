package comma

import (
	"math"
	"slices"
	"strings"

	"judou/comma/tree"
	"judou/internal/message"
)

// A Method is a way to get from a sentence's trees to the classes of its commas.
type Method string

// The methods.
const (
	// Auto is TopTree for a lone tree with no score, which it takes to be
	// right, and otherwise the best method that the model has.
	Auto    Method = ""
	Rules   Method = "rules" // the rules on the first tree; needs no model
	TopTree Method = "top"   // the tree classifier on the first tree
	Joint   Method = "joint" // the paper's: the tree and classes with the highest joint score
	Blend   Method = "blend" // all the trees' votes, weighed against the words and phrases around the comma
)

// ParseMethod returns the method with this name. Not promised.
func ParseMethod(name string) (Method, error) {
	if method := Method(strings.ToLower(name)); slices.Contains([]Method{Auto, Rules, TopTree, Joint, Blend}, method) {
		return method, nil
	}
	return "", message.BadRequest("%q is not a method for trees; use rules, top, joint or blend", name)
}

// A Prediction is the class that a method gives a comma.
type Prediction struct {
	Position
	Class Class
	// Probability is the method's own estimate. That of Blend allows for the
	// parser's mistakes; the others take the chosen tree to be right.
	Probability float64
}

// A Decision is what a method makes of a sentence.
type Decision struct {
	Tree   *tree.Node // the tree that it chose; nil if the parser failed
	Commas []Prediction
}

// WithAlpha returns a copy of the model that uses this α in the joint score.
func (m *Model) WithAlpha(alpha float64) (*Model, error) {
	changed := *m
	changed.alpha = alpha
	return &changed, CheckAlpha(alpha)
}

// Check returns an error if the model cannot use the method. A nil model has Rules alone. Not promised.
func (m *Model) Check(method Method) error {
	switch known, err := ParseMethod(string(method)); {
	case err != nil || known != method:
		return message.BadRequest("%q is not a method", method)
	case m == nil && method != Auto && method != Rules:
		return message.BadRequest("the method %s needs a model; make one with \"{op comma train}\" and pass it as {param model}", method)
	case method == Blend && !m.CanBlend():
		return message.BadRequest("the method blend needs a model trained on all features; train it again without {param tree-only}")
	}
	return nil
}

// bestMethod returns the method to use on a parser's output, or else on gold trees.
func (m *Model) bestMethod(parsed bool) Method {
	all := m.Methods(parsed)
	return all[len(all)-1]
}

// Classify gives a class to each comma of the sentence that the trees are for.
// Its only errors are those of [Model.Check].
func (m *Model) Classify(parses tree.KBest, method Method) (Decision, error) {
	if err := m.Check(method); err != nil {
		return Decision{}, err
	}
	return m.candidates(parses).decide(method), nil
}

// candidates are a sentence's trees, with a cache of their outlines and classes.
type candidates struct {
	model    *Model
	parses   tree.KBest
	outlines []*outline
	classes  [][]Distribution // P(c | t, s) for each tree and comma
}

func (m *Model) candidates(parses tree.KBest) *candidates {
	return &candidates{m, parses, make([]*outline, len(parses)), make([][]Distribution, len(parses))}
}

func (c *candidates) outline(t int) *outline {
	if c.outlines[t] == nil {
		c.outlines[t] = outlineOf(c.parses[t].Tree)
	}
	return c.outlines[t]
}

func (c *candidates) classesIn(t int) []Distribution {
	if o := c.outline(t); c.classes[t] == nil {
		var f featureList
		for _, s := range o.sites {
			f = f[:0]
			o.addFeatures(&f, s, TreeFeatures)
			c.classes[t] = append(c.classes[t], Distribution(c.model.tree.Probabilities(f)))
		}
	}
	return c.classes[t]
}

func (c *candidates) decide(method Method) Decision {
	if len(c.parses) == 0 {
		return Decision{}
	}
	if method == Auto {
		method = c.model.bestMethod(true)
		if c.model != nil && isLoneTree(c.parses) {
			method = TopTree
		}
	}
	switch method {
	case TopTree:
		return c.decision(0, c.classesIn(0))
	case Joint:
		return c.joint(c.model.alpha)
	case Blend:
		return c.blend()
	}
	classes := make([]Distribution, len(c.outline(0).sites))
	for i, s := range c.outline(0).sites {
		classes[i][s.ruleClass()] = 1
	}
	return c.decision(0, classes)
}

func isLoneTree(parses tree.KBest) bool { return len(parses) == 1 && parses[0].LogProb == 0 }

func (c *candidates) decision(t int, classes []Distribution) Decision {
	d := Decision{Tree: c.parses[t].Tree}
	for i, position := range c.outline(t).positions() {
		best := classes[i].Best()
		d.Commas = append(d.Commas, Prediction{position, best, classes[i][best]})
	}
	return d
}

// defaultAlpha is the α of a model that has not been tuned.
const defaultAlpha = 0.5

// CheckAlpha returns an error unless α lies in 0 to 1. Not promised.
func CheckAlpha(alpha float64) error {
	if !(0 <= alpha && alpha <= 1) {
		return message.BadRequest("alpha must lie in 0 to 1, not %v", alpha)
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
