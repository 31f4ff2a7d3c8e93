package studycmd

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/query/split"
	"judou/store"
)

// Split returns the command split.
func Split(c *console.Console) *cobra.Command {
	var req split.Request
	var asText bool
	cmd := &cobra.Command{
		Use:     "split",
		Short:   "Cut the corpus at a set of segmentation indicators, and count the pieces",
		Example: "  judou split --top 100 --min-len 2 --limit 50\n  judou split --with 的了 --text",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if asText {
				return c.View(ctx, func(snapshot *store.Snapshot) error { return printCutText(ctx, c, snapshot, req) })
			}
			req.Limit = c.Limit()
			defer console.KeepTo(cmp.Or(req.Memory, split.DefaultMemory))()
			var result *split.Result
			err := c.View(ctx, func(snapshot *store.Snapshot) (err error) {
				result, err = split.Count(ctx, snapshot, req)
				return err
			})
			if err != nil {
				return err
			}
			defer result.Close()
			c.NoteEvidence(result.Evidence)
			return console.Counts(ctx, c, result.Distinct, result.All)
		},
	}
	flags := cmd.Flags()
	console.SIFlags(flags, &req.Set, nil)
	console.InFlag(flags, &req.In)
	console.MemoryFlag(flags, &req.Memory)
	flags.Int64Var(&req.MinCount, "min-count", 0, "keep the pieces that occur at least `N` times")
	flags.IntVar(&req.MinLen, "min-len", 0, "keep the pieces of at least `N` characters")
	flags.IntVar(&req.MaxLen, "max-len", 0, "keep the pieces of at most `N` characters")
	flags.BoolVar(&asText, "text", false, "print the running text, with a space at each cut")
	for _, filter := range []string{"min-count", "min-len", "max-len"} {
		cmd.MarkFlagsMutuallyExclusive("text", filter)
	}
	return cmd
}

func printCutText(ctx context.Context, c *console.Console, snapshot *store.Snapshot, req split.Request) error {
	left := console.Countdown(c.Limit())
	defer func() {
		if c.Limit() > 0 && left == 0 && c.ToTerminal() {
			c.Note("the first %d lines; --limit 0 prints them all", c.Limit())
		}
	}()
	each := func(print func(split.Line) error) error {
		for line, err := range split.Text(ctx, snapshot, req.Set, req.In) {
			if err != nil {
				return err
			}
			if err := print(line); err != nil {
				return err
			}
			if left.Last() {
				break
			}
		}
		return nil
	}
	if c.ChosenFormat() != "" {
		return c.Table([]string{"doc", "text"}, func(t *output.Table) error {
			return each(func(line split.Line) error { return t.Text(line.Document).Text(line.Text).End() })
		})
	}
	return c.Text(func(w io.Writer) error {
		return each(func(line split.Line) error {
			_, err := io.WriteString(w, line.Text+"\n")
			return err
		})
	})
}
