package search

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/topk"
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
	switch {
	case a.faults < b.faults:
		return -1
	case a.faults > b.faults:
		return 1
	}
	return cmp.Compare(a.rank, b.rank)
}

func (c *Concordance) eachGood(ctx context.Context, visit func(Hit) bool) error {
	limit := c.request.Limit
	if limit > 0 {
		limit = max(limit, variedHits)
	}
	traits := c.unitTraits()
	rate := func(batch []ratedHit) ([]ratedHit, error) {
		for i := range batch {
			h := &batch[i]
			before, after, err := c.around(h.hit())
			if err != nil {
				return nil, err
			}
			h.faults, h.rarity = traits.faults(before, after, int(h.end-h.start))
		}
		return batch, nil
	}
	best := topk.New(int(c.Lines), limit, fewerFaults)
	for batch, err := range parallel.InOrder(ctx, c.unratedHits(ctx), rate) {
		if err != nil {
			return err
		}
		for _, h := range batch {
			best.Add(h)
		}
	}
	hits := best.Sorted()
	first := hits[:min(len(hits), variedHits)]
	if err := cmp.Or(c.rateWords(ctx, first), c.vary(first)); err != nil {
		return err
	}
	for i := 0; i < len(hits) && visit(hits[i].hit()); i++ {
	}
	return nil
}

// unratedHits yields the hits in document order, some hundreds at a time.
func (c *Concordance) unratedHits(ctx context.Context) iter.Seq2[[]ratedHit, error] {
	const batchHits = 512
	return func(yield func([]ratedHit, error) bool) {
		batch, rank, wanted := make([]ratedHit, 0, batchHits), int64(0), true
		err := c.eachHit(ctx, func(hit Hit) bool {
			rank++
			batch = append(batch, ratedHit{segment: int32(hit.Segment), start: int32(hit.Start), end: int32(hit.End), rank: rank})
			if len(batch) == batchHits {
				wanted, batch = yield(batch, nil), make([]ratedHit, 0, batchHits)
			}
			return wanted
		})
		if wanted {
			yield(batch, err)
		}
	}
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

// unitTraits has what each unit of the store's text adds to the faults of a sentence.
type unitTraits [1 << 16]struct {
	rarity  float32
	isPlain bool // a Han character or the like, a comma or a stop
}

func (c *Concordance) unitTraits() *unitTraits {
	traits := new(unitTraits)
	for _, f := range c.searcher.freq {
		if f.Char < 1<<16 {
			traits[f.Char].rarity = float32(math.Log10(float64(c.searcher.Scope.Snapshot.Total().Size.Chars) / float64(f.N)))
			traits[f.Char].isPlain = char.ClassOf(f.Char) == char.Other || (char.Stop | char.Comma).Has(f.Char)
		}
	}
	return traits
}

// faults rates a sentence, given what stands before and after a hit of some width. 0 is
// perfect. rarity is the part of the sum that comes from rare characters.
func (t *unitTraits) faults(before, after []uint16, width int) (sum, rarity float32) {
	const shortest, longest = 12, 26
	length := len(before) + width + len(after)
	sum = 0.3*float32(max(0, shortest-length)) + 0.1*float32(max(0, length-longest))
	if len(after) == 0 || !char.Stop.Has(rune(after[len(after)-1])) {
		sum += 3 // a heading, or a piece of something longer
	}
	if len(before) > 0 && slices.Contains([]rune("这這那其该該此但而且又也还還"), rune(before[0])) {
		sum++ // it leans on the sentence before
	}
	var r rarities
	for _, side := range [...][]uint16{before, after} {
		for _, u := range side {
			r = r.with(t[u].rarity)
			if !t[u].isPlain {
				sum += 0.5
			}
		}
	}
	return sum + r.faults(), r.faults()
}

// rarities sums up how rare the characters or words of a sentence are, each as the logarithm of one in so many.
type rarities struct{ rarest, sum, n float32 }

func (r rarities) with(rarity float32) rarities {
	if rarity > r.rarest { // max is slower, since it minds NaN
		r.rarest = rarity
	}
	return rarities{r.rarest, r.sum + rarity, r.n + 1}
}

func (r rarities) faults() float32 { return r.rarest/2 + r.sum/max(1, r.n) }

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
			r = r.with(float32(math.Log10(float64(total) / float64(counts[id]))))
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
