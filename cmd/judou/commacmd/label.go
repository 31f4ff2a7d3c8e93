package commacmd

import (
	"iter"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma"
)

// contextWords is how many words --context shows on each side.
const contextWords = 12

func label(c *console.Console) *cobra.Command {
	r := reader{c: c}
	var context bool
	cmd := &cobra.Command{
		Use:     "label [FILE...]",
		Short:   "Label a treebank's commas by rule",
		Example: "  judou comma label train.mrg --context -o labels.csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			treebank := r.treebank(orStdin(args), r.labels)
			columns := []string{"sentence", "token", "column", "class"}
			if context {
				columns = append(columns, "left", "right")
			}
			return printCommas(c, columns, treebank.Label(cmd.Context(), comma.NoFeatures), func(t *output.Table, words []string, one comma.Comma) {
				if context {
					t.AlignRight(4)
					t.Text(comma.Text(words[max(0, one.Token-contextWords) : one.Token+1]))
					t.Text(comma.Text(words[one.Token+1 : min(len(words), one.Token+1+contextWords)]))
				}
			})
		},
	}
	r.addTreebankFlags(cmd)
	cmd.Flags().BoolVar(&context, "context", false, "show the words on each side")
	return cmd
}

// printCommas prints a row for each comma: its place and class, and then the cells that more adds.
func printCommas(c *console.Console, columns []string, sentences iter.Seq2[comma.Labelled, error], more func(*output.Table, []string, comma.Comma)) error {
	return c.Table(columns, func(t *output.Table) error {
		for sentence, err := range sentences {
			if err != nil {
				return err
			}
			for _, one := range sentence.Commas {
				more(t.Int(int64(sentence.Number)).Int(int64(one.Token)).Int(int64(one.Column)).Text(one.Class.String()), sentence.Words, one)
				if err := t.End(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
