package pattern

import (
	"strings"
	"unicode"
)

// Literal returns the tree that matches a string as it stands. A space matches
// any horizontal white space.
func Literal(text string) (Node, error) {
	s := newScanner(text)
	if s.err != nil {
		return nil, s.err
	}
	nodes := make(Sequence, len(s.text))
	for i, r := range s.text {
		nodes[i] = literal(r)
	}
	return nodes, nil
}

func literal(r rune) Node {
	if IsSpace(r) {
		return Set{Classes: []Class{Space}}
	}
	return Char(r)
}

// Parse returns the tree of a pattern, or an [*Error]. Every match of the tree
// takes at least one character.
func Parse(text string) (Node, error) { return ParseAs(Native, text) }

// A parser descends through this grammar:
//
//	choice   = either {"|" either}
//	either   = sequence ["#" bounds sequence]
//	sequence = {"*" | "$" bounds | atom ["?" | "+" | "{" m ["," [n]] "}"]}
//	bounds   = n | "[" m "-" n "]"
type parser struct {
	*scanner
	depth, looks int
	groups       int
	usable       map[int]bool // the groups that a reference may name
}

func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.fail(p.at, "brackets nest more than %d deep", maxDepth)
	}
}

// choice reads up to the end, or to one of the closers.
func (p *parser) choice(closers string) Node {
	p.descend()
	options := Choice{p.either(closers)}
	for p.accept("|") {
		options = append(options, p.either(closers))
	}
	p.depth--
	return oneOf(options)
}

func (p *parser) either(closers string) Node {
	groupsBefore := p.groups
	a := p.sequence(closers)
	if !p.accept("#") {
		return a
	}
	if !p.atBounds(0) {
		p.fail(p.at-1, `# needs a distance, as in 因为#10所以; write \# for the character itself`)
	}
	for group := groupsBefore + 1; group <= p.groups; group++ {
		p.usable[group] = false // in the other order, it comes too late
	}
	gap := p.bounds()
	both := EitherOrder{a, p.sequence(closers), gap}
	if p.peek(0) == '#' {
		p.fail(p.at, "a second # needs parentheses, as in (A#5B)#5C")
	}
	return both
}

func (p *parser) sequence(closers string) Node {
	var nodes Sequence
	first, last := p.at, p.at
	for r := p.peek(0); r != end && r != '|' && r != '#' && !strings.ContainsRune(closers, r); r = p.peek(0) {
		last = p.at
		switch {
		case p.accept("*"):
			nodes = append(nodes, Gap{Max: Unbounded, Clause: true})
		case r == '$' && p.atBounds(1):
			p.next()
			nodes = append(nodes, p.bounds())
		default:
			nodes = append(nodes, p.repeat(p.atom()))
		}
	}
	if len(nodes) == 0 {
		p.fail(p.at, `something to match is missing here; {param fixed-strings} takes a string as it stands`)
		return nodes
	}
	const loneGap = `a gap needs something on both sides; .{1,5} matches any characters, and {param fixed-strings} takes a string as it stands`
	if _, isGap := nodes[0].(Gap); isGap && p.looks == 0 {
		p.fail(first, loneGap)
	}
	if _, isGap := nodes[len(nodes)-1].(Gap); isGap && p.looks == 0 {
		p.fail(last, loneGap)
	}
	return nodes
}

func (p *parser) atBounds(ahead int) bool { return isDigit(p.peek(ahead)) || p.peek(ahead) == '[' }

func (p *parser) bounds() (gap Gap) {
	opened := p.at
	if !p.accept("[") {
		return Gap{Max: p.number()}
	}
	gap.Min = p.number()
	gap.Max = gap.Min
	if p.accept("-") || p.accept(",") {
		gap.Max = p.number()
	}
	p.close(opened, "]")
	if gap.Min > gap.Max {
		p.fail(opened, "the smaller number comes first")
	}
	return gap
}

func (p *parser) repeat(node Node) Node {
	at, r := p.at, Repeat{Node: node}
	switch {
	case p.accept("?"):
		r.Max = 1
	case p.accept("+"):
		r.Min, r.Max = 1, Unbounded
	case p.accept("{"):
		r.Min = p.number()
		r.Max = r.Min
		if p.accept(",") {
			r.Max = Unbounded
			if p.peek(0) != '}' {
				r.Max = p.number()
			}
		}
		p.close(at, "}")
		if r.Max != Unbounded && r.Max < max(1, r.Min) {
			p.fail(at, "the smaller number comes first, and the larger is at least 1")
		}
	default:
		return node
	}
	if canBeEmpty(node) {
		p.fail(at, "what is repeated must take a character")
	}
	return r
}

