package scope

import (
	"maps"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/store"
)

// A Division tells the group of each part. Where neighbours differ, it is far cheaper than the groups' scopes.
type Division struct {
	Shares []*Share // in the order of [Scope.Groups]

	byValue map[string]*Share
	byPart  [][]*Share // for each segment; one alone stands for all its parts
}

// A Share is what a division knows of one group.
type Share struct {
	Value  string
	Chars  int64
	Number int32 // its place among the shares

	spans int
}

// Of returns the share that a part of the scope is in.
func (d *Division) Of(segment, part int) *Share {
	if len(d.Shares) == 1 {
		return d.Shares[0]
	}
	return d.byPart[segment][min(part, len(d.byPart[segment])-1)]
}

// Divide is like [Scope.Groups], but makes no scopes.
func (s *Scope) Divide(per string) (*Division, error) {
	if per == "" {
		return &Division{Shares: []*Share{{Chars: s.Size.Chars}}}, nil
	}
	d := &Division{byValue: map[string]*Share{}, byPart: make([][]*Share, len(s.Snapshot.Segments()))}
	if per == "doc" {
		documents, err := s.Documents()
		for _, document := range documents {
			d.addDocument(document)
		}
		return d, err
	}
	if err := s.classify(per, d.byValue, d.add); err != nil {
		return nil, err
	}
	values := slices.SortedFunc(maps.Keys(d.byValue), store.CompareValues)
	if slices.Equal(values, []string{""}) {
		return nil, lacksKey(per)
	}
	for i, value := range values {
		d.byValue[value].Number, d.Shares = int32(i), append(d.Shares, d.byValue[value])
	}
	return d, nil
}

func (d *Division) addDocument(document *store.Document) {
	share := &Share{Value: document.Name, Chars: document.Size.Chars, Number: int32(len(d.Shares))}
	d.Shares = append(d.Shares, share)
	for _, p := range document.Places {
		byPart := &d.byPart[p.Segment]
		*byPart = append(*byPart, make([]*Share, max(0, p.Part+1-len(*byPart)))...)
		(*byPart)[p.Part] = share
	}
}

func (d *Division) add(t *index.PartTable, span store.Span, share *Share) {
	size, _ := t.Sum(span.From, span.To)
	share.Chars += size.Chars
	share.spans++
	byPart := &d.byPart[span.Segment]
	if span.To-span.From == t.Len() {
		*byPart = []*Share{share}
		return
	}
	if *byPart == nil {
		*byPart = make([]*Share, t.Len())
	}
	for part := span.From; part < span.To; part++ {
		(*byPart)[part] = share
	}
}

// classify visits the scope's parts, in spans of one value, with the share of that value. It adds the shares that are missing.
func (s *Scope) classify(per string, shares map[string]*Share, visit func(*index.PartTable, store.Span, *Share)) error {
	spans, err := s.Spans()
	if err != nil {
		return err
	}
	return s.Snapshot.EachTable(spans, func(t *index.PartTable, spans []store.Span) {
		store.Classify(t, spans, per, func(part int) *Share {
			value := store.Value(t, part, per)
			if shares[value] == nil {
				value = strings.Clone(value)
				shares[value] = &Share{Value: value}
			}
			return shares[value]
		}, func(span store.Span, share *Share) { visit(t, span, share) })
	})
}

func lacksKey(per string) error {
	if store.PeriodFields(per) > 0 {
		return message.BadRequest("{param per} %s: no document has a date with a %[1]s; dates come from paths, such as 2024/03/01.txt, or from the metadata key date", message.Phrase(per))
	}
	if per == "folder" {
		return message.BadRequest("{param per} folder: no document is in a folder under its collection; use collection or doc")
	}
	return message.BadRequest("{param per} %s: no document has that metadata; use collection, folder, doc, year, month, day, or a key that `{op docs}` shows", per)
}
