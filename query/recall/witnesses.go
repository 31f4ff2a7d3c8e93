package recall

import (
	"cmp"
	"context"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/units"
)

// readWitnesses reads the first two tiers, which decide every word of a plain question, and then what is needed of the others.
func (s *search) readWitnesses(ctx context.Context, segments []*witnessed) error {
	if err := s.readTiers(ctx, segments, index.Settling, index.Unsettled); err != nil {
		return err
	}
	needed := slices.DeleteFunc(slices.Clone(segments), func(w *witnessed) bool { return !s.open.Meets(w.table.Deferred) })
	return s.readTiers(ctx, needed, index.Fragile, index.Local)
}

func (s *search) readTiers(ctx context.Context, segments []*witnessed, tiers ...index.Tier) error {
	return s.each(ctx, len(segments), func(own *search, _, i int) (err error) {
		segment := segments[i]
		for _, x := range segment.table.Wide {
			if tiers[0] == index.Settling && int(x.Word) < len(s.inner) {
				own.addWitness(segment, x)
			}
		}
		for _, tier := range tiers {
			err = cmp.Or(err, segment.table.Read(tier, own.open, func(lists []index.List, pairs []index.Pair) { own.addLists(segment, lists, pairs) }))
		}
		return err
	})
}

func (s *search) addLists(segment *witnessed, lists []index.List, pairs []index.Pair) {
	levels, free := s.cutter.BasicLevels(), s.seen.free
	for _, list := range lists {
		w, own := list.Word, pairs[list.Start:list.End]
		if !s.special.Has(int(w)) {
			free[w] = addPairs(free[w], own, levels)
		} else if word := s.lexicon.Units(int(w)); len(word) == 1 && char.RunOf(rune(word[0])) == char.NoRun && (s.strings == nil || !s.strings.sharesChar.Has(int(w))) {
			free[w] = addPairs(free[w], own, levels).with(levels[word[0]], levels[word[0]]) // an SI is a piece itself
		} else {
			for i := 0; i < len(own) && free[w].both > s.enough(s.inner[w]); i++ {
				s.addWitness(segment, index.Witness{Word: w, Left: rune(own[i].Left), Right: rune(own[i].Right)})
			}
		}
	}
	for _, list := range lists {
		s.closeIfDecided(list.Word)
	}
}

// addPairs takes a gap's level to be that of the neighbour. Most lists are short, so it
// takes four pairs at a time, some perhaps twice, and the end of its loop is easy to predict.
func addPairs(b bounds, pairs []index.Pair, levels *[1 << 16]uint32) bounds {
	for i, last := 0, len(pairs)-1; i <= last; i += 4 {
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
			if overlap == maybe && s.improves(x) {
				segment.unsure = append(segment.unsure, x)
			}
			return
		}
	}
	s.seen.free[w].add(s.gaps(x))
}

// gaps returns the levels of the gaps before and after a witness's word.
func (q *question) gaps(x index.Witness) (left, right uint32) {
	word := q.lexicon.Units(int(x.Word))
	return q.cutter.Gap(x.Left, units.At(word, 0)), q.cutter.Gap(units.Before(word, len(word)), x.Right)
}

// improves reports whether a witness could change an answer about its word.
func (s *search) improves(x index.Witness) bool {
	return s.wouldGain(int(x.Word), bounds{absent, absent}.with(s.gaps(x)))
}

// wouldGain reports whether some bounds would change an answer about a word.
func (s *search) wouldGain(w int, b bounds) bool {
	inner, now := s.inner[w], s.seen.free[w]
	return now.both > s.enough(inner) &&
		(b.both < now.both && (b.both < inner || now.both >= onlyCut) || now.one > s.lowest && b.one < min(now.one, inner))
}
