package index

import (
	"sort"
	"unicode/utf8"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/passage"
	"judou/internal/units"
)

// within returns the elements of a section, sorted by position, that lie from
// one position up to another.
func within[T any](s *Segment, section, from, to int, position func(T) uint32) ([]T, error) {
	all, err := blob.All[T](s.blob, section)
	return between(all, from, to, position), err
}

func between[T any](all []T, from, to int, position func(T) uint32) []T {
	search := func(pos int) int {
		return sort.Search(len(all), func(i int) bool { return int(position(all[i])) >= pos })
	}
	return all[search(from):search(to)]
}

func markStart(m Mark) uint32 { return m.Start }

// Entities returns the compounds and named entities that start from one position up to another.
func (s *Segment) Entities(from, to int) ([]Mark, error) {
	return within(s, sectionEntities, from, to, markStart)
}

// Tags returns the tags that a [Mark] refers to.
func (s *Segment) Tags() ([]string, error) {
	return s.tags.get(func() (tags []string, err error) {
		err = blob.Decode(s.blob, sectionTags, &tags)
		return tags, err
	})
}

// AppendWritten appends the text from one position up to another, as it was
// written. An ignored character, such as a variation selector, stays with the
// character before it, or else with the start of its line.
func (s *Segment) AppendWritten(dst []byte, from, to int) ([]byte, error) {
	if from == to {
		return dst, nil
	}
	text, err := s.Text(from-1, to)
	if err != nil {
		return nil, err
	}
	spellings, err := within(s, sectionSpellings, from, to+1, func(sp spelling) uint32 { return sp.Pos })
	if err != nil {
		return nil, err
	}
	done := 1 // text[0] is only there to show whether a line starts
	for _, sp := range spellings {
		at := int(sp.Pos) - from + 1
		dst, done = units.AppendUTF8(dst, text[done:at]), at
		startsLine := text[at-1] == '\n'
		switch {
		case sp.Written >= 0 && at < len(text):
			dst = utf8.AppendRune(dst, sp.Written)
			done += units.Width(units.At(text, at))
		case sp.Written < 0 && (startsLine && at < len(text) || !startsLine && at > 1):
			dst = utf8.AppendRune(dst, ^sp.Written)
		}
	}
	return units.AppendUTF8(dst, text[done:]), nil
}

// Passage returns a part as it was given to the [Builder], but for its commas.
func (s *Segment) Passage(part int) (passage.Passage, error) {
	return s.passage(part, s.Tokens, s.Tags)
}

// PassageOfWords is like [Segment.Passage], but its tokens are all the words, predicted ones too.
func (s *Segment) PassageOfWords(part int, w *Words) (passage.Passage, error) {
	return s.passage(part, func(from, to int) ([]Mark, error) { return w.AppendMarks(nil, from, to) }, func() (names []string, _ error) {
		for _, tag := range w.Tags {
			names = append(names, tag.Name)
		}
		return names, nil
	})
}

func (s *Segment) passage(part int, tokens func(from, to int) ([]Mark, error), tags func() ([]string, error)) (p passage.Passage, err error) {
	bounds, err := blob.Slice[uint32](s.blob, sectionPartStarts, part, part+2)
	if err != nil {
		return p, err
	}
	from, to := int(bounds[0]), int(bounds[1])
	if p.Text, err = s.AppendWritten(make([]byte, 0, 3*(to-from)), from, to); err != nil {
		return p, err
	}
	var offsets []uint32
	offsetOf := func(pos uint32) int {
		if int(pos) == from {
			return 0
		}
		if offsets == nil {
			offsets = byteOffsets(p.Text, to-from)
		}
		return int(offsets[int(pos)-from])
	}

	anchors, err := within(s, sectionAnchors, from, to, func(a anchor) uint32 { return a.Pos })
	if err != nil {
		return p, err
	}
	for _, a := range anchors {
		p.Anchors = append(p.Anchors, passage.Anchor{Offset: offsetOf(a.Pos), Line: int(a.Line), Column: int(a.Column)})
	}
	if p.Tokens, err = spans(tokens, tags, from, to, offsetOf); err != nil {
		return p, err
	}
	p.Entities, err = spans(s.Entities, s.Tags, from, to, offsetOf)
	return p, err
}

func spans(read func(from, to int) ([]Mark, error), names func() ([]string, error), from, to int, offsetOf func(uint32) int) ([]passage.Span, error) {
	marks, err := read(from, to)
	if err != nil || len(marks) == 0 {
		return nil, err
	}
	tags, err := names()
	if err != nil {
		return nil, err
	}
	spans := make([]passage.Span, len(marks))
	for i, m := range marks {
		spans[i] = passage.Span{Start: offsetOf(m.Start), End: offsetOf(m.End), Tag: tags[m.Tag]}
	}
	return spans, nil
}

// byteOffsets returns the offset in written of each of its n positions, and of its end.
func byteOffsets(written []byte, n int) []uint32 {
	offsets := make([]uint32, 0, n+1)
	for offset, r := range string(written) {
		if folded := char.Fold(r); folded != char.Ignored {
			for range units.Width(folded) {
				offsets = append(offsets, uint32(offset))
			}
		}
	}
	return append(offsets, uint32(len(written)))
}
