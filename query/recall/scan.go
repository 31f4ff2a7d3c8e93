package recall

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"judou/index"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
)

// Up to fewWords words are found in a segment sooner through its bitmaps than by reading it.
const fewWords = 100

// A scanner is what one worker needs to read text.
type scanner struct {
	*search
	reader  index.Reader
	starts  []uint32
	hits    []si.Match
	clauses []uint16
	matches []si.Match
}

// scan records the occurrences of the wanted words in n texts, which have the form of [index.Segment.Lines].
func (s *search) scan(ctx context.Context, wanted index.WordSet, n int, text func(c *scanner, i int) ([]uint16, error)) error {
	if n == 0 || wanted.Empty() {
		return nil
	}
	sieve := sync.OnceValue(func() *index.Sieve { return s.lexicon.Sieve(wanted) })
	for len(s.scanners) < parallel.Workers(n) {
		s.scanners = append(s.scanners, new(scanner))
	}
	return s.each(ctx, n, func(own *search, worker, i int) error {
		c := s.scanners[worker]
		c.search = own
		lines, err := text(c, i)
		if err == nil && len(lines) > 1 {
			c.matches = s.cutter.Matches(c.matches[:0], lines)
			c.recordOccurrences(sieve(), lines, c.matches)
		}
		return err
	})
}

// wanted returns the words of which any further occurrence could change an answer.
func (s *search) wanted() index.WordSet {
	wanted := slices.Clone(s.open)
	if s.strings != nil {
		for w := range s.strings.within.All() {
			wanted.Add(w)
			if s.seen.inString[w].both == 0 {
				wanted.Remove(w)
			}
		}
	}
	return wanted
}

// scanStretches reads some text in ever longer batches, each for the words that are still undecided.
func (s *search) scanStretches(ctx context.Context, stretches []scope.Stretch) error {
	for batch := range scope.DoublingBatches(stretches) {
		if err := s.scan(ctx, s.wanted(), len(batch), func(_ *scanner, i int) ([]uint16, error) { return s.scope.Lines(batch[i]) }); err != nil {
			return err
		}
	}
	return nil
}

// scanNearStrings finds the occurrences that touch an SI string, which no witness can show.
func (s *search) scanNearStrings(ctx context.Context, segments []*witnessed) error {
	if s.strings == nil {
		return nil
	}
	return s.scan(ctx, s.wanted(), len(segments), func(c *scanner, i int) ([]uint16, error) {
		return c.clausesWith(segments[i], s.strings.all)
	})
}

// openAwayFromStrings returns the open words that may occur outside the text that is read around the SI strings.
func (s *search) openAwayFromStrings() index.WordSet {
	open := slices.Clone(s.open)
	if s.strings != nil {
		open.RemoveAll(s.strings.alwaysNear)
	}
	return open
}

// A reading is a text in which to look for words.
type reading func(*scanner) ([]uint16, error)

// scanForDoubtful looks in each segment for the undecided words that its table cannot answer for.
func (s *search) scanForDoubtful(ctx context.Context, segments []*witnessed) error {
	segments = only(segments, func(w *witnessed) bool { return w.skips || len(w.unsure) > 0 })
	for size := parallel.Workers(len(segments)); len(segments) > 0; size *= 2 {
		open, wanted := s.openAwayFromStrings(), index.NewWordSet(s.lexicon)
		var batch []reading
		for _, segment := range segments[:min(size, len(segments))] {
			words, err := s.doubtfulIn(segment, open)
			if err != nil {
				return err
			}
			wanted.AddAll(words)
			batch = append(batch, s.readingsOf(segment, words)...)
		}
		if err := s.scan(ctx, wanted, len(batch), func(c *scanner, i int) ([]uint16, error) { return batch[i](c) }); err != nil {
			return err
		}
		segments = segments[min(size, len(segments)):]
	}
	return nil
}

// doubtfulIn returns the open words that a segment skips, and those that could still gain from its possibilities.
func (s *search) doubtfulIn(segment *witnessed, open index.WordSet) (index.WordSet, error) {
	skipped, err := segment.table.Skipped()
	words := open.Shared(skipped)
	for _, p := range segment.unsure {
		if s.wouldGain(p) {
			words.Add(int(p.word))
		}
	}
	return words, err
}

// readingsOf returns the cheapest texts that hold every occurrence of some words in a segment's stretches.
func (s *search) readingsOf(segment *witnessed, words index.WordSet) (readings []reading) {
	if words.Empty() {
		return nil
	}
	length := 1
	for _, st := range segment.stretches {
		length += st.End - st.Start
		readings = append(readings, func(*scanner) ([]uint16, error) { return s.scope.Lines(st) })
	}
	var strings [][]uint16
	for w := range words.All() {
		if strings = append(strings, s.lexicon.Units(w)); len(strings) > fewWords*length/s.scope.Snapshot.Info(segment.number).Len {
			return readings
		}
	}
	return []reading{func(c *scanner) ([]uint16, error) { return c.clausesWith(segment, strings) }}
}

