package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/topk"
	"judou/internal/units"
)

// This file orders hits by how good an example their sentence would make in a dictionary.

// variedHits is how many of the best hits are reordered, so that like ones lie apart.
const variedHits = 10_000

type ratedHit struct {
	faults              float32
	segment, start, end int32
	rank                int64
}

func (h ratedHit) hit() Hit { return Hit{int(h.segment), int(h.start), int(h.end)} }

func fewerFaults(a, b ratedHit) int {
	return cmp.Or(cmp.Compare(a.faults, b.faults), cmp.Compare(a.rank, b.rank))
}

func (c *Concordance) eachGood(ctx context.Context, visit func(Hit) bool) error {
	limit := c.request.Limit
	if limit > 0 {
		limit = max(limit, variedHits)
	}
	rarity := make([]float32, 1<<16)
	for _, f := range c.searcher.freq {
		if f.Char < 1<<16 {
			rarity[f.Char] = float32(math.Log10(float64(c.searcher.Scope.Snapshot.Total().Size.Chars) / float64(f.N)))
		}
	}
	var failure error
	best, rank := topk.New(int(c.Lines), limit, fewerFaults), int64(0)
	err := c.eachHit(ctx, func(hit Hit) bool {
		var before, after []uint16
		before, after, failure = c.around(hit)
		rank++
		best.Add(ratedHit{faults(before, after, hit.End-hit.Start, rarity), int32(hit.Segment), int32(hit.Start), int32(hit.End), rank})
		return failure == nil
	})
	hits := best.Sorted()
	if err := cmp.Or(err, failure, c.vary(hits[:min(len(hits), variedHits)])); err != nil {
		return err
	}
	for i := 0; i < len(hits) && visit(hits[i].hit()); i++ {
	}
	return nil
}

// around returns the rest of a hit's sentence, as far as it matters.
func (c *Concordance) around(hit Hit) (before, after []uint16, err error) {
	const reach = 80
	snapshot := c.searcher.Scope.Snapshot
	from := max(0, hit.Start-reach)
	text, err := snapshot.Segments()[hit.Segment].Text(from, min(hit.End+reach, snapshot.Info(hit.Segment).Len))
	if err != nil {
		return nil, nil, err
	}
	start, end := hit.Start-from, hit.End-from
	for start > 0 && text[start-1] != '\n' && !char.Stop.Has(rune(text[start-1])) {
		start--
	}
	for end < len(text) && text[end] != '\n' && !char.Stop.Has(rune(text[end-1])) {
		end++
	}
	return text[start : hit.Start-from], text[hit.End-from : end], nil
}

// faults rates a sentence, given what stands before and after a hit of some width. 0 is perfect.
func faults(before, after []uint16, width int, rarity []float32) (sum float32) {
	const shortest, longest = 12, 26
	length := len(before) + width + len(after)
	sum = 0.3*float32(max(0, shortest-length)) + 0.1*float32(max(0, length-longest))
	if len(after) == 0 || !char.Stop.Has(rune(after[len(after)-1])) {
		sum += 3 // a heading, or a piece of something longer
	}
	if len(before) > 0 && slices.Contains([]rune("这這那其该該此但而且又也还還"), rune(before[0])) {
		sum++ // it leans on the sentence before
	}
	var rarest, all float32
	for _, side := range [...][]uint16{before, after} {
		for _, u := range side {
			if r := rune(u); units.IsSurrogate(u) || char.ClassOf(r) != char.Other && !(char.Stop|char.Comma).Has(r) {
				sum += 0.5
			}
			rarest, all = max(rarest, rarity[u]), all+rarity[u]
		}
	}
	return sum + rarest/2 + all/float32(max(1, length-width))
}

// vary adds a fault for each better hit that has the same two characters on one side.
func (c *Concordance) vary(hits []ratedHit) error {
	seen := map[string]float32{}
	for i := range hits {
		before, after, err := c.around(hits[i].hit())
		if err != nil {
			return err
		}
		for _, side := range [...]string{"<" + string(blob.Raw(before[max(0, len(before)-2):])), ">" + string(blob.Raw(after[:min(2, len(after))]))} {
			hits[i].faults += seen[side]
			seen[side]++
		}
	}
	slices.SortFunc(hits, fewerFaults)
	return nil
}
