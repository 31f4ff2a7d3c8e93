package pattern

import (
	"slices"
	"strings"
)

// A bccParser reads the queries of the BLCU Corpus Center:
//
//	query     = sequence ["{" condition {";" condition} "}"]
//	sequence  = {"*" | "~" | "@" | tag | "(" sequence ")" | (characters | list) ["/" (tag | list)]}
//	list      = "[" sequence {" " sequence} "]"
//	condition = "$" n ("=" | "!=") ("$" n | list) | "len($" n ")" comparison n | ("begin" | "end") "($" n ")" ("=" | "!=") list
//
// Every run of Latin letters is a tag. A space or a + only divides two items.
type bccParser struct{ *parser }

func (p bccParser) query() Node {
	nodes := p.sequence("{")
	if p.accept("{") {
		for more := true; more; more = p.take(";") || p.take(",") {
			p.condition(nodes)
		}
		p.expect("}")
	}
	p.skipSpaces()
	if p.peek(0) != end {
		p.fail(p.at, "nothing can follow the conditions")
	}
	return nodes
}

func (p bccParser) sequence(closers string) (nodes Sequence) {
	p.descend()
	defer func() { p.depth-- }()
	run := 0 // where the characters start that a / would make a word of
	for r := p.peek(0); r != end && !strings.ContainsRune(closers, r); r = p.peek(0) {
		at := p.at
		if isLetter(r) {
			nodes = append(nodes, Word{Tags: []string{p.name()}})
			run = len(nodes)
			continue
		}
		p.next()
		switch {
		case IsSpace(r) || r == '+':
		case r == '~' || r == '@':
			nodes = append(nodes, Word{})
		case r == '*':
			if len(nodes) == 0 || p.peek(0) == end || strings.ContainsRune(closers, p.peek(0)) {
				p.fail(at, "* needs something on both sides")
			}
			nodes = append(nodes, Gap{Max: Unbounded, Clause: true})
		case r == '(':
			p.groups++
			number := p.groups
			nodes = append(nodes, Group{p.sequence(")"), number})
			p.expect(")")
		case r == '[':
			nodes = append(nodes, p.list())
			if p.peek(0) == '/' {
				run = len(nodes) - 1
				continue
			}
		case r == '/':
			word := Word{Tags: p.tags()}
			if run < len(nodes) {
				word.Node = append(Sequence{}, nodes[run:]...)
			}
			nodes = append(nodes[:run], word)
		case r == '.':
			nodes = append(nodes, Set{Not: true})
			continue
		case strings.ContainsRune(`^$|<>)]{}\#`, r):
			p.fail(at, "BCC's %c is not supported here", r)
		default:
			nodes = append(nodes, Char(r))
			continue
		}
		run = len(nodes)
	}
	if len(nodes) == 0 {
		p.fail(p.at, "something to match is missing here")
	}
	return nodes
}

// list reads what follows a [.
func (p bccParser) list() Node {
	var options []Node
	for p.err == nil && (len(options) == 0 || !p.take("]")) {
		p.skipSpaces()
		options = append(options, p.sequence("] \u3000"))
	}
	return oneOf(options)
}

func (p bccParser) tags() (tags []string) {
	for several := p.accept("["); p.err == nil && (len(tags) == 0 || several && !p.take("]")); {
		tags = append(tags, p.name())
		if tags[len(tags)-1] == "" {
			p.fail(p.at, "a tag is missing, as in 打/v")
		}
	}
	return tags
}

// group reads $n, and returns where that group is among the nodes.
func (p bccParser) group(nodes Sequence) int {
	p.expect("$")
	at, number := p.at, p.number()
	for i, node := range nodes {
		if g, isGroup := node.(Group); isGroup && g.Number == number && number <= 9 {
			return i
		}
	}
	p.fail(at, "$%d needs that many parentheses, outside any other brackets", number)
	return 0
}

// condition adds a test to the group that it is about.
func (p bccParser) condition(nodes Sequence) {
	at, function := p.at, p.name()
	if function != "" && function != "len" && function != "begin" && function != "end" {
		p.fail(at, "BCC's %s() is not supported; there are len, begin and end, and {param min-count} for count", function)
	}
	if function != "" {
		p.expect("(")
	}
	i := p.group(nodes)
	if function != "" {
		p.expect(")")
	}
	not := p.take("!")
	if function != "len" {
		p.expect("=")
	}
	var test, compared Node
	p.skipSpaces()
	switch {
	case function == "len":
		test = p.length()
	case function == "" && p.peek(0) == '$':
		other := p.group(nodes)
		if p.err != nil || other == i {
			p.fail(at, "a group is compared with itself")
			return
		}
		i, compared = max(i, other), nodes[min(i, other)]
		test = Reference(compared.(Group).Number)
	default:
		p.expect("[")
		list, anything := p.list(), Repeat{Set{Not: true}, 0, Unbounded}
		test = map[string]Node{"": list, "begin": Sequence{list, anything}, "end": Sequence{anything, list}}[function]
		compared = test
	}
	if p.err == nil {
		g := nodes[i].(Group)
		nodes[i] = Group{p.restrict(g.Node, test, widthOf(compared), not, at), g.Number}
	}
}

// length reads a comparison with a number.
func (p bccParser) length() Node {
	less, more := p.take("<"), p.take(">")
	equal := p.accept("=")
	p.skipSpaces()
	n := p.number()
	r := Repeat{Set{Not: true}, n, n}
	switch {
	case less && equal:
		r.Min = 1
	case less:
		r.Min, r.Max = 1, n-1
	case more && equal:
		r.Max = Unbounded
	case more:
		r.Min, r.Max = n+1, Unbounded
	}
	if !less && !more && !equal || r.Max == 0 || less && r.Max < 0 {
		p.fail(p.at, "write a length as len($1)=2, len($1)>1 or len($1)<4")
	}
	return r
}

// restrict returns a node that matches what both it and a test of its whole text do.
// That takes a group whose end is known: one word, or a fixed number of characters.
func (p bccParser) restrict(node, test Node, testWidth int, not bool, at int) Node {
	if isOneWord(node) {
		return Sequence{Look{Node: Word{Node: test}, Not: not}, node}
	}
	if width := widthOf(node); width > 0 && width == testWidth {
		return Sequence{Look{Node: test, Not: not}, node}
	}
	p.fail(at, "BCC's conditions are supported on a group that is one word, or that has as many characters as what it is compared with")
	return node
}

func isOneWord(node Node) bool {
	switch n := node.(type) {
	case Sequence:
		_, isTested := n[0].(Look)
		return (len(n) == 1 || isTested) && isOneWord(n[len(n)-1])
	case Choice:
		return !slices.ContainsFunc(n, func(option Node) bool { return !isOneWord(option) })
	}
	_, isWord := node.(Word)
	return isWord
}

// widthOf returns how many characters every match of a node has, or a negative number.
func widthOf(node Node) (width int) {
	const varies = -2 * MaxLength
	switch n := node.(type) {
	case Char, Set:
		return 1
	case Look:
		return 0
	case Choice:
		width = widthOf(n[0])
		if slices.ContainsFunc(n[1:], func(option Node) bool { return widthOf(option) != width }) {
			return varies
		}
		return width
	case Sequence, Group:
		for _, child := range Children(n) {
			width += widthOf(child)
		}
		return width
	}
	return varies
}
