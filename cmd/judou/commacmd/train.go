package commacmd

import (
	"iter"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/comma"
	"judou/internal/message"
)

func train(c *console.Console) *cobra.Command {
	r := treebankReader{reader: reader{c: c}}
	var training trainingFlags
	var dev, kbest []string
	var devLabels string
	cmd := &cobra.Command{
		Use:     "train [FILE...] -o MODEL",
		Short:   "Train a comma model on a treebank",
		Example: "  judou comma train train.mrg --dev dev.mrg --kbest dev.kbest -o comma.model\n  judou comma train --in train -o comma.model",
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := training.options()
			if err != nil {
				return err
			}
			if c.Output == "" || c.ToTerminal() {
				return message.BadRequest("name the model's file with -o")
			}
			tuning, parses := r.treebank(dev, devLabels), r.input(kbest)
			return r.read(cmd, args, opts.Needs(), func(sentences iter.Seq2[comma.Labelled, error]) error {
				if err := c.CheckOutput(c.Output); err != nil {
					return err
				}
				m, err := comma.Train(cmd.Context(), comma.Instances(sentences), opts)
				if err != nil {
					return err
				}
				if len(dev) > 0 {
					if m, err = m.Tuned(cmd.Context(), comma.Pair(tuning.Label(cmd.Context(), comma.NoFeatures), parses)); err != nil {
						return err
					}
					c.Note("tuned on the development data: alpha is %v", m.Alpha())
				}
				return c.Write(writerOf(m))
			})
		},
	}
	r.addFlags(cmd)
	training.add(cmd.Flags(), false)
	cmd.Flags().StringArrayVar(&dev, "dev", nil, "a `FILE` of other trees, on which to tune the model to a parser")
	cmd.Flags().StringArrayVar(&kbest, "kbest", nil, "a `FILE` of that parser's output for --dev")
	cmd.Flags().StringVar(&devLabels, "dev-labels", "", "a `FILE` of corrected classes for --dev")
	cmd.MarkFlagsRequiredTogether("dev", "kbest")
	return withFolds(cmd, &r, &training)
}

type trainingFlags struct {
	flags *pflag.FlagSet
	paper bool
	given comma.TrainOptions
}

func (f *trainingFlags) add(flags *pflag.FlagSet, paper bool) {
	f.flags = flags
	flags.BoolVar(&f.paper, "paper", paper, "use the paper's setting: its own features, no prior and 100 iterations")
	flags.Float64Var(&f.given.Variance, "variance", 0, "the variance of the Gaussian prior; 0 is no prior (default 1, without --paper)")
	flags.IntVar(&f.given.Iterations, "iterations", 0, "run `N` iterations of L-BFGS (default: until it settles, without --paper)")
	flags.BoolVar(&f.given.TreeOnly, "tree-only", false, "train only the maximum-entropy classifier, which cannot use the method blend")
}

func (f *trainingFlags) options() (comma.TrainOptions, error) {
	opts := comma.DefaultTraining()
	if f.paper {
		opts = comma.PaperTraining()
	}
	if f.flags.Changed("variance") {
		opts.Variance = f.given.Variance
	}
	if f.flags.Changed("iterations") {
		opts.Iterations = f.given.Iterations
	}
	opts.TreeOnly = f.given.TreeOnly
	if !(opts.Variance >= 0) || math.IsInf(opts.Variance, 0) || opts.Iterations < 0 {
		return opts, message.BadRequest("--variance and --iterations must be finite, and 0 or more")
	}
	return opts, nil
}
