package recall

import (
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
	helpers []*search     // one for each further worker

	scanners []*scanner // one for each worker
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
		for w := range s.open.All() {
			s.seen.free[w].merge(helper.seen.free[w])
		}
		for w, b := range helper.seen.inString {
			s.seen.inString[w].merge(b)
		}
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

// A witnessed segment is one with a table.
type witnessed struct {
	number    int
	stretches []scope.Stretch  // that the question takes in
	table     *index.Witnesses // nil until it is needed, if a summary has been read
	// summary has been read in place of the table's first two tiers, unless it is nil.
	summary *index.Summary
	unsure  []possibility
	skips   bool // a word that may be undecided
}

// A possibility is bounds that a word may have in a segment, which only the text can confirm: an SI string
// may overlap the word, the question takes in only part of the segment, or the table leaves out implied witnesses.
type possibility struct {
	word uint32
	bounds
}

func only(segments []*witnessed, keep func(*witnessed) bool) []*witnessed {
	return slices.DeleteFunc(slices.Clone(segments), func(w *witnessed) bool { return !keep(w) })
}

// findSegment looks among segments that ascend, as stretches do. It returns nil for none.
func findSegment(segments []*witnessed, number int) *witnessed {
	if i, found := slices.BinarySearchFunc(segments, number, func(w *witnessed, number int) int { return w.number - number }); found {
		return segments[i]
	}
	return nil
}

// add takes in more text. Each source is asked only about the words that the cheaper ones leave undecided.
func (s *search) add(ctx context.Context, stretches []scope.Stretch) error {
	segments := s.complete(stretches)
	if err := s.readSummary(ctx, segments); err != nil {
		return err
	}
	segments, others, err := s.divide(ctx, segments, stretches)
	if err != nil {
		return err
	}
	if err := s.readWitnesses(ctx, segments); err != nil {
		return err
	}
	if err := s.scanNearStrings(ctx, segments); err != nil {
		return err
	}
	var partial []*witnessed
	if len(segments) > 0 && s.strings == nil { // once other segments are read, few words can gain from a part
		if partial, others, err = s.readPartial(ctx, others); err != nil {
			return err
		}
	}
	if err := s.scanStretches(ctx, others); err != nil {
		return err
	}
	if err := s.scanForDoubtful(ctx, partial); err != nil {
		return err
	}
	return s.scanForDoubtful(ctx, segments)
}

// complete returns the segments that the stretches complete.
func (s *search) complete(stretches []scope.Stretch) (segments []*witnessed) {
	for _, st := range stretches {
		s.covered[st.Segment] += st.End - st.Start
		if whole := (scope.Stretch{Segment: st.Segment, Start: 1, End: 1 + s.covered[st.Segment]}); s.scope.IsSegment(whole) {
			segments = append(segments, &witnessed{number: st.Segment, stretches: []scope.Stretch{whole}})
		}
	}
	return segments
}

// divide returns those of the complete segments that have a table, and the stretches of all others.
func (s *search) divide(ctx context.Context, complete []*witnessed, stretches []scope.Stretch) (segments []*witnessed, others []scope.Stretch, err error) {
	unread := only(complete, func(w *witnessed) bool { return w.summary == nil })
	err = parallel.Each(ctx, len(unread), func(_, i int) (err error) {
		unread[i].table, err = s.stored.Witnesses(unread[i].number)
		return err
	})
	segments = only(complete, func(w *witnessed) bool { return w.table != nil || w.summary != nil })
	for _, st := range stretches {
		if findSegment(segments, st.Segment) == nil {
			others = append(others, st)
		}
	}
	return segments, others, err
}
