package commacmd

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/textsource"
	"judou/comma"
	"judou/comma/tree"
	"judou/internal/message"
)

// goldText is the value of a bare --raw.
const goldText = "<gold>"

func eval(c *console.Console) *cobra.Command {
	r := reader{c: c}
	var model modelFlags
	var gold, kbest, methods []string
	var confusion bool
	var rawFile string
	raw := rawFlags{Source: textsource.Source{Console: c}}
	cmd := &cobra.Command{
		Use:     "eval --gold FILE [--raw [FILE]]",
		Short:   "Score a comma model against a treebank",
		Example: "  judou comma eval --gold test.mrg --kbest test.kbest --model comma.model --method all\n  judou comma eval --gold test.mrg --raw --method parse",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req := comma.EvalRequest{Gold: r.treebank(gold, r.labels), KBest: r.input(kbest)}
			if rawFile != "" {
				if rawFile != goldText {
					args = append(args, rawFile)
				}
				result, err := raw.evaluate(cmd.Context(), req.Gold, args, methods, &model)
				if err != nil {
					return err
				}
				return printEvaluation(c, result, confusion)
			}
			if len(args) > 0 || raw.parser != "" {
				return message.BadRequest("a file of text and --parser need --raw")
			}
			// With corrected labels and nothing else, it is the rules that are scored.
			if req.Model, err = model.load(c, len(kbest) > 0 || r.labels == ""); err != nil {
				return err
			}
			if method := model.defaultMethod(); len(methods) == 0 && method != comma.Auto {
				methods = []string{string(method)}
			} else if len(methods) == 0 && c.TableFormat() == output.Aligned && !confusion {
				methods = []string{"all"} // Table 4 sets them side by side
			}
			if req.Methods, err = parseMethods(methods, req.Model, len(kbest) > 0); err != nil {
				return err
			}
			return model.withTrees(c, func(trees io.Writer) error {
				result, err := req.Run(cmd.Context())
				if err != nil {
					return err
				}
				if err := writeLines(trees, result.Trees, (*tree.Node).String); err != nil {
					return err
				}
				return printEvaluation(c, result, confusion)
			})
		},
	}
	r.addTreebankFlags(cmd)
	model.add(cmd.Flags())
	cmd.Flags().StringArrayVar(&gold, "gold", nil, "a `FILE` of right trees, whose commas the rules label")
	cmd.Flags().StringArrayVar(&kbest, "kbest", nil, "a `FILE` of a parser's output for the same sentences (default: use the right trees)")
	cmd.Flags().StringSliceVar(&methods, "method", nil, "a list of gold, rules, top, joint and blend, or with --raw of fast and parse; or all (default: all in a table, else the best)")
	cmd.Flags().BoolVar(&confusion, "confusion", false, "print only the confusion matrix")
	cmd.Flags().StringVar(&rawFile, "raw", "", "start from raw text: the gold trees' own, or a `FILE` with a line for each")
	cmd.Flags().Lookup("raw").NoOptDefVal = goldText
	cmd.Flags().StringVar(&raw.parser, "parser", "", textsource.ParserUsage)
	cmd.MarkFlagsMutuallyExclusive("raw", "kbest")
	cobra.CheckErr(cmd.MarkFlagRequired("gold"))
	return cmd
}

func parseMethods(names []string, m *comma.Model, parsed bool) (methods []comma.Method, err error) {
	for _, name := range names {
		switch name = strings.ToLower(strings.TrimSpace(name)); {
		case name == "all":
			methods = append(methods, m.Methods(parsed)...)
		case name == string(comma.GoldTrees):
			methods = append(methods, comma.GoldTrees)
		case name != "":
			method, err := comma.ParseMethod(name)
			if err == nil {
				err = m.Check(method)
			}
			if err != nil {
				return nil, wrong("method", err)
			}
			if !parsed {
				return nil, message.BadRequest("the method %s needs a parser's output; pass it as --kbest", method)
			}
			methods = append(methods, method)
		}
	}
	return methods, nil
}

func writeLines[T any](w io.Writer, items []T, text func(T) string) error {
	lines := bufio.NewWriter(w)
	for _, item := range items {
		fmt.Fprintln(lines, text(item))
	}
	return lines.Flush()
}
