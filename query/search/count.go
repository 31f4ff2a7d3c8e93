package search

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// MaxRows bounds the queries of a count times its groups.
const MaxRows = 10_000_000

// A CountRequest asks how often some patterns and words occur.
type CountRequest struct {
	Options
	Patterns []string
	// Words are plain strings, which are all counted in one scan of the text.
	Words []string
	// Per gives a group of rows for each "collection", "doc" or value of a metadata key.
	Per string
	// Adjunction also counts the hits that are whole pieces under Options.SI.
	Adjunction bool
}

// A CountRow is the frequency of one query in one group.
type CountRow struct {
	Group, Query string
	Count        int64
	Documents    int64 // that have a hit
	Adjunction   int64
	Chars        int64 // of the group; for a pattern about words, of its documents that have words
}

// PerMillion returns the hits in a million characters.
func (r CountRow) PerMillion() float64 { return 1e6 * float64(r.Count) / float64(max(1, r.Chars)) }

// Counts has its rows by group, and then in the order of the request. Rows of zero are kept,
// but a pattern about words has no row for a group that has no words.
type Counts struct {
	Rows     []CountRow
	Evidence string    // the word evidence behind the top N, if any
	Mismatch *Mismatch // set if the words are in the other script than the text
}

// Count answers a request. For a plain string it reads little but the bitmaps of its characters.
func Count(ctx context.Context, snapshot *store.Snapshot, req CountRequest) (result Counts, err error) {
	s, err := New(snapshot, req.Options)
	if err != nil {
		return result, err
	}
	groups, err := s.Scope.Groups(req.Per)
	if err != nil {
		return result, err
	}
	if int64(len(groups))*int64(len(req.Patterns)+len(req.Words)) > MaxRows {
		return result, message.BadRequest("the queries and groups make more than %d rows; ask for fewer", MaxRows)
	}
	if req.Adjunction {
		if err := s.needCutter(ctx); err != nil {
			return result, err
		}
	}
	rows := make([][]CountRow, len(groups))
	groupOf, err := groupsByPart(snapshot, groups)
	for i := 0; i < len(req.Patterns) && err == nil; i++ {
		err = s.countPattern(ctx, req.Patterns[i], req.Adjunction, groups, groupOf, rows)
	}
	if len(req.Words) > 0 && err == nil {
		result.Mismatch, err = s.countWords(ctx, req, groups, rows)
	}
	if err != nil {
		return Counts{}, err
	}
	result.Rows, result.Evidence = slices.Concat(rows...), s.Evidence()
	return result, nil
}

// groupsByPart returns a way from a part to the number of its group.
func groupsByPart(snapshot *store.Snapshot, groups []scope.Group) (func(segment, part int) int32, error) {
	if len(groups) == 1 {
		return func(_, _ int) int32 { return 0 }, nil
	}
	bySegment := make([][]int32, len(snapshot.Segments()))
	for g, group := range groups {
		places, err := group.Places()
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			byPart := &bySegment[place.Segment]
			*byPart = append(*byPart, make([]int32, max(0, place.Part+1-len(*byPart)))...)
			(*byPart)[place.Part] = int32(g)
		}
	}
	return func(segment, part int) int32 { return bySegment[segment][part] }, nil
}

// countPattern appends a row to those of each group in which the pattern is sought.
func (s *Searcher) countPattern(ctx context.Context, text string, adjunction bool, groups []scope.Group, groupOf func(segment, part int) int32, rows [][]CountRow) error {
	p, err := s.compile(ctx, text)
	if err != nil {
		return err
	}
	begin := func(g int32, chars int64) {
		rows[g] = append(rows[g], CountRow{Group: groups[g].Value, Query: text, Chars: chars})
	}
	if p.scope == s.Scope {
		for g := range groups {
			begin(int32(g), groups[g].Size.Chars)
		}
	} else {
		chars := map[int32]int64{}
		err := p.scope.EachPart(func(t *index.PartTable, at store.Place) { chars[groupOf(at.Segment, at.Part)] += t.Size(at.Part).Chars })
		if err != nil {
			return err
		}
		for g, n := range chars {
			begin(g, n)
		}
	}
	counted := map[string]bool{} // of the documents that have several parts
	return s.shares(ctx, p, adjunction, func(parts *index.PartTable, shares []share) {
		for _, one := range shares {
			part := int(one.part)
			inGroup := rows[groupOf(int(one.segment), part)]
			row := &inGroup[len(inGroup)-1]
			row.Count += int64(one.hits)
			row.Adjunction += int64(one.pieces)
			if parts.Whole(part) {
				row.Documents++
			} else if !counted[string(parts.Name(part))] {
				row.Documents++
				counted[string(parts.Name(part))] = true
			}
		}
	})
}

// isPiece reports whether text[start:end] is one piece of the split.
func isPiece(edges si.Edges, text []uint16, start, end int) bool {
	return edges.Has(start) && edges.Has(end) && !bitset(edges).anyIn(start+1, end-1) && char.ClassOf(units.At(text, start)) != char.Break
}
