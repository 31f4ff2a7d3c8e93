package parser

import (
	"slices"
	"strings"

	"judou/comma/parser/internal/chart"
	"judou/comma/tree"
	"judou/internal/dictionary"
	"judou/internal/nn"
)

const (
	maxPhraseLabels = 32
	maxLeafLabels   = 1024
	maxTags         = 512
	maxChain        = 8
	chainSeparator  = " "
)

// A grammar lists the labels that the parser can give. A label is a chain of
// nodes with one child each, from the top down, such as "IP VP". A leaf's chain
// ends in its tag.
type grammar struct {
	chart.Grammar
	phrases, leaves dictionary.Vocabulary
	tags            []int // of each leaf label
	tagCount        int
}

func newGrammar(phrases, leaves []string) *grammar {
	g := &grammar{phrases: dictionary.NewVocabulary(phrases), leaves: dictionary.NewVocabulary(leaves)}
	for _, label := range phrases {
		chain := strings.Split(label, chainSeparator)
		l := chart.Label{Child: childClass(chain[0], false), Parent: parentClass(chain[len(chain)-1])}
		l.Root = l.Parent
		if len(chain) == 1 {
			l.Root = chart.Top
		}
		g.Phrases = append(g.Phrases, l)
	}
	var tags []string
	for _, label := range leaves {
		chain := strings.Split(label, chainSeparator)
		tag := chain[len(chain)-1]
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
		g.Leaves, g.tags = append(g.Leaves, childClass(chain[0], true)), append(g.tags, slices.Index(tags, tag))
	}
	g.tagCount = len(tags)
	return g
}

// childClass keeps apart the siblings that decide a comma's class.
func childClass(label string, leaf bool) int {
	switch label {
	case "PU", "CC", "ADVP":
		if leaf {
			return chart.Transparent
		}
	case "IP":
		return 1
	case "VP":
		return 2
	case "NP":
		return 3
	case "CP":
		return 4
	case "PP", "LCP":
		return 5
	case "VV", "VC", "VE", "VA", "VRD", "VSB", "VCD", "VCP", "VNV", "VPT", "AS":
		return 6
	}
	return 7
}

func parentClass(label string) int {
	if i := slices.Index([]string{"IP", "VP", "NP", "CP"}, label); i >= 0 {
		return 1 + i
	}
	return chart.Parents - 1
}

// chainFrom follows only children down from n.
func chainFrom(n *tree.Node) (chain []string, bottom *tree.Node) {
	for chain = []string{n.Label}; len(n.Children) == 1; chain = append(chain, n.Label) {
		n = n.Children[0]
	}
	return chain, n
}

// topOf returns the sentence's top constituent.
func topOf(root *tree.Node) *tree.Node {
	switch {
	case root.Label != tree.Top || root.IsLeaf():
		return root
	case len(root.Children) == 1:
		return root.Children[0]
	}
	return &tree.Node{Label: "FRAG", Children: root.Children}
}

// learnGrammar keeps every tag, and the commonest chains.
func learnGrammar(trees []*tree.Node) (g *grammar, tags int) {
	phrases, leaves, tagged := map[string]int{}, map[string]int{}, map[string]int{}
	var count func(n *tree.Node)
	count = func(n *tree.Node) {
		chain, bottom := chainFrom(n)
		label := strings.Join(chain[max(0, len(chain)-maxChain):], chainSeparator)
		switch {
		case !bottom.IsLeaf():
			phrases[label]++
		case len(chain) > 1:
			leaves[label]++
			fallthrough
		default:
			tagged[bottom.Label]++
		}
		for _, child := range bottom.Children {
			count(child)
		}
	}
	for _, t := range trees {
		count(topOf(t))
	}
	bare := dictionary.Commonest(tagged, 1, maxTags)
	chains := dictionary.Commonest(leaves, 1+min(len(trees)/1000, 3), maxLeafLabels-len(bare))
	return newGrammar(dictionary.Commonest(phrases, 1, maxPhraseLabels), append(bare, chains...)), len(tagged)
}

// nearest returns the label most like the chain, or −1.
func nearest(v *dictionary.Vocabulary, chain []string, leaf bool) int {
	top, bottom := chain[0], chain[len(chain)-1]
	alone := top
	if leaf {
		alone = bottom
	}
	for _, label := range []string{strings.Join(chain, chainSeparator), top + chainSeparator + bottom, alone, bottom} {
		if n := v.Number(label); n > 0 {
			return n - 1
		}
	}
	return -1
}

// encode returns the nearest tree that the grammar can make. A phrase with no
// label near its own is replaced by its children.
func (g *grammar) encode(root *tree.Node) *chart.Node {
	words := 0
	var walk func(n *tree.Node) []*chart.Node
	walk = func(n *tree.Node) []*chart.Node {
		chain, bottom := chainFrom(n)
		if bottom.IsLeaf() {
			words++
			return []*chart.Node{{Label: nearest(&g.leaves, chain, true), Start: words - 1, End: words}}
		}
		node := &chart.Node{Label: nearest(&g.phrases, chain, false), Start: words}
		for _, child := range bottom.Children {
			node.Children = append(node.Children, walk(child)...)
		}
		node.End = words
		if node.Label < 0 {
			return node.Children
		}
		return []*chart.Node{node}
	}
	nodes := walk(topOf(root))
	if len(nodes) > 1 {
		return &chart.Node{End: words, Children: nodes}
	}
	return nodes[0]
}

func (g *grammar) decode(n *chart.Node, words []string) *tree.Node {
	node, labels := &tree.Node{}, g.phrases.Keys
	if n.Children == nil {
		node.Word, labels = words[n.Start], g.leaves.Keys
	} else {
		node.Children = make([]*tree.Node, len(n.Children))
	}
	for i, child := range n.Children {
		node.Children[i] = g.decode(child, words)
	}
	for chain := labels[n.Label]; ; node = (&tree.Node{Children: []*tree.Node{node}}) {
		cut := strings.LastIndex(chain, chainSeparator)
		node.Label = chain[cut+1:]
		if cut < 0 {
			return node
		}
		chain = chain[:cut]
	}
}

func padded(n int) int { return (n + nn.Block - 1) / nn.Block * nn.Block }
