package search

import (
	"context"
	"slices"
	"sync"

	"judou/index"
)

// A share is the hits that fall in one part of a document.
type share struct {
	index.Label
	segment, part int32
	first         int32 // among the hits of its segment
	hits, pieces  int32
}

// shares divides a program's hits among the parts. It calls visit, one call at a
// time, with the list of each segment that has hits, which is good until it returns.
func (s *Searcher) shares(ctx context.Context, p *program, countPieces bool, visit func([]share)) error {
	var mu sync.Mutex
	r, isOneChar := p.oneChar()
	return s.eachRegion(ctx, p, func(_ int, f *finder, in region) (err error) {
		if f.shares = f.shares[:0]; isOneChar && !countPieces && len(in) == 1 && s.Scope.IsSegment(in[0]) {
			err = f.shareChar(in[0].Segment, r)
		} else {
			err = f.shareHits(in, countPieces)
		}
		if err == nil && len(f.shares) > 0 {
			mu.Lock()
			defer mu.Unlock()
			visit(f.shares)
		}
		return err
	})
}

func (f *finder) shareHits(in region, countPieces bool) error {
	hits, err := f.find(in)
	if err != nil || len(hits.Starts) == 0 {
		return err
	}
	if countPieces { // reading the text would recycle borrowed names
		f.segment = f.mapped
	}
	partStarts, labels, err := partsOf(f.segment)
	if err != nil {
		return err
	}
	for first, part := 0, 0; first < len(hits.Starts); {
		for partStarts[part+1] <= hits.Starts[first] {
			part++
		}
		n, _ := slices.BinarySearch(hits.Starts[first:], partStarts[part+1])
		f.shares = append(f.shares, share{Label: labels.Of(part), segment: int32(hits.Segment), part: int32(part), first: int32(first), hits: int32(n)})
		first += n
	}
	if countPieces {
		return f.countPieces(hits, f.shares)
	}
	return nil
}

func partsOf(segment *index.Segment) (starts []uint32, labels *index.Labels, err error) {
	if starts, err = segment.PartStarts(); err == nil {
		labels, err = segment.Labels()
	}
	return starts, labels, err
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
func (f *finder) shareChar(segment int, r rune) error {
	f.enter(segment)
	postings, err := f.segment.Postings(r)
	total := postings.Len()
	if total == 0 {
		return err
	}
	partStarts, labels, err := partsOf(f.segment)
	for part, first := 0, 0; err == nil && first < total; part++ {
		if end := postings.Rank(int(partStarts[part+1])); end > first {
			f.shares = append(f.shares, share{Label: labels.Of(part), segment: int32(segment), part: int32(part), first: int32(first), hits: int32(end - first)})
			first = end
		}
	}
	return err
}

func (f *finder) countPieces(hits *Hits, shares []share) error {
	if err := f.expect(len(hits.Starts) / 8); err != nil {
		return err
	}
	for s := range shares {
		for i := range shares[s].hits {
			hit := hits.hit(int(shares[s].first + i))
			start, err := f.reach(hit.Start)
			if err != nil {
				return err
			}
			if isPiece(f.siEdges(), f.text, start, hit.End-f.base) {
				shares[s].pieces++
			}
		}
	}
	return nil
}
