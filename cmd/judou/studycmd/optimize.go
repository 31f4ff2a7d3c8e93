package studycmd

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/query/optimize"
	"judou/store"
)

// charsFormat prints the set alone, as --with takes it.
const charsFormat = "chars"

// Optimize returns the command optimize.
func Optimize(c *console.Console) *cobra.Command {
	var req optimize.Request
	cmd := &cobra.Command{
		Use:   "optimize",
		Short: "Choose the SI characters that recall the most words",
		Long: `Choose the SI characters that recall the most words of a lexicon, on top of the set
that the SI flags describe. Each row gives the recall of the characters so far.
held_out_recall is that of a fifth of the words, when a second search chooses as
many characters without seeing them. --format chars prints the set for --with.`,
		Example:     "  judou optimize --size 200 --category org\n  judou split --with \"$(judou optimize --size 200 --format chars)\"",
		Annotations: map[string]string{"formats": charsFormat},
		Args:        cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
				result, err := optimize.Choose(cmd.Context(), snapshot, req)
				if err != nil {
					return err
				}
				c.NoteEvidence(result.Evidence)
				return printChoice(c, result)
			})
		},
	}
	flags := cmd.Flags()
	console.SIFlags(flags, &req.Set, nil)
	flags.Lookup("with-string").Hidden = true // it is refused, with the reason
	console.InFlag(flags, &req.In)
	flags.IntVar(&req.Size, "size", 100, "choose up to `N` characters")
	flags.StringVar(&req.Lexicon, "lexicon", "", "the lexicon's `NAME`, if the store has several")
	flags.StringVar(&req.Category, "category", "total", "the `CATEGORY` of words to recall: total, name, place or org")
	return cmd
}

func printChoice(c *console.Console, result optimize.Result) error {
	if len(result.Rows) == 0 {
		c.Note("found no character that recalls more than the starting set: %d of %s", result.Start.Recalled, console.Plural(result.Size, "word"))
	} else {
		defer c.Note("recalled %d of %s, up from %d, with --with %s",
			result.Rows[len(result.Rows)-1].Recalled, console.Plural(result.Size, "word"), result.Start.Recalled, result.With())
	}
	if c.Format == charsFormat {
		return c.Text(func(w io.Writer) error {
			if c.Limit() > 0 && !c.ToTerminal() {
				result.Rows = result.Rows[:min(c.Limit(), len(result.Rows))]
			}
			_, err := fmt.Fprintln(w, result.With())
			return err
		})
	}
	return c.Table([]string{"rank", "char", "recalled", "recall", "held_out_recall"}, func(t *output.Table) (err error) {
		for i := 0; i < len(result.Rows) && err == nil; i++ {
			row := result.Rows[i]
			err = t.Int(int64(i + 1)).Text(string(row.Char)).Int(int64(row.Recalled)).
				Float(float64(row.Recalled) / float64(result.Size)).Float(float64(row.HeldOut) / float64(result.HeldOutSize)).End()
		}
		return err
	})
}
