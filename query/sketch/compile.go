package sketch

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf16"

	"judou/query/pattern"
	"judou/query/tagged"
)

// A compiler turns the parts of one rule into steps.
type compiler struct {
	*Grammar
	collocate int // the number of its group
	size      int
	err       error
}

// step returns the matcher for node followed by next. direction is 1 to read rightwards, and -1 leftwards.
func (c *compiler) step(node pattern.Node, direction int, next step) step {
	const mostRounds, mostSteps = 12, 50_000
	c.size++
	if c.size > mostSteps {
		c.err = errors.New("the pattern's repeats are too large")
		return next
	}
	switch n := node.(type) {
	case pattern.Sequence:
		for i := range n {
			if direction > 0 {
				i = len(n) - 1 - i
			}
			next = c.step(n[i], direction, next)
		}
		return next
	case pattern.Choice:
		var options []step
		for _, option := range n {
			options = append(options, c.step(option, direction, next))
		}
		return anyOf(options...)
	case pattern.Repeat:
		rest := next
		if n.Max == pattern.Unbounded {
			n.Max = n.Min + mostRounds
		}
		for range n.Max - n.Min {
			rest = anyOf(c.step(n.Node, direction, rest), next)
		}
		for range n.Min {
			rest = c.step(n.Node, direction, rest)
		}
		return rest
	case pattern.Group:
		if n.Number != c.collocate {
			return c.step(n.Node, direction, next)
		}
		inner := c.step(n.Node, direction, func(m *matcher, i int) bool { return i == m.collocate+max(0, direction) && next(m, i) })
		return func(m *matcher, i int) bool {
			m.collocate = i + min(0, direction)
			return inner(m, i)
		}
	case pattern.Look:
		towards := 1
		if n.Behind {
			towards = -1
		}
		look := c.step(n.Node, towards, func(*matcher, int) bool { return true })
		return func(m *matcher, i int) bool { return look(m, i) != n.Not && next(m, i) }
	case pattern.Word:
		return c.word(n, direction, next)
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

func (c *compiler) word(w pattern.Word, direction int, next step) step {
	set, offset := -1, min(0, direction)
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
		return (set < 0 || m.inSet[set][mark.Tag] != w.NotTags) && (listed == nil || listed.has(m.Word(mark)) != w.NotNode) && next(m, i+direction)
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
