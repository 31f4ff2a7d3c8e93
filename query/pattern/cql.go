package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"judou/internal/char"
)

// A cqlParser reads the core of the Corpus Query Language:
//
//	query     = choice ["within" ("s" | "<s/>")] [";"]
//	choice    = sequence {"|" sequence}
//	sequence  = {(string | "[" [any] "]" | "(" choice ")") ["?" | "*" | "+" | "{" m ["," [n]] "}"]}
//	any       = all {"|" all}
//	all       = condition {"&" condition}
//	condition = "!" condition | "(" any ")" | attribute ("=" | "!=" | "==" | "!==") string
//
// A condition becomes a node that matches one word which meets it.
type cqlParser struct{ *parser }

// separated reads one item or more, one level deeper.
func (p *parser) separated(separator string, item func() Node) []Node {
	p.descend()
	nodes := []Node{item()}
	for p.take(separator) {
		nodes = append(nodes, item())
	}
	p.depth--
	return nodes
}

func (p cqlParser) query() Node {
	tree := p.choice()
	if p.take("within") {
		at := p.at
		if structure := strings.Trim(p.until(";"), " </>"); structure != "s" {
			p.fail(at, "CQL's within %s is not supported, only within s; {param where} selects documents", structure)
		}
		tree = withinSentence(tree, true)
	}
	p.take(";")
	p.skipSpaces()
	if p.peek(0) != end {
		p.refuse()
	}
	return tree
}

// refuse names what stands next.
func (p cqlParser) refuse() {
	at, r := p.at, p.peek(0)
	switch name := p.name(); {
	case p.peek(0) == ':' && name != "" || isDigit(r) || r == '@':
		p.fail(at, "CQL's labels and targets are not supported; put a word in parentheses, and count it with {param group}")
	case r == '&' || r == ':':
		p.fail(at, "CQL's global conditions are not supported")
	case r == '<':
		p.fail(at, "CQL's structures, such as <s>, are not supported, apart from within s")
	case r == '!':
		p.fail(at, "CQL's ! is supported only inside [ ]")
	case name != "":
		p.fail(at, `CQL's %s is not supported here; a word is written "把" or [word="把"]`, name)
	default:
		p.fail(at, `a word is missing here, such as "把", [pos="NN"] or []`)
	}
}

func (p cqlParser) choice() Node { return oneOf(p.separated("|", p.sequence)) }

func (p cqlParser) sequence() Node {
	var nodes Sequence
	for {
		var node Node
		switch {
		case p.take("["):
			node = Word{}
			if !p.take("]") {
				node = p.any()
				p.expect("]")
			}
		case p.accept("("):
			p.groups++
			number := p.groups
			node = Group{p.choice(), number}
			p.expect(")")
		case strings.ContainsRune(`"'“`, p.peek(0)):
			node = p.value("word", false)
		case len(nodes) == 0:
			p.refuse()
			return nodes
		default:
			return nodes
		}
		if p.take("*") {
			if canBeEmpty(node) {
				p.fail(p.at-1, "what is repeated must take a character")
			}
			nodes = append(nodes, Repeat{node, 0, Unbounded})
		} else {
			nodes = append(nodes, p.repeat(node))
		}
	}
}

func (p cqlParser) any() Node { return oneOf(p.separated("|", p.all)) }

func (p cqlParser) all() Node {
	nodes := p.separated("&", p.condition)
	node := nodes[0]
	for _, next := range nodes[1:] {
		node = both(node, next)
	}
	return node
}

// both keeps to one [Word] where it can, which a search answers without reading text.
func both(a, b Node) Node {
	x, isWordA := a.(Word)
	y, isWordB := b.(Word)
	if x.Node == nil {
		x, y = y, x
	}
	if isWordA && isWordB && x.Tags == nil && y.Node == nil {
		return Word{x.Node, y.Tags, x.NotNode, y.NotTags}
	}
	return Sequence{Look{Node: b}, a}
}

func (p cqlParser) condition() Node {
	not := false
	for p.take("!") {
		not = !not
	}
	var node Node
	if p.accept("(") {
		node = p.any()
		p.expect(")")
	} else {
		at, attribute := p.at, p.name()
		if !slices.Contains([]string{"word", "pos", "tag", "upos"}, attribute) {
			p.fail(at, "CQL's attribute %q is not supported; there are word, and pos or tag", attribute)
		}
		not = not != p.take("!")
		p.expect("=")
		node = p.value(attribute, p.accept("="))
	}
	w, isWord := node.(Word)
	switch {
	case !not:
		return node
	case isWord && w.Tags == nil && w.Node != nil:
		return Word{Node: w.Node, NotNode: !w.NotNode}
	case isWord && w.Tags != nil && w.Node == nil:
		return Word{Tags: w.Tags, NotTags: !w.NotTags}
	}
	return Sequence{Look{Node: node, Not: true}, Word{}}
}

