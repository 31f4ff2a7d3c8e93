package shell

import (
	"fmt"
	"slices"
	"strings"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/recall"
	"judou/store"
)

func curve(p *op.Params) op.Run {
	var req recall.Request
	var to int
	var category string
	op.RecallParams(p, &req)
	op.CategoryParam(p, &category)
	p.Add(&to, "to", "draw up to this `N` (default: 500, or twice the current N)")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		const most = recall.MaxTops - 1
		if !p.Given("to") {
			to = max(500, 2*min(req.Top, most/2), min(req.Top, most))
		}
		if to < 1 || to > most || req.Top < 0 {
			return message.BadRequest("give {param to} from 1 to %d, and no negative {param top}", most)
		}
		for n := range to + 1 {
			req.Tops = append(req.Tops, n)
		}
		lexicon, err := recall.Lexicon(snapshot, req.Lexicon)
		if err == nil {
			_, err = recall.WordsOf(lexicon.Lexicon, category) // refuses one that is unknown or empty
		}
		if err != nil {
			return err
		}
		result, err := recall.Measure(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		rows := slices.DeleteFunc(result.Rows, func(r recall.Row) bool { return category != "" && !strings.EqualFold(r.Category, category) })
		rows = slices.CompactFunc(rows, func(a, b recall.Row) bool { return a.Top == b.Top })
		if wantsRows(c) {
			return op.List(c, op.Columns("top recall cumulative_recall"), rows, func(t *output.Table, r recall.Row) {
				t.Int(int64(r.Top)).Float(r.Rate(r.Recalled)).Float(r.Rate(r.Cumulative))
			})
		}
		return c.Text(func(w *output.Text) error {
			_, err := fmt.Fprintf(w, "%s, %s: recall by top N\n%s", result.Lexicon, rows[0].Category, drawCurve(rows, req.Top, c.Width()))
			return err
		})
	})
}
