package tree

import (
	"io"
	"math"
	"strconv"
	"strings"
)

// String returns the tree on one line, or (()) for nil, as parsers print a failure.
func (n *Node) String() string { return string(n.appendText(nil)) }

func (n *Node) appendText(text []byte) []byte {
	if n == nil {
		return append(text, "(())"...)
	}
	text = append(append(text, '('), n.Label...)
	for _, function := range n.Functions {
		text = append(append(text, '-'), function...)
	}
	if n.IsLeaf() {
		text = append(append(text, ' '), Escape(n.Word)...)
	}
	for _, child := range n.Children {
		text = child.appendText(append(text, ' '))
	}
	return append(text, ')')
}

// Escape returns a word as trees and parsers spell it, with -LRB- and -RRB- for its brackets.
func Escape(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, "(", "-LRB-"), ")", "-RRB-")
}

// WriteTo writes the list as the Berkeley parser does: a score, a tab and a
// tree on each line, then a blank line.
func (k KBest) WriteTo(w io.Writer) (int64, error) {
	var text []byte
	if len(k) == 0 {
		text = append((*Node)(nil).appendText(text), '\n')
	}
	for _, parse := range k {
		if math.IsInf(parse.LogProb, -1) {
			text = append(text, "-Infinity"...)
		} else {
			text = strconv.AppendFloat(text, parse.LogProb, 'g', -1, 64)
		}
		text = append(parse.Tree.appendText(append(text, '\t')), '\n')
	}
	n, err := w.Write(append(text, '\n'))
	return int64(n), err
}
