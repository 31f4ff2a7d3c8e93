package search

import (
	"context"
	"math"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/topk"
	"judou/store"
)

// A KWICRequest asks for a concordance.
type KWICRequest struct {
	Options
	Context
	Pattern string
	// Sort orders the lines by their text. Without it they are in document order.
	Sort Order
	// Sample keeps this many hits, drawn by Seed. The same text and seed give the same hits.
	Sample int
	Seed   uint64
	// Limit is the most lines wanted; 0 is all.
	Limit int
}

// A Concordance is the lines of a search. It lives as long as its snapshot.
type Concordance struct {
	Hits     int64  // of the pattern
	Lines    int64  // after sampling, whatever the Limit
	Evidence string // the word evidence behind the top N, if any

	request      KWICRequest
	searcher     *Searcher
	program      *program
	shares       []keyedShare // in document order
	concordancer *Concordancer
}

// KWIC counts a pattern's hits, and returns their concordance. The lines are made as they are asked for.
func KWIC(ctx context.Context, snapshot *store.Snapshot, req KWICRequest) (*Concordance, error) {
	if req.Sample < 0 || req.Limit < 0 {
		return nil, message.BadRequest("--sample and --limit cannot be negative")
	}
	if !slices.Contains([]Order{"", ByLeft, ByRight, ByMatch}, req.Sort) {
		return nil, message.BadRequest("--sort %s: use left, right or match", req.Sort)
	}
	c := &Concordance{request: req}
	var err error
	if c.concordancer, err = NewConcordancer(snapshot, req.Context); err != nil {
		return nil, err
	}
	if c.searcher, err = New(snapshot, req.Options); err != nil {
		return nil, err
	}
	if c.program, err = c.searcher.compile(ctx, req.Pattern); err != nil {
		return nil, err
	}
	if err := c.findShares(ctx); err != nil {
		return nil, err
	}
	c.Evidence = c.searcher.Evidence()
	c.Lines = c.Hits
	if req.Sample > 0 {
		c.Lines = min(c.Hits, int64(req.Sample))
	}
	if req.Sort != "" && topk.Held(int(c.Lines), req.Limit) > MaxSorted {
		return nil, message.BadRequest("--sort: %d lines are more than the %d that can be sorted; use --sample, --limit or --in", c.Lines, MaxSorted)
	}
	return c, nil
}

// A keyedShare can be put in document order.
type keyedShare struct {
	share
	key index.PartKey
}

// findShares counts the hits, and keeps the shares that the wanted lines can lie in.
func (c *Concordance) findShares(ctx context.Context) error {
	wanted := math.MaxInt
	if c.request.Limit > 0 && c.request.Sort == "" && c.request.Sample == 0 {
		wanted = c.request.Limit // each has a hit
	}
	var kept []keyedShare
	var last *index.PartKey // shares after this are not wanted
	var names []byte
	err := c.searcher.shares(ctx, c.program, false, func(parts *index.PartTable, shares []share) {
		for _, one := range shares {
			c.Hits += int64(one.hits)
			key := parts.Key(int(one.part))
			if last != nil && key.Compare(*last) > 0 {
				continue
			}
			names = append(names, key.Name...)
			key.Name = names[len(names)-len(key.Name):]
			kept = append(kept, keyedShare{one, key})
			if len(kept)/2 > wanted {
				kept = inOrder(kept)[:wanted]
				key := kept[wanted-1].key
				last = &key
			}
		}
	})
	c.shares = inOrder(kept)
	return err
}

// inOrder uses the stable sort, which is quick on long runs that are in order.
func inOrder(shares []keyedShare) []keyedShare {
	slices.SortStableFunc(shares, func(a, b keyedShare) int { return a.key.Compare(b.key) })
	return shares
}
