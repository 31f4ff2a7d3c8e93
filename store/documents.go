package store

import (
	"cmp"
	"math"
	"slices"

	"judou/index"
	"judou/internal/blob"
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
	spans, err := s.spansOfEach(func(t *index.PartTable, all Span) ([]Span, error) {
		if err := s.segments[all.Segment].CheckParts(); err != nil {
			return nil, err
		}
		return []Span{all}, nil
	})
	documents, partsErr := s.DocumentsIn(spans, 0)
	return documents, cmp.Or(err, partsErr)
}

// DocumentsIn is like [Snapshot.Documents] for those whose parts are in some spans.
// If limit is not 0, it returns only the first so many, and reads little of the others.
func (s *Snapshot) DocumentsIn(spans []Span, limit int) (documents []Document, err error) {
	tables, decoders := make([]*index.PartTable, len(s.segments)), make([]func(int) index.Part, len(s.segments))
	var places []Place
	err = s.EachTable(spans, func(t *index.PartTable, spans []Span) {
		tables[spans[0].Segment], decoders[spans[0].Segment] = t, t.Decoder()
		places = appendFirstPlaces(places, t, spans, cmp.Or(limit, math.MaxInt))
	})
	if err != nil {
		return nil, err
	}
	partAt := func(p Place) index.Part { return decoders[p.Segment](p.Part) }
	compare := func(a, b Place) int { return tables[a.Segment].Key(a.Part).Compare(tables[b.Segment].Key(b.Part)) }
	slices.SortStableFunc(places, compare) // this sort is quick on long runs that are in order
	if s.searched {                        // the file also holds segments that have since been rewritten
		places = slices.CompactFunc(places, func(a, b Place) bool {
			return compare(a, b) == 0 && partAt(a).Hash == partAt(b).Hash && partAt(a).Size == partAt(b).Size
		})
	}

	most := min(len(places), cmp.Or(limit, math.MaxInt))
	documents, described := make([]Document, 0, most), make([]index.Document, most)
	for first, end := 0, 0; first < len(places) && len(documents) < most; first = end {
		part := partAt(places[first])
		d := Document{Document: &described[len(documents)], Whole: true}
		for *d.Document = part.Document; ; part = partAt(places[end]) {
			d.Hash, d.Whole = part.Hash, d.Whole && part.Seq == end-first
			d.Size.Add(part.Size)
			if end++; end == len(places) || string(tables[places[end].Segment].Name(places[end].Part)) != d.Name {
				break
			}
		}
		d.Places, d.Whole = places[first:end:end], d.Whole && part.Last
		if !d.Whole && err == nil {
			err = blob.Damaged("the parts of %s do not fit together", d.Name)
		}
		documents = append(documents, d)
	}
	return documents, err
}

// appendFirstPlaces appends the places in the spans, but those that follow the ends of n documents in their run.
func appendFirstPlaces(places []Place, t *index.PartTable, spans []Span, n int) []Place {
	var runEnd, left int
	for _, span := range spans {
		places = slices.Grow(places, min(n, span.To-span.From))
		for part := span.From; part < span.To; part++ {
			if part >= runEnd {
				runEnd, left = t.RunEnd(part), n
			}
			if left == 0 {
				part = runEnd - 1
				continue
			}
			places = append(places, span.place(t, part))
			if t.Last(part) {
				left--
			}
		}
	}
	return places
}

// MetadataKeys returns the keys that any document has, in order.
func (s *Snapshot) MetadataKeys() (keys []string, err error) {
	for _, segment := range s.segments {
		t, err := segment.PartTable()
		if err != nil {
			return nil, err
		}
		keys = append(keys, t.MetaKeys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}
