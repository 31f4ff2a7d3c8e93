package recall

import (
	"context"
	"slices"

	"judou/index"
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

func (b bounds) with(left, right uint32) bounds {
	return bounds{min(b.both, max(left, right)), min(b.one, left, right)}
}

func (b *bounds) add(left, right uint32) { *b = b.with(left, right) }

func (b *bounds) merge(other bounds) { *b = bounds{min(b.both, other.both), min(b.one, other.one)} }

// wordBounds are those of every word. An occurrence within a matched SI string
// has no gap inside that any N can cut, so it is kept apart.
type wordBounds struct {
	free, inString []bounds // inString is nil without SI strings
}

// A question is a lexicon set against an SI set.
type question struct {
	scope    *scope.Scope
	stored   *store.Lexicon
	cutter   *si.Cutter
	tops     []int
	lowest   uint32 // of the tops
	masks    []uint8
	sizes    [len(categories)]int
	reported []int // the categories that have words

	// words are what is counted. If spellingsOf is set, lexicon holds their
	// spellings; otherwise the two are the same.
	words, lexicon *index.Lexicon
	spellingsOf    func(w int) []int

	inner   []uint32   // for each word, the least level of a gap inside it
	strings *siStrings // nil if there are none
	// special holds the words whose edges may depend on more than their neighbours: those that hold
	// a character of level 0 or from the surrogates on, are an SI themselves, or share a character with an SI string.
	special index.WordSet
}

func newQuestion(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, req Request) (*question, error) {
	q := &question{scope: s, stored: lexicon, lexicon: lexicon.Lexicon, words: lexicon.Lexicon, tops: req.Tops, masks: categoryMasks(lexicon.Lexicon)}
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
		if q.lexicon, q.spellingsOf, err = spell(ctx, s, lexicon); err != nil {
			return nil, err
		}
	}
	q.lowest = q.level(slices.Min(q.tops))
	if err := q.findInner(ctx); err != nil {
		return nil, err
	}
	if len(q.cutter.Strings) > 0 {
		q.strings = q.newStrings()
		q.special.AddAll(q.strings.sharesChar)
	}
	return q, nil
}

// findInner fills in inner and special.
func (q *question) findInner(ctx context.Context) error {
	const firstSurrogate = 0xD800
	const wordsInJob = 64 << 7 // so that no two jobs share a number of the set
	q.inner, q.special = make([]uint32, q.lexicon.Len()), index.NewWordSet(q.lexicon)
	levels := q.cutter.BasicLevels()
	return parallel.Each(ctx, (len(q.inner)+wordsInJob-1)/wordsInJob, func(_, job int) error {
		for w := job * wordsInJob; w < min(len(q.inner), (job+1)*wordsInJob); w++ {
			word, least, highest := q.lexicon.Units(w), uint32(si.Never), uint16(0)
			for i, last := 0, len(word)-1; i <= last; i += 4 { // as in addPairs
				a, b, c, d := word[i], word[upTo(i+1, last)], word[upTo(i+2, last)], word[upTo(i+3, last)]
				least, highest = min(least, levels[a], levels[b], levels[c], levels[d]), max(highest, a, b, c, d)
			}
			if q.inner[w] = least; least == 0 || highest >= firstSurrogate || least != si.Never && len(word) == 1 {
				q.inner[w], _ = q.innerGap(word)
				q.special.Add(w)
			}
		}
		return nil
	})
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

func (q *question) newBounds() wordBounds {
	s := wordBounds{free: slices.Repeat([]bounds{{absent, absent}}, len(q.inner))}
	if q.strings != nil {
		s.inString = slices.Clone(s.free)
	}
	return s
}

// enough returns the value of both at or below which a word with some inner level is decided:
// no further occurrence outside the SI strings could then change any answer about it.
func (q *question) enough(inner uint32) uint32 {
	isCut := uint32((uint64(inner) - 1) >> 32) // all ones or none, with no branch to mispredict
	return max(min(q.lowest, inner-1), onlyCut&isCut)
}

// spans returns the levels from which a word is a piece and has one side, and
// those at which it stops being so.
func (s *search) spans(w int) (both, one, bothEnd, oneEnd uint32) {
	both, one, bothEnd, oneEnd = s.seen.free[w].both, s.seen.free[w].one, s.inner[w], s.inner[w]
	if s.seen.inString != nil && s.seen.inString[w].both == 0 {
		both, bothEnd = 0, si.Never
	}
	if s.seen.inString != nil && s.seen.inString[w].one == 0 {
		one, oneEnd = 0, si.Never
	}
	return both, one, bothEnd, oneEnd
}
