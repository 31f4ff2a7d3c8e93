package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/request"
	"judou/query"
	"judou/query/export"
	"judou/store"
)

func statsCommand(c *console.Console) *cobra.Command {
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

func docsCommand(c *console.Console) *cobra.Command {
	var in []string
	cmd := &cobra.Command{
		Use:     "docs",
		Short:   "List the documents",
		Example: "  judou docs --in 'news/2019*'",
		Args:    cobra.NoArgs,
		RunE: tableOf(c, []string{"name", "collection", "format", "encoding", "chars", "tokens", "meta"},
			func(_ *cobra.Command, snapshot *store.Snapshot, t *output.Table) error {
				documents, err := snapshot.Match(in)
				for i := 0; i < len(documents) && err == nil; i++ {
					d := documents[i]
					var meta []string
					for _, key := range slices.Sorted(maps.Keys(d.Meta)) {
						meta = append(meta, key+"="+d.Meta[key])
					}
					err = t.Text(d.Name).Text(d.Collection()).Text(d.Format).Text(d.Encoding).Int(d.Size.Chars).Int(d.Size.Tokens).List(meta).End()
				}
				return err
			}),
	}
	console.InFlag(cmd.Flags(), &in)
	return cmd
}

func verifyCommand(c *console.Console) *cobra.Command {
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

func compactCommand(c *console.Console) *cobra.Command {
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

func exportCommand(c *console.Console) *cobra.Command {
	var req export.Request
	cmd := &cobra.Command{
		Use:   "export [FOLDER]",
		Short: "Write the documents out as text",
		Long: `Write the documents out as UTF-8 text: one file each into FOLDER, which must be
new or empty, or else one after another to standard output. With --format, each
document is a row with its name.

From a damaged store it writes all that can still be read, lists what is lost,
and exits with status 1.`,
		Example: "  judou export --in news > news.txt\n  judou export --tokens rescued/",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && c.Output != "" {
				return request.Wrong("give a FOLDER or -o, not both")
			}
			if c.OutputIsFolder() {
				args = []string{c.Output}
			}
			req.Lost = func(err error) { c.Note("lost: %v", err) }
			return c.Store().Salvage(cmd.Context(), func(snapshot *store.Snapshot) error {
				e, err := export.New(snapshot, req)
				if err != nil {
					return err
				}
				if limit := c.Limit(); limit > 0 && cmd.Flags().Changed("limit") {
					e.Documents = e.Documents[:min(limit, len(e.Documents))]
				}
				if len(args) == 1 {
					err = e.ToFolder(cmd.Context(), args[0])
				} else {
					err = printDocuments(cmd, c, e)
				}
				if err != nil {
					return err
				}
				return e.Losses()
			})
		},
	}
	console.InFlag(cmd.Flags(), &req.In)
	cmd.Flags().BoolVar(&req.Tokens, "tokens", false, "write segmented documents as word/tag, with their compounds in brackets")
	return cmd
}

func printDocuments(cmd *cobra.Command, c *console.Console, e *export.Export) error {
	if c.ChosenFormat() != "" {
		return c.Table([]string{"name", "text"}, func(t *output.Table) error {
			for _, d := range e.Documents {
				var text strings.Builder
				if err := e.Write(cmd.Context(), &text, d); err != nil {
					return err
				}
				if err := t.Text(d.Name).Text(text.String()).End(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return c.Text(func(w io.Writer) error {
		for _, d := range e.Documents {
			if err := e.Write(cmd.Context(), w, d); err != nil {
				return err
			}
		}
		return nil
	})
}
