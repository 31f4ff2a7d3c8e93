package chart

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"judou/internal/nn"
)

// A detour takes the edge of some rank at the choice numbered at, after the
// detours before it. Every other choice takes its best edge.
type detour struct {
	before   *detour
	at, rank int
	loss     float64 // against the best tree
}

// Best returns the k most probable trees, best first, or all if there are fewer.
//
// Each tree is a list of detours. Its one predecessor, which is no worse, has
// the last detour a rank lower. So a tree needs queueing only once that
// predecessor is taken.
func (c *Chart) Best(k int) []*Node {
	best := c.viterbi()
	f := forest{c, func(it item) float64 { return float64(best.get(it)) }, map[item][]edge{}}
	var trees []*Node
	for queue := []*detour{{}}; len(queue) > 0 && len(trees) < k; {
		last := queue[0]
		queue = queue[1:]
		var path []*detour
		for d := last; d != nil; d = d.before {
			path = append(path, d)
		}
		at, room := 0, k-len(trees)-1
		trees = append(trees, f.build(func(edges []edge) (rank int) {
			for len(path) > 0 && path[len(path)-1].at == at {
				rank, path = path[len(path)-1].rank, path[:len(path)-1]
			}
			if at >= last.at && rank+1 < len(edges) {
				loss := last.loss + edges[rank].score - edges[rank+1].score
				if place := sort.Search(len(queue), func(i int) bool { return queue[i].loss > loss }); place < room {
					queue = slices.Insert(queue, place, &detour{last, at, rank + 1, loss})
					queue = queue[:min(len(queue), room)]
				}
			}
			at++
			return rank
		}))
	}
	return trees
}

// Sample draws n trees, each with its probability.
func (c *Chart) Sample(n int, rng *rand.Rand) []*Node {
	f := forest{c, func(it item) float64 {
		return math.Log(float64(c.sums.get(it))) + math.Ln2*float64(c.power[Span(int(it.i), int(it.j))])
	}, map[item][]edge{}}
	totals := map[*edge]float64{}
	trees := make([]*Node, n)
	for t := range trees {
		trees[t] = f.build(func(edges []edge) int {
			total, ok := totals[&edges[0]]
			if !ok {
				for _, e := range edges {
					total += math.Exp(e.score - edges[0].score)
				}
				totals[&edges[0]] = total
			}
			left := rng.Float64()*total - 1
			rank := 0
			for left > 0 && rank+1 < len(edges) {
				rank++
				left -= math.Exp(edges[rank].score - edges[0].score)
			}
			return rank
		})
	}
	return trees
}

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

// impossible is the score of an item that cannot be built. Sums of it stay finite.
const impossible = -1e30

// viterbi returns the score of the best way to build each item.
func (c *Chart) viterbi() *items {
	v := newItems(c.arena, c.words)
	for _, m := range []nn.Matrix{v.child, v.many, v.some, v.open} {
		nn.Clamp(m.Data, impossible, impossible)
	}
	for j := 1; j <= c.words; j++ {
		for i := j - 1; i >= 0; i-- {
			at := Span(i, j)
			child, some, open := v.child.Row(at), v.some.Row(at), v.open.Row(at)
			if j == i+1 {
				for l, class := range c.grammar.Leaves {
					child[class] = max(child[class], c.scores.Leaves.Row(i)[l])
				}
			} else {
				c.bestPhrase(&v, i, j)
			}
			for p := firstParent(i); p < Parents; p++ {
				nn.MaxSum(some[p*Children:][:Children], c.scores.Fences.Row(i)[p*Children*Children:], child)
			}
			if j == i+1 {
				v.skip[i], child[Transparent] = child[Transparent], impossible
			}
			repeatForParents(child)
			steps := c.scores.Fences.Row(j)
			for s, w := range some {
				nn.MaxSum(open[s-s%Children:][:Children], steps[s*Children:], []float32{w, w, w, w, w, w, w, w})
			}
		}
	}
	return &v
}

func (c *Chart) bestPhrase(v *items, i, j int) {
	at := Span(i, j)
	child, many := v.child.Row(at), v.many.Row(at)
	steps, end := c.scores.Fences.Row(j-1), c.scores.Fences.Row(j)[ends:]
	for s, w := range v.some.Row(Span(i, j-1)) {
		many[s] = max(impossible, w+steps[s*Children]+v.skip[j-1])
	}
	for k := i + 1; k < j; k++ {
		nn.MaxSum(many, v.open.Row(Span(i, k)), v.child.Row(Span(k, j)))
	}
	var done [Parents]float32
	for s, w := range many {
		w += end[s]
		if s%Children == 0 || w > done[s/Children] {
			done[s/Children] = w
		}
	}
	scores := c.scores.Spans.Row(at)
	for l, label := range c.grammar.Phrases {
		if w := scores[l] + done[label.parent(j-i == c.words)]; w > child[label.Child] {
			child[label.Child] = w
		}
	}
	copy(v.some.Row(at), many)
}
