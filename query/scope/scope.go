// Package scope says which text a question is about: the whole store, the
// documents that match some patterns, a group of those, or their first lines.
//
// Other programs can rely on [New], and on a scope's Count, Size, Documents and Groups.
// The rest serves judou's own packages, and may change in any release.
package scope

import (
	"cmp"
	"slices"
	"sync"

	"judou/index"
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

	freqLock sync.Mutex
	freq     index.Counts // once it is known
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

// ofSpans takes over the memory of the spans.
func ofSpans(snapshot *store.Snapshot, spans []store.Span) (*Scope, error) {
	s := &Scope{Snapshot: snapshot, spans: spans[:0], Stretches: make([]Stretch, 0, len(spans))}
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

// Without returns the scope of the documents that another lacks.
func (s *Scope) Without(other *Scope) (*Scope, error) {
	excluded, err := other.Spans()
	if err != nil {
		return nil, err
	}
	return s.WithoutSpans(excluded)
}

// WithoutSpans is [Scope.Without] for all the parts of some documents.
func (s *Scope) WithoutSpans(excluded []store.Span) (*Scope, error) {
	spans, err := s.Spans()
	if err != nil {
		return nil, err
	}
	return ofSpans(s.Snapshot, store.SubtractSpans(spans, excluded))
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

// BySegment returns the stretches of each segment that has some.
func (s *Scope) BySegment() [][]Stretch { return BySegment(s.Stretches) }

// BySegment divides stretches that are in order among their segments.
func BySegment(stretches []Stretch) (lists [][]Stretch) {
	for rest := stretches; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Segment == rest[0].Segment {
			n++
		}
		lists, rest = append(lists, rest[:n:n]), rest[n:]
	}
	return lists
}

// IsSegment reports whether a stretch is all of its segment.
func (s *Scope) IsSegment(st Stretch) bool {
	return st.Start == 1 && st.End == s.Snapshot.Info(st.Segment).Len
}
