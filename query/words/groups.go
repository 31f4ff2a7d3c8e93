package words

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"judou/store"
)

// A Group is the words of a result that occur in some of its documents.
type Group struct {
	Value string
	Chars int64
	// Words keep the result's order, signals and examples. Only Count is the group's own.
	Words []Word
}

// Per yields a group for each "collection", "doc" or value of a metadata key, in
// order of value. It takes the snapshot that gave the result. An error ends the sequence.
func (r *Result) Per(ctx context.Context, snapshot *store.Snapshot, per string) iter.Seq2[Group, error] {
	return func(yield func(Group, error) bool) {
		if err := r.per(ctx, snapshot, per, func(g Group) bool { return yield(g, nil) }); err != nil {
			yield(Group{}, err)
		}
	}
}

func (r *Result) per(ctx context.Context, snapshot *store.Snapshot, per string, yield func(Group) bool) error {
	in, _, err := r.request.scopes(snapshot)
	if err != nil {
		return err
	}
	groups, err := in.Groups(per)
	if err != nil || len(r.Words) == 0 {
		return err
	}
	recount, err := newRecount(r.Words)
	if err != nil {
		return err
	}
	counts := make([]atomic.Int64, len(r.Words))
	for _, g := range groups {
		places, err := recount.add(ctx, g.Scope, counts)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		slices.Sort(places)
		words := make([]Word, len(places))
		for i, place := range places {
			words[i] = r.Words[place]
			words[i].Count = counts[place].Swap(0)
		}
		if !yield(Group{g.Value, g.Size.Chars, words}) {
			break
		}
	}
	return nil
}
