package parsecmd

import (
	"context"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/comma"
	"judou/comma/models"
	"judou/comma/parser"
	"judou/comma/tree"
	"judou/internal/message"
	"judou/internal/textenc"
)

// A Trainer trains parsers as its flags say.
type Trainer struct {
	console *console.Console
	options parser.Options
}

// NewTrainer adds the flags, whose names start with prefix.
func NewTrainer(c *console.Console, flags *pflag.FlagSet, prefix string) *Trainer {
	t := &Trainer{console: c}
	flags.IntVar(&t.options.Epochs, prefix+"epochs", 0, "the parser sees its trees `N` times (default 16, or more if they are few)")
	flags.IntVar(&t.options.Networks, prefix+"networks", 1, "the parser averages `N` networks, each trained on a core of its own")
	return t
}

// Train starts from the built-in dictionary and word vectors.
func (t *Trainer) Train(ctx context.Context, trees []*tree.Node) (*parser.Model, error) {
	o := t.options
	if o.Epochs < 0 || o.Networks < 1 || o.Networks > parser.MaxNetworks {
		return nil, message.BadRequest("use 1 to %d networks, and 1 epoch or more", parser.MaxNetworks)
	}
	if o.Background = models.Parser().Background(); console.IsTerminal(t.console.Err) {
		o.Progress = func(p parser.Progress) {
			t.console.Note("training the parser: epoch %d of %d, loss %.3f", p.Done, p.Total, p.Loss)
		}
	}
	return parser.Train(ctx, trees, o)
}

// KBest returns a trainer of parsers that give k trees.
func (t *Trainer) KBest(k int) comma.ParserTrainer {
	return func(ctx context.Context, trees []*tree.Node) (comma.ParseFunc, error) {
		p, err := t.Train(ctx, trees)
		return func(ctx context.Context, words []string) (tree.KBest, error) { return p.Parse(ctx, words, k) }, err
	}
}

func train(c *console.Console) *cobra.Command {
	input := comma.Input{Stdin: c.In, Warn: func(note string) { c.Note("%s", note) }}
	cmd := &cobra.Command{
		Use:     "train [FILE...] -o MODEL",
		Short:   "Train a parser on a treebank",
		Example: "  judou parse train train.mrg -o parser.model",
	}
	trainer := NewTrainer(c, cmd.Flags(), "")
	cmd.Flags().Uint64Var(&trainer.options.Seed, "seed", 0, "the `N` that chooses the first weights")
	cmd.Flags().StringVar(&input.Encoding, "encoding", "", "the input's encoding `NAME` (default: recognise it)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := textenc.Check(input.Encoding); err != nil {
			return message.BadRequest("--encoding: %v", err)
		}
		if c.Output == "" || c.ToTerminal() {
			return message.BadRequest("name the model's file with -o")
		}
		if input.Paths = args; len(args) == 0 {
			input.Paths = []string{"-"}
		}
		c.Reads(input.Paths...)
		// The file is opened first, so that a wrong name costs no training.
		return c.Write(func(w io.Writer) error {
			sentences, err := comma.Collect(comma.Treebank{Input: input}.Label(cmd.Context(), comma.NoFeatures))
			if err != nil {
				return err
			}
			p, err := trainer.Train(cmd.Context(), comma.Trees(sentences))
			if err == nil {
				_, err = p.WriteTo(w)
			}
			return err
		})
	}
	return cmd
}
