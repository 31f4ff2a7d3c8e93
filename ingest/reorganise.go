package ingest

import (
	"cmp"
	"context"
	"slices"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/tuning"
	"judou/store"
)

// A remainder is what stays of a segment.
type remainder struct {
	segment int
	gone    []store.Span
	weight  int
	intact  bool
}

// parts returns the numbers of the parts that stay.
func (r remainder) parts(snapshot *store.Snapshot) (parts []int, err error) {
	t, err := snapshot.Segments()[r.segment].PartTable()
	if err != nil {
		return nil, err
	}
	part := 0
	for _, span := range append(slices.Clip(r.gone), store.Span{From: t.Len()}) {
		for ; part < span.From; part++ {
			parts = append(parts, part)
		}
		part = span.To
	}
	return parts, nil
}

// Compact rewrites the store with only what is in use, which gives its free space back and
// leaves no removed text in the file. It needs room for the copy. It returns the file's
// length before and after. It also brings what is slow in an earlier format up to date.
func Compact(ctx context.Context, s *store.Store) (before, after int64, err error) {
	err = s.Update(ctx, func(tx *store.Tx) error {
		before = tx.Base().FileSize()
		return upgrade(ctx, tx)
	})
	if err == nil {
		_, after, err = s.Compact(ctx)
	}
	return before, after, err
}

// upgrade does what any change to the text would do for a store of an earlier format, if that speeds up queries.
func upgrade(ctx context.Context, tx *store.Tx) error {
	for i := range tx.Base().Segments() {
		if needsUpgrade(tx.Base(), i) || i == 0 && hasOldWitnesses(tx.Base()) {
			return reorganise(ctx, tx, new(textChange), nil)
		}
	}
	return nil
}

// needsUpgrade reports whether a segment has the document list of format 2, and so many documents that decoding it is slow.
func needsUpgrade(snapshot *store.Snapshot, segment int) bool {
	if snapshot.Info(segment).Documents < 256 {
		return false
	}
	isOld, _ := snapshot.Segments()[segment].HasOldLayout() // reading the segment reports a failure
	return isOld
}

// reorganise rewrites the segments that lose some spans, merges small ones, and brings every layer up to date.
func reorganise(ctx context.Context, tx *store.Tx, change *textChange, gone []store.Span) error {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	remainders := make([]remainder, len(snapshot.Segments()))
	for i := range remainders {
		info := snapshot.Info(i)
		remainders[i] = remainder{segment: i, weight: weight(info.Len, info.Documents), intact: !needsUpgrade(snapshot, i)}
	}
	err = snapshot.EachTable(gone, func(t *index.PartTable, spans []store.Span) {
		r := &remainders[spans[0].Segment]
		r.gone, r.intact = spans, false
		for _, span := range spans {
			start, end := span.Bounds(t)
			_, documents := t.Sum(span.From, span.To)
			r.weight -= weight(end-start, documents)
		}
	})
	if err != nil {
		return err
	}
	groups := groupForRewrite(remainders)
	builders := make([]index.Builder, min(parallel.Workers(len(groups)), mostReaders))
	err = parallel.EachOn(ctx, len(builders), len(groups), func(worker, i int) error { return rewrite(tx, snapshot, &builders[worker], groups[i]) })
	if err != nil {
		return err
	}
	return updateLayers(ctx, tx, change)
}

// groupForRewrite returns the sets of segments that each become one. A small
// segment joins the smaller ones once they are half its size together. So only
// a handful stay small, and a character is rewritten a logarithmic number of times.
func groupForRewrite(remainders []remainder) (groups [][]remainder) {
	slices.SortStableFunc(remainders, func(a, b remainder) int { return cmp.Compare(a.weight, b.weight) })
	for len(remainders) > 0 {
		n, sum := 1, remainders[0].weight
		for ; n < len(remainders); n++ {
			next := remainders[n].weight
			if next >= tuning.SegmentUnits*6/10 || next > 2*sum || sum >= tuning.SegmentUnits*6/10 {
				break
			}
			sum += next
		}
		if n > 1 || !remainders[0].intact {
			groups = append(groups, remainders[:n])
		}
		remainders = remainders[n:]
	}
	return groups
}

func rewrite(tx *store.Tx, snapshot *store.Snapshot, b *index.Builder, group []remainder) error {
	var moved []store.Place
	for _, r := range group {
		parts, err := r.parts(snapshot)
		if err != nil {
			return err
		}
		for _, part := range parts {
			if err := b.Copy(snapshot.Segments()[r.segment], part); err != nil {
				return err
			}
			moved = append(moved, store.Place{Segment: r.segment, Part: part})
		}
		if err := tx.RemoveSegment(snapshot.Segments()[r.segment]); err != nil {
			return err
		}
	}
	if b.Parts() == 0 {
		return nil
	}
	segment, err := b.Finish()
	if err != nil {
		return err
	}
	if err := tx.AddSegment(segment); err != nil {
		return err
	}
	return carryLayers(tx, snapshot, segment, moved)
}
