// Package textsource streams the sentences of files to the commands that need no store.
package textsource

import (
	"context"

	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma/sentence"
	"judou/ingest/format"
	"judou/ingest/format/sentences"
)

// A Source says what to read, and how.
type Source struct {
	Console *console.Console
	Paths   []string // files and folders; none, or "-", is standard input
	Options format.Options
	Lines   bool // each line is one sentence, whatever its punctuation
	Batch   int  // how many sentences' results may be held at once; 0 is a default
}

// AddFlags adds the flags that say how to read a file, all but --encoding.
func (s *Source) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.Options.Format, "input-format", "", "read text as this `FORMAT`, such as text, jsonl or csv (default: recognise it)")
	flags.StringVar(&s.Options.Field, "field", "", "the `FIELD` of a record that holds its text; a.b for a nested one")
	flags.StringVar(&s.Options.ID, "id", "", "name each record by this `FIELD`")
	flags.StringVar(&s.Options.Unwrap, "unwrap", "auto", "`WHEN` to join hard-wrapped lines: auto, always or never")
}

// AddEncodingFlag adds --encoding.
func (s *Source) AddEncodingFlag(flags *pflag.FlagSet) {
	flags.StringVar(&s.Options.Encoding, "encoding", "", "the input's encoding `NAME` (default: recognise it)")
}

// Open names the input, before any output is opened.
func (s *Source) Open(paths []string) error {
	if s.Paths = paths; len(paths) == 0 {
		s.Paths = []string{"-"}
	}
	if s.Console.Reads(s.Paths...); s.Lines {
		s.Options.Unwrap = "never"
	}
	return s.Options.Validate()
}

// These are those of package sentences.
type (
	Sentence = sentences.Sentence
	Passage  = sentences.Passage
)

// ErrEnough is [sentences.ErrEnough].
var ErrEnough = sentences.ErrEnough

// Each is [sentences.Each], and prints the problems.
func Each[T any](ctx context.Context, s *Source, work func(sentence.Sentence) (T, error), show func(Sentence, T) error, flush func() error) error {
	in := sentences.Input{Paths: s.Paths, Stdin: s.Console.In, Options: s.Options, Lines: s.Lines, Batch: s.Batch}
	account, err := sentences.Each(ctx, in, work, show, flush)
	s.Console.NoteProblems("", account.Problems, 1)
	s.Console.NoteProblems("skipped ", account.Skipped, 10)
	return err
}

// EndRow ends a row, and the reading too once --limit is reached. A terminal is told the total, so it reads on.
func (s *Source) EndRow(t *output.Table) error {
	if err := t.End(); err != nil || !t.Full() || s.Console.ToTerminal() {
		return err
	}
	return ErrEnough
}
