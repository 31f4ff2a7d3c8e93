package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"judou/index"
	"judou/ingest/format"
	"judou/internal/parallel"
	"judou/store"
)

// runBytes is how much of the sorted list of files a worker takes at a time.
// Long runs keep neighbouring documents in one segment; short ones share the work evenly.
const runBytes = 8 << 20

// A readDocument is what the summary needs to know of a document that was read.
type readDocument struct {
	name      string
	kind      Kind
	hash      index.Hash
	blank     bool
	annotated bool
}

// readAll reads files in parallel into new segments.
func readAll(ctx context.Context, tx *store.Tx, jobs []*job, progress func(done, total int64)) ([]Boilerplate, error) {
	var runs [][]*job
	var total, inRun int64
	for i, j := range jobs {
		if len(runs) == 0 || inRun >= runBytes {
			runs, inRun = append(runs, jobs[i:i]), 0
		}
		runs[len(runs)-1] = runs[len(runs)-1][:len(runs[len(runs)-1])+1]
		total, inRun = total+j.stamp.Size, inRun+j.stamp.Size+4096 // opening a file costs about that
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
	err := parallel.EachOn(ctx, len(sinks), len(runs), func(worker, run int) error {
		s := &sinks[worker]
		s.assembly, s.samples = assembly, samples
		for _, j := range runs[run] {
			if err := s.read(ctx, j, advance); err != nil {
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

	job       *job
	document  index.Document
	seq       int
	inPart    bool
	hasher    xxh3.Hasher
	blank     bool
	annotated bool
}

func (s *sink) read(ctx context.Context, j *job, advance func(int)) error {
	f, err := os.Open(j.path)
	if err != nil {
		if j.input.isDir {
			j.err, err = err, nil
		}
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	// The stamp is taken first, so that an edit during the reading shows next time.
	j.record = &file{Name: j.name, Stamp: stampOf(info, time.Now()), Options: j.fingerprint}
	if j.fingerprint != j.root.Options.fingerprint() && !j.input.isStream {
		j.record.Own = &j.options
	}
	source := &hashingFile{ctx: ctx, file: f, advance: advance}
	s.job = j
	j.account, err = format.Read(ctx, source, j.shown, j.options.Reader, s)
	if errors.Is(err, format.ErrNotText) && j.input.isDir {
		j.record.NotText, err = strings.TrimPrefix(err.Error(), j.shown+": "), nil
		if j.old.file != nil && j.old.file.Documents > 0 { // more likely damaged than meant to go
			j.err, j.record = errors.New(j.record.NotText+"; the store keeps its earlier text"), nil
			return nil
		}
	} else if err != nil && j.input.isDir && ctx.Err() == nil && s.assembly.failure() == nil {
		err = fmt.Errorf("%w (options apply to the whole folder; --exclude leaves a file out)", err)
	}
	if err == nil {
		j.record.Hash, err = source.sum()
	}
	return err
}

// maxNameBytes bounds a document's name, which every part repeats.
const maxNameBytes = 4096

func (s *sink) Begin(d format.Document) error {
	name := s.job.source + d.Suffix
	if len(name) > maxNameBytes {
		return fmt.Errorf("%s: a document's name is longer than %d bytes; is --id the right field?", s.job.shown, maxNameBytes)
	}
	s.document = index.Document{
		Name: name, SourceLen: len(s.job.source), Format: d.Format, Encoding: d.Encoding,
		Meta: addPathMeta(maps.Clone(d.Meta), s.job.pathPattern, name),
	}
	s.job.pathUnmatched = s.job.pathPattern != nil && len(s.document.Meta) == len(d.Meta)
	s.seq, s.inPart, s.blank, s.annotated = 0, false, true, false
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
	}
	if err := s.room(); err != nil {
		return err
	}
	s.add(p)
	s.blank = s.blank && len(bytes.TrimSpace(p.Text)) == 0
	s.annotated = s.annotated || len(p.Tokens) > 0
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

func (s *sink) End() error {
	s.adding.Wait()
	if !s.inPart {
		if err := s.room(); err != nil {
			return err
		}
	}
	hash := s.hasher.Sum128().Bytes()
	s.builder.EndDocument(hash)
	s.job.documents = append(s.job.documents, readDocument{s.document.Name, Kind{s.document.Format, s.document.Encoding}, hash, s.blank, s.annotated})
	return nil
}
