package index

import "judou/internal/blob"

// Store formats 1 and 2 listed a segment's parts in msgpack. Such a list is turned
// into columns when it is first needed, so nothing else knows of it.

type oldPart struct {
	Document struct {
		Name             string
		SourceLen        int
		Format, Encoding string
		Meta             map[string]string
	}
	Seq  int
	Last bool
	Hash Hash
	Size Size
}

// HasOldLayout reports whether store format 1 or 2 wrote the segment. Its parts are then slower to read.
func (s *Segment) HasOldLayout() (bool, error) {
	first, err := blob.Slice[byte](s.blob, sectionParts, 0, 1)
	return err == nil && first[0] != columnsMark, err
}

// partColumns returns the parts in the form that packParts gives them.
func (s *Segment) partColumns() (blob.Lazy[byte], error) {
	data, err := blob.Lazily(s.blob, sectionParts)
	if err != nil || data.Len() > 0 && data.At(0) == columnsMark {
		return data, err
	}
	converted, err := s.converted.get(func() ([]byte, error) {
		var old []oldPart
		err := blob.Decode(s.blob, sectionParts, &old)
		parts := make([]Part, len(old))
		for i, p := range old {
			d := p.Document
			parts[i] = Part{Document{d.Name, d.SourceLen, d.Format, d.Encoding, d.Meta, 0}, p.Seq, p.Last, p.Hash, p.Size}
		}
		return packParts(parts), err
	})
	return blob.Checked(converted), err
}
