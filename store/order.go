package store

import (
	"cmp"
	"container/heap"
	"iter"
	"sort"

	"judou/index"
)

// InOrder yields the parts of some spans in the order of [Snapshot.Documents], as spans with
// their tables. It merges the runs that are in order, and so reads the names of few parts.
// Range over it under parallel.Guard.
func (s *Snapshot) InOrder(spans []Span) (iter.Seq2[*index.PartTable, Span], error) {
	var runs runHeap
	err := s.EachTable(spans, func(t *index.PartTable, spans []Span) {
		for _, span := range spans {
			for span.From < span.To {
				end := min(span.To, t.RunEnd(span.From))
				runs = append(runs, &run{Span{span.Segment, span.From, end}, t, t.Key(span.From)})
				span.From = end
			}
		}
	})
	return func(yield func(*index.PartTable, Span) bool) {
		for heap.Init(&runs); len(runs) > 0; {
			r := heap.Pop(&runs).(*run)
			end := r.To
			if len(runs) > 0 && r.table.Key(end-1).Compare(runs[0].first) > 0 {
				end = r.From + sort.Search(r.To-r.From, func(i int) bool { return r.table.Key(r.From+i).Compare(runs[0].first) > 0 })
			}
			if !yield(r.table, Span{r.Segment, r.From, end}) {
				return
			}
			if end < r.To {
				r.From, r.first = end, r.table.Key(end)
				heap.Push(&runs, r)
			}
		}
	}, err
}

// A run is a span whose parts are in order.
type run struct {
	Span
	table *index.PartTable
	first index.PartKey
}

type runHeap []*run

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)   { *h = append(*h, r.(*run)) }

func (h runHeap) Less(i, j int) bool {
	return cmp.Or(h[i].first.Compare(h[j].first), h[i].Segment-h[j].Segment) < 0
}

func (h *runHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
