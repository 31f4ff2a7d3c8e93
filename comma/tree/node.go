// Package tree reads and writes bracketed constituency trees, as treebanks and
// the Berkeley and Stanford parsers print them.
//
// Every tree comes in one form, whatever its source: its root is a node
// labelled [Top], function tags are apart from labels, co-indexes and empty
// categories are gone, and words are as written in the text, so ( and not -LRB-.
package tree

import (
	"io"
	"math"
	"strconv"
	"strings"
)

// Top is the label of every root. It stands above the sentence's top constituent.
const Top = "TOP"

// A Node is a constituent or, if it has no children, a word with its part of speech.
type Node struct {
	Label     string   // NP, or for a word its tag
	Functions []string // function tags: SBJ for NP-SBJ-1
	Word      string   // empty for a constituent
	Children  []*Node
}

// IsLeaf reports whether n is a word.
func (n *Node) IsLeaf() bool { return len(n.Children) == 0 }

// Leaves returns the words under n from left to right. A nil tree has none.
func (n *Node) Leaves() []*Node {
	if n == nil {
		return nil
	}
	return n.appendLeaves(nil)
}

func (n *Node) appendLeaves(leaves []*Node) []*Node {
	if n.IsLeaf() {
		return append(leaves, n)
	}
	for _, child := range n.Children {
		leaves = child.appendLeaves(leaves)
	}
	return leaves
}

// Tagged returns the words under n and their parts of speech.
func (n *Node) Tagged() (words, tags []string) {
	leaves := n.Leaves()
	words, tags = make([]string, len(leaves)), make([]string, len(leaves))
	for i, leaf := range leaves {
		words[i], tags[i] = leaf.Word, leaf.Label
	}
	return words, tags
}

// A Parse is one of a parser's trees for a sentence.
type Parse struct {
	Tree *Node
	// LogProb is ln P(t | s), give or take a constant that the whole list
	// shares. It is −Inf where the parser's score was not finite.
	LogProb float64
}

// A KBest is a parser's trees for one sentence in the parser's own order, which
// need not be that of their probabilities. It is empty if the parser failed.
type KBest []Parse

// First returns the tree that the parser put first, or nil if it failed.
func (k KBest) First() *Node {
	if len(k) == 0 {
		return nil
	}
	return k[0].Tree
}

// Posteriors returns each tree's share of the list's probability, after the
// log probabilities are multiplied by sharpness: 1 takes them as they are, and
// less evens them out. Trees whose score is not finite get nothing, unless no
// tree has a finite one; then all get the same.
func (k KBest) Posteriors(sharpness float64) []float64 {
	best := math.Inf(-1)
	for _, parse := range k {
		if parse.Finite() {
			best = max(best, parse.LogProb)
		}
	}
	shares := make([]float64, len(k))
	total := 0.0
	for i, parse := range k {
		switch {
		case math.IsInf(best, -1):
			shares[i] = 1
		case parse.Finite():
			shares[i] = math.Exp(sharpness*parse.LogProb - sharpness*best)
		}
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// Finite reports whether the parser gave the tree a usable score.
func (p Parse) Finite() bool { return !math.IsInf(p.LogProb, 0) && !math.IsNaN(p.LogProb) }

// String returns the tree on one line, or (()) for nil, as parsers print a failure.
func (n *Node) String() string { return string(n.appendText(nil)) }

func (n *Node) appendText(text []byte) []byte {
	if n == nil {
		return append(text, "(())"...)
	}
	text = append(append(text, '('), n.Label...)
	for _, function := range n.Functions {
		text = append(append(text, '-'), function...)
	}
	if n.IsLeaf() {
		text = append(append(text, ' '), Escape(n.Word)...)
	}
	for _, child := range n.Children {
		text = child.appendText(append(text, ' '))
	}
	return append(text, ')')
}

// Escape returns a word as trees and parsers spell it, with -LRB- and -RRB- for its brackets. Not promised.
func Escape(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, "(", "-LRB-"), ")", "-RRB-")
}

// WriteTo writes the list as the Berkeley parser does: a score, a tab and a
// tree on each line, then a blank line.
func (k KBest) WriteTo(w io.Writer) (int64, error) {
	var text []byte
	if len(k) == 0 {
		text = append((*Node)(nil).appendText(text), '\n')
	}
	for _, parse := range k {
		if math.IsInf(parse.LogProb, -1) {
			text = append(text, "-Infinity"...)
		} else {
			text = strconv.AppendFloat(text, parse.LogProb, 'g', -1, 64)
		}
		text = append(parse.Tree.appendText(append(text, '\t')), '\n')
	}
	n, err := w.Write(append(text, '\n'))
	return int64(n), err
}
