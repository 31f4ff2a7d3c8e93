package parser

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"judou/comma/parser/internal/chart"
	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/nn"
	"judou/word"
)

// MaxNetworks is the most networks in a model.
const MaxNetworks = 16

// Options guide training. The zero value is a good start.
type Options struct {
	// Background makes the parser much better. Without one, it learns from the trees alone.
	Background *Background
	// Words cuts raw text for the parser, and is saved with it. If it is nil, one is
	// trained on the trees' words.
	Words *word.Model
	// Networks is how many networks to train, each on a core of its own; 0 means
	// 1. The parser averages their scores, so more are better and slower.
	Networks int
	// Epochs is how often each network sees the trees; 0 means 16, or more for a
	// treebank too small to learn from in 16.
	Epochs int
	// Seed chooses the first weights and the order of the trees.
	Seed uint64
	// Progress, if set, is called after each epoch, never twice at once.
	Progress func(Progress)
}

// Progress says how far training has come.
type Progress struct {
	Done, Total int     // epochs, over all networks
	Loss        float64 // −ln P(tree) for each word, in the epoch just done
}

const (
	batchSize    = 8
	learningRate = 0.004
	weightDecay  = 0.1
	dropShare    = 0.35
	hideShare    = 0.15 // of words, whose learned vector is hidden as an unknown word's is
)

type example struct {
	tokens []token
	tree   *chart.Node
}

// Train learns a model from a treebank. The same trees and options give the
// same model, on processors of one kind. Function tags are not learned, and a
// tree of more than [PieceWords] words is learned as its largest phrases that fit.
func Train(ctx context.Context, trees []*tree.Node, o Options) (*Model, error) {
	if o.Networks < 0 || o.Networks > MaxNetworks || o.Epochs < 0 {
		return nil, message.BadRequest("cannot train %d networks for %d epochs; ask for 1 to %d networks and 1 epoch or more", o.Networks, o.Epochs, MaxNetworks)
	}
	trees = fitting(trees)
	g, tags := learnGrammar(trees)
	if len(g.Phrases) == 0 {
		return nil, message.Errorf("nothing to learn from: the treebank needs a tree of two words or more")
	}
	if tags > maxTags {
		return nil, message.Errorf("the treebank has %d tags, and the limit is %d; check that each word is written (TAG word)", tags, maxTags)
	}
	sentences := make([][]string, len(trees))
	for i, t := range trees {
		sentences[i], _ = t.Tagged()
	}
	var err error
	if o.Background == nil {
		o.Background, err = NewBackground(ctx, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	m := &Model{tokenizer: newTokenizer(o.Background, sentences), grammar: g, networks: make([]*network, cmp.Or(o.Networks, 1))}
	m.segmenter, err = newWordModel(ctx, o.Words, sentences)
	if err != nil {
		return nil, err
	}
	examples := make([]example, len(trees))
	for i, t := range trees {
		examples[i] = example{m.tokenizer.tokens(sentences[i]), g.encode(t)}
	}
	if err := m.trainNetworks(ctx, examples, o); err != nil {
		return nil, err
	}
	// Storing rounds the weights, and a model must parse the same before and after.
	return modelFile.FromBody(modelFile.Body(m))
}

// fitting replaces each tree that is too long for one chart by its children.
func fitting(trees []*tree.Node) []*tree.Node {
	var fit []*tree.Node
	for _, t := range trees {
		if words := len(t.Leaves()); words > PieceWords {
			fit = append(fit, fitting(slices.DeleteFunc(slices.Clone(t.Children), (*tree.Node).IsLeaf))...)
		} else if words > 0 {
			fit = append(fit, t)
		}
	}
	return fit
}

func (m *Model) trainNetworks(ctx context.Context, examples []example, o Options) error {
	const leastSteps = 400
	batches := (len(examples) + batchSize - 1) / batchSize
	epochs := cmp.Or(o.Epochs, max(16, leastSteps/batches))
	var mu sync.Mutex
	progress := Progress{Total: epochs * len(m.networks)}
	report := func(loss float64) {
		mu.Lock()
		defer mu.Unlock()
		progress.Done, progress.Loss = progress.Done+1, loss
		if o.Progress != nil {
			o.Progress(progress)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range m.networks {
		group.Go(func() error {
			m.networks[i] = newNetwork(m.tokenizer, m.grammar)
			return m.networks[i].train(ctx, examples, epochs, rand.New(rand.NewPCG(o.Seed, uint64(i+1))), report)
		})
	}
	return group.Wait()
}

func (n *network) train(ctx context.Context, examples []example, epochs int, rng *rand.Rand, report func(loss float64)) error {
	optimizer, dropout := nn.NewOptimizer(n.params(), rng), nn.NewDropout(dropShare, rng)
	var arena nn.Arena
	loss, words := 0.0, 0
	learn := func(i int) {
		arena.Reset()
		tokens := slices.Clone(examples[i].tokens)
		for t := range tokens {
			if rng.Float64() < hideShare {
				tokens[t].rows[0] = 0
			}
		}
		loss += n.forward(&arena, tokens, dropout).learn(examples[i].tree)
		words += len(tokens)
	}
	schedule := nn.Schedule{Examples: len(examples), BatchSize: batchSize, Epochs: epochs, Rate: learningRate, Decay: weightDecay}
	return optimizer.Train(ctx, schedule, learn, func() {
		report(loss / float64(words))
		loss, words = 0, 0
	})
}

// learn adds the gradient of −ln P(gold), and returns that loss.
func (p *pass) learn(gold *chart.Node) float64 {
	c := chart.New(p.arena, &p.grammar.Grammar, p.scores)
	d := c.Marginals()
	var sum float32
	for i := range d.Leaves.Rows {
		sum += d.Leaves.Row(i)[0] + d.Fences.Row(i)[0]
	}
	if !math.IsNaN(float64(sum - sum)) { // skip a sentence that overflowed, or NaN would spread to every weight
		p.grammar.EachPart(d, gold, func(g *float32) { *g-- })
		p.backward(d)
	}
	return -c.LogProb(gold)
}
