package storecmd

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/ingest/format"
)

// readerFlags adds the flags that say how to read a corpus file.
func readerFlags(flags *pflag.FlagSet, o *format.Options) {
	flags.StringVar(&o.Format, "input-format", "", "read files as this `FORMAT`: "+strings.Join(format.Names(), ", "))
	flags.StringVar(&o.Encoding, "encoding", "", "read files in this `ENCODING`, such as utf-8, gb18030 or big5")
	flags.StringVar(&o.Field, "field", "", "the `FIELD` of a record that holds its text; a.b for a nested one")
	flags.StringArrayVar(&o.DropLines, "drop-lines", nil, "leave out the lines that match this `REGEX`; repeatable")
	flags.StringVar(&o.Unwrap, "unwrap", "auto", "`WHEN` to join hard-wrapped lines: auto, always or never")
	flags.BoolVar(&o.Strict, "strict", false, "refuse a file with broken bytes, instead of replacing them")
}

// IngestFlags adds every reader option, and returns a function that applies those that were given.
func IngestFlags(flags *pflag.FlagSet) func(*ingest.Options) {
	var given ingest.Options
	readerFlags(flags, &given.Reader)
	flags.StringVar(&given.Reader.ID, "id", "", "name each record by this `FIELD`")
	flags.StringSliceVar(&given.Reader.Meta, "meta", nil, "keep these `FIELDS` of each record as metadata")
	flags.StringVar(&given.MetaFromPath, "meta-from-path", "", "take metadata from the named groups of this `REGEX` on each path")
	flags.BoolVar(&given.Dedupe, "dedupe", false, "skip documents whose text is already in the store")
	flags.StringArrayVar(&given.Exclude, "exclude", nil, "pass over the files and folders that match this `GLOB`; repeatable")
	return func(o *ingest.Options) {
		for name, apply := range map[string]func(){
			"input-format":   func() { o.Reader.Format = given.Reader.Format },
			"encoding":       func() { o.Reader.Encoding = given.Reader.Encoding },
			"field":          func() { o.Reader.Field = given.Reader.Field },
			"id":             func() { o.Reader.ID = given.Reader.ID },
			"meta":           func() { o.Reader.Meta = given.Reader.Meta },
			"unwrap":         func() { o.Reader.Unwrap = given.Reader.Unwrap },
			"strict":         func() { o.Reader.Strict = given.Reader.Strict },
			"meta-from-path": func() { o.MetaFromPath = given.MetaFromPath },
			"dedupe":         func() { o.Dedupe = given.Dedupe },
			"drop-lines":     func() { o.Reader.DropLines = addPatterns(o.Reader.DropLines, given.Reader.DropLines) },
			"exclude":        func() { o.Exclude = addPatterns(o.Exclude, given.Exclude) },
		} {
			if flags.Changed(name) {
				apply()
			}
		}
	}
}

