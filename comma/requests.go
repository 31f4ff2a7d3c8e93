package comma

import (
	"context"
	"iter"
	"slices"

	"judou/internal/message"
	"judou/internal/parallel"
)

// A TrainRequest trains a model on a treebank.
type TrainRequest struct {
	Treebank Treebank
	Options  TrainOptions
	// Dev and a parser's output for it, if given, tune the model to that parser.
	Dev      Treebank
	DevKBest Input
}

// Run trains the model.
func (r TrainRequest) Run(ctx context.Context) (*Model, error) {
	if (len(r.Dev.Paths) > 0) != (len(r.DevKBest.Paths) > 0) {
		return nil, message.BadRequest("tuning needs both the development trees and a parser's output for them")
	}
	m, err := Train(ctx, Instances(r.Treebank.Label(ctx, r.Options.Needs())), r.Options)
	if err != nil || len(r.Dev.Paths) == 0 {
		return m, err
	}
	return m.Tuned(ctx, Pair(r.Dev.Label(ctx, NoFeatures), r.DevKBest))
}

// A ClassifyRequest classifies the commas in files of trees or K-best lists.
type ClassifyRequest struct {
	Input  Input
	Model  *Model // nil for the rules
	Method Method
	// TrustLoneTrees applies the rules, which define the classes, to a lone tree with no score.
	TrustLoneTrees bool
}

// Classified is a sentence with the classes of its commas.
type Classified struct {
	Parsed
	Decision
}

// Run yields each sentence in order, those that the parser failed on included.
func (r ClassifyRequest) Run(ctx context.Context) iter.Seq2[Classified, error] {
	return parallel.InOrder(ctx, r.Input.KBest(), func(p Parsed) (Classified, error) {
		method := r.Method
		if r.TrustLoneTrees && isLoneTree(p.Parses) {
			method = Rules
		}
		d, err := r.Model.Classify(p.Parses, method)
		return Classified{p, d}, err
	})
}

// An EvalRequest scores a model against a treebank.
type EvalRequest struct {
	Gold    Treebank
	KBest   Input    // a parser's output for the gold sentences; if none, the gold trees are used
	Model   *Model   // nil for the rules
	Methods []Method // if empty, the best that the model has
}

// Run scores the methods.
func (r EvalRequest) Run(ctx context.Context) (*Evaluation, error) {
	parsed := len(r.KBest.Paths) > 0
	if len(r.Methods) == 0 {
		r.Methods = []Method{r.Model.bestMethod(parsed)}
	}
	if !parsed && slices.ContainsFunc(r.Methods, func(method Method) bool { return method != GoldTrees }) {
		return nil, message.BadRequest("every method but gold needs a parser's output; pass it as {param kbest}")
	}
	return r.Model.Evaluate(ctx, Pair(r.Gold.Label(ctx, NoFeatures), r.KBest), r.Methods)
}
