package search

import (
	"context"
	"slices"

	"judou/index"
)

// A share is the hits that fall in one part of a document.
type share struct {
	index.Label
	segment      int32
	first        int32 // among the hits of its segment
	hits, pieces int32
}

// shares divides a program's hits among the parts, and returns each segment's list.
func (s *Searcher) shares(ctx context.Context, p *program, countPieces bool) ([][]share, error) {
	lists := make([][]share, len(s.Scope.Snapshot.Segments()))
	err := s.each(ctx, p, func(_ int, f *finder, hits *Hits) error {
		partStarts, err := f.segment.PartStarts()
		if err != nil {
			return err
		}
		labels, err := f.segment.Labels()
		if err != nil {
			return err
		}
		list := make([]share, 0, min(len(partStarts)-1, len(hits.Starts)))
		for first, part := 0, 0; first < len(hits.Starts); {
			for partStarts[part+1] <= hits.Starts[first] {
				part++
			}
			n, _ := slices.BinarySearch(hits.Starts[first:], partStarts[part+1])
			list = append(list, share{Label: labels.Of(part), segment: int32(hits.Segment), first: int32(first), hits: int32(n)})
			first += n
		}
		if lists[hits.Segment] = list; countPieces {
			return f.countPieces(hits, list)
		}
		return nil
	})
	return lists, err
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
