package console

import (
	"cmp"
	"context"
	"iter"

	"judou/cmd/judou/output"
)

// A counted row is a text and its count.
type counted = struct {
	Text  string
	Count int64
}

// Counts prints the table `text count`, of which total rows exist.
func Counts[Row ~counted](ctx context.Context, c *Console, total int64, rows iter.Seq2[Row, error]) error {
	return c.Table([]string{"text", "count"}, func(t *output.Table) error {
		t.Total = total
		for row, err := range rows {
			if err != nil {
				return err
			}
			if err := cmp.Or(t.Text(counted(row).Text).Int(counted(row).Count).End(), ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
}
