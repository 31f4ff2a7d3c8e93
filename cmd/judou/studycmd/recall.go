package studycmd

import (
	"context"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/searchcmd"
	"judou/internal/message"
	"judou/query/recall"
	"judou/store"
)

// Recall returns the command recall.
func Recall(c *console.Console) *cobra.Command {
	var req recall.Request
	var words string
	cmd := &cobra.Command{
		Use:   "recall",
		Short: "Measure how much of a lexicon falls out of a split",
		Long: `Measure how much of a lexicon falls out of a split, for the whole lexicon and for
names, places and organisations. Each measure counts words:

  recalled    the word is a piece of the split
  cumulative  it is a piece at any top n from 0 to N
  one_side    it is recalled, or starts or ends a piece without being cut`,
		Example: "  judou recall --top 0,1,10,100\n  judou recall --top 100 --without 、 --words missed\n  judou recall --growth 6 --in news",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("words") && words != "missed" && words != "recalled" {
				return message.BadRequest("--words %s: use missed or recalled", words)
			}
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
				mismatch, err := recall.CompareScripts(cmd.Context(), snapshot, req)
				if err != nil {
					return err
				}
				if mismatch != nil {
					c.Note("%v", mismatch)
				}
				if words != "" {
					return printRecallWords(cmd.Context(), c, snapshot, req, words == "recalled")
				}
				result, err := recall.Measure(cmd.Context(), snapshot, req)
				if err != nil {
					return err
				}
				c.NoteEvidence(result.Evidence)
				return c.Table(console.WithGroup(req.Per, RecallColumns...), func(t *output.Table) (err error) {
					for i := 0; i < len(result.Rows) && err == nil; i++ {
						if req.Per != "" {
							t.Text(result.Rows[i].Group)
						}
						err = RecallRow(t, result.Rows[i])
					}
					return err
				})
			})
		},
	}
	flags := cmd.Flags()
	console.SIFlags(flags, &req.Set, &req.Tops)
	console.InFlag(flags, &req.In)
	console.PerFlag(flags, &req.Per)
	searchcmd.AnyScriptFlag(flags, &req.AnyScript)
	flags.StringVar(&req.Lexicon, "lexicon", "", "the lexicon's `NAME`, if the store has several")
	flags.IntVar(&req.Growth, "growth", 0, "give rows for `K` equal steps of corpus size")
	flags.BoolVar(&req.EqualSize, "equal-size", false, "cut the groups of --per to the size of the smallest")
	flags.StringVar(&words, "words", "", "list the words that are `missed` or recalled, with the reason")
	return cmd
}

// RecallColumns are the columns that [RecallRow] fills.
var RecallColumns = []string{
	"top", "category", "size", "recalled", "recall", "distance", "cumulative", "cumulative_recall", "one_side", "one_side_recall", "chars",
}

// RecallRow adds the cells of a row of recall, and ends it.
func RecallRow(t *output.Table, r recall.Row) error {
	return t.Int(int64(r.Top)).Text(r.Category).Int(int64(r.Size)).
		Int(int64(r.Recalled)).Float(r.Rate(r.Recalled)).Float(r.Rate(r.Size - r.Recalled)).
		Int(int64(r.Cumulative)).Float(r.Rate(r.Cumulative)).
		Int(int64(r.OneSide)).Float(r.Rate(r.OneSide)).Int(r.Chars).End()
}

func printRecallWords(ctx context.Context, c *console.Console, snapshot *store.Snapshot, req recall.Request, recalled bool) error {
	words, evidence, err := recall.Words(ctx, snapshot, req)
	if err != nil {
		return err
	}
	c.NoteEvidence(evidence)
	return c.Table([]string{"word", "tags", "reason", "detail"}, func(t *output.Table) (err error) {
		for i := 0; i < len(words) && err == nil; i++ {
			if w := &words[i]; (w.Reason == recall.Piece) == recalled {
				err = t.Text(w.Text).List(w.Tags).Text(string(w.Reason)).Text(w.Explain()).End()
			}
		}
		return err
	})
}
