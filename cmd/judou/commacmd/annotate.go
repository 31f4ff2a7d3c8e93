package commacmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/textsource"
	"judou/comma/rawtext"
	"judou/ingest"
	"judou/internal/message"
	"judou/store"
)

func annotate(c *console.Console) *cobra.Command {
	var req ingest.AnnotateRequest
	var method, parser string
	cmd := &cobra.Command{
		Use:   "annotate",
		Short: "Classify and index the commas of the stored raw text",
		Long: `Classify and index the commas of the stored raw text, for "comma find".

It does only the text that is new since the last run. Another method or model
replaces every class that was predicted before, and so does not go with --in.`,
		Example: "  judou comma annotate --in laws\n  judou comma annotate --method parse",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&method, "method", "", "the `METHOD`: fast or parse (default: that of the last run, or else fast)")
	cmd.Flags().StringVar(&parser, "parser", "", "use the method parse with the parser in this `FILE`, from \"parse train\"")
	console.InFlag(cmd.Flags(), &req.In)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if req.Model, err = annotatingModel(cmd.Context(), c, method, parser); err != nil {
			return err
		}
		return c.Table([]string{"commas", "chars", "model"}, func(t *output.Table) error { // which refuses a wrong -o first
			progress := c.Progress("classifying")
			req.Progress = progress.Update
			done, err := ingest.Annotate(cmd.Context(), c.Store(), req)
			if progress.Close(); err != nil {
				return err
			}
			if done.Replaced != "" {
				c.Note("the classes from the model %s were removed", done.Replaced)
			}
			return t.Int(done.Commas).Int(done.Chars).Text(req.Model.Name()).End()
		})
	}
	return cmd
}

// annotatingModel keeps to the store's method unless another is named, so that
// an update does not throw away the work of a slower one.
func annotatingModel(ctx context.Context, c *console.Console, name, parser string) (*rawtext.Classifier, error) {
	method, err := rawtext.ParseMethod(name)
	if name != "" && err != nil {
		return nil, wrong("method", err)
	}
	if parser != "" && method == rawtext.Fast {
		return nil, message.BadRequest("--parser names a parser, which --method fast does not use")
	}
	err = c.View(ctx, func(snapshot *store.Snapshot) error {
		if name == "" && strings.HasPrefix(snapshot.CommaModel(), string(rawtext.Parse)) {
			method = rawtext.Parse
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	classifier, _, err := textsource.Classifier(c, string(method), parser, nil)
	return classifier, err
}