// clausesWith returns the text around each place where a segment's stretches have one of some strings, as lines.
// Each reaches to the nearest characters that always cut, and so splits as it does in the segment.
func (c *scanner) clausesWith(segment *witnessed, strings [][]uint16) ([]uint16, error) {
	if err := c.reader.Open(c.scope.Snapshot.Segments()[segment.number]); err != nil {
		return nil, err
	}
	c.hits, c.clauses = c.hits[:0], append(c.clauses[:0], '\n')
	for _, str := range strings {
		if err := c.find(str); err != nil {
			return nil, err
		}
	}
	if len(strings) > 1 {
		slices.SortFunc(c.hits, func(a, b si.Match) int { return a.Start - b.Start })
	}
	stretches := segment.stretches
	c.hits = slices.DeleteFunc(c.hits, func(hit si.Match) bool {
		for len(stretches) > 0 && stretches[0].End <= hit.Start {
			stretches = stretches[1:]
		}
		return len(stretches) == 0 || hit.Start < stretches[0].Start || hit.End >= stretches[0].End
	})
	c.reader.Expect(len(c.hits))
	done := 0
	for _, hit := range c.hits {
		for radius := 32; hit.End > done; radius *= 4 {
			base := max(0, hit.Start-radius)
			text, err := c.reader.Text(base, min(c.reader.Len(), hit.End+radius))
			if err != nil {
				return nil, err
			}
			before, after := hit.Start-base-1, hit.End-base
			for before >= 0 && !c.alwaysCuts(text[before]) {
				before--
			}
			for after < len(text) && !c.alwaysCuts(text[after]) {
				after++
			}
			if before >= 0 && after < len(text) {
				c.clauses, done = append(append(c.clauses, text[before+1:after]...), '\n'), base+after
			}
		}
	}
	return c.clauses, nil
}

func (q *question) alwaysCuts(u uint16) bool {
	return q.cutter.BasicLevels()[u] == 0 && char.RunOf(rune(u)) == char.NoRun && (q.strings == nil || !q.strings.chars.Has(int(u)))
}

// find adds the places of a string to the hits, from the bitmaps of its rarest characters. A few may be false.
func (c *scanner) find(str []uint16) error {
	const fewHits = 2 // are cheaper to read than another bitmap
	tally, err := c.scope.Snapshot.Tally()
	if err != nil {
		return err
	}
	var offsets []int
	for i := 0; i < len(str); i += units.Width(units.At(str, i)) {
		offsets = append(offsets, i)
	}
	slices.SortFunc(offsets, func(a, b int) int {
		return cmp.Compare(tally.Freq.Of(units.At(str, a)), tally.Freq.Of(units.At(str, b)))
	})
	postings, total, err := c.reader.Postings(units.At(str, offsets[0]))
	if total == 0 {
		return err
	}
	c.starts = postings[0].AppendTo(c.starts[:0])
	starts := c.starts[:0]
	for _, pos := range c.starts {
		if start := int(pos) - offsets[0]; start > 0 && start+len(str) < c.reader.Len() {
			starts = append(starts, uint32(start))
		}
	}
	for _, offset := range offsets[1:] {
		if len(starts) > fewHits && err == nil {
			starts, err = c.reader.Keep(starts, units.At(str, offset), offset)
		}
	}
	for _, start := range starts {
		c.hits = append(c.hits, si.Match{Start: int(start), End: int(start) + len(str)})
	}
	return err
}

// recordOccurrences records each occurrence in lines of the sieve's words.
func (s *search) recordOccurrences(sieve *index.Sieve, lines []uint16, matches []si.Match) {
	lastEnd, levels := 0, s.cutter.BasicLevels()
	edgeIf := func(cut bool) uint32 {
		if cut {
			return 0
		}
		return si.Never
	}
	sieve.Scan(lines, func(w, start, end int) {
		if left, right := lines[start-1], lines[end]; s.strings == nil && !s.special.Has(w) && !units.IsSurrogate(left) && !units.IsSurrogate(right) {
			s.seen.free[w].add(levels[left], levels[right])
			return
		}
		for len(matches) > 0 && matches[0].End <= start {
			lastEnd, matches = matches[0].End, matches[1:]
		}
		next := si.Match{Start: len(lines)}
		if len(matches) > 0 {
			next = matches[0]
		}
		switch {
		case next.Start >= end:
			left := s.cutter.Gap(units.Before(lines, start), units.At(lines, start))
			right := s.cutter.Gap(units.Before(lines, end), units.At(lines, end))
			s.seen.free[w].add(min(left, edgeIf(lastEnd == start)), min(right, edgeIf(next.Start == end)))
		case next.Start <= start && end <= next.End:
			s.seen.inString[w].add(edgeIf(next.Start == start), edgeIf(next.End == end))
		default:
			s.seen.free[w].add(onlyCut, onlyCut)
		}
	})
}
