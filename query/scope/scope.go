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

	spans []store.Span // nil if it is whole
	whole bool
}

// New selects documents as [store.Snapshot.Match] does. With no pattern it is
// the whole store, and reads nothing.
func New(snapshot *store.Snapshot, patterns []string) (*Scope, error) {
	if len(patterns) > 0 {
		spans, err := snapshot.Select(patterns)
		if err != nil {
			return nil, err
		}
		return ofSpans(snapshot, spans)
	}
	total := snapshot.Total()
	s := &Scope{Snapshot: snapshot, Count: total.Documents, Size: total.Size, whole: true}
	for i := range snapshot.Segments() {
		s.Stretches = append(s.Stretches, Stretch{i, 1, snapshot.Info(i).Len})
	}
	return s, nil
}

func ofSpans(snapshot *store.Snapshot, spans []store.Span) (*Scope, error) {
	s := &Scope{Snapshot: snapshot, spans: make([]store.Span, 0, len(spans)), Stretches: make([]Stretch, 0, len(spans))}
	return s, snapshot.EachTable(spans, func(t *index.PartTable, spans []store.Span) {
		for _, span := range spans {
			s.add(t, span)
		}
	})
}

// add adds parts that lie after all the others.
func (s *Scope) add(t *index.PartTable, span store.Span) {
	start, end := span.Bounds(t)
	size, documents := t.Sum(span.From, span.To)
	s.spans, s.Stretches = store.AppendSpan(s.spans, span), extend(s.Stretches, Stretch{span.Segment, start, end})
	s.Size.Add(size)
	s.Count += documents
}

// Of returns the scope of some documents.
func Of(snapshot *store.Snapshot, documents []*store.Document) *Scope {
	s := &Scope{Snapshot: snapshot, Count: len(documents)}
	for _, d := range documents {
		s.Size.Add(d.Size)
		for _, p := range d.Places {
			s.spans = append(s.spans, p.Span())
			s.Stretches = extend(s.Stretches, Stretch{p.Segment, p.Start, p.End})
		}
	}
	s.spans, s.Stretches = store.JoinSpans(s.spans), join(s.Stretches)
	return s
}

// Spans returns the parts of the documents.
func (s *Scope) Spans() ([]store.Span, error) {
	if s.whole {
		return s.Snapshot.Select(nil)
	}
	return s.spans, nil
}

// EachPart visits each part, by segment and position, with the table of its segment. That is cheaper than decoding the documents.
func (s *Scope) EachPart(visit func(*index.PartTable, store.Place)) error {
	spans, err := s.Spans()
	if err != nil {
		return err
	}
	return s.Snapshot.EachPart(spans, visit)
}

// Filter returns the scope of some documents. keep must say the same of all the parts of one.
func (s *Scope) Filter(keep func(*index.PartTable, store.Place) bool) (*Scope, error) {
	var kept []store.Span
	err := s.EachPart(func(t *index.PartTable, p store.Place) {
		if keep(t, p) {
			kept = store.AppendSpan(kept, p.Span())
		}
	})
	if err != nil {
		return nil, err
	}
	return ofSpans(s.Snapshot, kept)
}

// Without returns the scope of the documents that another lacks.
func (s *Scope) Without(other *Scope) (*Scope, error) {
	spans, err := s.Spans()
	excluded, otherErr := other.Spans()
	if err := cmp.Or(err, otherErr); err != nil {
		return nil, err
	}
	var kept []store.Span
	for _, rest := range spans {
		for ; len(excluded) > 0 && cmp.Or(excluded[0].Segment-rest.Segment, excluded[0].From-rest.To) < 0; excluded = excluded[1:] {
			gap := excluded[0]
			if gap.Segment < rest.Segment {
				continue
			}
			if gap.From > rest.From {
				kept = append(kept, store.Span{Segment: rest.Segment, From: rest.From, To: gap.From})
			}
			if rest.From = max(rest.From, gap.To); gap.To > rest.To {
				break // it may reach the next span too
			}
		}
		if rest.From < rest.To {
			kept = append(kept, rest)
		}
	}
	return ofSpans(s.Snapshot, kept)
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
func (s *Scope) Documents() ([]*store.Document, error) { return s.FirstDocuments(0) }

// FirstDocuments returns the first n of [Scope.Documents], or all if n is 0.
func (s *Scope) FirstDocuments(n int) ([]*store.Document, error) {
	if s.whole && n == 0 {
		return s.Snapshot.Match(nil)
	}
	spans, err := s.Spans()
	if err != nil {
		return nil, err
	}
	documents, err := s.Snapshot.DocumentsIn(spans, n)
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
	spans, err := s.Spans()
	if err != nil {
		return nil, err
	}
	err = s.Snapshot.EachTable(spans, func(t *index.PartTable, spans []store.Span) {
		store.Classify(t, spans, per, func(part int) *Scope {
			value := store.Value(t, part, per)
			if members[value] == nil {
				members[strings.Clone(value)] = &Scope{Snapshot: s.Snapshot}
			}
			return members[value]
		}, func(span store.Span, group *Scope) { group.add(t, span) })
	})
	if err == nil && len(members) == 1 && members[""] != nil {
		if store.PeriodFields(per) > 0 {
			return nil, message.BadRequest("{param per} %s: no document has a date with a %[1]s; dates come from paths, such as 2024/03/01.txt, or from the metadata key date", message.Phrase(per))
		}
		return nil, message.BadRequest("{param per} %s: no document has that metadata; use collection, doc, or a key that `{op docs}` shows", per)
	}
	for _, value := range slices.SortedFunc(maps.Keys(members), store.CompareValues) {
		groups = append(groups, Group{value, members[value]})
	}
	return groups, err
}
