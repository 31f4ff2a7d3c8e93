package comma

import (
	"context"
	"errors"
	"iter"
	"slices"

	"judou/comma/tree"
	"judou/internal/parallel"
)

// GoldTrees stands among the methods of an evaluation for the tree classifier
// on the gold trees: the first column of the paper's Table 4.
const GoldTrees Method = "gold"

// An Evaluation scores several methods on the same commas.
type Evaluation struct {
	// Settings has the scores of each method. A method that uses the parser's
	// output has its gain over Rules.
	Settings []Scores
	Alpha    float64 // that Joint used
	// Trees are those that the last method chose, one for each sentence.
	Trees  []*tree.Node
	Parses ParseCounts
	Census
}

// Census is the old name of ParseCounts.
type Census = ParseCounts

// ParseCounts say how much of a parser's output was unusable.
type ParseCounts struct {
	Sentences int
	Failed    int // sentences with no parse
	NonFinite int // trees whose score was not a finite number
}

// Add counts a sentence.
func (c *ParseCounts) Add(parses tree.KBest) {
	c.Sentences++
	if len(parses) == 0 {
		c.Failed++
	}
	for _, parse := range parses {
		if !parse.Finite() {
			c.NonFinite++
		}
	}
}

// Methods lists all that the model can be scored by, from GoldTrees to its
// best. Without a parser's output, that is GoldTrees alone.
func (m *Model) Methods(parsed bool) []Method {
	switch {
	case !parsed:
		return []Method{GoldTrees}
	case m == nil:
		return []Method{Rules}
	case m.CanBlend():
		return []Method{GoldTrees, Rules, TopTree, Joint, Blend}
	}
	return []Method{GoldTrees, Rules, TopTree, Joint}
}

// Evaluate scores the methods on the examples. With a nil model, GoldTrees
// scores the rules, which differ from the labels only where those were overridden.
func (m *Model) Evaluate(ctx context.Context, examples iter.Seq2[Example, error], methods []Method) (*Evaluation, error) {
	for _, method := range methods {
		if err := m.Check(method); err != nil && method != GoldTrees {
			return nil, err
		}
	}
	type outcome struct {
		parses  tree.KBest
		chosen  *tree.Node
		guesses [][]Guess // for Rules, then for each method
	}
	judge := func(e Example) (outcome, error) {
		o, c := outcome{parses: e.Parses}, m.candidates(e.Parses)
		for _, method := range append([]Method{Rules}, methods...) {
			var d Decision
			if method != GoldTrees {
				d = c.decide(method)
			} else if e.Tree != nil {
				d = m.candidates(tree.KBest{{Tree: e.Tree}}).decide(Auto)
			}
			o.chosen, o.guesses = d.Tree, append(o.guesses, e.guesses(d))
		}
		return o, nil
	}

	result := &Evaluation{}
	parsed := slices.ContainsFunc(methods, func(method Method) bool { return method != GoldTrees })
	guesses := make([][][]Guess, len(methods)+1)
	for o, err := range parallel.InOrder(ctx, examples, judge) {
		if err != nil {
			return nil, err
		}
		result.Trees = append(result.Trees, o.chosen)
		if parsed {
			result.Parses.Add(o.parses)
		} else {
			result.Parses.Sentences++
		}
		result.Census = result.Parses
		for i := range guesses {
			guesses[i] = append(guesses[i], o.guesses[i])
		}
	}
	if !slices.ContainsFunc(guesses[0], func(sentence []Guess) bool { return len(sentence) > 0 }) {
		return nil, errors.New("the gold trees have no commas to score")
	}
	for i, method := range methods {
		baseline := guesses[0]
		if method == GoldTrees || method == Rules {
			baseline = nil
		}
		result.Settings = append(result.Settings, Score(string(method), guesses[i+1], baseline))
	}
	if m != nil {
		result.Alpha = m.alpha
	}
	return result, nil
}
