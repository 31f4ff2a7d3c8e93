// Package parser segments, tags and parses Chinese sentences, and learns to do
// so from a treebank.
//
// A model of package word cuts the text. Neural networks then score the parts
// of every tree, tags included, and a chart turns the scores into exact
// probabilities, K-best lists and samples.
package parser

import (
	"context"

	"judou/comma/parser/internal/chart"
	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/nn"
)

// Limits on one call, which bound its time and memory.
const (
	// MaxWords is the most words in a sentence.
	MaxWords = tree.MaxWords
	// MaxTreeWords is the most words in all the trees that one call returns.
	MaxTreeWords = 1_000_000
	// PieceWords is the most words that are parsed as one. A longer sentence is
	// cut at punctuation, and the pieces' trees are joined under one node.
	PieceWords = 160
)

// A Model is a trained parser. It is safe for concurrent use.
type Model struct {
	tokenizer *tokenizer
	segmenter segmenter
	grammar   *grammar
	networks  []*network
}

// Background returns what the model was given before its treebank, for training another.
func (m *Model) Background() *Background { return m.tokenizer.background }

// Segment returns the words of raw text, as written and in order. They hold all
// of it but white space and stray invisible characters. Each comma is a word,
// except in a number such as 12,480.
func (m *Model) Segment(text string) []string { return m.segmenter.Words(text) }

// Parse returns the k most probable trees for the words of one sentence, best
// first, with ln P(tree | words). There are fewer only if no more exist, and
// none for no words.
func (m *Model) Parse(ctx context.Context, words []string, k int) (tree.KBest, error) {
	return m.best(ctx, words, m.tokenizer.tokens, k)
}

func (m *Model) best(ctx context.Context, words []string, read func([]string) []token, k int) (tree.KBest, error) {
	return m.parse(ctx, words, read, k, func(c *chart.Chart) []*chart.Node { return c.Best(k) }, bestJoins)
}

// Sample draws n trees, each as often as its probability says; the same words
// give the same draws. A long sentence's best trees differ only in details, so
// the share of samples with some property estimates its probability far better.
// Count each sample once, whatever its LogProb.
func (m *Model) Sample(ctx context.Context, words []string, n int) (tree.KBest, error) {
	rng := newSampler()
	return m.parse(ctx, words, m.tokenizer.tokens, n, func(c *chart.Chart) []*chart.Node { return c.Sample(n, rng) }, sampleJoins)
}

func (m *Model) parse(ctx context.Context, words []string, read func([]string) []token, n int, choose func(*chart.Chart) []*chart.Node, joins func([][]pieceParse, int) [][]pieceParse) (tree.KBest, error) {
	switch {
	case n < 1 || n > tree.MaxParses:
		return nil, message.BadRequest("cannot give %d trees; ask for 1 to %d", n, tree.MaxParses)
	case len(words) > MaxWords:
		return nil, message.Errorf("a sentence of %d words is past the limit of %d; split the text into sentences first", len(words), MaxWords)
	case n*len(words) > MaxTreeWords:
		return nil, message.Errorf("%d trees of %d words are too many; ask for at most %d", n, len(words), MaxTreeWords/len(words))
	case len(words) == 0:
		return nil, nil
	}
	arena := nn.BorrowArena()
	defer arena.Release()
	var pieces [][]pieceParse
	for tokens := read(words); len(tokens) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		length := firstPiece(tokens)
		c := m.chart(arena, tokens[:length])
		var options []pieceParse
		for _, node := range choose(c) {
			options = append(options, pieceParse{node, words[:length], c.LogProb(node)})
		}
		pieces, tokens, words = append(pieces, options), tokens[length:], words[length:]
	}
	var list tree.KBest
	for _, parts := range joins(pieces, n) {
		list = append(list, m.grammar.join(parts))
	}
	return list, nil
}

// chart averages the networks' scores.
func (m *Model) chart(a *nn.Arena, tokens []token) *chart.Chart {
	a.Reset()
	var mean chart.Scores
	share := 1 / float32(len(m.networks))
	for i, n := range m.networks {
		scores := n.forward(a, tokens, nil).scores
		if i == 0 {
			mean = scores.Zeros(a)
		}
		for part, sum := range mean.Parts() {
			nn.Add(sum.Data, scores.Parts()[part].Data, share)
		}
	}
	m.grammar.keepMarks(tokens, mean.Leaves)
	return chart.New(a, &m.grammar.Grammar, mean)
}
