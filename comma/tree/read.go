package tree

import (
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"judou/internal/seq"
)

// A Sentence is what an input holds for one sentence.
type Sentence struct {
	Line   int   // where its first tree starts, from 1
	Parses KBest // empty for a failed parse, or a tree of empty categories alone
}

// Read reads a treebank in UTF-8: each tree is a sentence. Errors, which end
// the sequence, call the input name.
func Read(r io.Reader, name string) iter.Seq2[Sentence, error] {
	return seq.Of(func(emit func(Sentence) error) error {
		s := newScanner(r, name)
		return s.each(func(e entry) error {
			if len(e.scores) > 0 {
				return s.errorAt(e.line, "the tree has a score, so this is a parser's K-best output; a treebank is needed here")
			}
			return emit(sentenceOf([]entry{e}))
		})
	})
}

// ReadAll returns the trees of a treebank in UTF-8, leaving out those with no words.
func ReadAll(r io.Reader, name string) ([]*Node, error) {
	var trees []*Node
	for sentence, err := range Read(r, name) {
		if err != nil {
			return nil, err
		}
		if root := sentence.Parses.First(); root != nil {
			trees = append(trees, root)
		}
	}
	return trees, nil
}

// FromString returns the one tree that text holds.
func FromString(text string) (*Node, error) {
	trees, err := ReadAll(strings.NewReader(text), "tree")
	if err != nil {
		return nil, err
	}
	if len(trees) != 1 {
		return nil, syntaxError("tree", 1, "expected exactly one tree")
	}
	return trees[0], nil
}

// ReadKBest reads a parser's output in UTF-8: Berkeley lists, Stanford lists,
// or one tree a sentence. Of several columns of scores it takes the last that
// tells the trees apart. In a list with no scores, the nth tree counts as 1/n
// as likely as the first.
func ReadKBest(r io.Reader, name string) iter.Seq2[Sentence, error] {
	return seq.Of(func(emit func(Sentence) error) error {
		s := newScanner(r, name)
		var list pendingList
		err := s.each(func(e entry) (err error) {
			if len(list.entries) > 0 && !list.takes(e) {
				err = emit(sentenceOf(list.entries))
				list.entries = list.entries[:0]
			}
			if len(list.entries) == MaxParses {
				return s.errorAt(e.line, "more than %d trees for one sentence", MaxParses)
			}
			list.add(e)
			return err
		})
		if err != nil || len(list.entries) == 0 {
			return err
		}
		return emit(sentenceOf(list.entries))
	})
}

// A pendingList gathers the trees of one sentence.
type pendingList struct {
	entries []entry
	text    string // of its first tree
	// oneEach is set once two sentences have met with no blank line between
	// them. Such an input has no Berkeley lists, so a repeat is a new sentence.
	oneEach bool
}

func (l *pendingList) takes(e entry) bool {
	last := l.entries[len(l.entries)-1]
	switch {
	case e.rank > 0:
		return e.rank > last.rank && (e.tree == nil || spells(e.tree, l.text))
	case e.separated || last.rank > 0 || l.oneEach:
		return false
	case e.tree == nil || l.text == "": // a failure stands for a sentence, except well inside a scored list
		return len(e.scores) > 0 && len(l.entries) > 1
	}
	l.oneEach = !spells(e.tree, l.text) && len(l.entries) == 1
	repeat := len(l.entries) == 1 && len(e.scores) == 0 && e.tree.String() == last.tree.String()
	return spells(e.tree, l.text) && !repeat
}

func (l *pendingList) add(e entry) {
	if e.rank > 0 && len(l.entries) == 1 && l.entries[0].rank == 0 {
		e.line, l.entries = l.entries[0].line, l.entries[:0] // Stanford prints its best tree twice
	}
	if len(l.entries) == 0 {
		words, _ := e.tree.Tagged()
		l.text = strings.Join(words, "")
	}
	l.entries = append(l.entries, e)
}

// spells reports whether the tree's words, however they are cut, make up text.
func spells(root *Node, text string) bool {
	rest, ok := root.cutWords(text)
	return ok && rest == ""
}

func (n *Node) cutWords(text string) (string, bool) {
	text, ok := strings.CutPrefix(text, n.Word)
	for i := 0; ok && i < len(n.Children); i++ {
		text, ok = n.Children[i].cutWords(text)
	}
	return text, ok
}

func sentenceOf(entries []entry) Sentence {
	sentence := Sentence{Line: entries[0].line}
	column := scoreColumn(entries)
	for i, e := range entries {
		if e.tree == nil {
			continue
		}
		logProb := math.Inf(-1)
		if column < 0 {
			logProb = math.Log(1 / float64(i+1))
		} else if column < len(e.scores) {
			logProb = e.scores[column]
		}
		sentence.Parses = append(sentence.Parses, Parse{e.tree, logProb})
	}
	return sentence
}

// scoreColumn passes over a last column that is the sentence's own likelihood.
func scoreColumn(entries []entry) int {
	first := entries[0].scores
	for column := len(first) - 1; column >= 0; column-- {
		if slices.ContainsFunc(entries, func(e entry) bool { return column < len(e.scores) && e.scores[column] != first[column] }) {
			return column
		}
	}
	return len(first) - 1
}
