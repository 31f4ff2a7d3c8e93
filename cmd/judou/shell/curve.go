package shell

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/recall"
	"judou/store"
)

func curveCommand(c *console.Console) *cobra.Command {
	var st state
	var to int
	var category string
	cmd := &cobra.Command{
		Use:     "curve",
		Short:   "Draw recall by top N, with the current N marked",
		Example: "  curve\n  curve --to 2000 --category place",
		Args:    cobra.NoArgs,
	}
	st.addFlags(cmd.Flags())
	cmd.Flags().IntVar(&to, "to", 0, "draw up to this `N` (default: 500, or twice the current N)")
	cmd.Flags().StringVar(&category, "category", "total", "the `CATEGORY` of words: total, name, place or org")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		const most = recall.MaxTops - 1
		if !cmd.Flags().Changed("to") {
			to = max(500, 2*min(st.Top, most/2), min(st.Top, most))
		}
		if to < 1 || to > most || st.Top < 0 {
			return message.BadRequest("give --to from 1 to %d, and no negative --top", most)
		}
		for n := range to + 1 {
			st.Tops = append(st.Tops, n)
		}
		var result recall.Result
		err := c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			lexicon, err := recall.Lexicon(snapshot, st.Lexicon)
			if err == nil {
				_, err = recall.WordsOf(lexicon.Lexicon, category) // refuses one that is unknown or empty
			}
			if err == nil {
				result, err = recall.Measure(cmd.Context(), snapshot, recall.Request(st))
			}
			return err
		})
		if err != nil {
			return err
		}
		rows := slices.DeleteFunc(result.Rows, func(r recall.Row) bool { return category != "" && !strings.EqualFold(r.Category, category) })
		rows = slices.CompactFunc(rows, func(a, b recall.Row) bool { return a.Top == b.Top })
		if wantsRows(c) {
			return printCurveRows(c, rows)
		}
		return c.Text(func(w io.Writer) error {
			fmt.Fprintf(w, "%s, %s: recall by top N\n", result.Lexicon, rows[0].Category)
			_, err := io.WriteString(w, drawCurve(rows, st.Top, c.Width()))
			return err
		})
	}
	return cmd
}

func printCurveRows(c *console.Console, rows []recall.Row) error {
	return c.Table([]string{"top", "recall", "cumulative_recall"}, func(t *output.Table) (err error) {
		for i := 0; i < len(rows) && err == nil; i++ {
			err = t.Int(int64(i)).Float(rows[i].Rate(rows[i].Recalled)).Float(rows[i].Rate(rows[i].Cumulative)).End()
		}
		return err
	})
}
