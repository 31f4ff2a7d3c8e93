package parser

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"judou/comma/parser/internal/chart"
	"judou/comma/tree"
	"judou/internal/char"
)

// A pieceParse is one tree for a piece of a sentence.
type pieceParse struct {
	node    *chart.Node
	words   []string
	logProb float64
}

// markStrength ranks the marks at which a sentence may be cut. Any other word has −1.
func markStrength(key string) int {
	marks := []char.Mark{char.ListComma, char.Comma | char.Colon, char.Semicolon, char.CommonStop}
	return slices.IndexFunc(marks, func(m char.Mark) bool { return m.HasWord(key) })
}

// firstPiece returns how many tokens to parse as one: all if they fit, or else
// up to the last of the strongest marks that leaves no piece very short.
func firstPiece(tokens []token) int {
	if len(tokens) <= PieceWords {
		return len(tokens)
	}
	const least = PieceWords / 4
	best := least
	for n := least; n <= min(PieceWords, len(tokens)-least); n++ {
		if markStrength(tokens[n-1].key) >= markStrength(tokens[best-1].key) {
			best = n
		}
	}
	return best
}

// bestJoins returns the k best ways to take one parse for each piece.
func bestJoins(pieces [][]pieceParse, k int) [][]pieceParse {
	type path struct {
		before  *path
		last    pieceParse
		logProb float64
	}
	paths := []*path{{}}
	for _, options := range pieces {
		var longer []*path
		for i, p := range paths {
			// Both lists are sorted, so (i+1)(j+1) pairs are no worse than pair i, j.
			for _, o := range options[:min(len(options), k/(i+1))] {
				longer = append(longer, &path{p, o, p.logProb + o.logProb})
			}
		}
		slices.SortStableFunc(longer, func(a, b *path) int { return cmp.Compare(b.logProb, a.logProb) })
		paths = longer[:min(len(longer), k)]
	}
	joins := make([][]pieceParse, len(paths))
	for i, p := range paths {
		for ; p.before != nil; p = p.before {
			joins[i] = append(joins[i], p.last)
		}
		slices.Reverse(joins[i])
	}
	return joins
}

func newSampler() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// sampleJoins puts the pieces' nth samples together.
func sampleJoins(pieces [][]pieceParse, n int) [][]pieceParse {
	joins := make([][]pieceParse, n)
	for i := range joins {
		for _, options := range pieces {
			joins[i] = append(joins[i], options[i])
		}
	}
	return joins
}

// join makes one tree of the pieces' trees. The mark that ends a piece moves up
// to stand between the pieces, and so do the clauses of a piece that is a row of them.
func (g *grammar) join(parts []pieceParse) tree.Parse {
	top, logProb := &tree.Node{Label: "IP"}, 0.0
	for _, part := range parts {
		node := g.decode(part.node, part.words)
		logProb += part.logProb
		last := len(node.Children) - 1
		switch {
		case len(parts) == 1:
			top = node
		case node.Label == "IP" && slices.ContainsFunc(node.Children, func(n *tree.Node) bool { return n.Label == "IP" }):
			top.Children = append(top.Children, node.Children...)
		case last > 0 && node.Children[last].Label == "PU":
			top.Children = append(top.Children, node, node.Children[last])
			node.Children = node.Children[:last]
		default:
			top.Children = append(top.Children, node)
		}
	}
	return tree.Parse{Tree: &tree.Node{Label: tree.Top, Children: []*tree.Node{top}}, LogProb: logProb}
}
