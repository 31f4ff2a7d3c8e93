// Package scope says which text a question is about: the whole store, the
// documents that match some patterns, a group of those, or their first lines.
package scope

import (
	"cmp"
	"context"
	"maps"
	"slices"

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

	documents []*store.Document
	whole     bool
}

// New selects documents as [store.Snapshot.Match] does. With no pattern it is
// the whole store, and reads nothing.
func New(snapshot *store.Snapshot, patterns []string) (*Scope, error) {
	if len(patterns) > 0 {
		documents, err := snapshot.Match(patterns)
		return Of(snapshot, documents), err
	}
	total := snapshot.Total()
	s := &Scope{Snapshot: snapshot, Count: total.Documents, Size: total.Size, whole: true}
	for i := range snapshot.Segments() {
		s.Stretches = append(s.Stretches, Stretch{i, 1, snapshot.Info(i).Len})
	}
	return s, nil
}

// Of returns the scope of some documents, which are ordered by name.
func Of(snapshot *store.Snapshot, documents []*store.Document) *Scope {
	s := &Scope{Snapshot: snapshot, Count: len(documents), documents: documents}
	for _, d := range documents {
		s.Size.Add(d.Size)
		for _, p := range d.Places {
			s.Stretches = extend(s.Stretches, Stretch{p.Segment, p.Start, p.End})
		}
	}
	s.Stretches = join(s.Stretches)
	return s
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

// Documents returns the documents, ordered by name.
func (s *Scope) Documents() ([]*store.Document, error) {
	if s.whole {
		return s.Snapshot.Match(nil)
	}
	return s.documents, nil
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

// Groups divides the scope by "collection", by "doc" or by a metadata key, in
// order of value. Documents that lack the key have the value "". With per
// empty, the scope is its only group.
func (s *Scope) Groups(per string) ([]Group, error) {
	if per == "" {
		return []Group{{Scope: s}}, nil
	}
	documents, err := s.Documents()
	if err != nil {
		return nil, err
	}
	members := map[string][]*store.Document{}
	for _, d := range documents {
		value := d.Meta[per]
		switch per {
		case "collection":
			value = d.Collection()
		case "doc":
			value = d.Name
		}
		members[value] = append(members[value], d)
	}
	if len(documents) > 0 && len(members[""]) == len(documents) {
		return nil, message.BadRequest("--per %s: no document has that metadata; use collection, doc, or a key that `judou docs` shows", per)
	}
	var groups []Group
	for _, value := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, Group{value, Of(s.Snapshot, members[value])})
	}
	return groups, nil
}
