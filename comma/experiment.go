package comma

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"judou/comma/tree"
	"judou/internal/parallel"
)

// A ParseFunc returns the K best trees for a sentence's words. It must be safe for concurrent use.
type ParseFunc func(ctx context.Context, words []string) (tree.KBest, error)

// An ExperimentRequest runs the paper's experiment on a Chinese Treebank.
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

// Parts are the sentences of a treebank, divided by a split.
type Parts struct {
	Train, Dev, Test []Labelled
	Missing          Split // the files that the folder lacks
}

// An Experiment is the paper's Table 4, and what it was made from.
type Experiment struct {
	*Evaluation
	*Parts
	Model *Model
}

// Divide reads the treebank's files in order of id, and divides their sentences.
func (r ExperimentRequest) Divide(ctx context.Context) (*Parts, error) {
	files, err := r.Treebank.Files()
	if err := errors.Join(err, r.Split.Check()); err != nil {
		return nil, err
	}
	if files = treebankFiles(files); len(files) == 0 {
		return nil, fmt.Errorf("found no Chinese Treebank files, which have names like chtb_0001.fid, in %q", r.Treebank.Paths)
	}
	ids := r.Split.parts()
	partOf := func(file string) int {
		return slices.IndexFunc(ids[:], func(part FileIDs) bool { return part.has(fileID(file)) })
	}
	present := make(FileIDs, len(files))
	for i, file := range files {
		present[i] = fileID(file)
	}
	missing := func(part FileIDs) FileIDs { return slices.DeleteFunc(slices.Clone(part), present.has) }
	parts := &Parts{Missing: Split{missing(r.Split.Train), missing(r.Split.Dev), missing(r.Split.Test)}}

	if r.Treebank.Paths = files; r.Treebank.Labels == "" { // labels number the sentences of all the files
		r.Treebank.Paths = slices.DeleteFunc(files, func(file string) bool { return partOf(file) < 0 })
	}
	sentences := [...]*[]Labelled{&parts.Train, &parts.Dev, &parts.Test}
	for sentence, err := range r.Treebank.Label(ctx, r.Options.Needs()) {
		if err != nil {
			return nil, err
		}
		if part := partOf(sentence.File); part >= 0 && sentence.Tree != nil {
			*sentences[part] = append(*sentences[part], sentence)
		}
	}
	for _, part := range []int{0, 2} {
		if len(*sentences[part]) == 0 {
			return nil, fmt.Errorf("the folder has no trees for the %s part, whose file ids are %s", partNames[part], ids[part])
		}
	}
	return parts, nil
}

// Run trains on the first part, tunes on the second, and scores the third.
func (r ExperimentRequest) Run(ctx context.Context) (*Experiment, error) {
	listed := len(r.TestKBest.Paths) > 0
	if listed != (len(r.DevKBest.Paths) > 0) {
		return nil, errors.New("the parser's output is needed for both the dev and the test files")
	}
	parts, err := r.Divide(ctx)
	if err != nil {
		return nil, err
	}
	m, err := Train(ctx, Instances(Each(parts.Train)), r.Options)
	if err != nil {
		return nil, err
	}
	dev, test := Pair(Each(parts.Dev), r.DevKBest), Pair(Each(parts.Test), r.TestKBest)
	if !listed && r.TrainParser != nil {
		parse, err := r.TrainParser(ctx, Trees(parts.Train))
		if err != nil {
			return nil, err
		}
		dev, test = parse.examples(ctx, Each(parts.Dev)), parse.examples(ctx, Each(parts.Test))
	}
	parsed := listed || r.TrainParser != nil
	if parsed && len(parts.Dev) > 0 {
		if m, err = m.Tuned(ctx, dev); err != nil {
			return nil, err
		}
	}
	scores, err := m.Evaluate(ctx, test, m.Methods(parsed))
	if err != nil {
		return nil, err
	}
	return &Experiment{scores, parts, m}, nil
}

// examples parses the words of the sentences, on all cores.
func (parse ParseFunc) examples(ctx context.Context, sentences iter.Seq2[Labelled, error]) iter.Seq2[Example, error] {
	return parallel.InOrder(ctx, sentences, func(sentence Labelled) (Example, error) {
		parses, err := parse(ctx, sentence.Words)
		return Example{sentence, parses}, err
	})
}

// Trees returns the trees of the sentences that have words.
func Trees(sentences []Labelled) (trees []*tree.Node) {
	for _, sentence := range sentences {
		if sentence.Tree != nil {
			trees = append(trees, sentence.Tree)
		}
	}
	return trees
}
