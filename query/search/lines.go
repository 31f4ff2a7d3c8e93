package search

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"

	"judou/internal/parallel"
)

// All yields the lines, which it makes on all cores. An error ends the sequence.
func (c *Concordance) All(ctx context.Context) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		idle := make(chan *Concordancer, runtime.GOMAXPROCS(0))
		linesOf := func(hits []Hit) (lines []Line, err error) {
			var concordancer *Concordancer
			select {
			case concordancer = <-idle:
			default:
				concordancer = c.concordancer.fresh()
			}
			lines = make([]Line, len(hits))
			for i := 0; i < len(hits) && err == nil; i++ {
				lines[i], err = concordancer.Line(hits[i])
			}
			select {
			case idle <- concordancer:
			default:
			}
			return lines, err
		}
		for lines, err := range parallel.InOrder(ctx, c.batches(ctx), linesOf) {
			if err != nil {
				yield(Line{}, err)
				return
			}
			for _, line := range lines {
				if !yield(line, nil) {
					return
				}
			}
		}
	}
}

// batches yields the wanted hits, so few at a time that their lines take little memory.
func (c *Concordance) batches(ctx context.Context) iter.Seq2[[]Hit, error] {
	const batchUnits = 16 << 10
	around := 2*c.concordancer.context.Width + 16
	if c.request.Sentence {
		around = batchUnits / 8 // a sentence can be of any length
	}
	each := c.eachHit
	if c.request.Sort != "" {
		each = c.eachSorted
	}
	return func(yield func([]Hit, error) bool) {
		var batch []Hit
		left, room, wanted := c.request.Limit, batchUnits, true
		err := each(ctx, func(hit Hit) bool {
			if batch, room = append(batch, hit), room-(hit.End-hit.Start)-around; room <= 0 {
				wanted, batch, room = yield(batch, nil), nil, batchUnits
			}
			left--
			return wanted && left != 0
		})
		if wanted {
			yield(batch, err)
		}
	}
}

// eachHit visits the hits, or their sample, in document order. It searches a
// segment again when it first needs it, and forgets it after its last share.
func (c *Concordance) eachHit(ctx context.Context, visit func(Hit) bool) error {
	f := c.searcher.newFinder(ctx, c.program)
	defer f.release()
	segments := make([]struct {
		region    region
		lastShare int
		hits      *Hits
	}, len(c.concordancer.segments))
	for _, r := range c.program.regions {
		segments[r[0].Segment].region = r
	}
	for i, one := range c.shares {
		segments[one.segment].lastShare = i
	}
	nextRank, passed := c.ranks(), int64(0)
	rank := nextRank()
	for i, one := range c.shares {
		segment := &segments[one.segment]
		for ; rank < passed+int64(one.hits); rank = nextRank() {
			if segment.hits == nil {
				hits, err := f.find(segment.region)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				segment.hits = hits.clone()
			}
			if !visit(segment.hits.hit(int(one.first) + int(rank-passed))) {
				return nil
			}
		}
		if passed += int64(one.hits); i == segment.lastShare {
			segment.hits = nil
		}
	}
	return nil
}

// ranks returns a source of the wanted hits' numbers, ascending, and then of Hits.
func (c *Concordance) ranks() func() int64 {
	next := int64(-1)
	if c.Lines == c.Hits {
		return func() int64 { next++; return next }
	}
	// Floyd's algorithm gives every subset the same chance.
	random, chosen := rand.New(rand.NewPCG(c.request.Seed, 0)), make(map[int64]bool, c.Lines)
	for n := c.Hits - c.Lines; n < c.Hits; n++ {
		pick := random.Int64N(n + 1)
		if chosen[pick] {
			pick = n
		}
		chosen[pick] = true
	}
	sample := append(slices.Sorted(maps.Keys(chosen)), c.Hits)
	return func() int64 { next++; return sample[next] }
}
