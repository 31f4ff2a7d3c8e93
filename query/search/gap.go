package search

import (
	"slices"

	"judou/index"
	"judou/query/pattern"
)

// This file finds two strings around a gap, as in 把$10给, from their bitmaps alone.

func (f *finder) findAcrossGap(b *gapPlan, match step, r region) (err error) {
	f.starts, f.ends = f.starts[:0], f.ends[:0]
	f.afters, err = f.findExact(&b.after, f.afters)
	if err != nil || len(f.afters) == 0 {
		return f.finish(err)
	}
	f.starts, err = f.findExact(&b.before, f.starts)
	if err != nil || len(f.starts) == 0 {
		return f.finish(err)
	}
	astral, err := f.reader.Astral()
	if err != nil {
		return err
	}
	f.pairUp(b, r.keep(f.starts), astral)
	if len(f.starts)<<16 < f.reader.Len() { // so few that their text is less than the marks' bitmaps
		return f.matchCandidates(match)
	}
	for i := 0; i < len(b.stops) && err == nil; i++ {
		var found []index.Postings
		found, _, err = f.reader.Postings(b.stops[i])
		for _, stops := range found {
			f.dropPairsWith(b, stops)
		}
	}
	return f.finish(err)
}

// findExact returns the starts that meet all a plan's constraints, in the memory of starts.
// If the plan is exact, they are its hits.
func (f *finder) pairUp(b *gapPlan, starts, astral []uint32) {
	charsIn := func(from, to uint32) int {
		if len(astral) == 0 {
			return int(to) - int(from)
		}
		first, _ := slices.BinarySearch(astral, from)
		end, _ := slices.BinarySearch(astral, to)
		return int(to) - int(from) - (end - first)
	}
	f.starts = starts[:0]
	afters := f.afters
	for _, start := range starts {
		from := start + uint32(b.before.exactWidth)
		for len(afters) > 0 && (afters[0] < from || b.gap.Min > 0 && charsIn(from, afters[0]) < b.gap.Min) {
			afters = afters[1:]
		}
		if len(afters) == 0 {
			return
		}
		if b.gap.Max == pattern.Unbounded || int(afters[0]-from) <= 2*b.gap.Max && charsIn(from, afters[0]) <= b.gap.Max {
			f.starts, f.ends = append(f.starts, start), append(f.ends, afters[0]+uint32(b.after.exactWidth))
		}
	}
}

// dropPairsWith drops the pairs that have a mark in their gap.
func (f *finder) dropPairsWith(b *gapPlan, stops index.Postings) {
	kept, next := 0, -1
	for i, start := range f.starts {
		if from := int(start) + b.before.exactWidth; next < from {
			next = stops.Next(from)
		}
		if next >= int(f.ends[i])-b.after.exactWidth {
			f.starts[kept], f.ends[kept] = start, f.ends[i]
			kept++
		}
	}
	f.starts, f.ends = f.starts[:kept], f.ends[:kept]
}
