// Package textsource streams the sentences of files to the commands that need no store.
package textsource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma"
	"judou/ingest/format"
	"judou/internal/message"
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
	if err := s.Options.Validate(); err != nil {
		return message.BadRequest("%v", err)
	}
	return nil
}

func (s *Source) read(ctx context.Context, out *splitter) error {
	files, err := comma.Input{Paths: s.Paths}.Files()
	if err != nil {
		return err
	}
	for _, path := range files {
		out.open(path, s.Options.ID != "")
		if path == "-" {
			err = s.readLive(ctx, out)
		} else {
			err = s.readFile(ctx, path, out)
		}
		if errors.Is(err, format.ErrNotText) && !slices.Contains(s.Paths, path) {
			s.Console.Note("skipped %v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Source) readFile(ctx context.Context, path string, out *splitter) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return s.readStream(ctx, f, path, s.Options, out)
}

func (s *Source) readStream(ctx context.Context, r io.Reader, name string, opts format.Options, out *splitter) error {
	account, err := format.Read(ctx, r, name, opts, out)
	problems := slices.Concat(account.Problems, account.Skipped)
	for i := range problems {
		if problems[i].Line > 0 {
			problems[i].Line += out.linesBefore
		}
	}
	s.Console.NoteProblems("", problems, 1)
	return renumber(err, name, out.linesBefore)
}

// renumber corrects the line of a reader's error, which counts from where live input was taken up.
func renumber(err error, name string, linesBefore int) error {
	if err == nil || linesBefore == 0 {
		return err
	}
	place, message, _ := strings.Cut(err.Error(), ": ")
	if line, notNumber := strconv.Atoi(strings.TrimPrefix(place, name+":")); notNumber == nil {
		return fmt.Errorf("%s:%d: %s", name, linesBefore+line, message)
	}
	return err
}

// EndRow ends a row, and the reading too once --limit is reached. A terminal is told the total, so it reads on.
func (s *Source) EndRow(t *output.Table) error {
	if err := t.End(); err != nil || !t.Full() || s.Console.ToTerminal() {
		return err
	}
	return ErrEnough
}
