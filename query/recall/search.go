package recall

import (
	"context"
	"slices"
	"sync/atomic"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
)

// A search gathers the wordBounds of a question's words in more and more text.
type search struct {
	*question
	seen    wordBounds
	covered map[int]int // how much of each segment that text holds
}

func (q *question) newSearch() *search { return &search{q, q.newBounds(), map[int]int{}} }

// A witnessed segment is a whole one, with its table.
type witnessed struct {
	scope.Stretch
	table *index.Witnesses
	// unsure holds the witnesses that count only if no SI string overlaps their word.
	unsure []index.Witness
}

// add takes in more text. Each source is asked only about the words that the cheaper ones leave undecided.
func (s *search) add(ctx context.Context, stretches []scope.Stretch) error {
	segments, others, err := s.divide(ctx, stretches)
	if err != nil {
		return err
	}
	if err := s.readWitnesses(ctx, segments); err != nil {
		return err
	}
	if err := s.scanNearStrings(ctx, segments); err != nil {
		return err
	}
	if err := s.scanStretches(ctx, others); err != nil {
		return err
	}
	return s.scanForDoubtful(ctx, segments)
}

// divide returns the segments with a table that the stretches complete, and the stretches of the others.
func (s *search) divide(ctx context.Context, stretches []scope.Stretch) (segments []witnessed, others []scope.Stretch, err error) {
	for _, st := range stretches {
		s.covered[st.Segment] += st.End - st.Start
		if whole := (scope.Stretch{Segment: st.Segment, Start: 1, End: 1 + s.covered[st.Segment]}); s.scope.IsSegment(whole) {
			segments = append(segments, witnessed{Stretch: whole})
		}
	}
	err = parallel.Each(ctx, len(segments), func(_, i int) (err error) {
		segments[i].table, err = s.stored.Witnesses(segments[i].Segment)
		return err
	})
	segments = slices.DeleteFunc(segments, func(w witnessed) bool { return w.table == nil })
	hasTable := make(map[int]bool, len(segments))
	for _, w := range segments {
		hasTable[w.Segment] = true
	}
	for _, st := range stretches {
		if !hasTable[st.Segment] {
			others = append(others, st)
		}
	}
	return segments, others, err
}

// undecided returns the words of which a further occurrence outside the SI strings could change an answer.
func (s *search) undecided() index.WordSet {
	open := index.NewWordSet(s.lexicon)
	for w, inner := range s.inner {
		open[w>>6] |= uint64(int64(s.enough(inner))-int64(s.seen.free[w].both)) >> 63 << (w & 63)
	}
	return open
}

func (s *search) readWitnesses(ctx context.Context, segments []witnessed) error {
	for _, tiers := range [][]index.Tier{{index.Settling, index.Unsettled}, {index.Fragile, index.Local}} {
		if len(segments) == 0 {
			break
		}
		open := s.undecided()
		err := parallel.Each(ctx, len(segments), func(_, i int) error {
			segment := &segments[i]
			if tiers[0] == index.Settling {
				for _, x := range segment.table.Wide {
					if int(x.Word) < len(s.inner) {
						s.addWitness(segment, x)
					}
				}
			} else if !open.Meets(segment.table.Deferred) {
				return nil
			}
			for _, tier := range tiers {
				if err := segment.table.Read(tier, open, func(lists []index.List, pairs []index.Pair) { s.addLists(segment, lists, pairs) }); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addLists takes a gap's level to be that of the neighbour, but for the special words.
func (s *search) addLists(segment *witnessed, lists []index.List, pairs []index.Pair) {
	levels, free := s.cutter.BasicLevels(), s.seen.free
	for _, list := range lists {
		seen := &free[list.Word]
		if s.special.Has(int(list.Word)) {
			for i := list.Start; i < list.End && atomic.LoadUint32(&seen.both) > s.enough(s.inner[list.Word]); i++ {
				s.addWitness(segment, index.Witness{Word: list.Word, Left: rune(pairs[i].Left), Right: rune(pairs[i].Right)})
			}
			continue
		}
		both, one := uint32(absent), uint32(absent)
		for _, p := range pairs[list.Start:list.End] {
			left, right := levels[p.Left], levels[p.Right]
			both, one = min(both, max(left, right)), min(one, left, right)
		}
		seen.add(one, both)
	}
}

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

// improves reports whether a witness could change an answer about its word, which is known to occur.
func (s *search) improves(x index.Witness) bool {
	left, right := s.gaps(x)
	inner, seen := s.inner[x.Word], &s.seen.free[x.Word]
	both, one := atomic.LoadUint32(&seen.both), atomic.LoadUint32(&seen.one)
	return both > s.enough(inner) && (both == onlyCut || max(left, right) < min(both, inner) || one > s.lowest && min(left, right) < min(one, inner))
}
