package ingest

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/word"
	"judou/word/class"
)

// A line's words depend only on that line and the model. So a part keeps its words wherever
// it moves, and a store that was updated has the same as one that was built at once.

// segmentsToTag returns those that have a part which no model has seen.
func segmentsToTag(u *layerUpdate) (segments []int, err error) {
	var copier blob.Copier // cheaper than a page fault in each table
	for i := range u.snapshot.Segments() {
		var pending []uint32
		if u.Table(i) != nil {
			if pending, err = index.PendingWords(copier.Of(u.Table(i))); err != nil {
				return nil, err
			}
		}
		if u.Table(i) == nil || len(pending) > 0 {
			segments = append(segments, i)
		}
	}
	return segments, nil
}

// mostTaggers bounds memory: each holds the words of a segment.
const mostTaggers = 64

// tagSegments completes the tables of some segments, the longest first, so that the cores finish together.
func tagSegments(ctx context.Context, u *layerUpdate, model *word.Model, segments []int) error {
	slices.SortFunc(segments, func(a, b int) int { return u.snapshot.Info(b).Len - u.snapshot.Info(a).Len })
	var total int64
	var done atomic.Int64
	for _, i := range segments {
		total += u.snapshot.Info(i).Size.Chars
	}
	taggers := make([]*tagger, min(parallel.Workers(len(segments)), mostTaggers))
	for i := range taggers {
		taggers[i] = newTagger(model)
	}
	return parallel.EachOn(ctx, len(taggers), len(segments), func(worker, job int) error {
		t, i := taggers[worker], segments[job]
		segment := u.snapshot.Segments()[i]
		if err := t.complete(ctx, segment, u.Table(i)); err != nil {
			return err
		}
		table, err := t.finish()
		if err != nil {
			return err
		}
		if u.progress != nil {
			u.progress(done.Add(u.snapshot.Info(i).Size.Chars), total)
		}
		return u.put(segment, table)
	})
}

// A tagger gathers the words of one segment at a time. Without a model, it leaves new parts pending.
type tagger struct {
	model   *word.Model
	cutter  *word.Cutter
	builder index.WordBuilder

	segment   *index.Segment
	text      []uint16
	predicted [256]uint32 // the builder's number for each tag of the model
	marks     []index.Mark
	spans     []word.Span
}

func newTagger(model *word.Model) *tagger { return &tagger{model: model, cutter: model.NewCutter()} }

func (t *tagger) finish() (*blob.Blob, error) {
	return t.builder.Finish(func(tag string) uint8 {
		if c := class.Of(tag); c != class.PUNCT { // marks are common, but seldom sought by class
			return uint8(c)
		}
		return 0
	})
}

// complete gathers the words of a segment that stays as it is. Its table may be nil.
func (t *tagger) complete(ctx context.Context, segment *index.Segment, table *blob.Blob) error {
	starts, err := segment.PartStarts()
	if err != nil {
		return err
	}
	parts := make([]movedPart, len(starts)-1)
	for i := range parts {
		parts[i] = movedPart{segment, table, i}
	}
	return t.gather(ctx, segment, parts)
}

