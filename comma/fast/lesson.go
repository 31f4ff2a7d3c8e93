package fast

import (
	"strings"

	"judou/comma"
	"judou/comma/tree"
)

// A Comma is what is known of one comma of a sentence.
type Comma struct {
	Offset  int // in bytes
	Classes comma.Distribution
	Clause  float64 // the probability that it ends a stretch with a predicate of its own
}

// A Lesson is a sentence to learn from.
type Lesson struct {
	Text   string
	Commas []Comma
	// Learning the words' tags too teaches the model what a verb or a subject looks like.
	Tags []string
	Ends []int // of the words, in bytes
}

// NewLesson reads a lesson off a parser's samples for text, or off its one
// right tree. The trees' words must be those of text, in order.
func NewLesson(text string, trees tree.KBest) Lesson {
	words, tags := trees.First().Tagged()
	l, end := Lesson{Text: text, Tags: tags}, 0
	for _, word := range words {
		end += strings.Index(text[end:], word) + len(word)
		l.Ends = append(l.Ends, end)
	}
	for _, v := range comma.Votes(trees) {
		l.Commas = append(l.Commas, Comma{l.Ends[v.Token] - len(words[v.Token]), v.Classes, v.Clause})
	}
	return l
}
