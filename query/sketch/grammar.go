package sketch

import (
	_ "embed"
	"errors"
	"regexp"
	"slices"
	"strings"

	"judou/internal/message"
	"judou/query/pattern"
	"judou/query/tagged"
)

// DefaultGrammar is the text of the built-in relations.
//
//go:embed grammar.txt
var DefaultGrammar string

// A Grammar defines relations between two words. It is safe for concurrent use.
//
// A search would try its patterns all over the corpus. A sketch knows one of the two
// words, so each rule is compiled to be matched outwards from that word, in both directions.
type Grammar struct {
	relations []string
	rules     []rule
	tagSets   []*tagged.TagSet
	setOf     map[string]int
}

// A rule is one direction of a line of the grammar.
type rule struct {
	isKnown step           // tests the matcher's word
	isLocal bool           // that test looks at no other word
	collect func(*matcher) // adds the word's collocates
}

// A step matches the rest of a pattern at the gap before word i of the matcher's passage.
type step func(m *matcher, i int) bool

// ParseGrammar reads relations in the form of [DefaultGrammar]. name is for its errors.
func ParseGrammar(name, text string) (*Grammar, error) {
	g, macros, macro := &Grammar{setOf: map[string]int{}}, map[string]string{}, regexp.MustCompile(`%\w+%`)
	for number, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		var err error
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		body := macro.ReplaceAllStringFunc(fields[len(fields)-1], func(use string) string {
			if macros[use] == "" || len(macros[use]) > 4*pattern.MaxLength {
				err = errors.New(use + " is not defined above, or is too long")
				return ""
			}
			return macros[use]
		})
		switch {
		case len(fields) != 3:
			err = errors.New("write a relation, its inverse and a pattern, with spaces only between them")
		case err != nil:
		case fields[1] == "=":
			macros["%"+fields[0]+"%"] = "(?:" + body + ")"
		default:
			err = g.add(fields[0], fields[1], body)
		}
		if err != nil {
			return nil, message.BadRequest("%s:%d: %v", name, number+1, err)
		}
	}
	if len(g.rules) == 0 {
		return nil, message.BadRequest("%s has no rule", name)
	}
	return g, nil
}

func orBuiltIn(g *Grammar) (*Grammar, error) {
	if g != nil {
		return g, nil
	}
	return ParseGrammar("grammar.txt", DefaultGrammar)
}

func (g *Grammar) add(relation, inverse, text string) error {
	tree, err := pattern.Parse(text)
	if err != nil {
		return err
	}
	nodes, _ := tree.(pattern.Sequence)
	var groups []int
	for i, node := range nodes {
		if _, isGroup := node.(pattern.Group); isGroup {
			groups = append(groups, i)
		}
	}
	if len(groups) != 2 {
		return errors.New("the pattern needs two groups of one word each, outside any other brackets; write (?:…) for the rest")
	}
	c := compiler{Grammar: g}
	for i, name := range []string{relation, inverse} {
		if !slices.Contains(g.relations, name) {
			g.relations = append(g.relations, name)
		}
		relation := slices.Index(g.relations, name)
		c.collocate = nodes[groups[1-i]].(pattern.Group).Number
		known, before, after := nodes[groups[i]], nodes[:groups[i]], nodes[groups[i]+1:]
		otherSide, collocateSide, direction := after, before, -1
		if i == 0 {
			otherSide, collocateSide, direction = before, after, 1
		}
		isKnown := c.step(known, 1, func(m *matcher, i int) bool { return i == m.word+1 })
		// The side with fewer steps is tried first, since most rules fail.
		start := c.size
		matchOtherSide := c.step(otherSide, -direction, func(*matcher, int) bool { return true })
		otherSize, otherFirst := c.size-start, true
		collect := c.step(collocateSide, direction, func(m *matcher, _ int) bool {
			found := collocate{relation, m.collocate}
			if !slices.Contains(m.collocates, found) && (otherFirst || matchOtherSide(m, m.word+i)) {
				m.collocates = append(m.collocates, found)
			}
			return false // so that every match is found, and a relation and its inverse agree
		})
		otherFirst = 2*otherSize < c.size-start
		g.rules = append(g.rules, rule{isKnown, isOneWord(known), func(m *matcher) {
			if !otherFirst || matchOtherSide(m, m.word+i) {
				collect(m, m.word+1-i)
			}
		}})
	}
	return c.err
}

// isOneWord reports whether a node matches one word, and looks at no other.
func isOneWord(node pattern.Node) bool {
	switch n := node.(type) {
	case pattern.Group:
		return isOneWord(n.Node)
	case pattern.Choice:
		return !slices.ContainsFunc(n, func(option pattern.Node) bool { return !isOneWord(option) })
	case pattern.Sequence:
		return len(n) > 0 && isOneWord(n[len(n)-1]) && !slices.ContainsFunc(n[:len(n)-1], func(before pattern.Node) bool {
			look, isLook := before.(pattern.Look)
			return !isLook || look.Behind || !isOneWord(look.Node)
		})
	}
	_, isWord := node.(pattern.Word)
	return isWord
}
