package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"judou/index"
	"judou/ingest/format"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/source"
	"judou/store"
)

// Workers take runs of the sorted list of files. Long runs keep neighbouring documents
// in one segment, and short ones share the work evenly. So they get shorter, down to runBytes.
const runBytes = 8 << 20

func cutIntoRuns(jobs []*job, workers int) (runs [][]*job) {
	cost := func(j *job) int64 { return j.stamp.Size + 4096 } // opening a file costs about that
	var left int64
	for _, j := range jobs {
		left += cost(j)
	}
	for len(jobs) > 0 {
		n := 0
		for end := left - max(runBytes, left/int64(2*workers)); n < len(jobs) && left > end; n++ {
			left -= cost(jobs[n])
		}
		runs, jobs = append(runs, jobs[:n]), jobs[n:]
	}
	return runs
}

// An outcome is what reading a file gave.
type outcome struct {
	hash          index.Hash
	notText       error
	account       format.Account
	documents     []readDocument
	pathUnmatched bool
	record        *file
}

// A readDocument is what the summary and the ledger need to know of a document that was read.
// One is held for each of what may be millions of records, so it is small.
type readDocument struct {
	name             string
	hash             index.Hash
	kind             *Kind
	blank, annotated bool
	duplicate        []byte // with Options.Dedupe, what the ledger keeps if it is one: encoded, since a map of metadata is large
}

// readAll reads files in parallel into new segments.
func readAll(ctx context.Context, tx *store.Tx, jobs []*job, progress func(done, total int64)) ([]Boilerplate, error) {
	runs := cutIntoRuns(jobs, parallel.Workers(mostReaders))
	var total int64
	for _, j := range jobs {
		total += j.stamp.Size
	}
	var done atomic.Int64
	advance := func(n int) {
		if progress != nil {
			progress(done.Add(int64(n)), total)
		}
	}

	sinks := make([]sink, min(parallel.Workers(len(runs)), mostReaders))
	assembly := newAssembly(tx, len(sinks))
	samples := newSampler(jobs)
	failed := make([]atomic.Bool, len(runs))
	err := parallel.EachOn(ctx, len(sinks), len(runs), func(worker, run int) error {
		s := &sinks[worker]
		s.assembly, s.samples = assembly, samples
		for _, j := range runs[run] {
			if failed[run].Load() {
				break
			}
			if err := s.read(ctx, j, advance); err != nil {
				for later := run; later < len(runs); later++ { // earlier ones go on, so that the error is always the first file's
					failed[later].Store(true)
				}
				return err
			}
		}
		return nil
	})
	for i := range sinks {
		sinks[i].adding.Wait()
		if b := sinks[i].builder; b != nil && b.Parts() > 0 && err == nil {
			assembly.finish(b)
		}
	}
	if err = cmp.Or(err, assembly.wait()); err != nil {
		return nil, err
	}
	return samples.boilerplate(), nil
}

// A sink feeds one worker's documents into segments.
type sink struct {
	assembly *assembly
	samples  *sampler
	builder  *index.Builder
	adding   sync.WaitGroup // for held, while it is added to builder
	held     format.Passage

	job         *job
	document    index.Document
	summary     readDocument
	asDuplicate duplicate
	seq         int
	inPart      bool
	hasher      xxh3.Hasher
}

func (s *sink) read(ctx context.Context, j *job, advance func(int)) error {
	s.job = j
	if j.revival != nil {
		return j.revival.copyTo(s)
	}
	f, err := j.open()
	if err != nil {
		if j.inFolder {
			j.Err, err = err, nil
		}
		return err
	}
	defer f.Close()
	// The stamp was taken first, so an edit during the reading shows next time.
	file := &hashingFile{ctx: ctx, file: f, advance: advance}
	if j.export != nil {
		err = s.readExported(ctx, file)
	} else {
		j.account, err = format.Read(ctx, file, j.shown, j.options.Reader, s)
	}
	switch {
	case errors.Is(err, format.ErrNotText) && j.inFolder:
		j.notText = source.Reason(err)
	case err != nil && j.inFolder && ctx.Err() == nil && s.assembly.failure() == nil:
		return message.Errorf("%w (options apply to the whole folder; {param exclude} leaves a file out)", err)
	case err != nil:
		return err
	}
	j.hash, err = file.sum()
	// A file that changed is more likely damaged than meant to go. One that did not was misread before.
	if j.notText != nil && j.original != nil && j.original.Documents > 0 && j.original.Hash != j.hash {
		j.Err = message.Errorf("%w; the store keeps its earlier text", j.notText)
	}
	return err
}

