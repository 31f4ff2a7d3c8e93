package commacmd

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma"
)

func classify(c *console.Console) *cobra.Command {
	r := reader{c: c}
	var model modelFlags
	var methodName string
	cmd := &cobra.Command{
		Use:     "classify [FILE...]",
		Short:   "Classify the commas in trees or K-best lists",
		Example: "  judou comma classify parses.txt --model comma.model --trees chosen.mrg",
		RunE: func(cmd *cobra.Command, args []string) error {
			method, err := comma.ParseMethod(methodName)
			if err != nil {
				return wrong("method", err)
			}
			req := comma.ClassifyRequest{Input: r.input(orStdin(args)), Method: cmp.Or(method, model.defaultMethod())}
			if req.Model, err = model.load(c); err != nil {
				return err
			}
			if err := req.Model.Check(req.Method); err != nil {
				return wrong("method", err)
			}
			return model.withTrees(c, func(trees io.Writer) error { return printClassified(c, req.Run(cmd.Context()), trees) })
		},
	}
	r.addFlags(cmd)
	model.add(cmd.Flags())
	cmd.Flags().StringVar(&methodName, "method", "", "rules, top, joint or blend (default: the best that the model has)")
	return cmd
}

func printClassified(c *console.Console, sentences iter.Seq2[comma.Classified, error], trees io.Writer) error {
	var census comma.Census
	chosen := bufio.NewWriter(trees)
	err := c.Table([]string{"line", "column", "class", "probability", "sentence", "token"}, func(t *output.Table) error {
		for sentence, err := range sentences {
			if err != nil {
				return err
			}
			if census.Add(sentence.Parses); trees != io.Discard {
				fmt.Fprintln(chosen, sentence.Tree)
			}
			number := int64(sentence.Number)
			for _, p := range sentence.Commas {
				t.Int(number + 1).Int(int64(p.Column)).Text(p.Class.String()).Float(p.Probability).Int(number).Int(int64(p.Token))
				if err := t.End(); err != nil {
					return err
				}
			}
		}
		return chosen.Flush()
	})
	if err == nil {
		noteCensus(c, census)
	}
	return err
}
