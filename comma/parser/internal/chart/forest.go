package chart

import (
	"cmp"
	"slices"
)

type kind uint8

const (
	noItem kind = iota
	rootItem
	childItem
	manyItem
	someItem
	openItem
)

// An item's state is a class, for a childItem.
type item struct {
	kind        kind
	state, i, j uint16
}

func newItem(k kind, state, i, j int) item { return item{k, uint16(state), uint16(i), uint16(j)} }

// An edge is one way to build an item from at most two others.
type edge struct {
	from  [2]item
	label int     // of a childItem
	score float64 // its own, and those of the items that it is built from
}

// A forest reads a filled chart from the top down.
type forest struct {
	*Chart
	value func(item) float64
	known map[item][]edge
}

func (v *items) get(it item) float32 {
	at := Span(int(it.i), int(it.j))
	switch {
	case it.kind == manyItem:
		return v.many.Row(at)[it.state]
	case it.kind == someItem:
		return v.some.Row(at)[it.state]
	case it.kind == openItem:
		return v.open.Row(at)[it.state]
	case it.state == Transparent && it.j == it.i+1:
		return v.skip[it.i]
	}
	return v.child.Row(at)[it.state]
}

// edges returns the possible ways to build an item, best first.
func (f *forest) edges(it item) []edge {
	edges, ok := f.known[it]
	if ok {
		return edges
	}
	f.eachEdge(it, func(label int, own float32, a, b item) {
		e := edge{[2]item{a, b}, label, float64(own)}
		for _, from := range e.from {
			if from.kind != noItem {
				e.score += f.value(from)
			}
		}
		if e.score > impossible/2 {
			edges = append(edges, e)
		}
	})
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(b.score, a.score) })
	f.known[it] = edges
	return edges
}

// eachEdge spells out the recurrences that New and viterbi compute in bulk.
func (c *Chart) eachEdge(it item, add func(label int, score float32, a, b item)) {
	i, j, state := int(it.i), int(it.j), int(it.state)
	class, first, none := state%Children, state-state%Children, item{}
	switch {
	case it.kind == rootItem:
		for class := range Children {
			add(0, 0, newItem(childItem, class, i, j), none)
		}
	case it.kind == childItem && j == i+1:
		for l, leaf := range c.grammar.Leaves {
			if leaf == class {
				add(l, c.scores.Leaves.Row(i)[l], none, none)
			}
		}
	case it.kind == childItem:
		for l, label := range c.grammar.Phrases {
			if label.Child != class {
				continue
			}
			for last := range Children {
				s := label.parent(j-i == c.words)*Children + last
				add(l, c.scores.Spans.Row(Span(i, j))[l]+c.scores.Fences.Row(j)[ends+s], newItem(manyItem, s, i, j), none)
			}
		}
	case it.kind == someItem:
		add(0, c.scores.Fences.Row(i)[first*Children+class], newItem(childItem, class, i, j), none)
		if j > i+1 {
			add(0, 0, newItem(manyItem, state, i, j), none)
		}
	case it.kind == openItem:
		for s := first; s < first+Children; s++ {
			add(0, c.scores.Fences.Row(j)[s*Children+class], newItem(someItem, s, i, j), none)
		}
	case it.kind == manyItem:
		add(0, c.scores.Fences.Row(j - 1)[state*Children], newItem(someItem, state, i, j-1), newItem(childItem, Transparent, j-1, j))
		for k := i + 1; k < j && class != Transparent; k++ {
			add(0, 0, newItem(openItem, state, i, k), newItem(childItem, class, k, j))
		}
	}
}

// build makes the tree that follows from choosing an edge for each item, in
// depth-first order.
func (f *forest) build(choose func([]edge) int) *Node {
	var walk func(it item, parent *Node)
	walk = func(it item, parent *Node) {
		edges := f.edges(it)
		e := edges[choose(edges)]
		if it.kind == childItem {
			node := &Node{Label: e.label, Start: int(it.i), End: int(it.j)}
			parent.Children = append(parent.Children, node)
			parent = node
		}
		for _, from := range e.from {
			if from.kind != noItem {
				walk(from, parent)
			}
		}
	}
	var top Node
	walk(newItem(rootItem, 0, 0, f.words), &top)
	return top.Children[0]
}
