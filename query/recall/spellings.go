package recall

import (
	"cmp"
	"context"
	"slices"

	"judou/index"
	"judou/internal/units"
	"judou/query/scope"
	finding "judou/query/search"
	"judou/store"
)

// For a request in any script, a question is about spellings: each word as the
// lexicon writes it, and as the text does. A word counts when one of them does.
// The split itself stays the same.

// spell returns the spellings, and a function that gives the numbers of those of a word.
// It reads the text only for a lexicon that is not in the store, or is of an earlier format.
func spell(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon) (*index.Lexicon, func(w int) []int, error) {
	known, err := lexicon.Spellings()
	if err != nil {
		return nil, nil, err
	}
	var unseen []scope.Stretch
	if len(known.Terms) == 0 || !lexicon.IsStored() {
		unseen = s.Stretches
	}
	spellings, err := known.Extend(ctx, len(unseen), func(i int) ([]uint16, error) { return s.Lines(unseen[i]) })
	if err != nil {
		return nil, nil, err
	}
	ends, byTerm := make([]int32, lexicon.Len()+2), make([]int, spellings.Len())
	for _, term := range spellings.Terms {
		ends[term+2]++
	}
	for term := range lexicon.Len() {
		ends[term+2] += ends[term+1]
	}
	for w, term := range spellings.Terms {
		byTerm[ends[term+1]] = w
		ends[term+1]++
	}
	return spellings.Lexicon, func(w int) []int { return byTerm[ends[spellings.Terms[w]]:ends[spellings.Terms[w]+1]] }, nil
}

// A span is the levels from one up to another.
type span struct{ from, to uint32 }

// unite returns the same levels as spans that ascend, and neither overlap nor are empty.
func unite(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	united, covered := spans[:0], uint32(0)
	for _, s := range spans {
		s.from = max(s.from, covered)
		if s.from < s.to {
			united, covered = append(united, s), s.to
		}
	}
	return united
}

// spelledSpans appends the levels at which any spelling of a word is a piece, and has one side.
func (s *search) spelledSpans(w int, pieces, sides []span) (_, _ []span) {
	for _, spelling := range s.spellingsOf(w) {
		both, one, bothEnd, oneEnd := s.spans(spelling)
		pieces, sides = append(pieces, span{both, bothEnd}), append(sides, span{one, oneEnd})
	}
	return unite(pieces), unite(sides)
}

// bestSpelling returns the spelling of a word that comes nearest to being recalled.
func (s *search) bestSpelling(w int) int {
	if s.spellingsOf == nil {
		return w
	}
	nearest := []Reason{Piece, OneSide, Embedded, Cut, Absent}
	return slices.MinFunc(s.spellingsOf(w), func(a, b int) int {
		return cmp.Or(slices.Index(nearest, s.reason(a))-slices.Index(nearest, s.reason(b)), units.Compare(s.lexicon.Units(a), s.lexicon.Units(b)))
	})
}

// CompareScripts says if a request's lexicon is in the other script than its text, and so would be missed.
func CompareScripts(ctx context.Context, snapshot *store.Snapshot, req Request) (*finding.Mismatch, error) {
	s, lexicon, err := req.open(snapshot)
	if err != nil || req.AnyScript {
		return nil, err
	}
	return finding.CompareScripts(ctx, s, lexicon.Lexicon)
}
