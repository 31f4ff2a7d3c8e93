package ingest

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/rawtext"
	"judou/index"
	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
)

// An annotator runs a model over the pending parts of segments.
type annotator struct {
	model        CommaModel
	tasks        []annotateTask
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

// plan lists the pending parts that are wanted.
func (a *annotator) plan(u *layerUpdate, wanted func(parts *index.PartTable, segment, part int) bool) error {
	for i, segment := range u.snapshot.Segments() {
		t := annotateTask{segment: segment, earlier: index.OpenPredictions(u.Table(i))}
		pending, err := t.earlier.Pending(segment)
		if err != nil {
			return err
		}
		parts, err := segment.PartTable()
		if err != nil {
			return err
		}
		for _, part := range pending {
			if !wanted(parts, i, int(part)) {
				t.pending = append(t.pending, part)
				continue
			}
			from, to := parts.Bounds(int(part))
			a.chars, a.total = a.chars+parts.Size(int(part)).Chars, a.total+int64(to-from)
			if last := len(t.stretches) - 1; last >= 0 && t.stretches[last].to == from {
				t.stretches[last].to = to
			} else {
				t.stretches = append(t.stretches, stretch{from, to})
			}
		}
		if len(t.stretches) > 0 {
			a.tasks = append(a.tasks, t)
		}
	}
	return nil
}

// run takes two segments at a time, which keeps the cores busy while one of them is indexed.
func (a *annotator) run(ctx context.Context, u *layerUpdate) error {
	return parallel.EachOn(ctx, min(2, len(a.tasks)), len(a.tasks), func(_, i int) error { return a.annotate(ctx, u, a.tasks[i]) })
}

// chunkUnits is about how much text a core classifies at a time.
const chunkUnits = 4 << 10

func (a *annotator) annotate(ctx context.Context, u *layerUpdate, t annotateTask) error {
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
		if u.progress != nil {
			u.progress(a.done.Add(int64(chunks[i].to-chunks[i].from)), a.total)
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
	table, err := index.NewPredictions(t.segment, predictions, t.pending)
	if err != nil {
		return err
	}
	return u.put(t.segment, table.Blob())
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
		err := a.classifyLine(ctx, string(written[lineStart:lineEnd]), func(at int, class comma.Class, probability float64) {
			at += lineStart
			if at < earliest || at >= lineEnd || class >= comma.NumClasses || !startsWithComma(written[at:]) {
				flaw = message.Errorf("the model %s gave %v to something that is not the next comma", a.model.Name(), class)
				return
			}
			pos, offset, earliest = pos+foldedLen(written[offset:at]), at, at+1
			predictions = append(predictions, index.Prediction{Pos: uint32(pos), Class: uint8(class), Probability: index.NewProbability(probability)})
		})
		if err = cmp.Or(err, flaw); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

// classifyLine gives a probability of 0 where the model has none.
func (a *annotator) classifyLine(ctx context.Context, line string, found func(offset int, class comma.Class, probability float64)) error {
	classifier, ok := a.model.(*rawtext.Classifier)
	if !ok {
		return a.model.Classify(ctx, line, func(offset int, class comma.Class) { found(offset, class, 0) })
	}
	commas, err := classifier.Commas(ctx, line)
	for _, c := range commas {
		found(c.Offset, c.Class, c.Probability)
	}
	return err
}

func startsWithComma(text []byte) bool {
	r, _ := utf8.DecodeRune(text)
	return r == '，' || r == ','
}

func foldedLen(written []byte) (n int) {
	for _, r := range string(written) {
		if folded := char.Fold(r); folded != char.Ignored {
			n += units.Width(folded)
		}
	}
	return n
}
