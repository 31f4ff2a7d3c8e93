package recall

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
)

// A search gathers the sightings of a question's words in more and more text.
type search struct {
	*question
	seen sightings
}

func (q *question) newSearch() *search { return &search{q, q.newSightings()} }

func (s *search) add(ctx context.Context, stretches []scope.Stretch) error {
	witnessed, others := s.scope.Witnessed(stretches, s.lexicon)
	doubtful, err := s.hearWitnesses(ctx, witnessed)
	if err != nil {
		return err
	}
	if err := s.scan(ctx, others, index.AllWords(s.lexicon.Lexicon)); err != nil {
		return err
	}
	return s.scan(ctx, witnessed, doubtful)
}

// A hearing is what one worker has learned from witnesses.
type hearing struct {
	sure, hoped []sighting
	incomplete  index.WordSet
}

// hearWitnesses adds what the witnesses show, and returns the words of which the text may show more.
func (s *search) hearWitnesses(ctx context.Context, segments []scope.Stretch) (index.WordSet, error) {
	doubtful := index.NewWordSet(s.lexicon.Lexicon)
	hearings := make([]hearing, parallel.Workers(len(segments)))
	err := parallel.Each(ctx, len(segments), func(worker, i int) error {
		table, err := index.OpenWitnesses(s.lexicon.Witnesses(segments[i].Segment))
		if err != nil {
			return err
		}
		h := &hearings[worker]
		if h.sure == nil {
			fresh := s.newSightings()
			*h = hearing{fresh.free, fresh.inString, index.NewWordSet(s.lexicon.Lexicon)}
		}
		h.incomplete.AddAll(table.Incomplete)
		hearPairs(h.sure, &table, s.levels)
		for _, x := range table.Wide {
			word := s.lexicon.Units(int(x.Word))
			h.sure[x.Word].add(s.cutter.Gap(x.Left, units.At(word, 0)), s.cutter.Gap(units.Before(word, len(word)), x.Right))
			if h.hoped != nil {
				h.incomplete.Add(int(x.Word))
			}
		}
		if h.hoped != nil {
			hearPairs(h.hoped, &table, s.hopeful)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	hearings = slices.DeleteFunc(hearings, func(h hearing) bool { return h.sure == nil })
	for _, h := range hearings {
		doubtful.AddAll(h.incomplete)
		for w, heard := range h.sure {
			if heard.both != absent && (s.touched == nil || !s.touched.Has(w)) {
				own, seen := s.ownLevel(w), &s.seen.free[w]
				seen.both, seen.one = min(seen.both, heard.both, own), min(seen.one, heard.one, own)
			}
		}
	}
	for _, h := range hearings {
		for w, hoped := range h.hoped {
			seen := s.seen.free[w]
			if hoped.both < seen.both || hoped.one < seen.one && seen.one > s.lowest || hoped.both != absent && s.touched.Has(w) {
				doubtful.Add(w)
			}
		}
	}
	return doubtful, nil
}

// hearPairs takes a gap's level to be that of the neighbour. The word's own end
// character matters only to a word of one character, which ownLevel corrects.
func hearPairs(seen []sighting, table *index.Witnesses, levels *[1 << 16]uint32) {
	w, steps := 0, table.Steps[:len(table.Pairs)]
	for i, pair := range table.Pairs {
		w += int(steps[i])
		left, right := levels[pair.Left], levels[pair.Right]
		// Few witnesses add anything, and a store for each would stall the next load.
		if s := &seen[w]; max(left, right) < s.both || min(left, right) < s.one {
			s.add(left, right)
		}
	}
}

// scan looks for the wanted words in the text, until each is decided.
func (s *search) scan(ctx context.Context, stretches []scope.Stretch, wanted index.WordSet) error {
	found := make([]sightings, parallel.Workers(len(stretches)))
	matches := make([][]si.Match, len(found))
	for wave := range scope.Waves(stretches) {
		for w := range wanted.All() {
			if s.decided(s.seen, w) {
				wanted.Remove(w)
			}
		}
		if wanted.Empty() {
			break
		}
		sieve := s.lexicon.Sieve(wanted)
		err := parallel.Each(ctx, len(wave), func(worker, i int) error {
			lines, err := s.scope.Lines(wave[i])
			if err != nil {
				return err
			}
			if found[worker].free == nil {
				if found[worker] = s.seen; worker > 0 {
					found[worker] = s.newSightings()
				}
			}
			matches[worker] = s.cutter.Matches(matches[worker][:0], lines)
			s.sight(found[worker], sieve, lines, matches[worker])
			return nil
		})
		if err != nil {
			return err
		}
		for _, f := range found[1:] {
			merge(s.seen.free, f.free)
			merge(s.seen.inString, f.inString)
		}
	}
	return nil
}

func merge(into, from []sighting) {
	for w, s := range from {
		into[w] = sighting{min(into[w].both, s.both), min(into[w].one, s.one)}
	}
}

// sight records each occurrence in lines of the sieve's words.
func (q *question) sight(seen sightings, sieve *index.Sieve, lines []uint16, matches []si.Match) {
	lastEnd := 0
	edgeIf := func(cut bool) uint32 {
		if cut {
			return 0
		}
		return si.Never
	}
	sieve.Scan(lines, func(w, start, end int) {
		for len(matches) > 0 && matches[0].End <= start {
			lastEnd, matches = matches[0].End, matches[1:]
		}
		next := si.Match{Start: len(lines)}
		if len(matches) > 0 {
			next = matches[0]
		}
		switch {
		case next.Start >= end:
			left := q.cutter.Gap(units.Before(lines, start), units.At(lines, start))
			right := q.cutter.Gap(units.Before(lines, end), units.At(lines, end))
			seen.free[w].add(min(left, edgeIf(lastEnd == start)), min(right, edgeIf(next.Start == end)))
		case next.Start <= start && end <= next.End:
			seen.inString[w].add(edgeIf(next.Start == start), edgeIf(next.End == end))
		default:
			seen.free[w].add(onlyCut, onlyCut)
		}
	})
}