func (p *parser) atom() Node {
	at := p.at
	switch r := p.next(); r {
	case '.':
		return Set{Not: true}
	case '^':
		return LineStart
	case '$':
		if after := p.peek(0); after != end && !strings.ContainsRune("|)", after) {
			p.fail(at, `$ needs a distance, as in 把$10给 or 把$[2-5]给; put the pattern in single quotes, and write \$ for the character itself`)
		}
		return LineEnd
	case '[':
		return p.set(at)
	case '(':
		return p.group(at)
	case '<':
		return p.word(at)
	case '\\':
		return p.escape(at)
	case '@':
		name := p.next()
		if name < 'A' || name > 'Z' {
			p.fail(at, `@ needs a capital letter, as in @V一@V; write \@ for the character itself`)
		}
		return Variable(name)
	case ')', ']', '}', '>', '?', '+', '{':
		p.fail(at, `%c cannot stand here; write \%[1]c for the character itself`, r)
		return Char(r)
	default:
		return literal(r)
	}
}

func (p *parser) group(opened int) Node {
	for _, kind := range []string{"?=", "?!", "?<=", "?<!"} {
		if p.accept(kind) {
			p.looks++
			look := Look{Node: p.private(")"), Behind: kind[1] == '<', Not: strings.HasSuffix(kind, "!")}
			p.looks--
			p.close(opened, ")")
			return look
		}
	}
	if p.accept("?:") {
		defer p.close(opened, ")")
		return p.choice(")")
	}
	p.groups++
	group := Group{Number: p.groups}
	group.Node = p.choice(")")
	p.close(opened, ")")
	p.usable[group.Number] = !canBeEmpty(group)
	return group
}

// private reads a choice whose groups are forgotten at its end.
func (p *parser) private(closers string) Node {
	before := p.groups
	node := p.choice(closers)
	for group := before + 1; group <= p.groups; group++ {
		p.usable[group] = false
	}
	return node
}

func (p *parser) word(opened int) (word Word) {
	if r := p.peek(0); r != '/' && r != '>' && r != end {
		word.NotNode = !strings.ContainsRune("/>|!?+{", p.peek(1)) && p.accept("!") // before these, ! is the mark itself
		word.Node = p.private("/>")
	}
	word.NotTags = p.accept("/!")
	for more := word.NotTags || p.accept("/"); more; more = p.accept("|") {
		at := p.at
		tag := p.until("|>")
		word.Tags = append(word.Tags, tag)
		if tag == "" {
			p.fail(at, "a tag is missing, as in </v> or <打/v*>")
		}
	}
	p.close(opened, ">")
	return word
}

func (p *parser) escape(at int) Node {
	switch r := p.peek(0); {
	case p.accept("b"):
		return SIBoundary
	case p.accept("y"):
		return WordBoundary
	case '1' <= r && r <= '9':
		if !p.usable[int(p.next()-'0')] {
			p.fail(at, `\%c needs a group before it that takes a character, and is not inside <…>, (?=…) or the left of #`, r)
		}
		return Reference(r - '0')
	case p.accept("P"):
		return Set{Classes: []Class{p.className(at)}, Not: true}
	}
	r, class := p.escapedMember(at)
	if class != "" {
		return Set{Classes: []Class{class}}
	}
	return literal(r)
}

// escapedMember reads what follows a backslash: a class, or a character.
func (p *parser) escapedMember(at int) (rune, Class) {
	switch r := p.next(); {
	case r == 'd':
		return 0, Digit
	case r == 's':
		return 0, Space
	case r == 'p':
		return 0, p.className(at)
	case r == end || r < unicode.MaxASCII && (unicode.IsLetter(r) || isDigit(r)):
		p.fail(at, `this is no escape; there are \d, \s, \p{han}, \b, \y and \1, and \\ is the character itself`)
		return 0, ""
	default:
		return r, ""
	}
}

func (p *parser) className(at int) Class {
	if p.accept("{") {
		switch class := Class(strings.ToLower(p.until("}"))); class {
		case Han, Punct, Digit, Latin, Other, Space:
			p.close(at+2, "}")
			return class
		}
	}
	p.fail(at, `the classes are \p{han}, \p{punct}, \p{digit}, \p{latin}, \p{other} and \p{space}`)
	return Other
}

func (p *parser) set(opened int) Set {
	set := Set{Not: p.accept("^")}
	for p.peek(0) != ']' && p.peek(0) != end {
		at := p.at
		first, class := p.member()
		if class != "" {
			set.Classes = append(set.Classes, class)
			continue
		}
		last := first
		if p.peek(1) != ']' && p.peek(1) != end && p.accept("-") {
			last, class = p.member()
			if class != "" || last < first {
				p.fail(at, "a range runs from a lower character to a higher one")
			}
		}
		set.Ranges = append(set.Ranges, Range{first, last})
	}
	p.close(opened, "]")
	if len(set.Ranges)+len(set.Classes) == 0 {
		p.fail(opened, "the set is empty")
	}
	return set
}

func (p *parser) member() (r rune, class Class) {
	r = p.next()
	if r == '\\' {
		r, class = p.escapedMember(p.at - 1)
	}
	if IsSpace(r) {
		return 0, Space
	}
	return r, class
}
