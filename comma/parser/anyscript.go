package parser

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/comma/tree"
	"judou/internal/nn"
	"judou/internal/script"
)

// ParseAnyScript is [Model.Parse] on the words that split finds, for a model that
// learned simplified script. It shows the model the text in that script, and
// gives the words back as written. It also tags every bracket PU. Not promised.
func (m *Model) ParseAnyScript(ctx context.Context, text string, k int, split func(string) []string) (tree.KBest, error) {
	simplified := script.Simplify(text)
	words := split(simplified)
	trees, err := m.best(ctx, words, m.tokenizer.tokensWithBrackets, k)
	if err != nil || simplified == text {
		return trees, err
	}
	written, at := make([]string, len(words)), 0
	for i, word := range words {
		written[i] = word
		if skip := strings.Index(simplified[at:], word); skip >= 0 && strings.TrimSpace(simplified[at:at+skip]) == "" {
			written[i], at = text[at+skip:][:len(word)], at+skip+len(word)
		} else { // split spelled it another way, as it does -LRB-
			_, rest, _ := strings.Cut(strings.TrimLeft(simplified[at:], " \t"), " ")
			at = len(simplified) - len(rest)
		}
	}
	for _, parse := range trees {
		if parse.Tree == nil {
			continue
		}
		for i, leaf := range parse.Tree.Leaves() {
			if written[i] != words[i] {
				leaf.Word = written[i]
			}
		}
	}
	return trees, nil
}

// tokensWithBrackets is tokens, with each bracket marked as punctuation. Part of
// the built-in parser's treebank tags brackets IC or NN, and a rare one is unknown to it.
func (tk *tokenizer) tokensWithBrackets(words []string) []token {
	tokens := tk.tokens(words)
	for i := range tokens {
		c, size := utf8.DecodeRuneInString(tokens[i].key)
		tokens[i].isMark = size == len(tokens[i].key) && unicode.In(c, unicode.Ps, unicode.Pe)
	}
	return tokens
}

// keepMarks makes every label but PU all but impossible for the tokens that are marks.
func (g *grammar) keepMarks(tokens []token, leaves nn.Matrix) {
	const penalty = 40
	mark := g.leaves.Number("PU") - 1
	for i := range tokens {
		if tokens[i].isMark && mark >= 0 {
			scores := leaves.Row(i)[:len(g.leaves.Keys)]
			best := slices.Max(scores)
			for label := range scores {
				scores[label] = best - penalty
			}
			scores[mark] = best
		}
	}
}
