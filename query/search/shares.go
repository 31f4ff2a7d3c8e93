package search

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/parallel"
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
	if r, isOneChar := p.oneChar(); isOneChar && !countPieces && len(s.options.In) == 0 {
		return lists, parallel.Each(ctx, len(lists), func(_, i int) (err error) {
			lists[i], err = sharesOfChar(s.Scope.Snapshot.Segments()[i], i, r)
			return err
		})
	}
	err := s.each(ctx, p, func(_ int, f *finder, hits *Hits) error {
		partStarts, labels, err := partsOf(f.segment)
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

// sharesOfChar counts in the bitmap, and so need not list millions of hits.
func sharesOfChar(segment *index.Segment, number int, r rune) (list []share, err error) {
	postings, err := segment.Postings(r)
	total := postings.Len()
	if total == 0 {
		return nil, err
	}
	partStarts, labels, err := partsOf(segment)
	list = make([]share, 0, min(total, len(partStarts)))
	for part, first := 0, 0; err == nil && first < total; part++ {
		if end := postings.Rank(int(partStarts[part+1])); end > first {
			list = append(list, share{Label: labels.Of(part), segment: int32(number), first: int32(first), hits: int32(end - first)})
			first = end
		}
	}
	return list, err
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
