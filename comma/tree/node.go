// Package tree reads and writes bracketed constituency trees, as treebanks and
// the Berkeley and Stanford parsers print them.
//
// Every tree comes in one form, whatever its source: its root is a node
// labelled [Top], function tags are apart from labels, co-indexes and empty
// categories are gone, and words are as written in the text, so ( and not -LRB-.
package tree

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
