package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"judou/comma"
	"judou/index"
	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/store"
)

// A CommaModel classifies the commas of raw text. It must be safe for concurrent use.
type CommaModel interface {
	// Name must differ between models that could give different classes.
	Name() string
	// Classify calls found for each comma of one line, in order, with its byte offset.
	Classify(ctx context.Context, line string, found func(offset int, class comma.Class)) error
}

// An AnnotateRequest asks for the commas of the stored raw text to be classified.
type AnnotateRequest struct {
	Model CommaModel
	// In limits the work to the documents that these patterns select.
	In []string
	// Progress, if set, is told about how many of the characters to classify
	// are done. It is called from several goroutines.
	Progress func(done, total int64)
}

// An Annotation says what [Annotate] did.
type Annotation struct {
	Commas, Chars int64 // that were classified
	// Replaced names the model whose classes were all removed, if there was another.
	Replaced string
}

// Annotate classifies and indexes the commas of every document but the treebanks.
// It passes over text that this model has done before. Its memory does not grow
// with the store.
func Annotate(ctx context.Context, s *store.Store, req AnnotateRequest) (Annotation, error) {
	if req.Model == nil || req.Model.Name() == "" {
		return Annotation{}, errors.New("annotating needs a model with a name")
	}
	a := &annotator{AnnotateRequest: req}
	var result Annotation
	err := s.Update(ctx, func(tx *store.Tx) error {
		if old := tx.Base().CommaModel(); old != req.Model.Name() {
			if old != "" && len(req.In) > 0 {
				return fmt.Errorf("the store's commas were classified by %s, and a store holds one model's classes; "+
					"leave out --in to replace them all with %s, or use another store", old, req.Model.Name())
			}
			if err := tx.SetCommaModel(req.Model.Name()); err != nil {
				return err
			}
			result.Replaced = old
		}
		snapshot, err := tx.Snapshot()
		if err != nil {
			return err
		}
		tasks, err := a.plan(snapshot)
		if err != nil {
			return err
		}
		// Two segments at a time keep the cores busy while one of them is indexed.
		running, ctx := errgroup.WithContext(ctx)
		running.SetLimit(2)
		for _, t := range tasks {
			running.Go(func() error { return parallel.Guard(func() error { return a.annotate(ctx, tx, t) }) })
		}
		return running.Wait()
	})
	if err != nil {
		return Annotation{}, err
	}
	result.Commas, result.Chars = a.commas.Load(), a.chars
	return result, nil
}

type annotator struct {
	AnnotateRequest
	chars, total int64 // total counts units
	done, commas atomic.Int64
}

// An annotateTask is the work in one segment.
type annotateTask struct {
	segment   *index.Segment
	earlier   *index.Predictions
	stretches []stretch
	pending   []uint32 // the parts that are left for later
}

// A stretch is whole lines of a segment.
type stretch struct{ from, to int }

func (a *annotator) plan(snapshot *store.Snapshot) (tasks []annotateTask, err error) {
	chosen := map[string]bool{}
	if len(a.In) > 0 {
		documents, err := snapshot.Match(a.In)
		if err != nil {
			return nil, err
		}
		for _, d := range documents {
			chosen[d.Name] = true
		}
	}
	for i, segment := range snapshot.Segments() {
		// A view of its own, so that its list of parts is not kept.
		t := annotateTask{segment: segment, earlier: snapshot.Predictions(i)}
		if err := a.planSegment(&t, index.OpenSegment(segment.Blob()), chosen); err != nil {
			return nil, err
		}
		if len(t.stretches) > 0 {
			tasks = append(tasks, t)
		}
	}
	return tasks, nil
}

func (a *annotator) planSegment(t *annotateTask, segment *index.Segment, chosen map[string]bool) error {
	pending, err := t.earlier.Pending(segment)
	if err != nil || len(pending) == 0 {
		return err
	}
	parts, err := segment.Parts()
	if err != nil {
		return err
	}
	starts, err := segment.PartStarts()
	if err != nil {
		return err
	}
	for _, part := range pending {
		if len(a.In) > 0 && !chosen[parts[part].Document.Name] {
			t.pending = append(t.pending, part)
			continue
		}
		next := stretch{int(starts[part]), int(starts[part+1])}
		a.chars, a.total = a.chars+parts[part].Size.Chars, a.total+int64(next.to-next.from)
		if last := len(t.stretches) - 1; last >= 0 && t.stretches[last].to == next.from {
			t.stretches[last].to = next.to
		} else {
			t.stretches = append(t.stretches, next)
		}
	}
	return nil
}

// chunkUnits is about how much text a core classifies at a time.
const chunkUnits = 4 << 10

func (a *annotator) annotate(ctx context.Context, tx *store.Tx, t annotateTask) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	text, err := t.segment.AllLines()
	if err != nil {
		return err
	}
	var chunks []stretch
	for _, rest := range t.stretches {
		for rest.from < rest.to {
			end := min(rest.from+chunkUnits, rest.to) - 1
			end += slices.Index(text[end:], '\n') + 1
			chunks, rest.from = append(chunks, stretch{rest.from, end}), end
		}
	}
	found := make([][]index.Prediction, len(chunks))
	err = parallel.Each(ctx, len(chunks), func(_, i int) (err error) {
		found[i], err = a.classify(ctx, t.segment, chunks[i])
		a.commas.Add(int64(len(found[i])))
		if done := a.done.Add(int64(chunks[i].to - chunks[i].from)); a.Progress != nil {
			a.Progress(done, a.total)
		}
		return err
	})
	if err != nil {
		return err
	}
	predictions, err := t.earlier.Append(slices.Concat(found...), 0, blob.MaxSize, 0)
	if err != nil {
		return err
	}
	slices.SortFunc(predictions, func(x, y index.Prediction) int { return cmp.Compare(x.Pos, y.Pos) })
	return putPredictions(tx, t.segment, predictions, t.pending)
}

// classify shows the model the lines as they were written, as it would see them in a file.
func (a *annotator) classify(ctx context.Context, segment *index.Segment, chunk stretch) (predictions []index.Prediction, err error) {
	written, err := segment.AppendWritten(nil, chunk.from, chunk.to)
	if err != nil {
		return nil, err
	}
	pos, offset := chunk.from, 0 // the same place in the segment and in written
	for lineStart, lineEnd := 0, 0; lineStart < len(written); lineStart = lineEnd + 1 {
		lineEnd = lineStart + bytes.IndexByte(written[lineStart:], '\n')
		var flaw error
		earliest := lineStart
		err := a.Model.Classify(ctx, string(written[lineStart:lineEnd]), func(at int, class comma.Class) {
			if at += lineStart; at < earliest || at >= lineEnd || class >= comma.NumClasses || !startsWithComma(written[at:]) {
				flaw = fmt.Errorf("the model %s gave %v to something that is not the next comma", a.Model.Name(), class)
				return
			}
			pos, offset, earliest = pos+foldedLen(written[offset:at]), at, at+1
			predictions = append(predictions, index.Prediction{Pos: uint32(pos), Class: uint8(class)})
		})
		if err = cmp.Or(err, flaw); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

func startsWithComma(text []byte) bool {
	r, _ := utf8.DecodeRune(text)
	return r == '，' || r == ','
}

func foldedLen(written []byte) (n int) {
	for _, r := range string(written) {
		if r = char.Fold(r); r != char.Ignored {
			n += units.Width(r)
		}
	}
	return n
}
