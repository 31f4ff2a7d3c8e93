package recall

import (
	"cmp"
	"context"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/units"
)

// readSummary reads the lexicon's summary, if all that it merges is among the segments, and notes it in those.
func (s *search) readSummary(ctx context.Context, segments []*witnessed) error {
	if len(segments) < 2 || !s.alwaysCuts(index.FullStop) {
		return nil
	}
	summary, numbers, err := s.stored.Summary()
	if summary == nil || slices.ContainsFunc(numbers, func(number int) bool { return findSegment(segments, number) == nil }) {
		return err
	}
	var ranges [index.SummaryRanges]witnessed
	s.addWide(&ranges[0], summary.Wide)
	wanted := slices.Clone(s.open)
	err = parallel.Each(ctx, len(ranges), func(_, i int) error { // they share no word, and so can share the search
		return summary.Read(i, wanted, func(lists []index.List, pairs []index.Pair) { s.addLists(&ranges[i], lists, pairs) })
	})
	for _, r := range ranges {
		if slices.ContainsFunc(r.unsure, s.wouldGain) {
			return err // only the tables tell where to look
		}
	}
	for _, number := range numbers {
		findSegment(segments, number).summary = summary
	}
	return err
}

// readWitnesses reads the first two tiers, which decide every word of a plain question, and then what is needed of the others.
func (s *search) readWitnesses(ctx context.Context, segments []*witnessed) error {
	unread := only(segments, func(w *witnessed) bool { return w.summary == nil })
	err := s.each(ctx, len(unread), func(own *search, _, i int) error {
		own.addWide(unread[i], unread[i].table.Wide)
		return cmp.Or(own.readTier(unread[i], index.Settling, own.addLists), own.readTier(unread[i], index.Unsettled, own.addLists))
	})
	if err != nil {
		return err
	}
	open := s.openAwayFromStrings()
	if i := slices.IndexFunc(segments, func(w *witnessed) bool { return w.summary != nil }); i >= 0 && !open.Meets(segments[i].summary.Deferred) {
		segments = unread // the summary's tables need not even be opened
	}
	if !slices.ContainsFunc(segments, func(w *witnessed) bool { return w.table == nil || open.Meets(w.table.Deferred) }) {
		return nil
	}
	return s.each(ctx, len(segments), func(own *search, _, i int) error { return own.readDeferred(segments[i]) })
}

func (s *search) readDeferred(segment *witnessed) (err error) {
	if segment.table == nil {
		if segment.table, err = s.stored.Witnesses(segment.number); err != nil {
			return err
		}
	}
	if !s.open.Meets(segment.table.Deferred) {
		return nil
	}
	if err := cmp.Or(s.readTier(segment, index.Fragile, s.addLists), s.readTier(segment, index.Local, s.addLists)); err != nil {
		return err
	}
	skipped, err := segment.table.Skipped()
	segment.skips = s.open.Meets(skipped)
	return err
}

func (s *search) readTier(segment *witnessed, tier index.Tier, take func(*witnessed, []index.List, []index.Pair)) error {
	return segment.table.Read(tier, s.open, func(lists []index.List, pairs []index.Pair) {
		take(segment, lists, pairs)
		if tier == index.Local && !s.alwaysCuts(index.FullStop) {
			for _, list := range lists { // what is left out may be as good as any
				s.consider(segment, possibility{word: list.Word})
			}
		}
	})
}

func (s *search) addWide(segment *witnessed, wide []index.Witness) {
	for _, x := range wide {
		if int(x.Word) < len(s.inner) {
			s.addWitness(segment, x)
		}
	}
}

func (s *search) addLists(segment *witnessed, lists []index.List, pairs []index.Pair) {
	levels, free := s.cutter.BasicLevels(), s.seen.free
	for _, list := range lists {
		w, own, enough := list.Word, pairs[list.Start:list.End], s.enough(s.inner[list.Word])
		if !s.special.Has(int(w)) {
			free[w] = addPairs(free[w], own, levels, enough)
		} else if word := s.lexicon.Units(int(w)); len(word) == 1 && char.RunOf(rune(word[0])) == char.NoRun && (s.strings == nil || !s.strings.sharesChar.Has(int(w))) {
			free[w] = addPairs(free[w].with(levels[word[0]], levels[word[0]]), own, levels, enough) // an SI is a piece itself
		} else {
			for i := 0; i < len(own) && free[w].both > enough; i++ {
				s.addWitness(segment, index.Witness{Word: w, Left: rune(own[i].Left), Right: rune(own[i].Right)})
			}
		}
	}
	for _, list := range lists {
		s.closeIfDecided(list.Word)
	}
}

// addPairs takes a gap's level to be that of the neighbour, and stops once both is low enough. Most lists
// are short, so it takes four pairs at a time, some perhaps twice, and the end of its loop is easy to predict.
func addPairs(b bounds, pairs []index.Pair, levels *[1 << 16]uint32, enough uint32) bounds {
	for i, last := 0, len(pairs)-1; i <= last && b.both > enough; i += 4 {
		p, q, r, s := pairs[i], pairs[upTo(i+1, last)], pairs[upTo(i+2, last)], pairs[upTo(i+3, last)]
		b = b.with(levels[p.Left], levels[p.Right]).with(levels[q.Left], levels[q.Right]).
			with(levels[r.Left], levels[r.Right]).with(levels[s.Left], levels[s.Right])
	}
	return b
}

// upTo is min(i, last), without the branch that the compiler gives min in an index.
func upTo(i, last int) int { return last + (i-last)&((i-last)>>63) }

func (s *search) addWitness(segment *witnessed, x index.Witness) {
	w := int(x.Word)
	if s.strings != nil && s.strings.sharesChar.Has(w) {
		if overlap := s.strings.overlap(x.Left, s.lexicon.Units(w), x.Right); overlap != never {
			s.seen.free[w].add(onlyCut, onlyCut)
			if overlap == maybe {
				s.consider(segment, possibility{x.Word, s.boundsOf(x)})
			}
			return
		}
	}
	s.seen.free[w].merge(s.boundsOf(x))
}

// boundsOf returns those of one witness.
func (q *question) boundsOf(x index.Witness) bounds {
	word := q.lexicon.Units(int(x.Word))
	return bounds{absent, absent}.with(q.cutter.Gap(x.Left, units.At(word, 0)), q.cutter.Gap(units.Before(word, len(word)), x.Right))
}

// consider keeps a possibility that is worth a look at the text.
func (s *search) consider(segment *witnessed, p possibility) {
	if s.wouldGain(p) {
		segment.unsure = append(segment.unsure, p)
	}
}

// wouldGain reports whether a possibility would change an answer about its word.
func (s *search) wouldGain(p possibility) bool {
	b, inner, now := p.bounds, s.inner[p.word], s.seen.free[p.word]
	return now.both > s.enough(inner) &&
		(b.both < now.both && (b.both < inner || now.both >= onlyCut) || now.one > s.lowest && b.one < min(now.one, inner))
}
