package recall

import (
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// Above si.Never, two more levels say why a word has no better one.
const (
	onlyCut = si.Never + 1 // wherever it occurs, an SI string cuts it
	absent  = si.Never + 2
)

// A sighting is the best that a word's occurrences have shown: the least N at
// which one has an edge on both sides, and on one side.
type sighting struct{ both, one uint32 }

func (s *sighting) add(left, right uint32) {
	s.both, s.one = min(s.both, max(left, right)), min(s.one, left, right)
}

// sightings are those of every word. An occurrence within a matched SI string
// has no gap inside that any N can cut, so it is kept apart.
type sightings struct {
	free, inString []sighting // inString is nil without SI strings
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

	// With SI strings, a witness misleads for a word that shares a character
	// with one, and says too little when its neighbour is such a character.
	touched, within index.WordSet
	hopeful         *[1 << 16]uint32 // levels, with those characters at 0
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
		return nil, message.BadRequest("--top: give up to %d values of N, none negative", MaxTops)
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
	q.levels[index.Filler] = absent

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
	hopeful := *q.levels
	q.hopeful = &hopeful
	var inString [1 << 16]bool
	for _, u := range units.Fold(strings.Join(q.cutter.Strings, "")) {
		if inString[u] = true; !units.IsSurrogate(u) {
			hopeful[u] = 0
		}
	}
	q.touched, q.within = index.NewWordSet(q.lexicon.Lexicon), index.NewWordSet(q.lexicon.Lexicon)
	for w := range q.inner {
		if slices.ContainsFunc(q.lexicon.Units(w), func(u uint16) bool { return inString[u] }) {
			if q.touched.Add(w); strings.Contains(all, q.lexicon.Word(w)) {
				q.within.Add(w)
			}
		}
	}
}

func (q *question) newSightings() sightings {
	s := sightings{free: slices.Repeat([]sighting{{absent, absent}}, len(q.inner))}
	if q.touched != nil {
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
func (q *question) decided(seen sightings, w int) bool {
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
func (q *question) spans(seen sightings, w int) (both, one, bothEnd, oneEnd uint32) {
	both, one, bothEnd, oneEnd = seen.free[w].both, seen.free[w].one, q.inner[w], q.inner[w]
	if seen.inString != nil && seen.inString[w].both == 0 {
		both, bothEnd = 0, si.Never
	}
	if seen.inString != nil && seen.inString[w].one == 0 {
		one, oneEnd = 0, si.Never
	}
	return both, one, bothEnd, oneEnd
}

// appendRows turns sightings into rows like template, through one difference array for each measure.
func (q *question) appendRows(rows []Row, seen sightings, template Row) []Row {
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
