package scope

import (
	"judou/index"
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
	d, err := s.Divide(per)
	if err != nil {
		return nil, err
	}
	for _, share := range d.Shares { // where the values alternate, growing the lists would cost more than counting did
		groups = append(groups, Group{share.Value, &Scope{Snapshot: s.Snapshot, spans: make([]store.Span, 0, share.spans), Stretches: make([]Stretch, 0, share.spans)}})
	}
	return groups, s.classify(per, d.byValue, func(t *index.PartTable, span store.Span, share *Share) { groups[share.Number].add(t, span) })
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
