package search

import (
	"context"
	"slices"
	"sync"

	"judou/index"
)

// A share is the hits that fall in one part of a document.
type share struct {
	segment, part int32
	first         int32 // among the hits of its segment
	hits, pieces  int32
}

// shares divides a program's hits among the parts. It calls visit, one call at a time,
// for each segment that has hits. The arguments are good until visit returns.
func (s *Searcher) shares(ctx context.Context, p *program, countPieces bool, visit func(*index.PartTable, []share)) error {
	var mu sync.Mutex
	r, isOneChar := p.oneChar()
	return s.eachRegion(ctx, p, func(_ int, f *finder, in region) (err error) {
		var parts *index.PartTable
		f.shares = f.shares[:0]
		if isOneChar && !countPieces && len(in) == 1 && s.Scope.IsSegment(in[0]) {
			parts, err = f.shareChar(in[0].Segment, r)
		} else {
			parts, err = f.shareHits(in, countPieces)
		}
		if err == nil && len(f.shares) > 0 {
			mu.Lock()
			defer mu.Unlock()
			visit(parts, f.shares)
		}
		return err
	})
}

func (f *finder) shareHits(in region, countPieces bool) (*index.PartTable, error) {
	hits, err := f.find(in)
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
		one := share{segment: int32(hits.Segment), part: int32(part), first: int32(first), hits: int32(n)}
		if countPieces {
			one.pieces = f.piecesBefore[first+n] - f.piecesBefore[first]
		}
		f.shares, first = append(f.shares, one), first+n
	}
	return parts, err
}

// oneChar returns the character that is all of a program, if there is one.
func (p *program) oneChar() (rune, bool) {
	if len(p.branches) != 1 {
		return 0, false
	}
	if b := &p.branches[0]; b.exactWidth > 0 && len(b.filters) == 0 && len(b.driver.chars) == 1 {
		return b.driver.chars[0], true
	}
	return 0, false
}

// shareChar counts in the bitmap, and so need not list millions of hits.
func (f *finder) shareChar(segment int, r rune) (*index.PartTable, error) {
	if err := f.begin(f.snapshot.Segments()[segment]); err != nil {
		return nil, err
	}
	postings, total, err := f.reader.Postings(r)
	if total == 0 {
		return nil, err
	}
	parts, err := f.reader.PartTable()
	for part, first := 0, 0; err == nil && first < total; part++ {
		_, end := parts.Bounds(part)
		if next := postings[0].Rank(end); next > first {
			f.shares = append(f.shares, share{segment: int32(segment), part: int32(part), first: int32(first), hits: int32(next - first)})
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
		pos, err := f.reach(int(start))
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
