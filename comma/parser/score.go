package parser

import (
	"judou/comma/internal/lexicon"
	"judou/comma/tree"
)

// Counts tally how many parts of the gold trees and of a parser's trees agree.
type Counts struct{ Matched, Gold, Found int }

// F1 is the harmonic mean of precision and recall.
func (c Counts) F1() float64 { return 2 * float64(c.Matched) / float64(max(c.Gold+c.Found, 1)) }

// A Score compares any parser's trees with gold trees. Its zero value is ready for use.
//
// Brackets count as in evalb: by label and span, as often as they occur, without
// the root, and without the words that the gold tree tags PU. Spans are measured
// in characters, so the two trees need not have the same words.
type Score struct {
	Brackets Counts
	Words    Counts
	Tags     Counts // words with their tags
}

type part struct {
	label      string
	start, end int
}

// Add scores one sentence. A failed parse is nil, and misses everything.
func (s *Score) Add(gold, found *tree.Node) {
	kept := []int{0} // characters that are not punctuation, before each character
	for _, leaf := range gold.Leaves() {
		for range lexicon.CountChars(leaf.Word) {
			n := kept[len(kept)-1]
			if leaf.Label != "PU" {
				n++
			}
			kept = append(kept, n)
		}
	}
	want, got := partsOf(gold, kept), partsOf(found, kept)
	for i, c := range []*Counts{&s.Brackets, &s.Words, &s.Tags} {
		for p, n := range want[i] {
			c.Gold += n
			c.Matched += min(n, got[i][p])
		}
		for _, n := range got[i] {
			c.Found += n
		}
	}
}

// partsOf counts a tree's brackets, words and tagged words.
func partsOf(root *tree.Node, kept []int) [3]map[part]int {
	brackets, words, tags := map[part]int{}, map[part]int{}, map[part]int{}
	at := 0
	var walk func(n *tree.Node)
	walk = func(n *tree.Node) {
		start := at
		if n.IsLeaf() {
			at += lexicon.CountChars(n.Word)
			words[part{"", start, at}]++
			tags[part{n.Label, start, at}]++
			return
		}
		for _, child := range n.Children {
			walk(child)
		}
		if p := (part{n.Label, kept[min(start, len(kept)-1)], kept[min(at, len(kept)-1)]}); p.start < p.end && n.Label != tree.Top {
			brackets[p]++
		}
	}
	if root != nil {
		walk(root)
	}
	return [3]map[part]int{brackets, words, tags}
}
