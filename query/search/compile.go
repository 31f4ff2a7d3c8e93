package search

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/pattern"
	"judou/query/scope"
)

// maxSize bounds a pattern with its repeats and orders written out.
const maxSize = 20_000

// A program is a compiled pattern. It is shared by the workers.
type program struct {
	text     string
	branches []branch // the top-level choices that can match, in order
	memos    int
	scope    *scope.Scope // that it is sought in
	regions  []region
}

// A branch is a matcher, and a plan for where to try it.
type branch struct {
	plan
	bridge *bridge // if set, it serves instead of the plan
	match  step
}

// A step matches the rest of a pattern at pos, and returns where the match ends.
type step func(m *machine, pos int) int

const noMatch = -1

func accept(_ *machine, pos int) int { return pos }

type compiler struct {
	anyScript bool
	freq      index.Counts
	units     int               // of the whole store
	gaps      map[bool]*charSet // by Gap.Clause

	size              int
	referred          map[int]bool
	usesSI, usesWords bool
	tags              []string // that its words ask for
	stateful          bool     // a step's result depends on bindings, or on a wanted end
	memos             int
}

func (s *Searcher) compile(ctx context.Context, text string) (*program, error) {
	tree, err := s.options.Parse(text)
	if err != nil {
		return nil, err
	}
	c := compiler{
		anyScript: s.options.AnyScript, freq: s.freq, units: s.Scope.Snapshot.Total().Len,
		gaps: map[bool]*charSet{}, referred: map[int]bool{},
	}
	if c.survey(tree, 1); c.size > maxSize {
		return nil, message.BadRequest("pattern %s: its repeats and orders come to more than %d steps; use smaller counts", text, maxSize)
	}
	p := &program{text: text, scope: s.Scope}
	if c.usesWords {
		p.scope, err = withWords(s.Scope, c.tags)
	}
	if c.usesSI && err == nil {
		err = s.needCutter(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, node := range c.topChoices(tree) {
		if plan, possible := c.plan(node); possible {
			p.branches = append(p.branches, branch{plan, c.bridge(node), c.step(node, accept)})
		}
	}
	p.memos, p.regions = c.memos, regionsOf(p.scope)
	return p, nil
}

// survey notes what a tree uses, when it is written out this many times.
func (c *compiler) survey(node pattern.Node, copies int) {
	if c.size += copies; c.size > maxSize {
		return
	}
	switch n := node.(type) {
	case pattern.Repeat:
		if !isOneChar(n.Node) {
			copies *= max(n.Min+1, n.Max)
		}
	case pattern.EitherOrder:
		copies *= 2
	case pattern.Reference:
		c.referred[int(n)], c.stateful = true, true
	case pattern.Variable:
		c.stateful = true
	case pattern.Word:
		c.usesWords, c.tags = true, append(c.tags, n.Tags...)
	case pattern.Boundary:
		c.usesSI, c.usesWords = c.usesSI || n == pattern.SIBoundary, c.usesWords || n == pattern.WordBoundary
	}
	for _, child := range pattern.Children(node) {
		c.survey(child, copies)
	}
}

func isOneChar(node pattern.Node) bool {
	switch node.(type) {
	case pattern.Char, pattern.Set:
		return true
	}
	return false
}

// topChoices splits a pattern at its outermost choices, so that each gets its own plan.
func (c *compiler) topChoices(node pattern.Node) (choices []pattern.Node) {
	switch n := node.(type) {
	case pattern.EitherOrder:
		return n.Orders()
	case pattern.Group:
		return c.topChoices(n.Node)
	case pattern.Sequence:
		if len(n) == 1 {
			return c.topChoices(n[0])
		}
	case pattern.Choice:
		for _, option := range n {
			choices = append(choices, c.topChoices(option)...)
		}
		return choices
	}
	return []pattern.Node{node}
}

// setOf returns the characters that a Char, a Set or a step of a Gap matches.
func (c *compiler) setOf(node pattern.Node) *charSet {
	switch n := node.(type) {
	case pattern.Gap:
		if c.gaps[n.Clause] == nil {
			c.gaps[n.Clause] = gapSet(n)
		}
		return c.gaps[n.Clause]
	case pattern.Char:
		forms := formsOf(rune(n), c.anyScript)
		s := &charSet{astral: func(r rune) bool { return slices.Contains(forms, r) }}
		for _, r := range forms {
			s.add(r, r)
		}
		return s
	}
	return newCharSet(node.(pattern.Set), c.anyScript)
}

// step returns the matcher for node followed by next.
func (c *compiler) step(node pattern.Node, next step) step {
	switch n := node.(type) {
	case pattern.Char:
		if forms := formsOf(rune(n), c.anyScript); len(forms) == 1 && units.Width(forms[0]) == 1 {
			return unitStep(uint16(n), next)
		}
		return setStep(c.setOf(n), next)
	case pattern.Set:
		return setStep(c.setOf(n), next)
	case pattern.Sequence:
		for _, child := range slices.Backward(n) {
			next = c.step(child, next)
		}
		return next
	case pattern.Choice:
		options := make([]step, len(n))
		for i, option := range n {
			options[i] = c.step(option, next)
		}
		return choiceStep(options...)
	case pattern.EitherOrder:
		return c.step(n.Orders(), next)
	case pattern.Gap:
		return c.run(run{set: c.setOf(n), min: n.Min, max: n.Max, next: next})
	case pattern.Repeat:
		return c.repeat(n, next)
	case pattern.Look:
		if n.Behind {
			return lookStep(behindStep(c.spanning(n.Node), c.extent(n.Node)), n.Not, next)
		}
		return lookStep(c.step(n.Node, accept), n.Not, next)
	case pattern.Boundary:
		return boundaryStep(n, next)
	case pattern.Variable:
		return variableStep(int(n-'A'), next)
	case pattern.Group:
		if !c.referred[n.Number] {
			return c.step(n.Node, next)
		}
		return openStep(n.Number, c.step(n.Node, closeStep(n.Number, next)))
	case pattern.Reference:
		return referenceStep(int(n), next)
	}
	word := node.(pattern.Word)
	if word.Node == nil {
		return wordStep(nil, word.Tags, next)
	}
	return wordStep(c.spanning(word.Node), word.Tags, next)
}

func (c *compiler) run(r run) step {
	if r.memo = noMemo; r.max == pattern.Unbounded && !c.stateful {
		r.memo = c.memos
		c.memos++
	}
	return r.match
}

func (c *compiler) repeat(r pattern.Repeat, next step) step {
	if isOneChar(r.Node) {
		return c.run(run{set: c.setOf(r.Node), min: r.Min, max: r.Max, greedy: true, next: next})
	}
	rest := next
	if r.Max == pattern.Unbounded {
		var again step
		rest = choiceStep(func(m *machine, pos int) int { return m.deeper(again, pos) }, next)
		again = c.step(r.Node, rest)
	}
	for range r.Max - r.Min {
		rest = choiceStep(c.step(r.Node, rest), next)
	}
	for range r.Min {
		rest = c.step(r.Node, rest)
	}
	return rest
}

// spanning returns the matcher for [machine.spans].
func (c *compiler) spanning(node pattern.Node) step {
	defer func(before bool) { c.stateful = before }(c.stateful)
	c.stateful = true
	return c.step(node, func(m *machine, pos int) int {
		if pos != m.wantedEnd {
			return noMatch
		}
		return pos
	})
}
