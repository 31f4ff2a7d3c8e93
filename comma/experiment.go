package comma

import (
	"context"
	"errors"
	"iter"
	"slices"

	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/parallel"
)

// A ParseFunc returns the K best trees for a sentence's words. It must be safe for concurrent use. Not promised.
type ParseFunc func(ctx context.Context, words []string) (tree.KBest, error)

// An ExperimentRequest runs the paper's experiment on a Chinese Treebank. Not promised.
type ExperimentRequest struct {
	Treebank Treebank // its folder
	Split    Split
	Options  TrainOptions

	// The columns of the table that need a parser come from its output for the
	// dev and test files, or else from one that TrainParser makes of the
	// training trees. With neither, only the gold trees are scored.
	DevKBest, TestKBest Input
	TrainParser         ParserTrainer
}

// Divide reads the treebank's files in order of id, and divides their sentences.
// It notes the size of each part, and the files that the folder lacks.
func (r ExperimentRequest) Divide(ctx context.Context) (train, dev, test []Labelled, err error) {
	files, err := r.Treebank.Files()
	if err := errors.Join(err, r.Split.Check()); err != nil {
		return nil, nil, nil, err
	}
	files = treebankFiles(files)
	if len(files) == 0 {
		return nil, nil, nil, message.Errorf("found no Chinese Treebank files, which have names like chtb_0001.fid, in %q", r.Treebank.Paths)
	}
	partOf := func(file string) int {
		return slices.IndexFunc(r.Split[:], func(part FileIDs) bool { return part.has(fileID(file)) })
	}
	present := make(FileIDs, len(files))
	for i, file := range files {
		present[i] = fileID(file)
	}
	r.Treebank.Paths = files
	if r.Treebank.Labels == "" { // labels number the sentences of all the files
		r.Treebank.Paths = slices.DeleteFunc(files, func(file string) bool { return partOf(file) < 0 })
	}
	var parts [len(PartNames)][]Labelled
	for sentence, err := range r.Treebank.Label(ctx, r.Options.Needs()) {
		if err != nil {
			return nil, nil, nil, err
		}
		if part := partOf(sentence.File); part >= 0 && sentence.Tree != nil {
			parts[part] = append(parts[part], sentence)
		}
	}
	for _, part := range []int{0, 2} {
		if len(parts[part]) == 0 {
			return nil, nil, nil, message.Errorf("the folder has no trees for the %s part, whose file ids are %s", PartNames[part], r.Split[part])
		}
	}
	r.Treebank.note("sentences: %d in train, %d in dev, %d in test", len(parts[0]), len(parts[1]), len(parts[2]))
	for i, name := range PartNames {
		if missing := slices.DeleteFunc(slices.Clone(r.Split[i]), present.has); len(missing) > 0 {
			r.Treebank.note("missing from %s: %s", name, missing)
		}
	}
	return parts[0], parts[1], parts[2], nil
}

// Run makes the paper's Table 4: it trains on the first part, tunes on the second, and scores the third.
func (r ExperimentRequest) Run(ctx context.Context) (*Evaluation, error) {
	listed := len(r.TestKBest.Paths) > 0
	if listed != (len(r.DevKBest.Paths) > 0) {
		return nil, message.BadRequest("the parser's output is needed for both the dev and the test files")
	}
	train, dev, test, err := r.Divide(ctx)
	if err != nil {
		return nil, err
	}
	m, err := Train(ctx, Instances(Each(train)), r.Options)
	if err != nil {
		return nil, err
	}
	tuning, scored := Pair(Each(dev), r.DevKBest), Pair(Each(test), r.TestKBest)
	if !listed && r.TrainParser != nil {
		parse, err := r.TrainParser(ctx, Trees(train))
		if err != nil {
			return nil, err
		}
		tuning, scored = parse.examples(ctx, Each(dev)), parse.examples(ctx, Each(test))
	}
	parsed := listed || r.TrainParser != nil
	if parsed && len(dev) > 0 {
		m, err = m.Tuned(ctx, tuning)
		if err != nil {
			return nil, err
		}
	}
	return m.Evaluate(ctx, scored, m.Methods(parsed))
}

// examples parses the words of the sentences, on all cores.
func (parse ParseFunc) examples(ctx context.Context, sentences iter.Seq2[Labelled, error]) iter.Seq2[Example, error] {
	return parallel.InOrder(ctx, sentences, func(sentence Labelled) (Example, error) {
		parses, err := parse(ctx, sentence.Words)
		return Example{sentence, parses}, err
	})
}

// Trees returns the trees of the sentences that have words. Not promised.
func Trees(sentences []Labelled) (trees []*tree.Node) {
	for _, sentence := range sentences {
		if sentence.Tree != nil {
			trees = append(trees, sentence.Tree)
		}
	}
	return trees
}

// A ParserTrainer makes a parser of some trees. Not promised.
type ParserTrainer func(ctx context.Context, trees []*tree.Node) (ParseFunc, error)

// CrossValidate returns the sentences' commas with their gold classes, but with
// the features of a parser's best tree. No parser saw the sentences that it
// parsed, so a model trained on them learns the mistakes to expect.
func (train ParserTrainer) CrossValidate(ctx context.Context, sentences []Labelled, folds int, set FeatureSet) ([]Instance, error) {
	if trees := len(Trees(sentences)); folds < 2 || folds > trees {
		return nil, message.Errorf("cannot make %d folds of %d trees; it takes 2 folds or more, and a tree for each", folds, trees)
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
