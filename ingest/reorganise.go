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
	segment     *index.Segment
	predictions *index.Predictions
	parts       []int
	weight      int
	intact      bool
}

// reorganise rewrites the segments that lose a part, merges small ones, and
// brings every lexicon's witnesses up to date. It asks drop once about each part.
func reorganise(ctx context.Context, tx *store.Tx, drop func(*index.Segment, *index.Part) bool) error {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	remainders := make([]remainder, len(snapshot.Segments()))
	for i, segment := range snapshot.Segments() {
		if remainders[i], err = remainderOf(segment, drop); err != nil {
			return err
		}
		remainders[i].predictions = snapshot.Predictions(i)
	}
	groups := groupForRewrite(remainders)
	builders := make([]index.Builder, min(parallel.Workers(len(groups)), mostReaders))
	err = parallel.EachOn(ctx, len(builders), len(groups), func(worker, i int) error { return rewrite(tx, &builders[worker], groups[i]) })
	if err != nil {
		return err
	}
	return refreshWitnesses(ctx, tx)
}

func remainderOf(segment *index.Segment, drop func(*index.Segment, *index.Part) bool) (remainder, error) {
	r := remainder{segment: segment}
	parts, err := segment.Parts()
	if err != nil {
		return r, err
	}
	starts, err := segment.PartStarts()
	if err != nil {
		return r, err
	}
	for i := range parts {
		if !drop(segment, &parts[i]) {
			r.parts = append(r.parts, i)
			r.weight += weight(int(starts[i+1]-starts[i]), 1)
		}
	}
	r.intact = len(r.parts) == len(parts)
	return r, nil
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

func rewrite(tx *store.Tx, b *index.Builder, group []remainder) error {
	for _, r := range group {
		for _, part := range r.parts {
			if err := b.Copy(r.segment, part); err != nil {
				return err
			}
		}
		if err := tx.RemoveSegment(r.segment); err != nil {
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
	return carryPredictions(tx, segment, group)
}
