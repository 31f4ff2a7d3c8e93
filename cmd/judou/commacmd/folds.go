package commacmd

import (
	"io"

	"github.com/spf13/cobra"

	"judou/cmd/judou/parsecmd"
	"judou/comma"
	"judou/internal/message"
)

// withFolds lets `comma train` train on cross-validated parser output.
func withFolds(cmd *cobra.Command, r *treebankReader, training *trainingFlags) *cobra.Command {
	var folds int
	cmd.Flags().IntVar(&folds, "folds", 0, "train on a parser's trees, not the right ones: `N` parsers each parse the part that they did not see")
	cmd.MarkFlagsMutuallyExclusive("folds", "dev")
	cmd.MarkFlagsMutuallyExclusive("folds", "in")
	parsers, onRightTrees := parsecmd.NewTrainer(r.c, cmd.Flags(), "parser-"), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("folds") {
			return onRightTrees(cmd, args)
		}
		opts, err := training.options()
		if err != nil {
			return err
		}
		if folds < 2 || r.c.Output == "" || r.c.ToTerminal() {
			return message.BadRequest("ask for 2 folds or more, and name the model's file with -o")
		}
		ctx, treebank := cmd.Context(), r.treebank(orStdin(args), r.labels)
		return r.c.Write(func(w io.Writer) error {
			sentences, err := comma.Collect(treebank.Label(ctx, comma.NoFeatures))
			if err != nil {
				return err
			}
			instances, err := parsers.KBest(1).CrossValidate(ctx, sentences, folds, opts.Needs())
			if err != nil {
				return err
			}
			m, err := comma.Train(ctx, comma.Each(instances), opts)
			if err == nil {
				_, err = m.WriteTo(w)
			}
			return err
		})
	}
	return cmd
}
