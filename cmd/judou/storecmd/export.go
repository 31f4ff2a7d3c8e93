package storecmd

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/export"
	"judou/store"
)

// Export returns the command export.
func Export(c *console.Console) *cobra.Command {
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
				return message.BadRequest("give a FOLDER or -o, not both")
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
