package recall

import (
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// Two levels above si.Never say why a word is never a piece.
const (
	onlyCut = si.Never + 1 // wherever it occurs, an SI string cuts it
	absent  = si.Never + 2
)

// bounds are the least N at which some occurrence of a word has an edge on both
// sides, and the least at which one has an edge on either side.
type bounds struct{ both, one uint32 }

func (s *bounds) add(left, right uint32) {
	s.both, s.one = min(s.both, max(left, right)), min(s.one, left, right)
}

// wordBounds are those of every word. An occurrence within a matched SI string
// has no gap inside that any N can cut, so it is kept apart.
type wordBounds struct {
	free, inString []bounds // inString is nil without SI strings
}

// A question is a lexicon set against an SI set.
type question struct {
	scope    *scope.Scope
	lexicon  *store.Lexicon
	cutter   *si.Cutter
	tops     []int
	lowest   uint32 // of the tops
	masks    []uint8
	sizes    [len(categories)]int
	reported []int // the categories that have words

	// words are what is counted. If spellingsOf is set, lexicon holds their
	// spellings; otherwise the two are the same.
	words       *index.Lexicon
	spellingsOf func(w int) []int

	inner  []uint32 // for each word, the least level of a gap inside it
	levels *[1 << 16]uint32

	// A witness has one character on each side, which cannot show whether an SI string
	// matches there. So the text decides for a word that shares a character with such a
	// string, and for any word whose bounds would improve if those characters were SIs.
	sharesChar index.WordSet
	within     index.WordSet    // part of an SI string
	optimistic *[1 << 16]uint32 // levels, with those characters at 0
}

func newQuestion(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, req Request) (*question, error) {
	q := &question{scope: s, lexicon: lexicon, words: lexicon.Lexicon, tops: req.Tops, masks: categoryMasks(lexicon.Lexicon)}
	q.sizes[0] = q.words.Len()
	q.sizes[1], q.sizes[2], q.sizes[3] = Sizes(q.words)
	for c, size := range q.sizes {
		if size > 0 {
			q.reported = append(q.reported, c)
		}
	}
	if len(q.tops) == 0 {
		q.tops = []int{req.Top}
	}
	if len(q.tops) > MaxTops || slices.Min(q.tops) < 0 {
		return nil, message.BadRequest("{param top}: give up to %d values of N, none negative", MaxTops)
	}
	req.Top = slices.Max(q.tops)
	var err error
	if q.cutter, err = si.New(ctx, s, req.Set); err != nil {
		return nil, err
	}
	if req.AnyScript {
		if q.lexicon, q.spellingsOf, err = spell(ctx, s, q.words); err != nil {
			return nil, err
		}
	}
	q.lowest = q.level(slices.Min(q.tops))
	q.levels = q.cutter.BasicLevels()
	for u := 0xD800; u < 0xE000; u++ {
		q.levels[u] = absent // a pair of surrogates is no witness
	}

	q.inner = make([]uint32, q.lexicon.Len())
	for w := range q.inner {
		q.inner[w], _ = q.innerGap(q.lexicon.Units(w))
	}
	if len(q.cutter.Strings) > 0 {
		q.prepareStrings()
	}
	return q, nil
}

// level returns the highest level that is an SI at top N.
func (q *question) level(top int) uint32 { return uint32(min(top, len(q.cutter.IIWs))) }

// innerGap returns the least level of a gap inside word, and where it is.
func (q *question) innerGap(word []uint16) (level uint32, at int) {
	level = si.Never
	left := units.At(word, 0)
	for i := units.Width(left); i < len(word); i += units.Width(left) {
		right := units.At(word, i)
		if gap := q.cutter.Gap(left, right); gap < level {
			level, at = gap, i
		}
		left = right
	}
	return level, at
}

func (q *question) prepareStrings() {
	all := strings.Join(q.cutter.Strings, "\n")
	optimistic := *q.levels
	q.optimistic = &optimistic
	var inString [1 << 16]bool
	for _, u := range units.Fold(strings.Join(q.cutter.Strings, "")) {
		inString[u] = true
		if !units.IsSurrogate(u) {
			optimistic[u] = 0
		}
	}
	q.sharesChar, q.within = index.NewWordSet(q.lexicon.Lexicon), index.NewWordSet(q.lexicon.Lexicon)
	for w := range q.inner {
		if slices.ContainsFunc(q.lexicon.Units(w), func(u uint16) bool { return inString[u] }) {
			q.sharesChar.Add(w)
			if strings.Contains(all, q.lexicon.Word(w)) {
				q.within.Add(w)
			}
		}
	}
}

func (q *question) newBounds() wordBounds {
	s := wordBounds{free: slices.Repeat([]bounds{{absent, absent}}, len(q.inner))}
	if q.sharesChar != nil {
		s.inString = slices.Clone(s.free)
	}
	return s
}

// ownLevel returns the level of a word of one character that forms no run, which
// is a piece wherever it is an SI. For other words it is si.Never.
func (q *question) ownLevel(w int) uint32 {
	word := q.lexicon.Units(w)
	if r := units.At(word, 0); len(word) == units.Width(r) && char.RunOf(r) == char.NoRun {
		return q.cutter.Level(r)
	}
	return si.Never
}

// decided reports whether no further occurrence could change any answer about a word.
func (q *question) decided(seen wordBounds, w int) bool {
	both, inner := seen.free[w].both, q.inner[w]
	if q.within != nil && q.within.Has(w) {
		return seen.inString[w].both == 0 || inner == si.Never && both <= q.lowest
	}
	if inner == 0 {
		return both != absent
	}
	return both <= min(q.lowest, inner-1)
}

// spans returns the levels from which a word is a piece and has one side, and
// those at which it stops being so.
func (q *question) spans(seen wordBounds, w int) (both, one, bothEnd, oneEnd uint32) {
	both, one, bothEnd, oneEnd = seen.free[w].both, seen.free[w].one, q.inner[w], q.inner[w]
	if seen.inString != nil && seen.inString[w].both == 0 {
		both, bothEnd = 0, si.Never
	}
	if seen.inString != nil && seen.inString[w].one == 0 {
		one, oneEnd = 0, si.Never
	}
	return both, one, bothEnd, oneEnd
}

// appendRows turns wordBounds into rows like template, through one difference array for each measure.
func (q *question) appendRows(rows []Row, seen wordBounds, template Row) []Row {
	type change struct{ recalled, cumulative, oneSide int32 }
	beyond := uint32(len(q.cutter.IIWs) + 1)
	changes := make([][len(categories)]change, beyond+1)
	pieces, sides := make([]span, 1), make([]span, 1)
	for w := range q.words.Len() {
		if q.spellingsOf == nil {
			pieces[0].from, sides[0].from, pieces[0].to, sides[0].to = q.spans(seen, w)
		} else {
			pieces, sides = q.spelledSpans(seen, w, pieces[:0], sides[:0])
		}
		for c, mask := 0, q.masks[q.words.TagSetOf(w)]; mask != 0; c, mask = c+1, mask>>1 {
			if mask&1 == 0 {
				continue
			}
			for i, s := range pieces {
				if s.from < s.to {
					changes[s.from][c].recalled++
					changes[min(s.to, beyond)][c].recalled--
					changes[s.from][c].cumulative += int32(1 - min(i, 1)) // once for a word
				}
			}
			for _, s := range sides {
				if s.from < s.to {
					changes[s.from][c].oneSide++
					changes[min(s.to, beyond)][c].oneSide--
				}
			}
		}
	}
	for level := 1; level < len(changes); level++ {
		for c, before := range changes[level-1] {
			sum := &changes[level][c]
			*sum = change{sum.recalled + before.recalled, sum.cumulative + before.cumulative, sum.oneSide + before.oneSide}
		}
	}
	rows = slices.Grow(rows, len(q.tops)*len(q.reported))
	for _, top := range q.tops {
		for _, c := range q.reported {
			row, sum := template, changes[q.level(top)][c]
			row.Top, row.Category, row.Size = top, categories[c].name, q.sizes[c]
			row.Recalled, row.Cumulative, row.OneSide = int(sum.recalled), int(sum.cumulative), int(sum.oneSide)
			rows = append(rows, row)
		}
	}
	return rows
}

// A search gathers the wordBounds of a question's words in more and more text.
type search struct {
	*question
	seen wordBounds
}

func (q *question) newSearch() *search { return &search{q, q.newBounds()} }

func (s *search) add(ctx context.Context, stretches []scope.Stretch) error {
	witnessed, others := s.scope.Witnessed(stretches, s.lexicon)
	doubtful, err := s.readWitnesses(ctx, witnessed)
	if err != nil {
		return err
	}
	if err := s.scan(ctx, others, index.AllWords(s.lexicon.Lexicon)); err != nil {
		return err
	}
	return s.scan(ctx, witnessed, doubtful)
}

// A witnessBounds is what one worker has learned from witnesses.
type witnessBounds struct {
	certain, possible []bounds
	incomplete        index.WordSet
}

// readWitnesses adds what the witnesses show, and returns the words that must still be sought in the text.
func (s *search) readWitnesses(ctx context.Context, segments []scope.Stretch) (index.WordSet, error) {
	doubtful := index.NewWordSet(s.lexicon.Lexicon)
	workers := make([]witnessBounds, parallel.Workers(len(segments)))
	err := parallel.Each(ctx, len(segments), func(worker, i int) error {
		table, err := index.OpenWitnesses(s.lexicon.Witnesses(segments[i].Segment))
		if err != nil {
			return err
		}
		h := &workers[worker]
		if h.certain == nil {
			fresh := s.newBounds()
			*h = witnessBounds{fresh.free, fresh.inString, index.NewWordSet(s.lexicon.Lexicon)}
		}
		h.incomplete.AddAll(table.Incomplete)
		readPairs(h.certain, &table, s.levels)
		for _, x := range table.Wide {
			word := s.lexicon.Units(int(x.Word))
			h.certain[x.Word].add(s.cutter.Gap(x.Left, units.At(word, 0)), s.cutter.Gap(units.Before(word, len(word)), x.Right))
			if h.possible != nil {
				h.incomplete.Add(int(x.Word))
			}
		}
		if h.possible != nil {
			readPairs(h.possible, &table, s.optimistic)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	workers = slices.DeleteFunc(workers, func(h witnessBounds) bool { return h.certain == nil })
	for _, h := range workers {
		doubtful.AddAll(h.incomplete)
		for w, known := range h.certain {
			if known.both != absent && (s.sharesChar == nil || !s.sharesChar.Has(w)) {
				own, seen := s.ownLevel(w), &s.seen.free[w]
				seen.both, seen.one = min(seen.both, known.both, own), min(seen.one, known.one, own)
			}
		}
	}
	for _, h := range workers {
		for w, possible := range h.possible {
			seen := s.seen.free[w]
			if possible.both < seen.both || possible.one < seen.one && seen.one > s.lowest || possible.both != absent && s.sharesChar.Has(w) {
				doubtful.Add(w)
			}
		}
	}
	return doubtful, nil
}

// readPairs takes a gap's level to be that of the neighbour. The word's own end
// character matters only to a word of one character, which ownLevel corrects.
func readPairs(seen []bounds, table *index.Witnesses, levels *[1 << 16]uint32) {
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
	found := make([]wordBounds, parallel.Workers(len(stretches)))
	matches := make([][]si.Match, len(found))
	for batch := range scope.DoublingBatches(stretches) {
		for w := range wanted.All() {
			if s.decided(s.seen, w) {
				wanted.Remove(w)
			}
		}
		if wanted.Empty() {
			break
		}
		sieve := s.lexicon.Sieve(wanted)
		err := parallel.Each(ctx, len(batch), func(worker, i int) error {
			lines, err := s.scope.Lines(batch[i])
			if err != nil {
				return err
			}
			if found[worker].free == nil {
				found[worker] = s.seen
				if worker > 0 {
					found[worker] = s.newBounds()
				}
			}
			matches[worker] = s.cutter.Matches(matches[worker][:0], lines)
			s.recordOccurrences(found[worker], sieve, lines, matches[worker])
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

func merge(into, from []bounds) {
	for w, s := range from {
		into[w] = bounds{min(into[w].both, s.both), min(into[w].one, s.one)}
	}
}

// recordOccurrences records each occurrence in lines of the sieve's words.
func (q *question) recordOccurrences(seen wordBounds, sieve *index.Sieve, lines []uint16, matches []si.Match) {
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
