package searchcmd

import (
	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/query/search"
	"judou/store"
)

// Freq returns the command freq.
func Freq(c *console.Console) *cobra.Command {
	var req search.FreqRequest
	cmd := &cobra.Command{
		Use:     "freq PATTERN",
		Short:   "List what a pattern matches, by falling count",
		Long:    "List what a pattern matches, by falling count." + patternHelp,
		Example: "  judou freq '@A@A@B@B' --in novels\n  judou freq '越.越.' --min-count 5",
		Args:    onePattern,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Pattern, req.Limit = args[0], c.Limit()
			defer console.KeepTo(search.FreqMemory)()
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
				forms, err := search.Freq(cmd.Context(), snapshot, req)
				if err != nil {
					return err
				}
				defer forms.Close()
				if c.NoteEvidence(forms.Evidence); forms.Distinct == 0 && req.MinCount <= 1 {
					noteNoHits(c, req.Options, req.Pattern)
				}
				return console.Counts(cmd.Context(), c, forms.Distinct, forms.All)
			})
		},
	}
	OptionFlags(cmd.Flags(), &req.Options)
	cmd.Flags().Int64Var(&req.MinCount, "min-count", 0, "keep the forms that occur at least `N` times")
	return cmd
}
