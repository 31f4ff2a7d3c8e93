package recall

import (
	"cmp"
	"context"
	"slices"

	"judou/index"
	"judou/internal/parallel"
	"judou/query/scope"
)

// A search gathers the wordBounds of a question's words in more and more text.
type search struct {
	*question
	seen    wordBounds
	open    index.WordSet // the words of which a further occurrence outside the SI strings could change an answer
	covered map[int]int   // for each segment, how many of its units have been taken in
	trial   *search       // scratch for bestCase
	helpers []*search     // one for each further worker
}

func (q *question) newSearch() *search {
	return &search{question: q, seen: q.newBounds(), open: index.AllWords(q.lexicon), covered: map[int]int{}}
}

// copyFrom makes s know what another search does, and nothing more.
func (s *search) copyFrom(other *search) *search {
	s.question, s.open = other.question, append(s.open[:0], other.open...)
	s.seen = wordBounds{append(s.seen.free[:0], other.seen.free...), append(s.seen.inString[:0], other.seen.inString...)}
	return s
}

// each does n jobs on all cores. Each worker adds to a search of its own, and s then gains what they found.
func (s *search) each(ctx context.Context, n int, do func(own *search, worker, job int) error) error {
	if n == 0 {
		return nil
	}
	workers := []*search{s}
	for i := range parallel.Workers(n) - 1 {
		if i == len(s.helpers) {
			s.helpers = append(s.helpers, new(search))
		}
		workers = append(workers, s.helpers[i].copyFrom(s))
	}
	err := parallel.Each(ctx, n, func(worker, job int) error { return do(workers[worker], worker, job) })
	for _, helper := range workers[1:] {
		merge(s.seen.free, helper.seen.free)
		merge(s.seen.inString, helper.seen.inString)
	}
	for w := range s.open.All() {
		s.closeIfDecided(uint32(w))
	}
	return err
}

// closeIfDecided takes a decided word out of open, with no branch to mispredict.
func (s *search) closeIfDecided(w uint32) {
	isDecided := uint64(int64(s.seen.free[w].both)-int64(s.enough(s.inner[w]))-1) >> 63
	s.open[w>>6] &^= isDecided << (w & 63)
}

func merge(into, from []bounds) {
	for w, s := range from {
		into[w] = bounds{min(into[w].both, s.both), min(into[w].one, s.one)}
	}
}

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
	var best []bounds
	if len(segments) > 0 && len(others) > 0 && s.strings == nil {
		if best, err = s.bestCase(ctx, others); err != nil {
			return err
		}
	}
	if err := s.scanStretches(ctx, others, best); err != nil {
		return err
	}
	return s.scanForDoubtful(ctx, segments)
}

// divide returns the segments with a table that the stretches complete, and the stretches of the others.
func (s *search) divide(ctx context.Context, stretches []scope.Stretch) (segments []*witnessed, others []scope.Stretch, err error) {
	for _, st := range stretches {
		s.covered[st.Segment] += st.End - st.Start
		if whole := (scope.Stretch{Segment: st.Segment, Start: 1, End: 1 + s.covered[st.Segment]}); s.scope.IsSegment(whole) {
			segments = append(segments, &witnessed{Stretch: whole})
		}
	}
	err = parallel.Each(ctx, len(segments), func(_, i int) (err error) {
		segments[i].table, err = s.stored.Witnesses(segments[i].Segment)
		return err
	})
	segments = slices.DeleteFunc(segments, func(w *witnessed) bool { return w.table == nil })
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

// bestCase returns bounds that no occurrence in some stretches can beat, from the tables of
// their segments, or nil if those cannot tell. Once other segments are read, few words can gain from them.
func (s *search) bestCase(ctx context.Context, stretches []scope.Stretch) ([]bounds, error) {
	skipped := index.NewWordSet(s.lexicon)
	var segments []*witnessed
	for i, st := range stretches {
		// A line that is cut short has an end that no witness shows.
		if last, err := s.scope.Snapshot.Segments()[st.Segment].Text(st.End-1, st.End); err != nil || last[0] != '\n' {
			return nil, err
		}
		if i > 0 && st.Segment == stretches[i-1].Segment {
			continue
		}
		table, err := s.stored.Witnesses(st.Segment)
		if table == nil {
			return nil, err
		}
		words, err := table.Skipped()
		if err != nil {
			return nil, err
		}
		skipped.AddAll(words)
		segments = append(segments, &witnessed{table: table})
	}
	s.trial = cmp.Or(s.trial, new(search)).copyFrom(s)
	s.trial.helpers = s.helpers
	for w := range s.open.Shared(skipped).All() {
		s.trial.seen.free[w] = bounds{}
		s.trial.open.Remove(w)
	}
	return s.trial.seen.free, s.trial.readWitnesses(ctx, segments)
}
