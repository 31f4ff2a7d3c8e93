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
	parts   []int
	weight  int
	intact  bool
}

// A dropFunc says whether a part of a segment goes.
type dropFunc func(segment *index.Segment, parts *index.PartTable, part int) bool

// Compact rewrites the store with only what is in use, which gives its free space back and
// leaves no removed text in the file. It needs room for the copy. It returns the file's
// length before and after. It also brings what is slow in an earlier format up to date.
func Compact(ctx context.Context, s *store.Store) (before, after int64, err error) {
	err = s.Update(ctx, func(tx *store.Tx) error {
		before = tx.Base().FileSize()
		if !slices.ContainsFunc(tx.Base().Segments(), needsUpgrade) {
			return nil
		}
		return reorganise(ctx, tx, new(textChange), func(*index.Segment, *index.PartTable, int) bool { return false })
	})
	if err == nil {
		_, after, err = s.Compact(ctx)
	}
	return before, after, err
}

// needsUpgrade reports whether a segment has the document list of format 2, and so many documents that decoding it is slow.
func needsUpgrade(segment *index.Segment) bool {
	isOld, _ := segment.HasOldLayout() // reading the segment reports a failure
	starts, _ := segment.PartStarts()
	return isOld && len(starts) > 256
}

// reorganise rewrites the segments that lose a part, merges small ones, and
// brings every layer up to date. It asks drop once about each part.
func reorganise(ctx context.Context, tx *store.Tx, change *textChange, drop dropFunc) error {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	remainders := make([]remainder, len(snapshot.Segments()))
	for i, segment := range snapshot.Segments() {
		parts, err := segment.PartTable()
		if err != nil {
			return err
		}
		r := remainder{segment: i}
		for part := range parts.Len() {
			if start, end := parts.Bounds(part); !drop(segment, parts, part) {
				r.parts, r.weight = append(r.parts, part), r.weight+weight(end-start, 1)
			}
		}
		r.intact = len(r.parts) == parts.Len() && !needsUpgrade(segment)
		remainders[i] = r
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
	for _, r := range group {
		for _, part := range r.parts {
			if err := b.Copy(snapshot.Segments()[r.segment], part); err != nil {
				return err
			}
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
	return carryLayers(tx, snapshot, segment, group)
}
