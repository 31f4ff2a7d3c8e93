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
