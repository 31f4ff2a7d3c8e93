package op

import (
	"bytes"
	"context"
	"io"
	"strings"

	"judou/cmd/judou/output"
	"judou/comma"
	"judou/comma/models"
	"judou/comma/parser"
	"judou/comma/sentence"
	"judou/comma/tree"
	"judou/ingest/format/sentences"
	"judou/internal/message"
)

var _ = Add(&Op{
	Name: "parse", Define: parse, HTTP: OnText,
	Summary: "Print the trees of raw or tokenized text",
	Help:    "With --format, each sentence is a row with its place, text and best tree.",
	Example: "judou parse essay.txt\njudou parse words.txt --tokenized --kbest 50 -o words.kbest",
})

func parse(p *Params) Run {
	var in sentences.Input
	var modelPath string
	var tokenized bool
	k := 1
	rawTextParams(p, &in)
	p.Add(&modelPath, "model", "a `FILE` from \"parse train\" (default: the built-in parser)").Input()
	p.Add(&k, "kbest", "print the `K` best trees after their log probabilities, as the Berkeley parser does").Local()
	p.Add(&tokenized, "tokenized", "each line is a sentence, with spaces between its words").Local()
	p.Add(&in.Lines, "lines", "each line of raw text is a sentence, whatever its punctuation").Local()
	return func(c *Call) error {
		scored := p.Given("kbest")
		if k < 1 || k > tree.MaxParses {
			return message.BadRequest("{param kbest} %d: use 1 to %d", k, tree.MaxParses)
		}
		if scored && c.Format != "" {
			return message.BadRequest("{param kbest} prints only bracketed trees, and not %s", c.Format)
		}
		model, err := loadParser(modelPath)
		if err != nil {
			return err
		}
		in.Batch = max(16, 1024/k)
		words := model.Segment
		if tokenized {
			in.Lines, in.Options.Format = true, "text"
			brackets := strings.NewReplacer("-LRB-", "(", "-RRB-", ")")
			words = func(line string) []string { return strings.Fields(brackets.Replace(line)) }
		}
		work := func(s sentence.Sentence) (_ []string, err error) {
			var trees tree.KBest
			if modelPath == "" { // the built-in parser knows only simplified script
				trees, err = model.ParseAnyScript(c.Ctx, s.Text, k, words)
			} else {
				trees, err = model.Parse(c.Ctx, words(s.Text), k)
			}
			return []string{spellTrees(trees, scored)}, err
		}
		if c.Format == "" {
			return printLines(c, in, work, func(trees string) string { return trees })
		}
		return printItems(c, in, "doc line column text tree", work, func(t *output.Table, s sentences.Sentence, best string) {
			placeCells(t.Text(s.Doc), s, s.Start).Text(s.Text).Text(best)
		})
	}
}

func loadParser(path string) (*parser.Model, error) {
	if path == "" {
		return models.Parser(), nil
	}
	return readModel(path, func(file []byte) (*parser.Model, error) { return parser.Read(bytes.NewReader(file)) })
}

// spellTrees leaves out the last line end.
func spellTrees(trees tree.KBest, scored bool) string {
	if !scored {
		return trees.First().String()
	}
	var text strings.Builder
	_, _ = trees.WriteTo(&text) // a Builder never fails
	return strings.TrimSuffix(text.String(), "\n")
}

var _ = Add(&Op{
	Name: "parse train", Define: trainParser,
	Summary: "Train a parser on a treebank",
	Usage:   "[FILE...] -o MODEL",
	Example: "judou parse train train.mrg -o parser.model",
})

func trainParser(p *Params) Run {
	var files treeFiles
	var training parserTraining
	files.declare(p)
	training.declare(p, "")
	p.Add(&training.Seed, "seed", "the `N` that chooses the first weights")
	return func(c *Call) error {
		return c.writeModel(func() (io.WriterTo, error) {
			labelled, err := comma.Collect(files.treebank(c, orStdin(files.paths)).Label(c.Ctx, comma.NoFeatures))
			if err != nil {
				return nil, err
			}
			return training.train(c, comma.Trees(labelled))
		})
	}
}

type parserTraining struct{ parser.Options }

// declare starts each parameter's name with prefix.
func (t *parserTraining) declare(p *Params, prefix string) {
	t.Networks = 1
	p.Add(&t.Epochs, prefix+"epochs", "the parser sees its trees `N` times (default 16, or more if they are few)")
	p.Add(&t.Networks, prefix+"networks", "the parser averages `N` networks, each trained on a core of its own")
}

// train starts from the built-in dictionary and word vectors.
func (t *parserTraining) train(c *Call, trees []*tree.Node) (*parser.Model, error) {
	o := t.Options
	o.Background = models.Parser().Background()
	if output.IsTerminal(c.Err) {
		o.Progress = func(p parser.Progress) {
			c.Note("training the parser: epoch %d of %d, loss %.3f", p.Done, p.Total, p.Loss)
		}
	}
	return parser.Train(c.Ctx, trees, o)
}

// trainer returns a trainer of parsers that give k trees.
func (t *parserTraining) trainer(c *Call, k int) comma.ParserTrainer {
	return func(_ context.Context, trees []*tree.Node) (comma.ParseFunc, error) {
		model, err := t.train(c, trees)
		return func(ctx context.Context, words []string) (tree.KBest, error) { return model.Parse(ctx, words, k) }, err
	}
}
