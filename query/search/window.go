package search

import (
	"math"

	"judou/internal/message"
	"judou/query/internal/wordscan"
	"judou/store"
)

// Sizes of a window, in words or characters on each side.
const (
	DefaultWindow = 5
	MaxWindow     = 1000
)

// A Window is the words or characters around a hit, within its line. If both sides are 0, each is DefaultWindow.
type Window struct{ Left, Right int }

// Settle checks a window, and fills in the default.
func (w *Window) Settle() error {
	if min(w.Left, w.Right) < 0 || max(w.Left, w.Right) > MaxWindow {
		return message.BadRequest("a window has 0 to %d words or characters on each side", MaxWindow)
	}
	if *w == (Window{}) {
		*w = Window{DefaultWindow, DefaultWindow}
	}
	return nil
}

// A Neighbourhood is the part of a line that the windows of some hits cover, and a little more.
type Neighbourhood struct {
	wordscan.Passage // its Marks are words or characters
	// Nearest has, for each of the Marks, the nearest hit whose window holds it, or -1. Of two, it has the
	// earlier. What overlaps a hit is in no window. Distance is 1 beside that hit.
	Nearest, Distance []int
}

// EachNeighbourhood visits those of some hits. Their units are the words of text or, if that is nil, characters.
func (w Window) EachNeighbourhood(hits *Hits, snapshot *store.Snapshot, text *wordscan.Text, visit func(*Neighbourhood)) error {
	s := wordscan.Characters(snapshot, hits.Segment)
	var err error
	if text != nil && len(hits.Starts) > 0 {
		s, err = text.Segment(hits.Segment)
	}
	var n Neighbourhood
	first, from, to := 0, 0, 0 // the hits from first on have these bounds
	for i := 0; i <= len(hits.Starts) && err == nil; i++ {
		start, end := math.MaxInt, 0
		if i < len(hits.Starts) {
			start, end, err = s.Around(int(hits.Starts[i]), hits.End(i), w.Left, w.Right)
		}
		if start >= to && i > 0 && err == nil {
			if err = n.Read(s, from, to, text.HasTags()); err == nil {
				w.measure(&n, hits, first, i)
				visit(&n)
			}
		}
		if start >= to {
			first, from = i, start
		}
		to = max(to, end)
	}
	return err
}

// measure finds the nearest of the hits from i up to last.
func (w Window) measure(n *Neighbourhood, hits *Hits, i, last int) {
	n.Nearest, n.Distance = n.Nearest[:0], n.Distance[:0]
	for range n.Marks {
		n.Nearest, n.Distance = append(n.Nearest, -1), append(n.Distance, math.MaxInt)
	}
	for first := 0; i < last; i++ {
		for first < len(n.Marks) && n.Marks[first].End <= hits.Starts[i] {
			first++
		}
		end := first
		for ; end < len(n.Marks) && int(n.Marks[end].Start) < hits.End(i); end++ {
			n.Nearest[end], n.Distance[end] = -1, 0
		}
		for k := max(0, first-w.Left); k < min(len(n.Marks), end+w.Right); k++ {
			if distance := max(first-k, k+1-end); distance > 0 && distance < n.Distance[k] {
				n.Nearest[k], n.Distance[k] = i, distance
			}
		}
	}
}
