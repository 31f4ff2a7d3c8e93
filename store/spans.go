package store

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/parallel"
)

// A Span is the parts of a segment from one up to another. A list of spans is by
// segment and position, and none is empty or overlaps another.
type Span struct{ Segment, From, To int }

// Span returns that of the one part.
func (p Place) Span() Span { return Span{p.Segment, p.Part, p.Part + 1} }

// Bounds returns where the span's text starts and ends.
func (s Span) Bounds(t *index.PartTable) (start, end int) {
	start, _ = t.Bounds(s.From)
	_, end = t.Bounds(s.To - 1)
	return start, end
}

func (s Span) place(t *index.PartTable, part int) Place {
	start, end := t.Bounds(part)
	return Place{s.Segment, part, start, end}
}

// AppendSpan appends a span that starts no sooner than the last, and joins the two if they touch.
func AppendSpan(spans []Span, next Span) []Span {
	if n := len(spans); n > 0 && spans[n-1].Segment == next.Segment && spans[n-1].To >= next.From {
		spans[n-1].To = max(spans[n-1].To, next.To)
		return spans
	}
	return append(spans, next)
}

// JoinSpans makes a list of spans, in place, out of some that are in any order and may overlap.
func JoinSpans(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(a.Segment-b.Segment, a.From-b.From) })
	joined := spans[:0]
	for _, span := range spans {
		joined = AppendSpan(joined, span)
	}
	return joined
}

// SubtractSpans returns the parts of one list that another lacks.
func SubtractSpans(spans, excluded []Span) (kept []Span) {
	for _, rest := range spans {
		for ; len(excluded) > 0 && cmp.Or(excluded[0].Segment-rest.Segment, excluded[0].From-rest.To) < 0; excluded = excluded[1:] {
			gap := excluded[0]
			if gap.Segment < rest.Segment {
				continue
			}
			if gap.From > rest.From {
				kept = append(kept, Span{rest.Segment, rest.From, gap.From})
			}
			if rest.From = max(rest.From, gap.To); gap.To > rest.To {
				break // it may reach the next span too
			}
		}
		if rest.From < rest.To {
			kept = append(kept, rest)
		}
	}
	return kept
}

// EachTable visits the table of each segment that has some of the spans, with those. Damage that visit meets is an error.
func (s *Snapshot) EachTable(spans []Span, visit func(*index.PartTable, []Span)) error {
	return parallel.Guard(func() error {
		for len(spans) > 0 {
			segment := spans[0].Segment
			t, err := s.segments[segment].PartTable()
			if err != nil {
				return err
			}
			n, _ := slices.BinarySearchFunc(spans, segment+1, func(span Span, segment int) int { return span.Segment - segment })
			visit(t, spans[:n])
			spans = spans[n:]
		}
		return nil
	})
}

// EachPart visits each part in some spans, with the table of its segment.
func (s *Snapshot) EachPart(spans []Span, visit func(*index.PartTable, Place)) error {
	return s.EachTable(spans, func(t *index.PartTable, spans []Span) {
		for _, span := range spans {
			for part := span.From; part < span.To; part++ {
				visit(t, span.place(t, part))
			}
		}
	})
}

// spansOfEach joins what pick returns for all the parts of each segment. It calls pick from
// several goroutines. Beside an error, it returns the spans of the segments that it could read.
func (s *Snapshot) spansOfEach(pick func(t *index.PartTable, all Span) ([]Span, error)) ([]Span, error) {
	bySegment, errs := make([][]Span, len(s.segments)), make([]error, len(s.segments))
	_ = parallel.Each(context.Background(), len(s.segments), func(_, i int) error { // errors are kept, to go on past them
		errs[i] = parallel.Guard(func() error {
			t, err := s.segments[i].PartTable()
			if err == nil {
				bySegment[i], err = pick(t, Span{i, 0, t.Len()})
			}
			return err
		})
		return nil
	})
	return slices.Concat(bySegment...), cmp.Or(errs...)
}

