package comma

import (
	"slices"

	"judou/comma/tree"
)

// ruleClass returns the class that the comma's syntactic pattern gives it.
func (s site) ruleClass() Class {
	p, l, r := s.parent(), s.left(), s.right()
	clauses := is(l, "IP") && is(r, "IP")
	switch {
	case l == absent || r == absent:
		return Other
	case isAdverbialClause(l) || isAdverbialClause(r) && is(l, "IP", "VP") && !s.mainClauseFollows():
		return Adj
	case is(p, "VP") && slices.ContainsFunc(s.before(), isVerb) && is(r, "IP", "CP") && !is(l, "IP", "CP"):
		return Comp
	case clauses && s.topLevel():
		return SB
	case clauses && s.inObject():
		return SentObj
	case clauses:
		return CoordIP
	case is(l, "VP") && is(r, "VP"):
		return CoordVP
	case is(p, "IP", "VP") && (isSubordinate(l) || is(l, "IP") && !is(r, "VP") && has(s.after(), "VP")):
		return Adj
	}
	return Other
}

// inObject reports whether the comma's parent, or the parent of its clause, is
// a verb phrase that starts with its verb.
func (s site) inObject() bool {
	phrase := s.parent()
	if is(phrase, "IP") {
		phrase = s.grandparent()
	}
	return is(phrase, "VP") && isVerb(phrase.Children[0])
}

func (s site) mainClauseFollows() bool {
	return slices.ContainsFunc(s.after(), func(n *tree.Node) bool { return is(n, "IP", "VP") && !isAdverbialClause(n) })
}

// isSubordinate reports whether n is a CP, or a PP or LCP over a clause.
func isSubordinate(n *tree.Node) bool { return is(n, "CP") || overClause(n) }

func overClause(n *tree.Node) bool {
	return is(n, "PP", "LCP") && (has(n.Children, "IP", "CP") || slices.ContainsFunc(n.Children, overClause))
}

// isAdverbialClause reports whether function tags mark n as an adverbial clause.
func isAdverbialClause(n *tree.Node) bool {
	return slices.ContainsFunc(n.Functions, func(tag string) bool {
		return slices.Contains([]string{"ADV", "CND", "PRP", "MNR", "TMP", "LOC", "EXT", "BNF", "DIR"}, tag)
	}) && (is(n, "IP") || isSubordinate(n))
}

// A site is a comma's place in a tree.
type site struct {
	token     int
	stretch   int          // the one that the comma ends
	ancestors []*tree.Node // from the root down to the comma's parent
	index     int          // of the comma among its parent's children
}

// An outline is a tree with lists of its words, tags and commas.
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

// absent stands for a missing node, so that callers need no nil check to read a label.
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
	conjunction := absent
	for _, sibling := range s.after() {
		if !is(sibling, "PU", "CC", "ADVP") {
			return sibling
		}
		if conjunction == absent && !is(sibling, "PU") {
			conjunction = sibling
		}
	}
	return conjunction
}

func is(n *tree.Node, labels ...string) bool { return slices.Contains(labels, n.Label) }

func has(nodes []*tree.Node, labels ...string) bool {
	return slices.ContainsFunc(nodes, func(n *tree.Node) bool { return is(n, labels...) })
}

func isVerb(n *tree.Node) bool {
	return is(n, "VV", "VC", "VE", "VA", "VRD", "VSB", "VCD", "VCP", "VNV", "VPT")
}
