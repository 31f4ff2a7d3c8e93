package searchcmd

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/association"
	"judou/store"
)

func scoringFlags(flags *pflag.FlagSet, scoring *association.Scoring, measures string) {
	flags.StringVar(&scoring.Lexicon, "lexicon", "", "count the words of this lexicon `NAME`, and not characters")
	flags.StringVar((*string)(&scoring.Measure), "score", string(association.LogLikelihood), "rank by this `MEASURE`: "+measures)
	flags.Int64Var(&scoring.MinCount, "min-count", association.DefaultMinCount, "keep what occurs at least `N` times")
	flags.BoolVar(&scoring.Punctuation, "punct", false, "keep punctuation")
}

// printScores runs rank on a snapshot, and prints its rows.
func printScores(cmd *cobra.Command, c *console.Console, scoring *association.Scoring, rank func(*store.Snapshot) (association.Result, error)) error {
	if scoring.MinCount == 0 {
		scoring.MinCount = 1 // to the library, 0 is the default
	}
	return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
		result, err := rank(snapshot)
		if err != nil {
			return err
		}
		if c.NoteEvidence(result.Evidence); result.Mismatch != nil {
			c.Note("%v", result.Mismatch)
		}
		if len(result.Rows) == 0 && scoring.MinCount > 1 {
			c.Note("nothing occurs %d times or more; --min-count 1 keeps everything", scoring.MinCount)
		}
		return printRows(c, []string{"text", "count", "score", "expected", "elsewhere"}, result.Rows, func(t *output.Table, r association.Row) {
			t.Text(r.Text).Int(r.Count).Float(r.Score).Float(r.Expected()).Int(r.OtherCount)
		})
	})
}

// Collocates returns the command collocates.
func Collocates(c *console.Console) *cobra.Command {
	var req association.CollocatesRequest
	var window int
	cmd := &cobra.Command{
		Use:     "collocates PATTERN",
		Short:   "Rank the characters or words that stand near a pattern",
		Long:    "Rank the characters or words that stand near a pattern." + patternHelp,
		Example: "  judou collocates 茶\n  judou collocates 提高 --left 0 --right 8 --lexicon jieba --score logdice",
		Args:    onePattern,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Pattern = args[0]
			if !cmd.Flags().Changed("left") {
				req.Left = window
			}
			if !cmd.Flags().Changed("right") {
				req.Right = window
			}
			if req.Left == 0 && req.Right == 0 {
				return message.BadRequest("the window is empty on both sides")
			}
			return printScores(cmd, c, &req.Scoring, func(snapshot *store.Snapshot) (association.Result, error) {
				return association.Collocates(cmd.Context(), snapshot, req)
			})
		},
	}
	flags := cmd.Flags()
	OptionFlags(flags, &req.Options)
	scoringFlags(flags, &req.Scoring, "ll, mi, t, logdice or logratio")
	flags.IntVar(&window, "window", association.DefaultWindow, "look `N` characters to each side")
	flags.IntVar(&req.Left, "left", 0, "look `N` characters to the left (default: the window)")
	flags.IntVar(&req.Right, "right", 0, "look `N` characters to the right (default: the window)")
	return cmd
}

// Keywords returns the command keywords.
func Keywords(c *console.Console) *cobra.Command {
	var req association.KeywordsRequest
	cmd := &cobra.Command{
		Use:     "keywords --in A [--against B]",
		Short:   "Rank the characters or words that are typical of some documents",
		Example: "  judou keywords --in laws --against news\n  judou keywords --in year=2020 --lexicon jieba --score logratio",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return printScores(cmd, c, &req.Scoring, func(snapshot *store.Snapshot) (association.Result, error) {
				return association.Keywords(cmd.Context(), snapshot, req)
			})
		},
	}
	flags := cmd.Flags()
	console.InFlag(flags, &req.In)
	flags.StringArrayVar(&req.Against, "against", nil, "compare with the documents of this `PATTERN`; repeatable (default: all the others)")
	AnyScriptFlag(flags, &req.AnyScript)
	scoringFlags(flags, &req.Scoring, "ll, logratio, mi or t")
	return cmd
}
