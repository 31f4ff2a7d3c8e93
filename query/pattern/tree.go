// Package pattern parses search patterns into syntax trees. It knows no corpus:
// package search evaluates the trees, and docs/patterns.md describes the language.
//
// Other programs can rely on [Error] and [Syntax]. The trees may change in any release.
package pattern

import "iter"

// A Node is a part of a pattern: one of the types below.
type Node interface{ isNode() }

// Unbounded is the Max of a [Repeat] or a [Gap] that has no upper bound.
const Unbounded = -1

type (
	// A Char matches one folded character.
	Char rune

	// A Set matches one character of its Ranges or Classes or, if Not, any other but a break.
	Set struct {
		Ranges  []Range
		Classes []Class
		Not     bool
	}

	// A Sequence matches its nodes one after another.
	Sequence []Node

	// A Choice matches the first of its nodes that lets the whole pattern match.
	Choice []Node

	// A Repeat matches Node as often as it can, from Min to Max times.
	Repeat struct {
		Node     Node
		Min, Max int
	}

	// A Gap skips as few characters as it can, from Min to Max, within a sentence or a clause.
	Gap struct {
		Min, Max int
		Clause   bool
	}

	// EitherOrder matches A, Gap and B or, failing that, B, Gap and A.
	EitherOrder struct {
		A, B Node
		Gap  Gap
	}

	// A Look takes no text. It asks that Node follow, or precede if Behind, or that it Not do so.
	Look struct {
		Node        Node
		Behind, Not bool
	}

	// A Boundary takes no text, and matches at one kind of place.
	Boundary uint8

	// A Variable, from 'A' to 'Z', matches the same Han character each time, and
	// not that of another variable.
	Variable byte

	// A Group is a pair of parentheses, numbered from 1 by its opening.
	Group struct {
		Node   Node
		Number int
	}

	// A Reference matches the text that the group of this number last matched.
	Reference int

	// A Word matches one whole word, gold or predicted. If Node is not nil, it must
	// match all of the word. If there are Tags, the word must have one, and may also be
	// a compound or an entity. A tag may be the name of a class, or a prefix that ends in *.
	Word struct {
		Node    Node
		Tags    []string
		NotNode bool // Node must not match the word
		NotTags bool // the word must have none of the Tags, and is no compound or entity
	}
)

// The kinds of boundary.
const (
	LineStart    Boundary = iota
	LineEnd               // before the line's "\n"
	SIBoundary            // the edge of a piece of the split
	WordBoundary          // the edge of a word of segmented text
)

// A Range is the folded characters from First to Last.
type Range struct{ First, Last rune }

// A Class is a named set of characters.
type Class string

// The classes.
const (
	Han   Class = "han"
	Punct Class = "punct"
	Digit Class = "digit"
	Latin Class = "latin"
	Other Class = "other" // no break, punctuation, digit or Latin letter
	Space Class = "space" // horizontal white space
)

func (Char) isNode()        {}
func (Set) isNode()         {}
func (Sequence) isNode()    {}
func (Choice) isNode()      {}
func (Repeat) isNode()      {}
func (Gap) isNode()         {}
func (EitherOrder) isNode() {}
func (Look) isNode()        {}
func (Boundary) isNode()    {}
func (Variable) isNode()    {}
func (Group) isNode()       {}
func (Reference) isNode()   {}
func (Word) isNode()        {}

// Orders returns the choice that e stands for.
func (e EitherOrder) Orders() Choice {
	return Choice{Sequence{e.A, e.Gap, e.B}, Sequence{e.B, e.Gap, e.A}}
}

// Children returns the nodes directly under n.
func Children(n Node) []Node {
	switch n := n.(type) {
	case Sequence:
		return n
	case Choice:
		return n
	case EitherOrder:
		return []Node{n.A, n.Gap, n.B}
	case Repeat:
		return []Node{n.Node}
	case Look:
		return []Node{n.Node}
	case Group:
		return []Node{n.Node}
	case Word:
		if n.Node != nil {
			return []Node{n.Node}
		}
	}
	return nil
}

// Walk yields a node and all those under it.
func Walk(root Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for rest := []Node{root}; len(rest) > 0 && yield(rest[0]); {
			rest = append(rest[1:], Children(rest[0])...)
		}
	}
}

// canBeEmpty reports whether n might match while taking no text.
func canBeEmpty(n Node) bool {
	switch n := n.(type) {
	case Look, Boundary:
		return true
	case Gap:
		return n.Min == 0
	case Repeat:
		return n.Min == 0 || canBeEmpty(n.Node)
	case Choice:
		for _, option := range n {
			if canBeEmpty(option) {
				return true
			}
		}
	case Sequence, EitherOrder, Group:
		for _, child := range Children(n) {
			if !canBeEmpty(child) {
				return false
			}
		}
		return true
	}
	return false
}

func oneOf(nodes []Node) Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return Choice(nodes)
}
