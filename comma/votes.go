package comma

import (
	"judou/comma/tree"
)

// A Vote is what several trees for the same words say of a comma.
type Vote struct {
	Token   int
	Classes Distribution // the share of the trees in which the rules give each class
	Clause  float64      // the share in which it ends a stretch with a predicate of its own
}

// Votes counts each tree once, so they should be a parser's samples, or one right tree.
func Votes(trees tree.KBest) []Vote {
	var votes []Vote
	share := 1 / float64(len(trees))
	for _, parse := range trees {
		o := outlineOf(parse.Tree)
		predicates := o.predicates()
		for i, s := range o.sites {
			if i == len(votes) {
				votes = append(votes, Vote{Token: s.token})
			}
			votes[i].Classes[s.ruleClass()] += share
			if predicates[s.stretch] {
				votes[i].Clause += share
			}
		}
	}
	return votes
}

// predicates reports which stretches have a predicate of their own: a verb that
// is not inside one of the stretch's noun phrases.
func (o *outline) predicates() []bool {
	found, token := []bool{false}, 0
	var walk func(n *tree.Node)
	walk = func(n *tree.Node) {
		stretch := len(found) - 1
		before := found[stretch]
		if n.IsLeaf() {
			found[stretch] = before || isVerb(n)
			if isPause(o.words, token) {
				found = append(found, false)
			}
			token++
		}
		for _, child := range n.Children {
			walk(child)
		}
		if is(n, "NP") && len(found)-1 == stretch {
			found[stretch] = before
		}
	}
	if o.root != nil {
		walk(o.root)
	}
	return found
}
