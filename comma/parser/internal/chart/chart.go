// Package chart turns scores into a probability distribution over trees: a
// conditional random field, with exact sums, K-best lists and samples.
//
// A tree's score adds up a score for each word's leaf label, for each phrase's
// label over its span, and for each step from one child of a phrase to the
// next. A step's score depends on where it happens, and on the coarse classes
// of the parent and of the two children. Marks and other Transparent leaves are
// stepped over, so the step after a comma sees the phrases on both sides of it.
//
// For each span, the chart has four kinds of item. A state is a parent's class
// with the class of its latest child.
//
//	child[class]  a finished phrase or leaf
//	many[state]   two or more children of an unfinished phrase
//	some[state]   one or more of them
//	open[state]   some, with the step to the next child taken
//
// Time is cubic in the number of words, and memory quadratic.
package chart

import "judou/internal/nn"

// Classes of parents are below Parents, and those of children below Children.
const (
	Parents  = 6
	Children = 8

	// Top is the class of a parent that is the whole sentence.
	Top = 0
	// Transparent is the class of a leaf that leaves the state as it is. As the
	// class of a latest child, it means that there is none yet.
	Transparent = 0

	states = Parents * Children
	ends   = states * Children
	// FenceScores is the number of scores at each gap between words: one for
	// each state and next child, then one for ending a phrase in each state.
	FenceScores = ends + states
)

// A Label gives a phrase label's classes: as a child, as a parent, and as the
// parent that spans the sentence.
type Label struct{ Child, Parent, Root int }

// A Grammar holds the classes of the labels.
type Grammar struct {
	Phrases []Label
	Leaves  []int // each leaf label's class as a child
}

// Scores hold a number for every part that a tree of one sentence may have.
type Scores struct {
	Leaves nn.Matrix // by word and leaf label
	Spans  nn.Matrix // by Span and phrase label
	Fences nn.Matrix // by gap, from 0 before the first word
}

// Span numbers the span of words i to j−1. Span(0, n+1) spans fit in n words.
func Span(i, j int) int { return j*(j-1)/2 + i }

// Parts lists the three matrices.
func (s Scores) Parts() [3]nn.Matrix { return [3]nn.Matrix{s.Leaves, s.Spans, s.Fences} }

// Zeros returns zero scores of the same sizes.
func (s Scores) Zeros(a *nn.Arena) Scores {
	like := func(m nn.Matrix) nn.Matrix { return a.Matrix(m.Rows, m.Cols) }
	return Scores{like(s.Leaves), like(s.Spans), like(s.Fences)}
}

// A Node is a leaf, or a phrase of two or more children, over words Start to End−1.
type Node struct {
	Label, Start, End int
	Children          []*Node
}

func (g *Grammar) class(n *Node) int {
	if n.Children == nil {
		return g.Leaves[n.Label]
	}
	return g.Phrases[n.Label].Child
}

func (l Label) parent(whole bool) int {
	if whole {
		return l.Root
	}
	return l.Parent
}

// EachPart calls f with the place in s of every part of the tree.
func (g *Grammar) EachPart(s Scores, n *Node, f func(*float32)) {
	if n.Children == nil {
		f(&s.Leaves.Row(n.Start)[n.Label])
		return
	}
	f(&s.Spans.Row(Span(n.Start, n.End))[n.Label])
	first := g.Phrases[n.Label].parent(n.End-n.Start == s.Leaves.Rows) * Children
	state := first
	for _, child := range n.Children {
		class := g.class(child)
		f(&s.Fences.Row(child.Start)[state*Children+class])
		if class != Transparent {
			state = first + class
		}
		g.EachPart(s, child, f)
	}
	f(&s.Fences.Row(n.End)[ends+state])
}

// items holds a value for every item, by Span and state. A child's value is
// repeated for each parent, to line up with the states. Its Transparent place
// is unused: skip holds that, by word.
type items struct {
	child, many, some, open nn.Matrix
	skip                    []float32
}

func newItems(a *nn.Arena, words int) items {
	table := func() nn.Matrix { return a.Matrix(Span(0, words+1), states) }
	return items{table(), table(), table(), table(), a.Matrix(1, words).Data}
}

// firstParent is the least class of a parent that starts at word i.
func firstParent(i int) int {
	if i == 0 {
		return Top
	}
	return Top + 1
}

func repeatForParents(child []float32) {
	for p := 1; p < Parents; p++ {
		*(*[Children]float32)(child[p*Children:]) = [Children]float32(child)
	}
}
