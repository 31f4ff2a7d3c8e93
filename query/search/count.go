package search

import (
	"context"
	"slices"
	"sync"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// Hits and parts are both ordered by position, so one pass divides a segment's hits
// among its parts. That gives the counts of groups and of documents without any text.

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
	Notes    []error   // remarks, such as that the words are predicted
}

// Count answers a request. For a plain string it reads little but the bitmaps of its characters.
func Count(ctx context.Context, snapshot *store.Snapshot, req CountRequest) (result Counts, err error) {
	s, err := New(snapshot, req.Options)
	if err != nil {
		return result, err
	}
	groups, err := s.Scope.Divide(req.Per)
	if err != nil {
		return result, err
	}
	if int64(len(groups.Shares))*int64(len(req.Patterns)+len(req.Words)) > MaxRows {
		return result, message.BadRequest("the queries and groups make more than %d rows; ask for fewer", MaxRows)
	}
	if req.Adjunction {
		if err := s.needCutter(ctx); err != nil {
			return result, err
		}
	}
	rows := make([][]CountRow, len(groups.Shares))
	for i := 0; i < len(req.Patterns) && err == nil; i++ {
		err = s.countPattern(ctx, req.Patterns[i], req.Adjunction, groups, rows)
	}
	if len(req.Words) > 0 && err == nil {
		result.Mismatch, err = s.countWords(ctx, req, rows)
	}
	if err != nil {
		return Counts{}, err
	}
	result.Rows, result.Evidence, result.Notes = slices.Concat(rows...), s.Evidence(), s.Notes()
	return result, nil
}

// countPattern appends a row to those of each group in which the pattern is sought.
func (s *Searcher) countPattern(ctx context.Context, text string, adjunction bool, groups *scope.Division, rows [][]CountRow) error {
	p, err := s.compile(ctx, text)
	if err != nil {
		return err
	}
	begin := func(g int32, chars int64) {
		rows[g] = append(rows[g], CountRow{Group: groups.Shares[g].Value, Query: text, Chars: chars})
	}
	if p.scope == s.Scope {
		for _, share := range groups.Shares {
			begin(share.Number, share.Chars)
		}
	} else {
		chars := map[int32]int64{}
		err := p.scope.EachPart(func(t *index.PartTable, at store.Place) {
			chars[groups.Of(at.Segment, at.Part).Number] += t.Size(at.Part).Chars
		})
		if err != nil {
			return err
		}
		for g, n := range chars {
			begin(g, n)
		}
	}
	counted := map[string]bool{} // of the documents that have several parts
	return s.eachSegment(ctx, p, adjunction, func(parts *index.PartTable, byPart []partHits) {
		for _, one := range byPart {
			part := int(one.part)
			inGroup := rows[groups.Of(int(one.segment), part).Number]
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

// A partHits is the hits that fall in one part of a document.
type partHits struct {
	segment, part int32
	first         int32 // among the hits of its segment
	hits, pieces  int32
}

// eachSegment divides a program's hits among the parts. It calls visit, one call at a time,
// for each segment that has hits. The arguments are good until visit returns.
func (s *Searcher) eachSegment(ctx context.Context, p *program, countPieces bool, visit func(*index.PartTable, []partHits)) error {
	var mu sync.Mutex
	r, isOneChar := p.oneChar()
	onlyTags := p.onlyTags()
	return s.eachRegion(ctx, p, func(_ int, f *finder, in region) (err error) {
		var parts *index.PartTable
		f.byPart = f.byPart[:0]
		switch plain := !countPieces && len(in) == 1 && s.Scope.IsSegment(in[0]); {
		case plain && isOneChar:
			parts, err = f.divideChar(in[0].Segment, r)
		case plain && onlyTags != nil:
			parts, err = f.divideChain(in, onlyTags)
		default:
			parts, err = f.divideHits(in, countPieces)
		}
		if err == nil && len(f.byPart) > 0 {
			mu.Lock()
			defer mu.Unlock()
			visit(parts, f.byPart)
		}
		return err
	})
}

func (f *finder) divideHits(in region, countPieces bool) (*index.PartTable, error) {
	hits, err := f.findKept(in)
	if err == nil && countPieces {
		err = f.rankPieces(hits)
	}
	if err != nil || len(hits.Starts) == 0 {
		return nil, err
	}
	parts, err := f.reader.PartTable()
	for first, part := 0, 0; err == nil && first < len(hits.Starts); part++ {
		_, end := parts.Bounds(part)
		if end <= int(hits.Starts[first]) {
			continue
		}
		n, _ := slices.BinarySearch(hits.Starts[first:], uint32(end))
		one := partHits{segment: int32(hits.Segment), part: int32(part), first: int32(first), hits: int32(n)}
		if countPieces {
			one.pieces = f.piecesBefore[first+n] - f.piecesBefore[first]
		}
		f.byPart, first = append(f.byPart, one), first+n
	}
	return parts, err
}

// oneChar returns the character that is all of a program, if there is one.
func (p *program) oneChar() (rune, bool) {
	if len(p.branches) != 1 || len(p.filters) > 0 {
		return 0, false
	}
	if b := &p.branches[0]; b.exactWidth > 0 && len(b.filters) == 0 && len(b.driver.chars) == 1 {
		return b.driver.chars[0], true
	}
	return 0, false
}

// divideChar counts in the bitmap, and so need not list millions of hits.
func (f *finder) divideChar(segment int, r rune) (*index.PartTable, error) {
	if err := f.begin(segment); err != nil {
		return nil, err
	}
	postings, total, err := f.reader.Postings(r)
	if total == 0 {
		return nil, err
	}
	return f.divideByRank(postings[0].Rank)
}

// divideByRank divides hits that are only counted. It asks rank how many start before ascending positions.
func (f *finder) divideByRank(rank func(pos int) int) (*index.PartTable, error) {
	parts, err := f.reader.PartTable()
	for part, first := 0, 0; err == nil && part < parts.Len(); part++ {
		_, end := parts.Bounds(part)
		if next := rank(end); next > first {
			f.byPart = append(f.byPart, partHits{segment: int32(f.number), part: int32(part), first: int32(first), hits: int32(next - first)})
			first = next
		}
	}
	return parts, err
}

// rankPieces notes, for each hit and for their end, how many before it are whole pieces.
func (f *finder) rankPieces(hits *Hits) error {
	if err := f.expect(len(hits.Starts) / 8); err != nil {
		return err
	}
	f.piecesBefore = append(f.piecesBefore[:0], 0)
	for i, start := range hits.Starts {
		pos, err := f.windowOn(int(start))
		if err != nil {
			return err
		}
		pieces := f.piecesBefore[i]
		if isPiece(f.siEdges(), f.text, pos, hits.End(i)-f.base) {
			pieces++
		}
		f.piecesBefore = append(f.piecesBefore, pieces)
	}
	return nil
}
