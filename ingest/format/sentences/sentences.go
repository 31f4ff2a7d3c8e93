// Package sentences streams the sentences of files, with their places, through
// work that runs on all cores. It serves judou's commands, and its API is not promised.
package sentences

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/comma/sentence"
	"judou/ingest/format"
	"judou/internal/parallel"
)

// An Input says what to read, and how.
type Input struct {
	Paths   []string // files and folders; none, or "-", is Stdin
	Stdin   io.Reader
	Options format.Options
	Lines   bool // each line is one sentence, whatever its punctuation
	Blank   bool // with Lines, a blank line is an empty sentence
	Whole   bool // like Lines, but hard-wrapped lines are joined as usual
	Batch   int  // how many sentences' results may be held at once; 0 is a default
}

// ErrEnough is what a printer returns to stop the reading without a failure.
var ErrEnough = errors.New("enough is printed")

// A Sentence has offsets that count from the start of its Passage.
type Sentence struct {
	sentence.Sentence
	*Passage
}

// A Passage is some lines of a document.
type Passage struct {
	Doc    string
	Offset int // in the bytes of the document's text

	text    string
	anchors []format.Anchor // those not yet passed
	at      format.Anchor
}

// Place returns the source's line and column for an offset in the passage. Offsets must not fall.
func (p *Passage) Place(offset int) (line, column int) {
	for ; len(p.anchors) > 0 && p.anchors[0].Offset <= offset; p.anchors = p.anchors[1:] {
		p.at = p.anchors[0]
	}
	passed := p.text[p.at.Offset:offset]
	if end := strings.LastIndexByte(passed, '\n'); end >= 0 {
		p.at.Line, p.at.Column, passed = p.at.Line+strings.Count(passed, "\n"), 1, passed[end+1:]
	}
	p.at.Offset, p.at.Column = offset, p.at.Column+utf8.RuneCountInString(passed)
	return p.at.Line, p.at.Column
}

// Each calls work for the sentences on all cores, and show for them in order.
// It calls flush, unless that is nil, after each batch and before it waits for input.
func Each[T any](
	ctx context.Context, in Input, work func(sentence.Sentence) (T, error), show func(Sentence, T) error, flush func() error,
) (format.Account, error) {
	out := &splitter{sentences: sentence.All, size: cmp.Or(in.Batch, 1024)}
	if in.Lines || in.Whole {
		out.sentences = in.lines
	}
	if in.Lines {
		in.Options.Unwrap = cmp.Or(in.Options.Unwrap, "never")
	}
	if len(in.Paths) == 0 {
		in.Paths = []string{"-"}
	}
	out.process = func(batch []Sentence) error {
		err := process(ctx, batch, work, show)
		if flush != nil {
			err = cmp.Or(flush(), err)
		}
		return err
	}
	account, err := format.ReadPaths(ctx, in.Paths, in.Stdin, in.Options, out)
	err = cmp.Or(out.Waiting(), err)
	if errors.Is(err, ErrEnough) {
		err = nil
	}
	return account, err
}

func process[T any](ctx context.Context, batch []Sentence, work func(sentence.Sentence) (T, error), show func(Sentence, T) error) error {
	results, failures := make([]T, len(batch)), make([]error, len(batch))
	const run = 8 // sentences in a job
	err := parallel.Each(ctx, (len(batch)+run-1)/run, func(_, job int) error {
		for i := job * run; i < min(len(batch), (job+1)*run); i++ {
			results[i], failures[i] = work(batch[i].Sentence)
		}
		return nil
	})
	for i := 0; i < len(batch) && err == nil; i++ {
		if failures[i] != nil {
			line, _ := batch[i].Place(batch[i].Start)
			return format.Problem{File: batch[i].Doc, Line: line, Err: failures[i]}
		}
		err = show(batch[i], results[i])
	}
	return err
}

func (in Input) lines(text string) iter.Seq[sentence.Sentence] {
	return func(yield func(sentence.Sentence) bool) {
		end := 0
		for line := range strings.Lines(text) {
			trimmed := strings.TrimSpace(line)
			start := end + strings.Index(line, trimmed)
			end += len(line)
			if (trimmed != "" || in.Blank) && !yield(sentence.Sentence{Text: trimmed, Start: start, End: start + len(trimmed)}) {
				return
			}
		}
	}
}

// A splitter gathers the sentences of documents into batches. It is a [format.LiveSink].
type splitter struct {
	sentences func(string) iter.Seq[sentence.Sentence]
	size      int
	process   func([]Sentence) error

	doc    string
	offset int
	batch  []Sentence
	err    error
}

func (s *splitter) Begin(d format.Document) error {
	s.doc, s.offset = d.File+d.Suffix, 0
	return nil
}

func (s *splitter) End() error { return nil }

func (s *splitter) Text(p format.Passage) error {
	passage := &Passage{Doc: s.doc, Offset: s.offset, text: string(p.Text), anchors: slices.Clone(p.Anchors), at: format.Anchor{Line: 1, Column: 1}}
	s.offset += len(p.Text)
	for one := range s.sentences(passage.text) {
		s.batch = append(s.batch, Sentence{one, passage})
		if len(s.batch) >= s.size && s.Waiting() != nil {
			break
		}
	}
	return s.err
}

// Waiting processes the batch so far. It keeps returning the first error.
func (s *splitter) Waiting() error {
	if s.err == nil && len(s.batch) > 0 {
		s.err = s.process(s.batch)
	}
	s.batch = s.batch[:0]
	return s.err
}
