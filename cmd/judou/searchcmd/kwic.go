package searchcmd

import (
	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/query/search"
	"judou/store"
)

// KWIC returns the command kwic.
func KWIC(c *console.Console) *cobra.Command {
	var req search.KWICRequest
	cmd := &cobra.Command{
		Use:     "kwic PATTERN",
		Short:   "Show the hits of a pattern in their context",
		Long:    "Show the hits of a pattern in their context, as written." + patternHelp,
		Example: "  judou kwic '把$10给' --sort right\n  judou kwic 的 --sample 200 --context sentence -o sample.csv",
		Args:    onePattern,
	}
	flags := cmd.Flags()
	OptionFlags(flags, &req.Options)
	contextOf := ContextFlags(flags)
	flags.StringVar((*string)(&req.Sort), "sort", "", "order the lines by the text on one `SIDE`: left, right or match")
	flags.IntVar(&req.Sample, "sample", 0, "keep `N` hits, drawn at random")
	flags.Uint64Var(&req.Seed, "seed", 1, "the `NUMBER` that decides the sample")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		req.Pattern, req.Limit = args[0], c.Limit()
		if req.Context, err = contextOf(); err != nil {
			return err
		}
		return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			concordance, err := search.KWIC(cmd.Context(), snapshot, req)
			if err != nil {
				return err
			}
			if c.NoteEvidence(concordance.Evidence); concordance.Hits == 0 {
				noteNoHits(c, req.Options, req.Pattern)
			} else if concordance.Lines < concordance.Hits {
				c.Note("a sample of %d from %d hits, with seed %d", concordance.Lines, concordance.Hits, req.Seed)
			}
			return PrintLines(c, nil, func(t Lines) error {
				t.Total = concordance.Lines
				for line, err := range concordance.All(cmd.Context()) {
					if err == nil {
						err = t.Add(line).End()
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		})
	}
	return cmd
}
