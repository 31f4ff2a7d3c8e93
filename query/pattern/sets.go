package pattern

import (
	"strings"
	"unicode"
)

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
			if last, class = p.member(); class != "" || last < first {
				p.fail(at, "a range runs from a lower character to a higher one")
			}
		}
		set.Ranges = append(set.Ranges, Range{first, last})
	}
	if p.close(opened, "]"); len(set.Ranges)+len(set.Classes) == 0 {
		p.fail(opened, "the set is empty")
	}
	return set
}

func (p *parser) member() (r rune, class Class) {
	if r = p.next(); r == '\\' {
		r, class = p.escapedMember(p.at - 1)
	}
	if IsSpace(r) {
		return 0, Space
	}
	return r, class
}
