package comma

import (
	"context"
	"fmt"
	"slices"

	"judou/comma/tree"
)

// A ParserTrainer makes a parser of some trees.
type ParserTrainer func(ctx context.Context, trees []*tree.Node) (ParseFunc, error)

// CrossValidate returns the sentences' commas with their right classes, but with
// the features of a parser's best tree. No parser saw the sentences that it
// parsed, so a model trained on them learns the mistakes to expect.
func (train ParserTrainer) CrossValidate(ctx context.Context, sentences []Labelled, folds int, set FeatureSet) ([]Instance, error) {
	if trees := len(Trees(sentences)); folds < 2 || folds > trees {
		return nil, fmt.Errorf("cannot make %d folds of %d trees; it takes 2 folds or more, and a tree for each", folds, trees)
	}
	var instances []Instance
	for fold := range folds {
		var seen, held []Labelled
		for i, sentence := range sentences {
			if i%folds != fold {
				seen = append(seen, sentence)
			} else if len(sentence.Commas) > 0 {
				held = append(held, sentence)
			}
		}
		parse, err := train(ctx, Trees(seen))
		if err != nil {
			return nil, err
		}
		for e, err := range parse.examples(ctx, Each(held)) {
			if err != nil {
				return nil, err
			}
			for _, found := range Analyze(e.Parses.First(), set).Commas {
				if at := slices.IndexFunc(e.Commas, func(c Comma) bool { return c.Token == found.Token }); at >= 0 {
					instances = append(instances, Instance{e.Commas[at].Class, found.Features})
				}
			}
		}
	}
	return instances, nil
}
