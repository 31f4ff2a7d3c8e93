// Package searchcmd holds the commands that search: count, kwic, freq, collocates and keywords.
package searchcmd

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/request"
	"judou/query/search"
	"judou/store"
)

const patternHelp = `

Put a pattern in single quotes. Its hits overlap, and never cross a line.

  .  [的地得]  A|B     any character; one of these; either
  把$10给  把$[2-5]给  a gap within a sentence
  因为#10所以          the same, in either order
  洗*澡                a gap within a clause
  A(?!B)  (?<!A)B      not followed by; not preceded by
  @A@A@B@B  @V一@V     repeated characters
  \d  \p{han}  \b      a digit; a Han character; an SI boundary
  <打/v>  </n>         a word and its tag, in segmented text`

// OptionFlags adds the flags of every search, and returns those that describe the SI set.
func OptionFlags(flags *pflag.FlagSet, options *search.Options) *pflag.FlagSet {
	console.InFlag(flags, &options.In)
	flags.BoolVarP(&options.Literal, "fixed-strings", "F", false, "take a pattern as a plain string")
	AnyScriptFlag(flags, &options.AnyScript)
	siFlags := pflag.NewFlagSet("si", pflag.ContinueOnError)
	console.SIFlags(siFlags, &options.SI, nil)
	flags.AddFlagSet(siFlags)
	return siFlags
}

// AnyScriptFlag adds --any-script.
func AnyScriptFlag(flags *pflag.FlagSet, anyScript *bool) {
	flags.BoolVar(anyScript, "any-script", false, "match simplified and traditional forms together")
}

func onePattern(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return request.Wrong("%s takes one pattern, in single quotes", cmd.Name())
	}
	return nil
}

// noteNoHits points out the operators that a Chinese keyboard typed as ordinary characters.
func noteNoHits(c *console.Console, options search.Options, pattern string) {
	if i := strings.IndexAny(pattern, "｜＄￥＃＊＠＼［【（"); i >= 0 && !options.Literal {
		c.Note("%s has no hits: %c is an ordinary character, and operators are typed in ASCII", pattern, []rune(pattern[i:])[0])
	}
}

// KWIC returns the command kwic.
func KWIC(c *console.Console) *cobra.Command {
	var req search.KWICRequest
	cmd := &cobra.Command{
		Use:     "kwic PATTERN",
		Short:   "Show the hits of a pattern in their context",
		Long:    "Show the hits of a pattern in their context, as written." + patternHelp,
		Example: "  judou kwic '把$10给' --sort right\n  judou kwic 的 --sample 200 --context sentence -o sample.csv",
		Args:    onePattern,
	}
	flags := cmd.Flags()
	OptionFlags(flags, &req.Options)
	contextOf := ContextFlags(flags)
	flags.StringVar((*string)(&req.Sort), "sort", "", "order the lines by the text on one `SIDE`: left, right or match")
	flags.IntVar(&req.Sample, "sample", 0, "keep `N` hits, drawn at random")
	flags.Uint64Var(&req.Seed, "seed", 1, "the `NUMBER` that decides the sample")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		req.Pattern, req.Limit = args[0], c.Limit()
		if req.Context, err = contextOf(); err != nil {
			return err
		}
		return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			concordance, err := search.KWIC(cmd.Context(), snapshot, req)
			if err != nil {
				return err
			}
			if c.NoteEvidence(concordance.Evidence); concordance.Hits == 0 {
				noteNoHits(c, req.Options, req.Pattern)
			} else if concordance.Lines < concordance.Hits {
				c.Note("a sample of %d from %d hits, with seed %d", concordance.Lines, concordance.Hits, req.Seed)
			}
			return PrintLines(c, nil, func(t Lines) error {
				t.Total = concordance.Lines
				for line, err := range concordance.All(cmd.Context()) {
					if err == nil {
						err = t.Add(line).End()
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		})
	}
	return cmd
}

// Freq returns the command freq.
func Freq(c *console.Console) *cobra.Command {
	var req search.FreqRequest
	cmd := &cobra.Command{
		Use:     "freq PATTERN",
		Short:   "List what a pattern matches, by falling count",
		Long:    "List what a pattern matches, by falling count." + patternHelp,
		Example: "  judou freq '@A@A@B@B' --in novels\n  judou freq '越.越.' --min-count 5",
		Args:    onePattern,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Pattern, req.Limit = args[0], c.Limit()
			defer console.KeepTo(search.FreqMemory)()
			return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
				forms, err := search.Freq(cmd.Context(), snapshot, req)
				if err != nil {
					return err
				}
				defer forms.Close()
				if c.NoteEvidence(forms.Evidence); forms.Distinct == 0 && req.MinCount <= 1 {
					noteNoHits(c, req.Options, req.Pattern)
				}
				return console.Counts(cmd.Context(), c, forms.Distinct, forms.All)
			})
		},
	}
	OptionFlags(cmd.Flags(), &req.Options)
	cmd.Flags().Int64Var(&req.MinCount, "min-count", 0, "keep the forms that occur at least `N` times")
	return cmd
}

func printRows[Row any](c *console.Console, columns []string, rows []Row, addCells func(*output.Table, Row)) error {
	return c.Table(columns, func(t *output.Table) (err error) {
		t.Total = int64(len(rows))
		for i := 0; i < len(rows) && err == nil && !t.Full(); i++ {
			addCells(t, rows[i])
			err = t.End()
		}
		return err
	})
}
