package recall

import (
	"cmp"
	"context"

	"judou/index"
	"judou/internal/parallel"
	"judou/query/scope"
)

// A witness does not say where in its segment it stands. So for a segment
// that a question takes in part, the table only tells which words to look for.

// readPartial returns the segments of some stretches with their possibilities, and the stretches that no table can speak for.
func (s *search) readPartial(ctx context.Context, stretches []scope.Stretch) (partial []*witnessed, rest []scope.Stretch, err error) {
	for _, own := range scope.BySegment(stretches) {
		partial = append(partial, &witnessed{number: own[0].Segment, stretches: own})
	}
	if err := parallel.Each(ctx, len(partial), func(_, i int) error { return s.readPossibilities(partial[i]) }); err != nil {
		return nil, nil, err
	}
	for _, segment := range partial {
		if segment.table == nil {
			rest = append(rest, segment.stretches...)
		}
	}
	return only(partial, func(w *witnessed) bool { return w.table != nil }), rest, nil
}

// readPossibilities leaves the table nil if there is none, or it cannot tell.
func (s *search) readPossibilities(segment *witnessed) (err error) {
	for _, st := range segment.stretches {
		// A line that is cut short has an end that no witness shows.
		if last, err := s.scope.Snapshot.Segments()[st.Segment].Text(st.End-1, st.End); err != nil || last[0] != '\n' {
			return err
		}
	}
	if segment.table, err = s.stored.Witnesses(segment.number); segment.table == nil {
		return err
	}
	segment.skips = true
	for _, x := range segment.table.Wide {
		if int(x.Word) < len(s.inner) {
			s.consider(segment, possibility{x.Word, s.boundsOf(x)})
		}
	}
	for tier := index.Unsettled; tier < index.Skipped; tier++ {
		err = cmp.Or(err, s.readTier(segment, tier, s.considerLists))
	}
	return err
}

func (s *search) considerLists(segment *witnessed, lists []index.List, pairs []index.Pair) {
	for _, list := range lists {
		p, own := possibility{list.Word, bounds{absent, absent}}, pairs[list.Start:list.End]
		if !s.special.Has(int(p.word)) {
			p.bounds = addPairs(p.bounds, own, s.cutter.BasicLevels(), s.enough(s.inner[p.word]))
		} else {
			for _, pair := range own {
				p.merge(s.boundsOf(index.Witness{Word: p.word, Left: rune(pair.Left), Right: rune(pair.Right)}))
			}
		}
		s.consider(segment, p)
	}
}
