package rawtext

import (
	"context"
	"errors"
	"slices"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/tree"
)

// KBest is how many of the parser's trees a model for trees is given, as in the paper.
const KBest = 50

type treeModel struct {
	*comma.Model
	method comma.Method
}

// WithTreeModel returns a copy whose classes come from a model for trees, applied
// to the parser's [KBest] best. A nil model stands for the rules. The copy has no name.
func (c *Classifier) WithTreeModel(model *comma.Model, method comma.Method) (*Classifier, error) {
	if c.parser == nil {
		return nil, errors.New("a model for trees needs the method parse")
	}
	return &Classifier{fast: c.fast, parser: c.parser, trees: &treeModel{model, method}}, model.Check(method)
}

// Alpha returns the α of the model for trees, or 0 if there is none.
func (c *Classifier) Alpha() float64 {
	if c.trees == nil || c.trees.Model == nil {
		return 0
	}
	return c.trees.Alpha()
}

func (c *Classifier) reclassify(ctx context.Context, text string, start int, commas []Comma) error {
	words := c.parser.Segment(text)
	parses, err := c.parser.Parse(ctx, words, KBest)
	if err != nil {
		return err
	}
	decision, err := c.trees.Classify(parses, c.trees.method)
	if err != nil {
		return err
	}
	ends := fast.NewLesson(text, tree.KBest{{Tree: decision.Tree}}).Ends
	for _, p := range decision.Commas {
		offset := start + ends[p.Token] - len(words[p.Token])
		if at, found := slices.BinarySearchFunc(commas, offset, func(c Comma, offset int) int { return c.Offset - offset }); found {
			commas[at].Class, commas[at].Probability = p.Class, p.Probability
		}
	}
	return nil
}
