package search

import (
	"slices"

	"judou/index"
	"judou/query/pattern"
)

// A bridge is two plain strings with a gap between them, the commonest kind of
// pattern. The bitmaps answer it whole: those of each side, and those of the marks
// that end a gap. Its hits lie all over a segment, so their text would cost far more.
type bridge struct {
	before, after plan
	gap           pattern.Gap
	stops         []rune // of the store, that the gap cannot hold
}

// bridge returns nil for any other pattern.
func (c *compiler) bridge(node pattern.Node) *bridge {
	sequence, _ := node.(pattern.Sequence)
	at := slices.IndexFunc(sequence, func(n pattern.Node) bool { _, isGap := n.(pattern.Gap); return isGap })
	if at < 0 {
		return nil
	}
	b := &bridge{gap: sequence[at].(pattern.Gap)}
	b.before, _ = c.plan(sequence[:at])
	b.after, _ = c.plan(sequence[at+1:])
	const lopsided = 64 // then it is cheaper to start from the rare side alone
	if b.before.exactWidth == 0 || b.after.exactWidth == 0 ||
		b.before.driver.freq > lopsided*b.after.driver.freq || b.after.driver.freq > lopsided*b.before.driver.freq {
		return nil
	}
	allowed := c.setOf(b.gap)
	for _, count := range c.freq {
		if !allowed.has(count.Char) {
			b.stops = append(b.stops, count.Char)
		}
	}
	return b
}

func (f *finder) findBridge(b *bridge, match step, r region) (err error) {
	f.starts, f.ends = f.starts[:0], f.ends[:0]
	if f.afters, err = f.exactly(&b.after, f.afters); err != nil || len(f.afters) == 0 {
		return f.finish(err)
	}
	if f.starts, err = f.exactly(&b.before, f.starts); err != nil || len(f.starts) == 0 {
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
			f.dropStopped(b, stops)
		}
	}
	return f.finish(err)
}

// exactly returns the starts of an exact plan's hits, in the memory of starts.
func (f *finder) exactly(p *plan, starts []uint32) ([]uint32, error) {
	starts, err := f.drive(p.driver, starts)
	for i := 0; i < len(p.filters) && len(starts) > 0 && err == nil; i++ {
		starts, err = f.filter(&p.filters[i], starts)
	}
	return starts, err
}

// pairUp keeps the starts whose nearest partner is near enough, with their ends.
func (f *finder) pairUp(b *bridge, starts, astral []uint32) {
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

// dropStopped drops the pairs that have a mark in their gap.
func (f *finder) dropStopped(b *bridge, stops index.Postings) {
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