// addPatterns adds to the remembered patterns. An empty one forgets those before it.
func addPatterns(remembered, given []string) []string {
	patterns := slices.Clone(remembered)
	for _, pattern := range given {
		if pattern == "" {
			patterns = nil
		} else if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// Ingest returns the command ingest.
func Ingest(c *console.Console) *cobra.Command {
	req := ingest.Request{Stdin: c.In}
	cmd := &cobra.Command{
		Use:   "ingest PATH...",
		Short: "Add new files to the store, replace changed ones and skip the rest",
		Long: `Add new files to the store, replace changed ones and skip the rest.

A PATH is a file, a folder, or - for standard input. Formats and encodings are
recognised by content. Reader options are remembered for the next ingest of the
same PATH, and --exclude and --drop-lines add to those before. Give an option an
empty value, or =false, to forget it.`,
		Example: "  judou ingest corpus/news\n  judou ingest reviews.csv --field review --meta label",
		Args:    needs("a file or folder"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			c.Reads(paths...)
			req.Paths = paths
			return c.Table([]string{"added", "replaced", "unchanged", "removed", "skipped", "chars", "missing"}, func(t *output.Table) error {
				bar := c.Progress("ingesting")
				req.Progress = bar.Update
				s, err := ingest.Files(cmd.Context(), c.Store(), req)
				if bar.Close(); err != nil {
					return err
				}
				NoteSummary(c, s)
				return t.Int(s.Added).Int(s.Replaced).Int(s.Unchanged).Int(s.Removed).Int(s.Skipped).Int(s.Chars).Int(s.Missing).End()
			})
		},
	}
	req.Options = IngestFlags(cmd.Flags())
	cmd.Flags().StringVar(&req.Collection, "collection", "", "the collection's `NAME` (default: that of the folder or file)")
	cmd.Flags().BoolVar(&req.Prune, "prune", false, "remove the collection's documents whose files are gone")
	return cmd
}

// NoteSummary tells what an ingest met with.
func NoteSummary(c *console.Console, s ingest.Summary) {
	for _, move := range s.Moves {
		c.Note("collection %s has moved from %s to %s", move.Collection, move.From, move.To)
	}
	for _, note := range s.Notes {
		c.Note("%s", console.Describe(note))
	}
	c.NoteProblems("", s.Problems, listedProblems)
	c.NoteProblems("skipped ", s.Account.Skipped, listedProblems)
	var kinds []string
	for _, k := range slices.SortedFunc(maps.Keys(s.Kinds), func(a, b ingest.Kind) int {
		return cmp.Or(cmp.Compare(s.Kinds[b], s.Kinds[a]), cmp.Compare(a.Format, b.Format), cmp.Compare(a.Encoding, b.Encoding))
	}) {
		kinds = append(kinds, fmt.Sprintf("%s as %s (%s)", console.Plural(s.Kinds[k], "document"), k.Format, k.Encoding))
	}
	if len(kinds) > 0 {
		c.Note("read %s", strings.Join(kinds, ", "))
	}
	if s.Field != "" {
		c.Note("read the field %s; --field chooses others", s.Field)
	}
	if s.WithoutPathMeta > 0 {
		c.Note("--meta-from-path found nothing in the path of %s", console.Plural(s.WithoutPathMeta, "file"))
	}
	if s.Unwrapped > 0 {
		c.Note("joined the hard-wrapped lines of %s; --unwrap never keeps them", console.Plural(s.Unwrapped, "document"))
	}
	if s.DroppedLines > 0 {
		c.Note("dropped %s", console.Plural(s.DroppedLines, "line"))
	}
	example := fmt.Sprintf("%s repeats %s", s.DuplicateExample[0], s.DuplicateExample[1])
	if s.DuplicatesSkipped > 0 {
		c.Note("skipped %s (%s)", console.Plural(s.DuplicatesSkipped, "duplicate"), example)
	} else if s.Duplicates > 0 {
		c.Note("found %s (%s); --dedupe skips duplicates", console.Plural(s.Duplicates, "duplicate"), example)
	}
	for _, b := range s.Boilerplate {
		share := fmt.Sprintf("%.0f%% of the files sampled in %s", 100*b.Share, b.Collection)
		if b.WholeLine {
			c.Note(`%s have the line “%s”; --drop-lines '^[\s\pZ]*%s[\s\pZ]*$' removes it`,
				share, b.Text, strings.ReplaceAll(regexp.QuoteMeta(b.Text), "'", `\x27`))
		} else {
			c.Note("%s have a line that opens with “%s”, which will weigh on counts", share, b.Text)
		}
	}
}

// listedProblems is how many problems of one kind a command that writes the store spells out.
const listedProblems = 50

// Remove returns the command remove.
func Remove(c *console.Console) *cobra.Command {
	return &cobra.Command{
		Use:     "remove PATTERN...",
		Short:   "Remove documents or collections",
		Long:    "Remove documents or collections. A PATTERN is what --in takes.\n\nThe removed text stays in the file's free space until `judou compact`.",
		Example: "  judou remove news\n  judou remove 'news/2019*'",
		Args:    needs("a collection or a pattern"),
		RunE: func(cmd *cobra.Command, patterns []string) error {
			return c.Table([]string{"removed"}, func(t *output.Table) error {
				removed, err := ingest.Remove(cmd.Context(), c.Store(), patterns)
				if err != nil {
					return err
				}
				return t.Int(int64(removed)).End()
			})
		},
	}
}
