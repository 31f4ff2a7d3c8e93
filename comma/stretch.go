package comma

import (
	"slices"

	"judou/comma/tree"
	"judou/internal/char"
)

// A stretch is the words between two pauses, described by the small phrases in
// it. Parsers get those right far more often than how the stretches fit together.
type stretch struct {
	words, tags []string
	mark        string // the pause that ends it
	// kind is "clause" for a subject and a predicate, "predicate" for a
	// predicate alone, and otherwise the label of the last phrase.
	kind          string
	opening       string // the labels of its phrases, up to the verb
	verb, subject string
}

func isPause(words []string, i int) bool {
	return (char.ModelPause &^ char.Comma).HasWord(words[i]) || IsComma(words, i)
}

// stretchAt returns the ith stretch, or an empty one past either end.
func (o *outline) stretchAt(i int) stretch {
	if o.stretches == nil {
		o.findStretches()
	}
	if i < 0 || i >= len(o.stretches) {
		return describeStretch(nil, nil, absent.Label, nil)
	}
	return o.stretches[i]
}

// findStretches cuts the sentence at its pauses. A stretch's phrases are its
// largest constituents that are not clauses or verb phrases.
func (o *outline) findStretches() {
	var phrases []*tree.Node
	start, token := 0, 0
	finish := func() {
		o.stretches = append(o.stretches, describeStretch(o.words[start:token], o.tags[start:token], itemAt(o.words, token), phrases))
		start, phrases = token+1, phrases[:0]
	}
	var walk func(n *tree.Node)
	walk = func(n *tree.Node) {
		if n.IsLeaf() {
			if isPause(o.words, token) {
				finish()
			} else if !is(n, "PU") {
				phrases = append(phrases, n)
			}
			token++
			return
		}
		earlier, finished := len(phrases), len(o.stretches)
		for _, child := range n.Children {
			walk(child)
		}
		if len(o.stretches) == finished && (isVerb(n) || is(n, "NP", "PP", "LCP", "ADVP", "QP", "DP", "DNP", "DVP", "ADJP", "PRN", "LST")) {
			phrases = append(phrases[:earlier], n)
		}
	}
	walk(o.root)
	finish()
}

func describeStretch(words, tags []string, mark string, phrases []*tree.Node) stretch {
	s := stretch{words: words, tags: tags, mark: mark, verb: absent.Label, subject: absent.Label}
	verb := slices.IndexFunc(phrases, func(n *tree.Node) bool { return isVerb(n) || is(n, "BA", "LB", "SB") })
	if verb < 0 {
		s.kind, s.opening = clausalLabel(nodeAt(phrases, len(phrases)-1)), joinLabels(phrases[:min(3, len(phrases))])
		return s
	}
	s.kind, s.verb = "predicate", firstLeaf(phrases[verb]).Word
	for _, phrase := range phrases[:verb] {
		if head := lastLeaf(phrase); is(phrase, "NP") && !is(head, "NT") { // a time is no subject
			s.kind, s.subject = "clause", head.Word
		}
	}
	s.opening = joinLabels(firstFew(slices.CompactFunc(phrases[:verb+1], func(a, b *tree.Node) bool { return a.Label == b.Label })))
	return s
}

func lastLeaf(n *tree.Node) *tree.Node {
	for !n.IsLeaf() {
		n = n.Children[len(n.Children)-1]
	}
	return n
}

// A Vote is what several trees for the same words say of a comma. Not promised.
type Vote struct {
	Token   int
	Classes Distribution // the share of the trees in which the rules give each class
}

// Votes counts each tree once, so they should be a parser's samples, or one gold tree. Not promised.
func Votes(trees tree.KBest) []Vote {
	var votes []Vote
	share := 1 / float64(len(trees))
	for _, parse := range trees {
		for i, s := range outlineOf(parse.Tree).sites {
			if i == len(votes) {
				votes = append(votes, Vote{Token: s.token})
			}
			votes[i].Classes[s.ruleClass()] += share
		}
	}
	return votes
}
