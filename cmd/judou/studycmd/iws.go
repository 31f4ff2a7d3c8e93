// Package studycmd has the commands of natural annotation: iws, split, recall and optimize.
package studycmd

import (
	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/iws"
	"judou/store"
)

// IWS returns the command iws.
func IWS(c *console.Console) *cobra.Command {
	var req iws.Request
	var by string
	cmd := &cobra.Command{
		Use:     "iws",
		Short:   "Rank the characters by independent word strength",
		Example: "  judou iws --iiw --limit 20\n  judou iws --by iwp",
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
			if req.ByIWP = by == "iwp"; by != "iws" && by != "iwp" {
				return message.BadRequest("--by %s: use iws or iwp", by)
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
				result, err := iws.Rank(cmd.Context(), snapshot, req)
				if err != nil {
					return err
				}
				c.NoteEvidence(result.Evidence)
				return c.Table(IWSColumns, func(t *output.Table) error { return addRanking(t, result.Rows) })
			})
		},
	}
	console.InFlag(cmd.Flags(), &req.In)
	console.RankingFlags(cmd.Flags(), &req.Options)
	cmd.Flags().BoolVar(&req.OnlyIIW, "iiw", false, "keep only the intensive independent words, which --top counts")
	cmd.Flags().StringVar(&by, "by", "iws", "order by this `SCORE`: iws or iwp")
	return cmd
}

// IWSColumns are the columns that [IWSCells] fills.
var IWSColumns = []string{"rank", "char", "class", "freq", "iwp", "iws"}

func addRanking(t *output.Table, rows []iws.Row) error {
	t.Total = int64(len(rows))
	rank := 0
	return output.AddRows(t, rows, func(r iws.Row) {
		rank++
		IWSCells(t, rank, r)
	})
}

// IWSCells adds the cells of one character.
func IWSCells(t *output.Table, rank int, r iws.Row) *output.Table {
	return t.Int(int64(rank)).Text(string(r.Char)).Text(r.Class).Int(r.Freq).Float(r.IWP).Float(r.IWS)
}
