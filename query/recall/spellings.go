package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"judou/index"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	finding "judou/query/search"
	"judou/store"
)

// For a request in any script, a question is about spellings: each word as the
// lexicon writes it, and as the text does. A word counts when one of them does.
// The split itself stays the same.

// spell scans the scope, and returns the spellings and a function that gives the numbers of those of a word.
func spell(ctx context.Context, s *scope.Scope, words *index.Lexicon) (*store.Lexicon, func(w int) []int, error) {
	vocabulary, err := finding.NewVocabulary(words, true)
	if err != nil {
		return nil, nil, err
	}
	termOf, err := findSpellings(ctx, s, vocabulary)
	if err != nil {
		return nil, nil, err
	}
	for w := range words.Len() {
		termOf[words.Word(w)] = vocabulary.TermOf(w)
	}
	var builder index.LexiconBuilder
	for spelling := range termOf {
		builder.Add(spelling, 0)
	}
	spellings, err := builder.Finish()
	if err != nil {
		return nil, nil, err
	}
	byTerm := make([][]int, vocabulary.Terms())
	for i := range spellings.Len() {
		term := termOf[spellings.Word(i)]
		byTerm[term] = append(byTerm[term], i)
	}
	return &store.Lexicon{Lexicon: spellings}, func(w int) []int { return byTerm[vocabulary.TermOf(w)] }, nil
}

func findSpellings(ctx context.Context, s *scope.Scope, vocabulary *finding.Vocabulary) (map[string]int, error) {
	workers := make([]struct {
		scanner *finding.Scanner
		last    [][]uint16 // of each term; it is nearly always spelled the same again
		termOf  map[string]int
	}, parallel.Workers(len(s.Stretches)))
	for i := range workers {
		workers[i].scanner, workers[i].last, workers[i].termOf = vocabulary.Scanner(), make([][]uint16, vocabulary.Terms()), map[string]int{}
	}
	err := parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		w := &workers[worker]
		lines, err := s.Lines(s.Stretches[i])
		if err != nil {
			return err
		}
		w.scanner.Scan(lines, func(term, start, end int) {
			if spelling := lines[start:end]; !slices.Equal(spelling, w.last[term]) {
				w.last[term], w.termOf[units.String(spelling)] = append(w.last[term][:0], spelling...), term
			}
		})
		return nil
	})
	for _, w := range workers[1:] {
		maps.Copy(workers[0].termOf, w.termOf)
	}
	return workers[0].termOf, err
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
func (q *question) spelledSpans(seen wordBounds, w int, pieces, sides []span) (_, _ []span) {
	for _, spelling := range q.spellingsOf(w) {
		both, one, bothEnd, oneEnd := q.spans(seen, spelling)
		pieces, sides = append(pieces, span{both, bothEnd}), append(sides, span{one, oneEnd})
	}
	return unite(pieces), unite(sides)
}

// bestSpelling returns the spelling of a word that comes nearest to being recalled.
func (q *question) bestSpelling(seen wordBounds, w int) int {
	if q.spellingsOf == nil {
		return w
	}
	nearest := []Reason{Piece, OneSide, Embedded, Cut, Absent}
	return slices.MinFunc(q.spellingsOf(w), func(a, b int) int {
		return slices.Index(nearest, q.reason(seen, a)) - slices.Index(nearest, q.reason(seen, b))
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