// Classify cuts the spans of one segment into pieces whose parts have the same [Value] for
// a key, and visits each with its class. It seldom asks classOf about two parts that are alike.
// With no key, the class may depend on any of a document's attributes.
func Classify[C comparable](t *index.PartTable, spans []Span, key string, classOf func(part int) C, visit func(Span, C)) {
	type answer struct {
		class C
		known bool
	}
	var bySet []answer
	classOfSet := func(set uint32, part int) C {
		if bySet == nil {
			bySet = make([]answer, t.AttributeSets())
		}
		if !bySet[set].known {
			bySet[set] = answer{classOf(part), true}
		}
		return bySet[set].class
	}
	byPrefix := func(span Span, slashes int) {
		t.Bisect(span.From, span.To, func(r index.FileRange) bool {
			isOne := r.OneFile || strings.Count(r.Prefix, "/") >= slashes
			if isOne {
				visit(Span{span.Segment, r.From, r.To}, classOf(r.From))
			}
			return isOne
		})
	}
	isFolderOfPath := key == "folder" && !slices.Contains(t.MetaKeys(), key)
	for _, span := range spans {
		switch {
		case isFolderOfPath:
			byPrefix(span, 2)
		case key == "doc" || key == "folder":
			for part := span.From; part < span.To; part++ {
				visit(Span{span.Segment, part, part + 1}, classOf(part))
			}
		case t.AttributeSets() == 1:
			visit(span, classOfSet(0, span.From))
		case key == "collection":
			byPrefix(span, 1)
		default:
			sets := t.AttributeSetsOf(span.From, span.To)
			for from, to := 0, 0; from < len(sets); from = to {
				class := classOfSet(sets[from], span.From+from)
				for to < len(sets) && bySet[sets[to]] == (answer{class, true}) {
					to++
				}
				visit(Span{span.Segment, span.From + from, span.From + to}, class)
			}
		}
	}
}

// keep returns those of one segment's spans that pass a test, which depends on a key as in [Classify].
func keep(t *index.PartTable, spans []Span, key string, test func(part int) bool) (kept []Span) {
	Classify(t, spans, key, test, func(span Span, passes bool) {
		if passes {
			if len(kept) == cap(kept) { // append would grow a long list by only a quarter
				kept = slices.Grow(kept, len(kept))
			}
			kept = AppendSpan(kept, span)
		}
	})
	return kept
}

// A verdict says which parts of a range pass a test.
type verdict int

const (
	noParts verdict = iota
	someParts
	allParts
)

// keepByName returns the parts of a span that pass a test of their names. It spares
// the test for the ranges that judge can decide from what their files' names start with.
func keepByName(t *index.PartTable, span Span, judge func(index.FileRange) verdict, test func(part int) bool) (kept []Span) {
	const fewParts = 16 // which are sooner tested than halved
	t.Bisect(span.From, span.To, func(r index.FileRange) bool {
		switch judge(r) {
		case allParts:
			kept = AppendSpan(kept, Span{span.Segment, r.From, r.To})
		case someParts:
			if !r.OneFile && r.To-r.From > fewParts {
				return false
			}
			for part := r.From; part < r.To; part++ {
				if test(part) {
					kept = AppendSpan(kept, Span{span.Segment, part, part + 1})
				}
			}
		}
		return true
	})
	return kept
}

// Named returns the parts of the documents that have one of the names, or whose file has.
func (s *Snapshot) Named(names iter.Seq[string]) ([]Span, error) {
	if len(s.segments) == 0 { // which spares a first ingest the sort
		return nil, nil
	}
	sorted := slices.Sorted(names)
	if len(sorted) == 0 {
		return nil, nil
	}
	has := func(name []byte) bool {
		_, found := slices.BinarySearch(sorted, blob.String(name))
		return found
	}
	return s.spansOfEach(func(t *index.PartTable, all Span) ([]Span, error) {
		return keepByName(t, all, func(r index.FileRange) verdict {
			switch i, found := slices.BinarySearch(sorted, r.Prefix); {
			case found && r.OneFile:
				return allParts
			case i < len(sorted) && strings.HasPrefix(sorted[i], r.Prefix):
				return someParts
			}
			return noParts
		}, func(part int) bool { return has(t.Source(part)) || has(t.Name(part)) }), nil
	})
}