// readExported gives a file that export wrote its document's name, metadata and words
// back. If the file was edited since, or has lines to drop, it is read anew.
func (s *sink) readExported(ctx context.Context, file *hashingFile) (err error) {
	j := s.job
	hash, err := file.sum()
	if err != nil {
		return err
	}
	text := func() io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }
	var hasLineToDrop bool
	if filter, _ := j.options.Reader.LineFilter(); filter != nil && hash == j.export.Hash { // it was validated
		_ = j.export.Passages(text(), func(p format.Passage) error { // the reading below reports a failure
			hasLineToDrop = hasLineToDrop || filter.DropsAny(p.Text)
			return ctx.Err()
		})
	}
	if hash != j.export.Hash || hasLineToDrop {
		options := j.options.Reader
		if !j.export.Tokens && len(j.export.Words) > 0 {
			return message.Errorf("%s: its words no longer fit, as it was edited or has lines to drop; "+
				"export it with {param tokens}, or move it out of the export to read it without them", j.shown)
		}
		if !j.export.Tokens {
			options.Format = cmp.Or(options.Format, "text")
		}
		j.account, err = format.Read(ctx, text(), j.shown, options, s)
		return err
	}
	if err := s.Begin(format.Document{Format: j.export.Format, Encoding: j.export.Encoding}); err != nil {
		return err
	}
	if err := j.export.Passages(text(), func(p format.Passage) error { return cmp.Or(ctx.Err(), s.Text(p)) }); err != nil {
		return source.Problem{File: j.shown, Err: err}
	}
	return s.End()
}

// WantsCommas asks the reader of treebanks for each comma's class and features.
func (s *sink) WantsCommas() {}

// maxNameBytes bounds a document's name, which every part repeats.
const maxNameBytes = 4096

func (s *sink) Begin(d format.Document) error {
	j := s.job
	name := j.source + d.Suffix
	if len(name) > maxNameBytes {
		return message.Errorf("%s: a document's name is longer than %d bytes; is {param id} the right field?", j.shown, maxNameBytes)
	}
	s.document = index.Document{Name: name, SourceLen: len(j.source), Format: d.Format, Encoding: d.Encoding}
	switch {
	case j.export != nil:
		s.document.SourceLen, s.document.Order, d.Meta = len(j.source)-j.export.SuffixLen, j.export.Order, j.export.Meta
	case strings.Contains(d.Suffix, "#"): // the members of an archive go by name, as files do
		s.document.Order = len(j.documents) + 1
	}
	if j.revival != nil {
		s.document.Order = j.revival.Order
	}
	meta, isInPath := addPathMeta(maps.Clone(d.Meta), j.pathPattern, name)
	j.pathUnmatched = j.pathPattern != nil && !isInPath
	d.Meta, s.document.Meta = meta, meta
	kind := s.summary.kind // shared with the document before
	if kind == nil || *kind != (Kind{d.Format, d.Encoding}) {
		kind = &Kind{d.Format, d.Encoding}
	}
	s.summary, s.asDuplicate = readDocument{name: name, kind: kind, blank: true}, duplicate{Document: d, Order: s.document.Order}
	s.seq, s.inPart = 0, false
	s.hasher.Reset()
	return nil
}

// room makes sure that the document has a part in a segment that is not yet full.
func (s *sink) room() error {
	s.adding.Wait()
	if s.builder != nil && isFull(s.builder) {
		s.assembly.finish(s.builder)
		s.builder, s.inPart = nil, false
	}
	if s.builder == nil {
		s.builder = s.assembly.builder()
	}
	if !s.inPart {
		s.builder.BeginPart(s.document, s.seq)
		s.seq, s.inPart = s.seq+1, true
	}
	return s.assembly.failure()
}

func (s *sink) Text(p format.Passage) error {
	if s.seq == 0 {
		s.samples.offer(s.job, p.Text)
		s.asDuplicate.Line = firstLine(p)
	}
	if err := s.room(); err != nil {
		return err
	}
	s.add(p)
	s.summary.blank = s.summary.blank && len(bytes.TrimSpace(p.Text)) == 0
	s.summary.annotated = s.summary.annotated || len(p.Tokens) > 0
	_, err := s.hasher.Write(p.Text)
	return err
}

// add lets the reader go on while a long run of tokens is added. Such text takes
// long enough to read that one file could not otherwise keep two cores busy.
func (s *sink) add(p format.Passage) {
	if len(p.Tokens) < 1000 || len(p.Text) > 1<<20 || len(p.Commas) > 0 {
		s.builder.Add(p)
		return
	}
	h := &s.held
	h.Text, h.Tokens = append(h.Text[:0], p.Text...), append(h.Tokens[:0], p.Tokens...)
	h.Entities, h.Anchors = append(h.Entities[:0], p.Entities...), append(h.Anchors[:0], p.Anchors...)
	s.adding.Go(func() { s.builder.Add(*h) })
}

// WantsPieces makes this a [format.PieceSink].
func (*sink) WantsPieces() {}

func (s *sink) End() error {
	s.adding.Wait()
	if !s.inPart {
		if err := s.room(); err != nil {
			return err
		}
	}
	s.summary.hash = s.hasher.Sum128().Bytes()
	s.builder.EndDocument(s.summary.hash)
	if s.job.options.Dedupe {
		s.asDuplicate.Hash, s.asDuplicate.Annotated = s.summary.hash, s.summary.annotated
		encoded, err := blob.Encode(&s.asDuplicate)
		if err != nil {
			return err
		}
		s.summary.duplicate = bytes.Clone(encoded)
	}
	s.job.documents = append(s.job.documents, s.summary)
	return nil
}
