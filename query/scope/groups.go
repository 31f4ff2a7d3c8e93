package scope

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/store"
)

// A Group is the documents that share a value.
type Group struct {
	Value string
	*Scope
}

// Groups divides the scope by "doc", in the order of the documents, or else by
// another key of [store.Value], in order of value. Documents that lack the key
// have the value "". With per empty, the scope is its only group.
func (s *Scope) Groups(per string) (groups []Group, err error) {
	switch per {
	case "":
		return []Group{{Scope: s}}, nil
	case "doc":
		documents, err := s.Documents()
		for i, d := range documents {
			groups = append(groups, Group{d.Name, Of(s.Snapshot, documents[i:i+1])})
		}
		return groups, err
	}
	spans, err := s.Spans()
	if err != nil {
		return nil, err
	}
	type member struct {
		Scope
		pieces int
	}
	members := map[string]*member{}
	divide := func(visit func(*index.PartTable, store.Span, *member)) error {
		return s.Snapshot.EachTable(spans, func(t *index.PartTable, spans []store.Span) {
			store.Classify(t, spans, per, func(part int) *member {
				value := store.Value(t, part, per)
				if members[value] == nil {
					members[strings.Clone(value)] = &member{Scope: Scope{Snapshot: s.Snapshot}}
				}
				return members[value]
			}, func(span store.Span, m *member) { visit(t, span, m) })
		})
	}
	// Where the values alternate, counting first is far cheaper than growing the lists.
	err = divide(func(_ *index.PartTable, _ store.Span, m *member) { m.pieces++ })
	for _, m := range members {
		m.reserve(m.pieces)
	}
	err = cmp.Or(err, divide(func(t *index.PartTable, span store.Span, m *member) { m.add(t, span) }))
	if err == nil && len(members) == 1 && members[""] != nil {
		if store.PeriodFields(per) > 0 {
			return nil, message.BadRequest("{param per} %s: no document has a date with a %[1]s; dates come from paths, such as 2024/03/01.txt, or from the metadata key date", message.Phrase(per))
		}
		return nil, message.BadRequest("{param per} %s: no document has that metadata; use collection, folder, doc, year, month, day, or a key that `{op docs}` shows", per)
	}
	for _, value := range slices.SortedFunc(maps.Keys(members), store.CompareValues) {
		groups = append(groups, Group{value, &members[value].Scope})
	}
	return groups, err
}

// HasValue reports whether any of the documents has a [store.Value] for a key.
func (s *Scope) HasValue(key string) (found bool, err error) {
	spans, err := s.Spans()
	if err != nil {
		return false, err
	}
	err = s.Snapshot.EachTable(spans, func(t *index.PartTable, spans []store.Span) {
		if !found {
			store.Classify(t, spans, key, func(part int) bool { return found || store.Value(t, part, key) != "" }, func(_ store.Span, has bool) { found = found || has })
		}
	})
	return found, err
}
