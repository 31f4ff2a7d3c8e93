package index

import (
	"bytes"

	"judou/internal/blob"
)

// Copy adds a part of another segment.
func (b *Builder) Copy(s *Segment, part int) error {
	parts, err := s.Parts()
	if err != nil {
		return err
	}
	p, err := s.Passage(part)
	if err != nil {
		return err
	}
	if p.Commas, err = s.PassageCommas(part, p); err != nil {
		return err
	}
	b.BeginPart(parts[part].Document, parts[part].Seq)
	b.Add(p)
	if parts[part].Last {
		b.EndDocument(parts[part].Hash)
	}
	return nil
}

// Verify checks every checksum, then builds the segment again from its text and
// checks that the bitmaps and counts come out the same. It uses b as scratch.
func (s *Segment) Verify(b *Builder) error {
	if err := s.blob.Check(); err != nil {
		return err
	}
	parts, err := s.Parts()
	if err != nil {
		return err
	}
	// Tags are numbered as they were first met, which depends on where passages ended.
	tags, err := s.Tags()
	if err != nil {
		return err
	}
	b.reset()
	b.tags, b.tagIndex = tags, map[string]uint32{}
	for i, tag := range tags {
		b.tagIndex[tag] = uint32(i)
	}
	for part := range parts {
		if err := b.Copy(s, part); err != nil {
			return err
		}
	}
	rebuilt, err := b.Finish()
	if err != nil {
		return err
	}
	stored, _ := s.partColumns() // it has been read
	columns, err := rebuilt.partColumns()
	if err == nil && (!bytes.Equal(columns, stored) || !rebuilt.blob.Equal(s.blob, sectionParts)) {
		err = blob.Damaged("the indexes of %v do not match its text", s.blob.ID())
	}
	return err
}
