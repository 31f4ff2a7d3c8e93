package parser

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"judou/internal/nn"
)

// tokensWithBrackets is tokens, with each bracket held to be punctuation. Part of
// the built-in parser's treebank tags brackets IC or NN, and a rare one is unknown to it.
func (r *reader) tokensWithBrackets(words []string) []token {
	tokens := r.tokens(words)
	for i := range tokens {
		c, size := utf8.DecodeRuneInString(tokens[i].key)
		tokens[i].isMark = size == len(tokens[i].key) && unicode.In(c, unicode.Ps, unicode.Pe)
	}
	return tokens
}

// keepMarks makes every label but PU all but impossible for the tokens that are marks.
func (g *grammar) keepMarks(tokens []token, leaves nn.Matrix) {
	const penalty = 40
	mark := g.leaves.numbers["PU"] - 1
	for i := range tokens {
		if tokens[i].isMark && mark >= 0 {
			scores := leaves.Row(i)[:len(g.leaves.keys)]
			best := slices.Max(scores)
			for label := range scores {
				scores[label] = best - penalty
			}
			scores[mark] = best
		}
	}
}
