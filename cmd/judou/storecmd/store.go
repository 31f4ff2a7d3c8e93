package storecmd

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/query"
	"judou/store"
)

// Stats returns the command stats.
func Stats(c *console.Console) *cobra.Command {
	var in []string
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count the store's documents, characters, tokens and bytes",
		Example: "  judou stats\n  judou stats --in news",
		Args:    cobra.NoArgs,
		RunE: tableOf(c, []string{"documents", "chars", "tokens", "bytes"}, func(_ *cobra.Command, snapshot *store.Snapshot, t *output.Table) error {
			s, err := query.StatsOf(snapshot, in)
			if err != nil {
				return err
			}
			return t.Int(int64(s.Documents)).Int(s.Chars).Int(s.Tokens).Int(s.Bytes).End()
		}),
	}
	console.InFlag(cmd.Flags(), &in)
	return cmd
}

// Docs returns the command docs.
func Docs(c *console.Console) *cobra.Command {
	var in []string
	cmd := &cobra.Command{
		Use:     "docs",
		Short:   "List the documents",
		Example: "  judou docs --in 'news/2019*'",
		Args:    cobra.NoArgs,
		RunE: tableOf(c, []string{"name", "collection", "format", "encoding", "chars", "tokens", "meta"},
			func(_ *cobra.Command, snapshot *store.Snapshot, t *output.Table) error {
				documents, err := snapshot.Match(in)
				if err != nil {
					return err
				}
				t.Total = int64(len(documents))
				return output.AddRows(t, documents, func(d *store.Document) {
					var meta []string
					for _, key := range slices.Sorted(maps.Keys(d.Meta)) {
						meta = append(meta, key+"="+d.Meta[key])
					}
					t.Text(d.Name).Text(d.Collection()).Text(d.Format).Text(d.Encoding).Int(d.Size.Chars).Int(d.Size.Tokens).List(meta)
				})
			}),
	}
	console.InFlag(cmd.Flags(), &in)
	return cmd
}

// Verify returns the command verify.
func Verify(c *console.Console) *cobra.Command {
	return &cobra.Command{
		Use:     "verify",
		Short:   "Check every checksum, and every index against the text",
		Example: "  judou verify --db corpus.db",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.Table([]string{"status", "documents", "chars"}, func(t *output.Table) error {
				total, err := c.Store().Verify(cmd.Context())
				if err != nil {
					return err
				}
				return t.Text("ok").Int(int64(total.Documents)).Int(total.Size.Chars).End()
			})
		},
	}
}

// Compact returns the command compact.
func Compact(c *console.Console) *cobra.Command {
	return &cobra.Command{
		Use:     "compact",
		Short:   "Give free space back, and leave no removed text in the file",
		Long:    "Give free space back, and leave no removed text in the file.\n\nIt writes a new file beside the store, so it needs that much free disk.",
		Example: "  judou remove drafts && judou compact",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.Table([]string{"bytes_before", "bytes"}, func(t *output.Table) error {
				before, after, err := c.Store().Compact(cmd.Context())
				if err != nil {
					return err
				}
				return t.Int(before).Int(after).End()
			})
		},
	}
}
