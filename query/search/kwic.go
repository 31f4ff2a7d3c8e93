package search

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"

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
	shares       []share // in document order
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
	if c.Lines = c.Hits; req.Sample > 0 {
		c.Lines = min(c.Hits, int64(req.Sample))
	}
	if req.Sort != "" && topk.Held(int(c.Lines), req.Limit) > MaxSorted {
		return nil, message.BadRequest("--sort: %d lines are more than the %d that can be sorted; use --sample, --limit or --in", c.Lines, MaxSorted)
	}
	return c, nil
}

// findShares counts the hits, and keeps the shares that the wanted lines can lie in.
func (c *Concordance) findShares(ctx context.Context) error {
	wanted := math.MaxInt
	if c.request.Limit > 0 && c.request.Sort == "" && c.request.Sample == 0 {
		wanted = c.request.Limit // each has a hit
	}
	var lists [][]share
	var bar *share // the last of as many as are wanted
	kept := 0
	err := c.searcher.shares(ctx, c.program, false, func(shares []share) {
		for i := range shares {
			c.Hits += int64(shares[i].hits)
		}
		if shares = slices.DeleteFunc(shares, func(s share) bool { return bar != nil && compareShares(s, *bar) > 0 }); len(shares) == 0 {
			return
		}
		if lists, kept = append(lists, cloneShares(shares)), kept+len(shares); kept/2 > wanted {
			first := inOrder(lists)[:wanted]
			lists, bar, kept = [][]share{first}, &first[wanted-1], wanted
		}
	})
	c.shares = inOrder(lists)
	return err
}

func inOrder(lists [][]share) []share {
	// Each segment is mostly a run of names, and the sort is quick on ordered input.
	slices.SortFunc(lists, func(a, b []share) int { return compareShares(a[0], b[0]) })
	shares := slices.Concat(lists...)
	slices.SortFunc(shares, compareShares)
	return shares
}

func cloneShares(shares []share) []share {
	size := 0
	for i := range shares {
		size += len(shares[i].Name)
	}
	names := make([]byte, 0, size)
	shares = slices.Clone(shares)
	for i := range shares {
		names = append(names, shares[i].Name...)
		shares[i].Name = names[len(names)-len(shares[i].Name):]
	}
	return shares
}

func compareShares(a, b share) int { return cmp.Or(bytes.Compare(a.Name, b.Name), a.Seq-b.Seq) }
