// Package parsecmd is the `judou parse` command.
package parsecmd

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/textsource"
	"judou/comma/models"
	"judou/comma/parser"
	"judou/comma/sentence"
	"judou/comma/tree"
	"judou/internal/message"
)

// New returns the command, with its subcommand.
func New(c *console.Console) *cobra.Command {
	source := textsource.Source{Console: c}
	var model string
	var tokenized bool
	var k int
	cmd := &cobra.Command{
		Use:     "parse [FILE...]",
		Short:   "Print the trees of raw or tokenized text",
		Example: "  judou parse essay.txt\n  judou parse words.txt --tokenized --kbest 50 -o words.kbest",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if k < 1 || k > tree.MaxParses {
				return message.BadRequest("--kbest %d: use 1 to %d", k, tree.MaxParses)
			}
			if c.Format != "" {
				return message.BadRequest("--format %s: parse prints only bracketed trees", c.Format)
			}
			if source.Batch = max(16, 1024/k); tokenized {
				source.Lines, source.Options.Format = true, "text"
			}
			if err := source.Open(args); err != nil {
				return err
			}
			parser, err := load(c, model)
			if err != nil {
				return err
			}
			words := parser.Segment
			if tokenized {
				brackets := strings.NewReplacer("-LRB-", "(", "-RRB-", ")")
				words = func(line string) []string { return strings.Fields(brackets.Replace(line)) }
			}
			parse := func(s sentence.Sentence) (_ string, err error) {
				var trees tree.KBest
				if model == "" { // the built-in parser knows only simplified script
					trees, err = parser.ParseAnyScript(cmd.Context(), s.Text, k, words)
				} else {
					trees, err = parser.Parse(cmd.Context(), words(s.Text), k)
				}
				return spell(trees, cmd.Flags().Changed("kbest")), err
			}
			return c.Write(func(w io.Writer) error {
				out, left := bufio.NewWriter(w), c.Countdown()
				return textsource.Each(cmd.Context(), &source, parse, func(_ textsource.Sentence, trees string) error {
					err := write(out, trees, c.ToTerminal())
					if err == nil && left.Last() {
						return textsource.ErrEnough
					}
					return err
				}, out.Flush)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&model, "model", "", "a `FILE` from \"parse train\" (default: the built-in parser)")
	flags.IntVar(&k, "kbest", 1, "print the `K` best trees after their log probabilities, as the Berkeley parser does")
	flags.BoolVar(&tokenized, "tokenized", false, "each line is a sentence, with spaces between its words")
	flags.BoolVar(&source.Lines, "lines", false, "each line of raw text is a sentence, whatever its punctuation")
	source.AddFlags(flags)
	source.AddEncodingFlag(flags)
	cmd.AddCommand(train(c))
	return cmd
}

func load(c *console.Console, path string) (*parser.Model, error) {
	if path == "" {
		return models.Parser(), nil
	}
	c.Reads(path)
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	p, err := parser.Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func spell(trees tree.KBest, scored bool) string {
	if !scored {
		return trees.First().String() + "\n"
	}
	var text strings.Builder
	_, _ = trees.WriteTo(&text) // a Builder never fails
	return text.String()
}

func write(w io.Writer, trees string, toTerminal bool) (err error) {
	if !toTerminal {
		_, err = io.WriteString(w, trees)
		return err
	}
	for line := range strings.Lines(trees) {
		_, err = fmt.Fprintln(w, output.Visible(strings.Join(strings.Fields(line), " ")))
	}
	return err
}
