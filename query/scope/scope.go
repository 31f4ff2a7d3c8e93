// Package scope says which text a question is about: the whole store, the
// documents that match some patterns, a group of those, or their first lines.
//
// Other programs can rely on [New], and on a scope's Count, Size, Documents and Groups.
// The rest serves judou's own packages, and may change in any release.
package scope

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/store"
)

// A Stretch is whole lines of one segment.
type Stretch struct{ Segment, Start, End int }

// A Scope is a set of documents of a snapshot.
type Scope struct {
	Snapshot *store.Snapshot
	// Stretches hold the text, by segment and position. Neighbours are joined.
	Stretches []Stretch
	Count     int // of documents
	Size      index.Size

	places []store.Place // nil if it is whole
	whole  bool
}

// New selects documents as [store.Snapshot.Match] does. With no pattern it is
// the whole store, and reads nothing.
func New(snapshot *store.Snapshot, patterns []string) (*Scope, error) {
	if len(patterns) > 0 {
		places, err := snapshot.Select(patterns)
		if err != nil {
			return nil, err
		}
		return (&Scope{Snapshot: snapshot, places: places}).Filter(func(*index.PartTable, store.Place) bool { return true })
	}
	total := snapshot.Total()
	s := &Scope{Snapshot: snapshot, Count: total.Documents, Size: total.Size, whole: true}
	for i := range snapshot.Segments() {
		s.Stretches = append(s.Stretches, Stretch{i, 1, snapshot.Info(i).Len})
	}
	return s, nil
}

// Of returns the scope of some documents.
func Of(snapshot *store.Snapshot, documents []*store.Document) *Scope {
	s := &Scope{Snapshot: snapshot, Count: len(documents)}
	for _, d := range documents {
		s.Size.Add(d.Size)
		for _, p := range d.Places {
			s.addPlace(p)
		}
	}
	s.Stretches = join(s.Stretches)
	return s
}

func (s *Scope) addPlace(p store.Place) {
	s.places, s.Stretches = append(s.places, p), extend(s.Stretches, Stretch{p.Segment, p.Start, p.End})
}

func (s *Scope) addPart(t *index.PartTable, p store.Place) {
	s.addPlace(p)
	s.Size.Add(t.Size(p.Part))
	if t.Last(p.Part) {
		s.Count++
	}
}

// Places returns where the parts of the documents lie, in no meaningful order.
func (s *Scope) Places() ([]store.Place, error) {
	if s.whole {
		return s.Snapshot.Select(nil)
	}
	return s.places, nil
}

// EachPart visits each part with the table of its segment, which is cheaper than decoding the documents.
func (s *Scope) EachPart(visit func(*index.PartTable, store.Place)) error {
	places, err := s.Places()
	var t *index.PartTable
	for i := 0; i < len(places) && err == nil; i++ {
		if i == 0 || places[i].Segment != places[i-1].Segment {
			t, err = s.Snapshot.Segments()[places[i].Segment].PartTable()
		}
		if err == nil {
			visit(t, places[i])
		}
	}
	return err
}

// Filter returns the scope of some documents. keep must say the same of all the parts of one.
func (s *Scope) Filter(keep func(*index.PartTable, store.Place) bool) (*Scope, error) {
	kept := &Scope{Snapshot: s.Snapshot}
	err := s.EachPart(func(t *index.PartTable, p store.Place) {
		if keep(t, p) {
			kept.addPart(t, p)
		}
	})
	kept.Stretches = join(kept.Stretches)
	return kept, err
}

// Without returns the scope of the documents that another lacks.
func (s *Scope) Without(other *Scope) (*Scope, error) {
	places, err := other.Places()
	if err != nil {
		return nil, err
	}
	excluded := make(map[store.Place]bool, len(places))
	for _, p := range places {
		excluded[p] = true
	}
	return s.Filter(func(_ *index.PartTable, p store.Place) bool { return !excluded[p] })
}

func extend(stretches []Stretch, next Stretch) []Stretch {
	if n := len(stretches); n > 0 && stretches[n-1].Segment == next.Segment && stretches[n-1].End == next.Start {
		stretches[n-1].End = next.End
		return stretches
	}
	if next.Start == next.End {
		return stretches
	}
	return append(stretches, next)
}

func join(stretches []Stretch) []Stretch {
	slices.SortFunc(stretches, func(a, b Stretch) int { return cmp.Or(a.Segment-b.Segment, a.Start-b.Start) })
	joined := stretches[:0]
	for _, s := range stretches {
		joined = extend(joined, s)
	}
	return joined
}

// Documents returns the documents, in the order of [store.Snapshot.Documents].
func (s *Scope) Documents() ([]*store.Document, error) {
	if s.whole {
		return s.Snapshot.Match(nil)
	}
	documents, err := s.Snapshot.DocumentsAt(s.places)
	if err != nil {
		return nil, err
	}
	return store.Match(documents, nil)
}

// Lines returns the text of a stretch, in the form of [index.Segment.Lines].
func (s *Scope) Lines(st Stretch) ([]uint16, error) {
	lines, err := s.Snapshot.Segments()[st.Segment].Lines(st.Start, st.End)
	if err == nil && lines[len(lines)-1] != '\n' { // see Steps
		lines = append(slices.Clip(lines), '\n')
	}
	return lines, err
}

// IsSegment reports whether a stretch is all of its segment.
func (s *Scope) IsSegment(st Stretch) bool {
	return st.Start == 1 && st.End == s.Snapshot.Info(st.Segment).Len
}

// Freq returns the frequency of each character, breaks included. It reads text
// only in the segments that the scope covers in part.
func (s *Scope) Freq(ctx context.Context) (index.Counts, error) {
	if s.whole {
		tally, err := s.Snapshot.Tally()
		return tally.Freq, err
	}
	counters := make([]index.Counter, parallel.Workers(len(s.Stretches)))
	err := parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		st := s.Stretches[i]
		segment := s.Snapshot.Segments()[st.Segment]
		if !s.IsSegment(st) {
			text, err := segment.Text(st.Start, st.End)
			counters[worker].AddText(text, 1)
			return err
		}
		freq, err := segment.Freq()
		for _, c := range freq {
			counters[worker].Add(c.Char, c.N)
		}
		return err
	})
	var freq index.Counts
	for i := range counters {
		freq = freq.Plus(counters[i].Counts(), 1)
	}
	return freq, err
}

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
	members := map[string]*Scope{}
	err = s.EachPart(func(t *index.PartTable, p store.Place) {
		value := store.Value(t, p.Part, per)
		group := members[value]
		if group == nil {
			group = &Scope{Snapshot: s.Snapshot}
			members[strings.Clone(value)] = group
		}
		group.addPart(t, p)
	})
	if err == nil && len(members) == 1 && members[""] != nil {
		if store.PeriodFields(per) > 0 {
			return nil, message.BadRequest("{param per} %s: no document has a date with a %[1]s; dates come from paths, such as 2024/03/01.txt, or from the metadata key date", per)
		}
		return nil, message.BadRequest("{param per} %s: no document has that metadata; use collection, doc, or a key that `{op docs}` shows", per)
	}
	for _, value := range slices.SortedFunc(maps.Keys(members), store.CompareValues) {
		members[value].Stretches = join(members[value].Stretches)
		groups = append(groups, Group{value, members[value]})
	}
	return groups, err
}
