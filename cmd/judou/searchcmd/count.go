package searchcmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/query/search"
	"judou/store"
)

// Count returns the command count.
func Count(c *console.Console) *cobra.Command {
	var req search.CountRequest
	var lists []string
	var reader wordlist.Options
	cmd := &cobra.Command{
		Use:     "count PATTERN...",
		Short:   "Count the hits of patterns, or of a word list",
		Long:    "Count the hits of patterns, or of a word list. Any SI flag adds the column\nadjunction: the hits that are whole pieces of that split." + patternHelp,
		Example: "  judou count 中国 '把$10给' --per collection\n  judou count 孙悟空 --top 100\n  judou count --file words.txt -o counts.csv",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args)+len(lists) == 0 {
				return message.BadRequest("count needs a pattern, or --file")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	siFlags := OptionFlags(flags, &req.Options)
	console.PerFlag(flags, &req.Per)
	flags.BoolVar(&req.Adjunction, "adjunction", false, "also count the hits that are whole pieces between SIs")
	flags.StringArrayVar(&lists, "file", nil, "count each word of this `LIST`, as a plain string; - is standard input")
	flags.StringVar(&reader.Format, "input-format", "", "read the list as this `FORMAT`, such as words, jieba, rime or cedict")
	flags.StringVar(&reader.Encoding, "encoding", "", "read the list in this `ENCODING`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		req.Patterns = args
		siFlags.VisitAll(func(f *pflag.Flag) { req.Adjunction = req.Adjunction || f.Changed })
		if req.Words, err = readLists(cmd.Context(), c, lists, reader); err != nil {
			return err
		}
		return c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
			counts, err := search.Count(cmd.Context(), snapshot, req)
			if err != nil {
				return err
			}
			return printCounts(c, req, counts)
		})
	}
	return cmd
}

func readLists(ctx context.Context, c *console.Console, paths []string, options wordlist.Options) (words []string, err error) {
	c.Reads(paths...)
	add := func(e wordlist.Entry) { words = append(words, e.Word) }
	for _, path := range paths {
		var account wordlist.Account
		if path == "-" {
			account, err = wordlist.Read(ctx, c.In, "standard input", options, add)
		} else {
			account, err = wordlist.ReadFile(ctx, path, options, add)
		}
		if err != nil {
			return nil, err
		}
		c.NoteProblems("", account.Notes, 1)
		c.NoteProblems("skipped ", account.Skipped, 1)
	}
	return words, nil
}

func printCounts(c *console.Console, req search.CountRequest, counts search.Counts) error {
	c.NoteEvidence(counts.Evidence)
	if counts.Mismatch != nil {
		c.Note("%v", counts.Mismatch)
	}
	for _, pattern := range req.Patterns {
		if !slices.ContainsFunc(counts.Rows, func(r search.CountRow) bool { return r.Count > 0 && r.Query == pattern }) {
			noteNoHits(c, req.Options, pattern)
		}
	}
	columns := []string{"query", "count", "documents", "per_million"}
	if req.Adjunction {
		columns = append(columns, "adjunction")
	}
	if req.Per != "" {
		columns = append(columns, "chars")
	}
	return printRows(c, console.WithGroup(req.Per, columns...), counts.Rows, func(t *output.Table, r search.CountRow) {
		if req.Per != "" {
			t.Text(r.Group)
		}
		if t.Text(r.Query).Int(r.Count).Int(r.Documents).Float(r.PerMillion()); req.Adjunction {
			t.Int(r.Adjunction)
		}
		if req.Per != "" {
			t.Int(r.Chars)
		}
	})
}
