package sketch

import (
	"cmp"
	_ "embed"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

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
		plain, far, way := after, before, -1
		if i == 0 {
			plain, far, way = before, after, 1
		}
		isKnown := c.step(known, 1, func(m *matcher, i int) bool { return i == m.word+1 })
		// The side with fewer steps is tried first, since most rules fail.
		start := c.size
		matchPlain := c.step(plain, -way, func(*matcher, int) bool { return true })
		plainSize, plainFirst := c.size-start, true
		collect := c.step(far, way, func(m *matcher, _ int) bool {
			found := collocate{relation, m.collocate}
			if !slices.Contains(m.collocates, found) && (plainFirst || matchPlain(m, m.word+i)) {
				m.collocates = append(m.collocates, found)
			}
			return false // so that every match is found, and a relation and its inverse agree
		})
		plainFirst = 2*plainSize < c.size-start
		g.rules = append(g.rules, rule{isKnown, isOneWord(known), func(m *matcher) {
			if !plainFirst || matchPlain(m, m.word+i) {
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

type compiler struct {
	*Grammar
	collocate int // the number of its group
	size      int
	err       error
}

// step returns the matcher for node followed by next. way is 1 to read rightwards, and -1 leftwards.
func (c *compiler) step(node pattern.Node, way int, next step) step {
	const mostRounds, mostSteps = 12, 50_000
	c.size++
	if c.size > mostSteps {
		c.err = errors.New("the pattern's repeats are too large")
		return next
	}
	switch n := node.(type) {
	case pattern.Sequence:
		for i := range n {
			if way > 0 {
				i = len(n) - 1 - i
			}
			next = c.step(n[i], way, next)
		}
		return next
	case pattern.Choice:
		var options []step
		for _, option := range n {
			options = append(options, c.step(option, way, next))
		}
		return anyOf(options...)
	case pattern.Repeat:
		rest := next
		if n.Max == pattern.Unbounded {
			n.Max = n.Min + mostRounds
		}
		for range n.Max - n.Min {
			rest = anyOf(c.step(n.Node, way, rest), next)
		}
		for range n.Min {
			rest = c.step(n.Node, way, rest)
		}
		return rest
	case pattern.Group:
		if n.Number != c.collocate {
			return c.step(n.Node, way, next)
		}
		inner := c.step(n.Node, way, func(m *matcher, i int) bool { return i == m.collocate+max(0, way) && next(m, i) })
		return func(m *matcher, i int) bool {
			m.collocate = i + min(0, way)
			return inner(m, i)
		}
	case pattern.Look:
		look := c.step(n.Node, map[bool]int{false: 1, true: -1}[n.Behind], func(*matcher, int) bool { return true })
		return func(m *matcher, i int) bool { return look(m, i) != n.Not && next(m, i) }
	case pattern.Word:
		return c.word(n, way, next)
	}
	switch node {
	case pattern.LineStart:
		return func(m *matcher, i int) bool { return !m.has(i-1) && next(m, i) }
	case pattern.LineEnd:
		return func(m *matcher, i int) bool { return !m.has(i) && next(m, i) }
	}
	c.err = errors.New("a rule is made of words, such as <的> and </NOUN>, with choices, repeats, lookarounds, ^ and $")
	return next
}

func anyOf(options ...step) step {
	return func(m *matcher, i int) bool {
		m.stepsLeft--
		for _, option := range options {
			if m.stepsLeft > 0 && option(m, i) {
				return true
			}
		}
		return false
	}
}

func (c *compiler) word(w pattern.Word, way int, next step) step {
	set, offset := -1, min(0, way)
	if w.Tags != nil {
		key := strings.Join(w.Tags, "|")
		if _, known := c.setOf[key]; !known {
			tags, err := tagged.ParseTags(w.Tags)
			c.setOf[key], c.tagSets, c.err = len(c.tagSets), append(c.tagSets, tags), cmp.Or(c.err, err)
		}
		set = c.setOf[key]
	}
	var listed *wordList
	if w.Node != nil {
		listed = new(wordList)
		c.list(w.Node, listed)
	}
	return func(m *matcher, i int) bool {
		if !m.has(i + offset) {
			return false
		}
		mark := m.Marks[i+offset]
		return (set < 0 || m.inSet[set][mark.Tag] != w.NotTags) && (listed == nil || listed.has(m.Word(mark)) != w.NotNode) && next(m, i+way)
	}
}

// anyUnit stands for "." in a listed word.
const anyUnit = 0

// A wordList is the strings that a word may be.
type wordList struct {
	words    [][]uint16
	starts   [256]bool // by the low byte of a first unit; it rejects most other words at once
	anyStart bool
}

func (l *wordList) has(word []uint16) bool {
	if !l.starts[uint8(word[0])] && !l.anyStart {
		return false
	}
	for _, other := range l.words {
		i := 0
		for len(other) == len(word) && i < len(word) && (other[i] == word[i] || other[i] == anyUnit) {
			i++
		}
		if i == len(word) {
			return true
		}
	}
	return false
}

func (c *compiler) list(node pattern.Node, listed *wordList) {
	if choice, isChoice := node.(pattern.Choice); isChoice {
		for _, option := range choice {
			c.list(option, listed)
		}
		return
	}
	var word []uint16
	for _, n := range pattern.Children(node) {
		r, isChar := n.(pattern.Char)
		if set, _ := n.(pattern.Set); !isChar && (!set.Not || set.Ranges != nil || set.Classes != nil) {
			c.err = errors.New("in a rule, a word is spelled out, as in <的|地> or <.化>")
			return
		}
		word = utf16.AppendRune(word, rune(r))
	}
	if len(word) > 0 {
		listed.words, listed.starts[uint8(word[0])] = append(listed.words, word), true
		listed.anyStart = listed.anyStart || word[0] == anyUnit
	}
}
