package parser

import (
	"context"
	"strings"

	"judou/comma/tree"
	"judou/internal/script"
)

// ParseAnyScript is [Model.Parse] on the words that split finds, for a model that
// learned simplified script. It shows the model the text in that script, and
// gives the words back as written. It also tags every bracket PU.
func (m *Model) ParseAnyScript(ctx context.Context, text string, k int, split func(string) []string) (tree.KBest, error) {
	simplified := script.Simplify(text)
	words := split(simplified)
	trees, err := m.best(ctx, words, m.reader.tokensWithBrackets, k)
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
