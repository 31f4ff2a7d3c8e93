package sketch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/internal/wordscan"
	"judou/query/scope"
	"judou/query/search"
	"judou/store"
)

// A Pair names a [Row] or, with no Collocate, a whole relation. Tags and Grammar are those of its [Request].
type Pair struct {
	Relation, Collocate string
	Tags                []string
	Grammar             *Grammar
}

// KWIC returns a line for each time that a sketch counts a pair, whose match runs from one of its words
// to the other. The request's Pattern is the sketch's word, as a plain string.
func KWIC(ctx context.Context, snapshot *store.Snapshot, req search.KWICRequest, pair Pair) (*search.Concordance, error) {
	g, err := orBuiltIn(pair.Grammar)
	if err != nil {
		return nil, err
	}
	wanted, collocate := slices.Index(g.relations, pair.Relation), units.Fold(pair.Collocate)
	if wanted < 0 {
		return nil, message.BadRequest("{param relation} %s: the grammar has %s", pair.Relation, strings.Join(g.relations, ", "))
	}
	selected, err := scope.New(snapshot, req.In)
	if err != nil {
		return nil, err
	}
	text, err := wordscan.Open(selected, pair.Tags)
	if err != nil {
		return nil, err
	}
	req.Options = search.Options{In: req.In, Literal: true}
	req.Select = func(hits *search.Hits) (*search.Hits, error) {
		var m matcher
		var found []search.Hit
		_, err := m.eachPair(g, text, hits, func(relation int, other index.Mark, at search.Hit) {
			if relation == wanted && (pair.Collocate == "" || slices.Equal(m.Word(other), collocate)) {
				found = append(found, at)
			}
		})
		slices.SortFunc(found, func(a, b search.Hit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
		kept := &search.Hits{Segment: hits.Segment, Searched: hits.Searched}
		for _, at := range found {
			kept.Add(at.Start, at.End)
		}
		return kept, err
	}
	concordance, err := search.KWIC(ctx, snapshot, req)
	if err == nil {
		concordance.Notes = wordscan.JoinNotes(concordance.Notes, text.Notes)
	}
	return concordance, err
}
