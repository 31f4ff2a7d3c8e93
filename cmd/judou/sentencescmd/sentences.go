// Package sentencescmd is the `judou sentences` command.
package sentencescmd

import (
	"bufio"
	"context"
	"io"

	"github.com/spf13/cobra"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/textsource"
	"judou/comma"
	"judou/comma/rawtext"
	"judou/comma/sentence"
	"judou/internal/message"
)

// New returns the command.
func New(c *console.Console) *cobra.Command {
	s := splitter{Source: textsource.Source{Console: c}}
	var level, method, model, parser string
	cmd := &cobra.Command{
		Use:     "sentences [FILE...]",
		Short:   "Split text into sentences or clauses",
		Example: "  judou sentences novel.txt --level comma\n  judou sentences reviews.jsonl --field text --id id --level clause --format jsonl",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if s.level, err = rawtext.ParseLevel(level); err != nil {
				return message.BadRequest("--level: %v", err)
			}
			if err := s.Open(args); err != nil {
				return err
			}
			if s.level != rawtext.PunctLevel {
				err = s.load(method, model, parser)
			} else if method+model+parser != "" {
				err = message.BadRequest("--method, --model and --parser need --level comma or clause")
			}
			if err != nil {
				return err
			}
			if c.ChosenFormat() == "" {
				return s.printLines(cmd.Context())
			}
			return s.printRows(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&level, "level", "punct", "punct; comma, to break at commas that end sentences too; or clause, at all that end clauses")
	flags.StringVar(&method, "method", "", "fast, or parse, which is slower and more often right (default fast)")
	flags.StringVar(&model, "model", "", "a `FILE` from \"comma train\", to apply to the parser's trees")
	flags.StringVar(&parser, "parser", "", textsource.ParserUsage)
	s.AddFlags(flags)
	s.AddEncodingFlag(flags)
	return cmd
}

type splitter struct {
	textsource.Source
	level      rawtext.Level
	classifier *rawtext.Classifier
}

func (s *splitter) load(method, modelPath, parserPath string) (err error) {
	var model *comma.Model
	if modelPath != "" {
		s.Console.Reads(modelPath)
		if model, err = comma.LoadModel(modelPath); err != nil {
			return err
		}
	}
	s.classifier, _, err = textsource.Classifier(s.Console, method, parserPath, model)
	return err
}

func (s *splitter) each(ctx context.Context, show func(*textsource.Passage, rawtext.Sentence) error, flush func() error) error {
	split := func(whole sentence.Sentence) ([]rawtext.Sentence, error) {
		return s.classifier.Split(ctx, whole, s.level)
	}
	return textsource.Each(ctx, &s.Source, split, func(whole textsource.Sentence, parts []rawtext.Sentence) error {
		for _, part := range parts {
			if err := show(whole.Passage, part); err != nil {
				return err
			}
		}
		return nil
	}, flush)
}

// printLines prints running text, which a terminal gets all of.
func (s *splitter) printLines(ctx context.Context) error {
	return s.Console.Write(func(w io.Writer) error {
		lines, left, visible := bufio.NewWriterSize(w, 64<<10), s.Console.Countdown(), s.Console.ToTerminal()
		return s.each(ctx, func(_ *textsource.Passage, part rawtext.Sentence) error {
			if visible {
				part.Text = output.Visible(part.Text)
			}
			_, _ = lines.WriteString(part.Text) // a failure stays with the writer
			err := lines.WriteByte('\n')
			if err == nil && left.Last() {
				return textsource.ErrEnough
			}
			return err
		}, lines.Flush)
	})
}

func (s *splitter) printRows(ctx context.Context) error {
	return s.Console.Table([]string{"doc", "text", "line", "column", "start", "end", "class", "probability"}, func(t *output.Table) error {
		return s.each(ctx, func(p *textsource.Passage, part rawtext.Sentence) error {
			line, column := p.Place(part.Start)
			t.Text(p.Doc).Text(part.Text).Int(int64(line)).Int(int64(column)).Int(int64(p.Offset + part.Start)).Int(int64(p.Offset + part.End))
			if part.Comma == nil {
				return s.EndRow(t.None().None())
			}
			probability, _ := part.Comma.Breaks(s.level)
			return s.EndRow(t.Text(part.Comma.Class.String()).Float(probability))
		}, t.Flush)
	})
}
