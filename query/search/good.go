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
	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
)

// This file orders hits by how good an example their sentence would make in a dictionary.

// variedHits is how many of the best hits are rated again by their words, and reordered so that like ones lie apart.
const variedHits = 10_000

type ratedHit struct {
	faults              float32
	rarity              float32 // the part of them that comes from rare characters or words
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
		var r rarities
		for _, side := range [...][]uint16{before, after} {
			for _, u := range side {
				r.add(rarity[u])
			}
		}
		best.Add(ratedHit{faults(before, after, hit.End-hit.Start) + r.faults(), r.faults(), int32(hit.Segment), int32(hit.Start), int32(hit.End), rank})
		return failure == nil
	})
	hits := best.Sorted()
	first := hits[:min(len(hits), variedHits)]
	if err := cmp.Or(err, failure, c.rateWords(ctx, first), c.vary(first)); err != nil {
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

// faults rates the form of a sentence, given what stands before and after a hit of some width. 0 is perfect.
func faults(before, after []uint16, width int) (sum float32) {
	const shortest, longest = 12, 26
	length := len(before) + width + len(after)
	sum = 0.3*float32(max(0, shortest-length)) + 0.1*float32(max(0, length-longest))
	if len(after) == 0 || !char.Stop.Has(rune(after[len(after)-1])) {
		sum += 3 // a heading, or a piece of something longer
	}
	if len(before) > 0 && slices.Contains([]rune("这這那其该該此但而且又也还還"), rune(before[0])) {
		sum++ // it leans on the sentence before
	}
	for _, side := range [...][]uint16{before, after} {
		for _, u := range side {
			if r := rune(u); units.IsSurrogate(u) || char.ClassOf(r) != char.Other && !(char.Stop|char.Comma).Has(r) {
				sum += 0.5
			}
		}
	}
	return sum
}

// rarities sums up how rare the characters or words of a sentence are, each as the logarithm of one in so many.
type rarities struct{ rarest, sum, n float32 }

func (r *rarities) add(rarity float32) { *r = rarities{max(r.rarest, rarity), r.sum + rarity, r.n + 1} }

func (r *rarities) faults() float32 { return r.rarest/2 + r.sum/max(1, r.n) }

// rateWords judges some hits by the rarity of their words in place of their characters, if all the text has words.
func (c *Concordance) rateWords(ctx context.Context, hits []ratedHit) error {
	byWords, _, err := wordscan.ByWords("", nil, c.program.scope)
	if !byWords || len(hits) == 0 {
		return err
	}
	text, err := wordscan.Open(c.program.scope, nil)
	if err != nil {
		return err
	}
	var words wordcount.Vocabulary
	var p wordscan.Passage
	ids := make([][]int, len(hits))
	for i, h := range hits {
		before, after, aroundErr := c.around(h.hit())
		s, err := text.Segment(int(h.segment))
		if err == nil {
			err = p.Read(s, int(h.start)-len(before), int(h.end)+len(after), false)
		}
		if err := cmp.Or(aroundErr, err); err != nil {
			return err
		}
		for _, m := range p.Marks {
			if int32(m.End) <= h.start || int32(m.Start) >= h.end {
				ids[i] = append(ids[i], words.Add(p.Word(m), 0))
			}
		}
	}
	counts, total, err := text.Frequencies(ctx, &words)
	if err != nil {
		return err
	}
	for i := range hits {
		var r rarities
		for _, id := range ids[i] {
			r.add(float32(math.Log10(float64(total) / float64(counts[id]))))
		}
		hits[i].faults += r.faults() - hits[i].rarity
	}
	slices.SortFunc(hits, fewerFaults)
	return nil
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
