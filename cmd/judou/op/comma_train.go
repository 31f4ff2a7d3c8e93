package op

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"judou/comma"
	"judou/comma/rawtext"
	"judou/comma/tree"
	"judou/internal/message"
)

// trainingParams declares the options of training, and returns what gives them once they are set.
func trainingParams(p *Params, paper bool) func() comma.TrainOptions {
	var given comma.TrainOptions
	p.Add(&paper, "paper", "use the paper's setting: its own features, no prior and 100 iterations")
	p.Add(&given.Variance, "variance", "the variance of the Gaussian prior; 0 is no prior (default 1, without --paper)")
	p.Add(&given.Iterations, "iterations", "run `N` iterations of L-BFGS (default: until it settles, without --paper)")
	p.Add(&given.TreeOnly, "tree-only", "train only the maximum-entropy classifier, which cannot use the method blend")
	return func() comma.TrainOptions {
		o := comma.DefaultTraining()
		if paper {
			o = comma.PaperTraining()
		}
		if p.Given("variance") {
			o.Variance = given.Variance
		}
		if p.Given("iterations") {
			o.Iterations = given.Iterations
		}
		o.TreeOnly = given.TreeOnly
		return o
	}
}

var _ = Add(&Op{
	Name: "comma train", Define: trainCommas,
	Summary: "Train a comma model on a treebank",
	Help:    storedTreesHelp,
	Usage:   "[FILE...] -o MODEL",
	Example: "judou comma train train.mrg --dev dev.mrg --kbest dev.kbest -o comma.model\njudou comma train --in train -o comma.model",
})

type commaTraining struct {
	treeFiles
	parsers    parserTraining
	dev, kbest []string
	devLabels  string
	folds      int
}

func trainCommas(p *Params) Run {
	var t commaTraining
	t.declareStored(p)
	options := trainingParams(p, false)
	p.Add(&t.dev, "dev", "a `FILE` of other trees, on which to tune the model to a parser").Input()
	p.Add(&t.kbest, "kbest", "a `FILE` of that parser's output for --dev").Input()
	p.Add(&t.devLabels, "dev-labels", "a `FILE` of corrected classes for --dev").Input()
	p.Add(&t.folds, "folds", "train on a parser's trees, not the right ones: `N` parsers each parse the part that they did not see")
	t.parsers.declare(p, "parser-")
	p.Together("dev", "kbest")
	p.Exclusive("folds", "dev")
	p.Exclusive("folds", "in")
	return func(c *Call) error {
		return c.writeModel(func() (io.WriterTo, error) {
			if p.Given("folds") {
				return t.onParsedTrees(c, options())
			}
			return t.onRightTrees(c, options())
		})
	}
}

func (t *commaTraining) onRightTrees(c *Call, o comma.TrainOptions) (m *comma.Model, err error) {
	err = t.read(c, o.Needs(), func(labelled iter.Seq2[comma.Labelled, error]) error {
		m, err = comma.Train(c.Ctx, comma.Instances(labelled), o)
		return err
	})
	if err != nil || len(t.dev) == 0 {
		return m, err
	}
	dev := comma.Treebank{Input: t.input(c, t.dev), Labels: t.devLabels}
	m, err = m.Tuned(c.Ctx, comma.Pair(dev.Label(c.Ctx, comma.NoFeatures), t.input(c, t.kbest)))
	if err == nil {
		c.Note("tuned on the development data: alpha is %v", m.Alpha())
	}
	return m, err
}

func (t *commaTraining) onParsedTrees(c *Call, o comma.TrainOptions) (*comma.Model, error) {
	if t.folds < 2 {
		return nil, message.BadRequest("ask for 2 folds or more")
	}
	labelled, err := comma.Collect(t.treebank(c, orStdin(t.paths)).Label(c.Ctx, comma.NoFeatures))
	if err != nil {
		return nil, err
	}
	instances, err := t.parsers.trainer(c, 1).CrossValidate(c.Ctx, labelled, t.folds, o.Needs())
	if err != nil {
		return nil, err
	}
	return comma.Train(c.Ctx, comma.Each(instances), o)
}

var _ = Add(&Op{
	Name: "comma experiment", Define: experiment,
	Summary: "Make the paper's Table 4 from a Chinese Treebank folder",
	Example: "judou comma experiment ctb6\njudou comma experiment ctb6 --prepare for-parser\n" +
		"judou comma experiment ctb6 --dev-kbest dev.kbest --test-kbest test.kbest",
})

func experiment(p *Params) Run {
	var files treeFiles
	var parsers parserTraining
	var devKBest, testKBest []string
	var folder, prepare string
	var confusion, goldOnly bool
	req := comma.ExperimentRequest{Split: comma.PaperSplit()}
	p.Arg(&folder, "dir", "a folder").Input()
	files.declareEncoding(p)
	files.declareLabels(p)
	options := trainingParams(p, true)
	for i, part := range comma.PartNames {
		p.Add(new(""), part+"-files", "the "+part+" part's file `IDS`, such as 1-40,901 (default: the paper's Table 3)").
			Parse(func(text string) (err error) {
				req.Split[i], err = comma.ParseFileIDs(text)
				return err
			})
	}
	p.Add(&devKBest, "dev-kbest", "a `FILE` of an outside parser's output for the dev part (default: train the built-in kind of parser)").Input()
	p.Add(&testKBest, "test-kbest", "a `FILE` of its output for the test part").Input()
	p.Add(&prepare, "prepare", "only write that parser's training trees and input to `DIR`").Folder()
	p.Add(&confusion, "confusion", "print only the confusion matrices")
	p.Add(&goldOnly, "gold-only", "score only the gold trees, and train no parser")
	parsers.declare(p, "parser-")
	p.Exclusive("gold-only", "test-kbest")
	p.Together("dev-kbest", "test-kbest")
	return func(c *Call) error {
		req.Treebank, req.DevKBest, req.TestKBest = files.treebank(c, []string{folder}), files.input(c, devKBest), files.input(c, testKBest)
		req.Options = options()
		if err := req.Split.Check(); err != nil {
			return message.BadRequest("%v", err)
		}
		if prepare != "" {
			return prepareParts(c, req, prepare)
		}
		if !goldOnly {
			req.TrainParser = parsers.trainer(c, rawtext.KBest)
		}
		result, err := req.Run(c.Ctx)
		if err != nil {
			return err
		}
		return printEvaluation(c, result, confusion)
	}
}

// prepareParts writes what an outside parser needs.
func prepareParts(c *Call, req comma.ExperimentRequest, dir string) error {
	train, dev, test, err := req.Divide(c.Ctx)
	if err != nil {
		return err
	}
	words := func(s comma.Labelled) string {
		tokens := make([]string, len(s.Words))
		for i, word := range s.Words {
			tokens[i] = tree.Escape(strings.ReplaceAll(word, " ", ""))
		}
		return strings.Join(tokens, " ")
	}
	write := func(name string, part []comma.Labelled, line func(comma.Labelled) string) {
		if err == nil {
			err = c.checkOutput(filepath.Join(dir, name), "")
		}
		if err == nil {
			err = writeLines(filepath.Join(dir, name), part, line)
		}
	}
	err = os.MkdirAll(dir, 0o777)
	write("train.mrg", train, func(s comma.Labelled) string { return s.Tree.String() })
	write("dev.txt", dev, words)
	write("test.txt", test, words)
	return err
}
