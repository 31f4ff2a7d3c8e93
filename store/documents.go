package store

import (
	"cmp"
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
	err = parallel.Guard(func() (err error) {
		documents, err = s.decodeDocuments(spans, limit)
		return err
	})
	return documents, err
}

func (s *Snapshot) decodeDocuments(spans []Span, limit int) (documents []Document, err error) {
	ordered, err := s.InOrder(spans)
	if err != nil {
		return nil, err
	}
	most := 0
	for _, span := range spans {
		most += span.To - span.From
	}
	most = min(most, cmp.Or(limit, most))
	documents = make([]Document, 0, most)
	described, places := make([]index.Document, most), make([]Place, 0, most)
	decoders := make([]func(int) index.Part, len(s.segments))
	var d *Document
	var previous index.Part
	var inSequence bool
all:
	for t, span := range ordered {
		if decoders[span.Segment] == nil {
			decoders[span.Segment] = t.Decoder()
		}
		for i := span.From; i < span.To; i++ {
			part := decoders[span.Segment](i)
			switch {
			case d != nil && part.Document.Name == d.Name:
				if s.searched && part.Seq == previous.Seq && part.Hash == previous.Hash && part.Size == previous.Size {
					continue // the file also holds segments that have since been rewritten
				}
			case len(documents) == most:
				break all
			default:
				described[len(documents)] = part.Document
				documents = append(documents, Document{Document: &described[len(documents)]})
				d, inSequence = &documents[len(documents)-1], true
			}
			inSequence = inSequence && part.Seq == len(d.Places)
			places, previous = append(places, span.place(t, i)), part
			d.Places = slices.Clip(places[len(places)-len(d.Places)-1:])
			d.Hash, d.Whole = part.Hash, inSequence && part.Last
			d.Size.Add(part.Size)
		}
	}
	if i := slices.IndexFunc(documents, func(d Document) bool { return !d.Whole }); i >= 0 {
		err = blob.Damaged("the parts of %s do not fit together", documents[i].Name)
	}
	return documents, err
}

// MetadataKeys returns the keys that any document has, in order.
func (s *Snapshot) MetadataKeys() (keys []string, err error) {
	spans, err := s.Select(nil)
	if err := cmp.Or(err, s.EachTable(spans, func(t *index.PartTable, _ []Span) { keys = append(keys, t.MetaKeys()...) })); err != nil {
		return nil, err
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}
