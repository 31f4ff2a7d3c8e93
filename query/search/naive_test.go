package search_test

import (
	"slices"
	"strings"
	"unicode"

	"judou/internal/char"
	"judou/internal/reference"
	"judou/internal/script"
	"judou/query/pattern"
	"judou/word/class"
)

// A naive matcher walks the syntax tree over one line of characters, with no index and no plan.
type naive struct {
	line      []rune
	anyScript bool
	set       reference.Set
	pieces    [][2]int
	words     []naiveWord
	patience  *int // steps left; some random patterns take exponential time
}

type naiveWord struct {
	start, end int
	tag        string
	compound   bool
}

// A state is where a match has got to, and what it has bound.
type state struct {
	at        int
	variables [26]rune
	groups    [10]string
}

func (n naive) forms(r rune) []rune {
	if n.anyScript {
		return append([]rune{r}, script.Families()[r]...)
	}
	return []rune{r}
}

func inClass(r rune, class pattern.Class) bool {
	switch class {
	case pattern.Han:
		return unicode.Is(unicode.Han, r)
	case pattern.Space:
		return r == ' ' || r == '\t' || r == '\u3000'
	}
	return char.ClassOf(r).String() == string(class)
}

func (n naive) inSet(r rune, set pattern.Set) bool {
	in := slices.ContainsFunc(set.Classes, func(c pattern.Class) bool { return inClass(r, c) })
	for _, span := range set.Ranges {
		in = in || slices.ContainsFunc(n.forms(r), func(f rune) bool { return span.First <= f && f <= span.Last })
	}
	if set.Not {
		return !in && char.ClassOf(r) != char.Break
	}
	return in
}

// match offers each way to match node to found, best first, until it takes one.
func (n naive) match(node pattern.Node, s state, found func(state) bool) bool {
	if *n.patience--; *n.patience < 0 {
		return true
	}
	r, after := rune(-1), s
	if s.at < len(n.line) {
		r = n.line[s.at]
		after.at++
	}
	switch node := node.(type) {
	case pattern.Char:
		return slices.Contains(n.forms(r), rune(node)) && found(after)
	case pattern.Set:
		return r >= 0 && n.inSet(r, node) && found(after)
	case pattern.Sequence:
		if len(node) == 0 {
			return found(s)
		}
		return n.match(node[0], s, func(s state) bool { return n.match(node[1:], s, found) })
	case pattern.Choice:
		return slices.ContainsFunc(node, func(option pattern.Node) bool { return n.match(option, s, found) })
	case pattern.EitherOrder:
		return n.match(pattern.Sequence{node.A, node.Gap, node.B}, s, found) || n.match(pattern.Sequence{node.B, node.Gap, node.A}, s, found)
	case pattern.Repeat:
		rest := pattern.Repeat{Node: node.Node, Min: node.Min - 1, Max: node.Max - 1}
		return node.Max != 0 && n.match(node.Node, s, func(s state) bool { return n.match(rest, s, found) }) || node.Min <= 0 && found(s)
	case pattern.Gap:
		stops := r < 0 || strings.ContainsRune("。！？", r) || node.Clause && strings.ContainsRune("，；：", r)
		return node.Min <= 0 && found(s) ||
			node.Max != 0 && !stops && n.match(pattern.Gap{Min: node.Min - 1, Max: node.Max - 1, Clause: node.Clause}, after, found)
	case pattern.Look:
		seen := !node.Behind && n.match(node.Node, s, func(state) bool { return true })
		for from := 0; node.Behind && from <= s.at; from++ {
			seen = seen || n.spans(node.Node, s, from, s.at)
		}
		return seen != node.Not && found(s)
	case pattern.Boundary:
		return n.isBoundary(node, s.at) && found(s)
	case pattern.Variable:
		bound := s.variables[node-'A']
		after.variables[node-'A'] = r
		return inClass(r, pattern.Han) && (bound == r || bound == 0 && !slices.Contains(s.variables[:], r)) && found(after)
	case pattern.Group:
		return n.match(node.Node, s, func(end state) bool {
			if node.Number < len(end.groups) {
				end.groups[node.Number] = string(n.line[s.at:end.at])
			}
			return found(end)
		})
	case pattern.Reference:
		text := s.groups[node]
		after.at = s.at + len([]rune(text))
		return text != "" && strings.HasPrefix(string(n.line[s.at:]), text) && found(after)
	}
	word := node.(pattern.Word)
	return slices.ContainsFunc(n.words, func(w naiveWord) bool {
		after.at = w.end
		tagged := slices.ContainsFunc(word.Tags, func(tag string) bool {
			return tag == w.tag || tag[len(tag)-1] == '*' && strings.HasPrefix(w.tag, tag[:len(tag)-1]) ||
				!w.compound && w.tag != "" && tag == class.Of(w.tag).String()
		})
		if word.Tags == nil || word.NotTags {
			tagged = !tagged && !w.compound
		}
		return w.start == s.at && tagged && (word.Node == nil || n.spans(word.Node, s, w.start, w.end) != word.NotNode) && found(after)
	})
}

func (n naive) spans(node pattern.Node, s state, from, to int) bool {
	s.at = from
	return n.match(node, s, func(s state) bool { return s.at == to })
}

func (n naive) isBoundary(kind pattern.Boundary, at int) bool {
	switch kind {
	case pattern.LineStart:
		return at == 0
	case pattern.LineEnd:
		return at == len(n.line)
	case pattern.WordBoundary:
		return slices.ContainsFunc(n.words, func(w naiveWord) bool { return !w.compound && (w.start == at || w.end == at) })
	}
	return !slices.ContainsFunc(n.pieces, func(piece [2]int) bool { return piece[0] < at && at < piece[1] })
}

// hits returns the start and end of each hit.
func (n naive) hits(tree pattern.Node) (hits [][2]int) {
	for start := range n.line {
		n.match(tree, state{at: start}, func(s state) bool {
			hits = append(hits, [2]int{start, s.at})
			return true
		})
	}
	return hits
}
