package comma

import (
	"slices"

	"judou/comma/tree"
)

// A site is a comma's place in a tree.
type site struct {
	token     int
	stretch   int          // the one that the comma ends
	ancestors []*tree.Node // from the root down to the comma's parent
	index     int          // of the comma among its parent's children
}

// An outline is a tree with its words laid out and its commas found.
type outline struct {
	root        *tree.Node
	words, tags []string
	sites       []site
	punctuation string
	stretches   []stretch // filled in on first use
}

func outlineOf(root *tree.Node) *outline {
	o := &outline{root: root}
	if root == nil {
		return o
	}
	if root.Label != tree.Top {
		o.root = &tree.Node{Label: tree.Top, Children: []*tree.Node{root}}
	}
	o.words, o.tags = root.Tagged()
	o.punctuation = o.joinMarks()
	token, pauses := 0, 0
	var walk func(ancestors []*tree.Node)
	walk = func(ancestors []*tree.Node) {
		for i, child := range ancestors[len(ancestors)-1].Children {
			if !child.IsLeaf() {
				walk(append(ancestors, child))
				continue
			}
			if IsComma(o.words, token) {
				o.sites = append(o.sites, site{token, pauses, slices.Clone(ancestors), i})
			}
			if isPause(o.words, token) {
				pauses++
			}
			token++
		}
	}
	walk(append(make([]*tree.Node, 0, 32), o.root))
	return o
}

// absent stands for a node that is not there, so that any can be asked for its label.
var absent = &tree.Node{Label: "none"}

func nodeAt(nodes []*tree.Node, i int) *tree.Node {
	if i < 0 || i >= len(nodes) {
		return absent
	}
	return nodes[i]
}

func (s site) parent() *tree.Node      { return nodeAt(s.ancestors, len(s.ancestors)-1) }
func (s site) grandparent() *tree.Node { return nodeAt(s.ancestors, len(s.ancestors)-2) }
func (s site) before() []*tree.Node    { return s.parent().Children[:s.index] }
func (s site) after() []*tree.Node     { return s.parent().Children[s.index+1:] }

// topLevel reports whether the comma's parent is the sentence's top constituent.
func (s site) topLevel() bool { return len(s.ancestors) == 2 }

// left returns the nearest sibling before the comma that is not punctuation.
func (s site) left() *tree.Node {
	for _, sibling := range slices.Backward(s.before()) {
		if !is(sibling, "PU") {
			return sibling
		}
	}
	return absent
}

// right returns the nearest sibling after the comma that is not punctuation.
// It passes over conjunctions and adverbs, unless nothing else follows.
func (s site) right() *tree.Node {
	linker := absent
	for _, sibling := range s.after() {
		if !is(sibling, "PU", "CC", "ADVP") {
			return sibling
		}
		if linker == absent && !is(sibling, "PU") {
			linker = sibling
		}
	}
	return linker
}

func is(n *tree.Node, labels ...string) bool { return slices.Contains(labels, n.Label) }

func has(nodes []*tree.Node, labels ...string) bool {
	return slices.ContainsFunc(nodes, func(n *tree.Node) bool { return is(n, labels...) })
}

func isVerb(n *tree.Node) bool {
	return is(n, "VV", "VC", "VE", "VA", "VRD", "VSB", "VCD", "VCP", "VNV", "VPT")
}