// value reads a quoted regular expression, or a plain string.
func (p cqlParser) value(attribute string, plain bool) Word {
	p.skipSpaces()
	opened := p.at
	closer := map[rune]rune{'"': '"', '\'': '\'', '“': '”'}[p.next()]
	for r := p.next(); r != closer; r = p.next() {
		if r == end || closer == 0 {
			p.fail(opened, `a value stands between two quotes, as in [word="把"]`)
			return Word{}
		} else if r == '\\' {
			p.next()
		}
	}
	text, flags := string(p.text[opened+1:p.at-1]), syntax.Perl
	if p.take("%") {
		switch flag := p.name(); flag {
		case "c":
			flags |= syntax.FoldCase
		case "l":
			plain = true
		default:
			p.fail(p.at-len(flag), "CQL's flag %%%s is not supported; there are %%c and %%l", flag)
		}
	}
	if plain {
		flags |= syntax.Literal
	}
	re, err := syntax.Parse(text, flags)
	switch {
	case err != nil:
		p.fail(opened, "the value is no valid regular expression (%v)", err)
		return Word{}
	case text == "":
		p.fail(opened, "the value is empty; [] is any word")
		return Word{}
	case attribute == "word":
		return Word{Node: p.fromRegexp(re, opened)}
	case flags == syntax.Perl && !strings.ContainsFunc(text, func(r rune) bool { return !isLetter(r) && r != '|' }):
		return Word{Tags: strings.Split(text, "|")} // which may name classes
	}
	return Word{Tags: []string{"~" + re.String()}}
}

// fromRegexp returns an empty sequence for what matches only the empty string.
func (p cqlParser) fromRegexp(re *syntax.Regexp, at int) Node {
	nodes := Sequence{}
	for _, sub := range re.Sub {
		nodes = append(nodes, p.fromRegexp(sub, at))
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			set := Set{Ranges: []Range{{r, r}}}
			for other := unicode.SimpleFold(r); other != r && re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				set.Ranges = append(set.Ranges, Range{other, other})
			}
			if len(set.Ranges) > 1 {
				nodes = append(nodes, set)
			} else {
				nodes = append(nodes, literal(r))
			}
		}
	case syntax.OpCharClass:
		var set Set
		for pair := range slices.Chunk(re.Rune, 2) {
			set.Ranges = append(set.Ranges, Range{pair[0], pair[1]})
		}
		return set
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return Set{Not: true}
	case syntax.OpAlternate:
		return Choice(nodes)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		bounds := map[syntax.Op][2]int{syntax.OpStar: {0, Unbounded}, syntax.OpPlus: {1, Unbounded}, syntax.OpQuest: {0, 1}, syntax.OpRepeat: {re.Min, re.Max}}[re.Op]
		if canBeEmpty(nodes[0]) || bounds[1] == 0 {
			p.fail(at, "what is repeated must take a character")
		}
		return Repeat{nodes[0], bounds[0], bounds[1]}
	case syntax.OpBeginText, syntax.OpEndText:
		return WordBoundary
	case syntax.OpConcat, syntax.OpCapture, syntax.OpEmptyMatch:
	default:
		p.fail(at, "%s is not supported in a word's regular expression", re)
	}
	if len(nodes) == 1 {
		return nodes[0]
	}
	return nodes
}

// withinSentence lets only the last word of a match be a mark that ends a sentence.
func withinSentence(node Node, isLast bool) Node {
	switch n := node.(type) {
	case Sequence:
		nodes := make(Sequence, len(n))
		for i := range n {
			nodes[i] = withinSentence(n[i], isLast && i == len(n)-1)
		}
		return nodes
	case Choice:
		options := make(Choice, len(n))
		for i := range n {
			options[i] = withinSentence(n[i], isLast)
		}
		return options
	case Group:
		return Group{withinSentence(n.Node, isLast), n.Number}
	case Repeat:
		if isLast && n.Max != 1 {
			rounds := Sequence{Repeat{withinSentence(n.Node, false), max(0, n.Min-1), max(Unbounded, n.Max-1)}, withinSentence(n.Node, true)}
			return Repeat{rounds, min(1, n.Min), 1}
		}
		return Repeat{withinSentence(n.Node, isLast), n.Min, n.Max}
	case Word:
		if !isLast {
			var stops Set
			for _, r := range char.Stop.Chars() {
				stops.Ranges = append(stops.Ranges, Range{r, r})
			}
			return both(n, Word{Node: Repeat{stops, 1, Unbounded}, NotNode: true})
		}
	}
	return node
}
