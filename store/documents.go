package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
)

// A Document is a text in the store.
type Document struct {
	*index.Document
	Hash   index.Hash // of its text as written
	Size   index.Size
	Places []Place // in the order of the text
	// Whole is false only in a damaged store, when some of the text is lost.
	Whole bool
}

// A Place is where one part of a document lies.
type Place struct {
	Segment, Part int
	Start, End    int
}

// Documents returns the documents, ordered by name. The first call reads the
// list from every segment. Beside an error, it returns those that it could read.
func (s *Snapshot) Documents() ([]Document, error) { return s.documents() }

type placedPart struct {
	*index.Part
	Place
}

func (s *Snapshot) listDocuments() ([]Document, error) {
	bySegment := make([][]placedPart, len(s.segments))
	errs := make([]error, len(s.segments))
	_ = parallel.Each(context.Background(), len(s.segments), func(_, i int) error { // errors are kept, to go on past them
		errs[i] = parallel.Guard(func() (err error) {
			bySegment[i], err = s.placeParts(i)
			return err
		})
		return nil
	})
	bySegment = slices.DeleteFunc(bySegment, func(parts []placedPart) bool { return len(parts) == 0 })
	slices.SortFunc(bySegment, func(a, b []placedPart) int { return compareParts(a[0], b[0]) })
	parts := mergeParts(bySegment)

	if s.searched { // the file also holds segments that have since been rewritten
		parts = slices.CompactFunc(parts, func(a, b placedPart) bool { return compareParts(a, b) == 0 && a.Hash == b.Hash && a.Size == b.Size })
	}

	err := cmp.Or(errs...)
	places := make([]Place, len(parts))
	documents := make([]Document, 0, s.Total().Documents)
	for first, end := 0, 0; first < len(parts); first = end {
		d := Document{Document: &parts[first].Document, Whole: true}
		for ; end < len(parts) && parts[end].Document.Name == d.Name; end++ {
			places[end], d.Hash = parts[end].Place, parts[end].Hash
			d.Size.Add(parts[end].Size)
			d.Whole = d.Whole && parts[end].Seq == end-first
		}
		d.Places, d.Whole = places[first:end:end], d.Whole && parts[end-1].Last
		if !d.Whole && err == nil {
			err = blob.Damaged("the parts of %s do not fit together", d.Name)
		}
		documents = append(documents, d)
	}
	return documents, err
}

func compareParts(a, b placedPart) int {
	if c := strings.Compare(a.Document.Name, b.Document.Name); c != 0 {
		return c
	}
	return cmp.Compare(a.Seq, b.Seq)
}

func (s *Snapshot) placeParts(segment int) ([]placedPart, error) {
	parts, err := s.segments[segment].Parts()
	if err != nil {
		return nil, err
	}
	starts, err := s.segments[segment].PartStarts()
	if err != nil {
		return nil, err
	}
	placed := make([]placedPart, len(parts))
	for i := range parts {
		placed[i] = placedPart{&parts[i], Place{segment, i, int(starts[i]), int(starts[i+1])}}
	}
	slices.SortFunc(placed, compareParts)
	return placed, nil
}

// mergeParts merges sorted lists. They are mostly runs of names that do not overlap, so it copies by stretches.
func mergeParts(lists [][]placedPart) []placedPart {
	total := 0
	for _, list := range lists {
		total += len(list)
	}
	merged := make([]placedPart, 0, total)
	for len(lists) > 1 { // which are ordered by their first parts
		first, n := lists[0], 1
		for n < len(first) && compareParts(first[n], lists[1][0]) <= 0 {
			n++
		}
		if merged = append(merged, first[:n]...); n == len(first) {
			lists = lists[1:]
			continue
		}
		behind, _ := slices.BinarySearchFunc(lists[1:], first[n], func(list []placedPart, p placedPart) int { return compareParts(list[0], p) })
		copy(lists, lists[1:1+behind])
		lists[behind] = first[n:]
	}
	return append(merged, slices.Concat(lists...)...)
}
