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
	"judou/cmd/judou/textsource"
	"judou/comma"
	"judou/internal/message"
)

func classify(c *console.Console) *cobra.Command {
	r := reader{c: c}
	var model modelFlags
	var methodName string
	raw := rawFlags{Source: textsource.Source{Console: c}}
	cmd := &cobra.Command{
		Use:     "classify [FILE...]",
		Short:   "Classify the commas in raw text, trees or K-best lists",
		Example: "  echo '他到了北京，天已经黑了，街上没有人。' | judou comma classify\n  judou comma classify parses.txt --model comma.model --trees chosen.mrg",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			input := r.input(orStdin(args))
			method, notForTrees := comma.ParseMethod(methodName)
			ofRecords := raw.Options.Field+raw.Options.ID != ""
			trees := raw.Options.Format == "" && (ofRecords || notForTrees == nil && raw.parser == "")
			if trees {
				if trees, err = input.HoldsTrees(); err != nil {
					return err
				}
			}
			if trees && ofRecords {
				return message.BadRequest("--field and --id are for records, and the input holds trees; leave them out")
			}
			if !trees {
				c.In, raw.Options.Encoding = input.Stdin, r.encoding
				if err := raw.Open(args); err != nil {
					return err
				}
				classifier, _, err := raw.classifier(methodName, &model)
				if err != nil {
					return err
				}
				return raw.classify(cmd.Context(), classifier)
			}
			req := comma.ClassifyRequest{Input: input, Method: cmp.Or(method, model.defaultMethod())}
			req.TrustLoneTrees = model.path == "" && req.Method == comma.Auto
			if req.Model, err = model.load(c, req.Method != comma.Rules); err != nil {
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
	cmd.Flags().StringVar(&methodName, "method", "", "fast or parse for raw text; rules, top, joint or blend for trees (default: fast, or the best that the model has)")
	cmd.Flags().StringVar(&raw.parser, "parser", "", textsource.ParserUsage)
	raw.AddFlags(cmd.Flags())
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
