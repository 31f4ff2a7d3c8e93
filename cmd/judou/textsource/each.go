package textsource

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"judou/comma/sentence"
	"judou/ingest/format"
	"judou/internal/parallel"
)

// ErrEnough is what a printer returns to stop the reading without a failure.
var ErrEnough = errors.New("enough is printed")

// A Sentence has offsets that count from the start of its Passage.
type Sentence struct {
	sentence.Sentence
	*Passage
}

// Each calls work for the sentences on all cores, and show for them in order.
// It calls flush whenever it is about to wait for input.
func Each[T any](ctx context.Context, s *Source, work func(sentence.Sentence) (T, error), show func(Sentence, T) error, flush func() error) error {
	out := &splitter{sentences: sentence.All, size: cmp.Or(s.Batch, 1024)}
	if s.Lines {
		out.sentences = lines
	}
	out.process = func(batch []Sentence) error {
		results, failures := make([]T, len(batch)), make([]error, len(batch))
		const run = 8 // sentences in a job
		err := parallel.Each(ctx, (len(batch)+run-1)/run, func(_, job int) error {
			for i := job * run; i < min(len(batch), (job+1)*run); i++ {
				results[i], failures[i] = work(batch[i].Sentence)
			}
			return nil
		})
		for i := 0; i < len(batch) && err == nil; i++ {
			if err = batch[i].blame(failures[i]); err == nil {
				err = show(batch[i], results[i])
			}
		}
		return cmp.Or(flush(), err)
	}
	err := s.read(ctx, out)
	if err = cmp.Or(out.drain(), err); errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

func lines(text string) iter.Seq[sentence.Sentence] {
	return func(yield func(sentence.Sentence) bool) {
		end := 0
		for line := range strings.Lines(text) {
			trimmed := strings.TrimSpace(line)
			start := end + strings.Index(line, trimmed)
			if end += len(line); trimmed != "" && !yield(sentence.Sentence{Text: trimmed, Start: start, End: start + len(trimmed)}) {
				return
			}
		}
	}
}

// A splitter gathers the sentences of documents into batches.
type splitter struct {
	sentences func(string) iter.Seq[sentence.Sentence]
	size      int
	process   func([]Sentence) error

	file, doc string
	named     bool // records are named by a field
	offset    int
	// Where live input was taken up after a pause.
	linesBefore, recordsBefore, records int

	mu    sync.Mutex // a decompressor may read, and so drain, on a goroutine of its own
	batch []Sentence
	err   error
}

func (s *splitter) open(file string, named bool) {
	s.file, s.doc, s.named, s.linesBefore, s.recordsBefore, s.records = file, "", named, 0, 0, 0
}

func (s *splitter) Begin(d format.Document) error {
	if number, err := strconv.Atoi(strings.TrimPrefix(d.Suffix, "#")); err == nil && !s.named {
		s.records = s.recordsBefore + number
		d.Suffix = "#" + strconv.Itoa(s.records)
	}
	if doc := s.file + d.Suffix; doc != s.doc || d.Suffix != "" {
		s.doc, s.offset = doc, 0
	}
	return nil
}

func (s *splitter) End() error { return nil }

func (s *splitter) Text(p format.Passage) error {
	passage := &Passage{
		Doc: s.doc, Offset: s.offset, text: string(p.Text), linesBefore: s.linesBefore,
		anchors: slices.Clone(p.Anchors), at: format.Anchor{Line: 1, Column: 1},
	}
	s.offset += len(p.Text)
	for one := range s.sentences(passage.text) {
		s.mu.Lock()
		s.batch = append(s.batch, Sentence{one, passage})
		due := len(s.batch) >= s.size || s.err != nil
		if s.mu.Unlock(); due {
			if err := s.drain(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *splitter) drain() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && len(s.batch) > 0 {
		s.err = s.process(s.batch)
	}
	s.batch = s.batch[:0]
	return s.err
}
