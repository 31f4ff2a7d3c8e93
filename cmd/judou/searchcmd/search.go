// Package searchcmd holds the commands that search: count, kwic, freq, collocates and keywords.
package searchcmd

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/search"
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
		return message.BadRequest("%s takes one pattern, in single quotes", cmd.Name())
	}
	return nil
}

// noteNoHits points out the operators that a Chinese keyboard typed as ordinary characters.
func noteNoHits(c *console.Console, options search.Options, pattern string) {
	if i := strings.IndexAny(pattern, "｜＄￥＃＊＠＼［【（"); i >= 0 && !options.Literal {
		c.Note("%s has no hits: %c is an ordinary character, and operators are typed in ASCII", pattern, []rune(pattern[i:])[0])
	}
}

func printRows[Row any](c *console.Console, columns []string, rows []Row, addCells func(*output.Table, Row)) error {
	return c.Table(columns, func(t *output.Table) error {
		t.Total = int64(len(rows))
		return output.AddRows(t, rows, func(r Row) { addCells(t, r) })
	})
}