// gather gives the builder the words of each part: those that it had before, or else new ones.
func (t *tagger) gather(ctx context.Context, segment *index.Segment, parts []movedPart) error {
	starts, err := segment.PartStarts()
	if err != nil {
		return err
	}
	t.segment = segment
	if t.text, err = t.builder.Begin(segment); err != nil {
		return err
	}
	if t.model != nil {
		t.predicted[0] = t.builder.Tag("", index.Predicted) // if the model has no tags
		for i, name := range t.model.Tags() {
			t.predicted[i] = t.builder.Tag(name, index.Predicted)
		}
	}
	var old *earlierWords
	for i, p := range parts {
		if i == 0 || p.segment != parts[i-1].segment {
			if old, err = t.openEarlier(p); err != nil {
				return err
			}
		}
		switch from, to := int(starts[i]), int(starts[i+1]); {
		case old.has(p.part):
			err = t.copyPart(old, p.part, from)
		case t.model == nil:
			t.builder.AddPending(i)
			err = t.builder.AddGold(segment, from, to)
		default:
			err = t.tagPart(ctx, from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// earlierWords are those of a segment that parts come from. They are nil if it had no table.
type earlierWords struct {
	*index.Words
	starts, pending []uint32
	tags            []uint32 // the builder's number for each
}

func (t *tagger) openEarlier(p movedPart) (old *earlierWords, err error) {
	if p.table == nil {
		return nil, nil
	}
	old = new(earlierWords)
	if old.Words, err = p.segment.Words(p.table); err != nil {
		return nil, err
	}
	for _, tag := range old.Tags {
		old.tags = append(old.tags, t.builder.Tag(tag.Name, tag.Origin))
	}
	var errs [2]error
	old.starts, errs[0] = p.segment.PartStarts()
	old.pending, errs[1] = index.PendingWords(p.table)
	return old, cmp.Or(errs[:]...)
}

func (old *earlierWords) has(part int) bool {
	if old == nil {
		return false
	}
	_, isPending := slices.BinarySearch(old.pending, uint32(part))
	return !isPending
}

// copyPart adds the words of a part that now starts at another position.
func (t *tagger) copyPart(old *earlierWords, part, start int) (err error) {
	const step = 4096
	shift, end := uint32(start)-old.starts[part], int(old.starts[part+1])
	for from := int(old.starts[part]); from < end && err == nil; from += step {
		t.marks, err = old.AppendMarks(t.marks[:0], from, min(from+step, end))
		for _, m := range t.marks {
			t.builder.Add(index.Mark{Start: m.Start + shift, End: m.End + shift, Tag: old.tags[m.Tag]})
		}
	}
	return err
}

// tagPart keeps the gold words, tags those that have no tag, and cuts the text between them.
func (t *tagger) tagPart(ctx context.Context, from, to int) error {
	gold, err := t.segment.Tokens(from, to)
	if err != nil || len(gold) == 0 {
		return cmp.Or(err, t.cut(ctx, from, to))
	}
	names, err := t.segment.Tags()
	if err != nil {
		return err
	}
	lacksTag := func(m index.Mark) bool { return names[m.Tag] == "" && len(t.model.Tags()) > 0 }
	for len(gold) > 0 {
		start := int(gold[0].Start)
		end := pieceEnd(t.text, start, to)
		n := 1
		for n < len(gold) && int(gold[n].Start) < end {
			n++
		}
		if slices.ContainsFunc(gold[:n], lacksTag) {
			t.spans = t.spans[:0]
			for _, m := range gold[:n] {
				t.spans = append(t.spans, word.Span{Start: int32(m.Start), End: int32(m.End)})
			}
			t.cutter.TagUnits(t.text, t.spans)
		}
		for i, m := range gold[:n] {
			if err := t.cut(ctx, from, int(m.Start)); err != nil {
				return err
			}
			if lacksTag(m) {
				m.Tag = t.builder.Tag(t.model.Tags()[t.spans[i].Tag], index.PredictedTag)
			} else {
				m.Tag = t.builder.Tag(names[m.Tag], index.Gold)
			}
			t.builder.Add(m)
			from = int(m.End)
		}
		gold = gold[n:]
	}
	return t.cut(ctx, from, to)
}

// cut adds the predicted words of a stretch.
func (t *tagger) cut(ctx context.Context, from, to int) error {
	for from < to {
		if err := ctx.Err(); err != nil {
			return err
		}
		end, base := pieceEnd(t.text, from, to), uint32(from)
		for _, s := range t.cutter.CutAndTagUnits(t.text[from:end]) {
			t.builder.Add(index.Mark{Start: base + uint32(s.Start), End: base + uint32(s.End), Tag: t.predicted[s.Tag]})
		}
		from = end
	}
	return nil
}

// pieceEnd returns the end of the line that holds from, or to if that comes first. A huge line
// is taken in pieces, which end after a full stop if they have one, to bound the cutter's memory.
func pieceEnd(text []uint16, from, to int) int {
	const hugeLine = 1 << 20
	piece := text[from:min(to, from+hugeLine)]
	if i := slices.Index(piece, '\n'); i >= 0 {
		return from + i + 1
	}
	if len(piece) < hugeLine {
		return to
	}
	for i, u := range slices.Backward(piece) {
		if u == '。' {
			return from + i + 1
		}
	}
	if units.IsTrail(text[from+hugeLine]) {
		return from + hugeLine - 1
	}
	return from + hugeLine
}
