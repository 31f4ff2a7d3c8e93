package store

import (
	"cmp"
	"context"
	"slices"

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

// Documents returns the documents in order: by their file's name, and then as they
// stand in it. The first call decodes the list of every segment. Beside an error, it
// returns those that it could read.
func (s *Snapshot) Documents() ([]Document, error) { return s.documents() }

func (s *Snapshot) listDocuments() ([]Document, error) {
	places, err := s.Select(nil)
	documents, partsErr := s.DocumentsAt(places)
	return documents, cmp.Or(err, partsErr)
}

// Filter returns the parts for which keep is true, by segment and position. It calls
// keep from several goroutines. Beside an error, it returns those that it could read.
func (s *Snapshot) Filter(keep func(t *index.PartTable, part int) bool) ([]Place, error) {
	bySegment := make([][]Place, len(s.segments))
	errs := make([]error, len(s.segments))
	_ = parallel.Each(context.Background(), len(s.segments), func(_, i int) error { // errors are kept, to go on past them
		errs[i] = parallel.Guard(func() error {
			t, err := s.segments[i].PartTable()
			for part := 0; err == nil && part < t.Len(); part++ {
				if keep(t, part) {
					start, end := t.Bounds(part)
					bySegment[i] = append(slices.Grow(bySegment[i], t.Len()-part), Place{i, part, start, end})
				}
			}
			return err
		})
		return nil
	})
	return slices.Concat(bySegment...), cmp.Or(errs...)
}

// DocumentsAt is like [Snapshot.Documents] for those whose parts are at some places.
// It decodes the lists of only their segments.
func (s *Snapshot) DocumentsAt(places []Place) (documents []Document, err error) {
	tables, parts := make([]*index.PartTable, len(s.segments)), make([][]index.Part, len(s.segments))
	for _, p := range places {
		if tables[p.Segment] != nil {
			continue
		}
		if tables[p.Segment], err = s.segments[p.Segment].PartTable(); err != nil {
			return nil, err
		}
		if parts[p.Segment], err = s.segments[p.Segment].Parts(); err != nil {
			return nil, err
		}
	}
	partAt := func(p Place) *index.Part { return &parts[p.Segment][p.Part] }
	compare := func(a, b Place) int { return tables[a.Segment].Key(a.Part).Compare(tables[b.Segment].Key(b.Part)) }
	places = slices.Clone(places)
	slices.SortStableFunc(places, compare) // this sort is quick on long runs that are in order
	if s.searched {                        // the file also holds segments that have since been rewritten
		places = slices.CompactFunc(places, func(a, b Place) bool {
			return compare(a, b) == 0 && partAt(a).Hash == partAt(b).Hash && partAt(a).Size == partAt(b).Size
		})
	}

	documents = make([]Document, 0, len(places))
	for first, end := 0, 0; first < len(places); first = end {
		d := Document{Document: &partAt(places[first]).Document, Whole: true}
		for ; end < len(places) && partAt(places[end]).Document.Name == d.Name; end++ {
			part := partAt(places[end])
			d.Hash, d.Whole = part.Hash, d.Whole && part.Seq == end-first
			d.Size.Add(part.Size)
		}
		d.Places, d.Whole = places[first:end:end], d.Whole && partAt(places[end-1]).Last
		if !d.Whole && err == nil {
			err = blob.Damaged("the parts of %s do not fit together", d.Name)
		}
		documents = append(documents, d)
	}
	return documents, err
}
