package search

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/pattern"
	"judou/query/scope"
	"judou/query/tagged"
)

// maxSize bounds a pattern with its repeats and orders written out.
const maxSize = 20_000

// A program is a compiled pattern. It is shared by the workers.
type program struct {
	text     string
	branches []branch // the top-level choices that can match, in order
	memos    int
	tests    []tagTest
	scope    *scope.Scope // that it is sought in
	regions  []region
	filters  []filter

	tree     pattern.Node
	compiler *compiler
}

// A branch is a matcher, and a plan for where to try it.
type branch struct {
	plan
	gap   *gapPlan // if set, it serves instead of the plan
	chain *chain   // likewise, where it can
	match step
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
	stateful          bool // a step's result depends on bindings, or on a wanted end
	memos             int

	slot int // the number of the group to record, or 0

	words  []pattern.Word
	sets   map[string]*tagged.TagSet // by their tags
	tests  []tagTest
	testOf map[string]int
}

func (s *Searcher) compile(ctx context.Context, text string) (*program, error) {
	tree, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	c := compiler{
		anyScript: s.options.AnyScript, freq: s.freq, units: s.Scope.Snapshot.Total().Len,
		gaps: map[bool]*charSet{}, referred: map[int]bool{},
	}
	c.noteFeatures(tree, 1)
	if c.size > maxSize {
		return nil, message.BadRequest("pattern %s: its repeats and orders come to more than %d steps; use smaller counts", text, maxSize)
	}
	p := &program{text: text, scope: s.Scope, tree: tree, compiler: &c}
	if c.usesWords {
		p.scope, err = c.prepareWords(s)
	}
	if c.usesSI && err == nil {
		err = s.needCutter(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, node := range c.topChoices(tree) {
		if plan, possible := c.plan(node); possible {
			p.branches = append(p.branches, branch{plan, c.gapPlan(node), c.chain(node), c.step(node, accept)})
		}
	}
	p.memos, p.tests, p.regions = c.memos, c.tests, regionsOf(p.scope)
	return p, nil
}

// noteFeatures records what a tree uses, and adds its size. Repeats around it make this many copies of it.
func (c *compiler) noteFeatures(node pattern.Node, copies int) {
	c.size += copies
	if c.size > maxSize {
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
		c.usesWords, c.words = true, append(c.words, n)
	case pattern.Boundary:
		c.usesSI, c.usesWords = c.usesSI || n == pattern.SIBoundary, c.usesWords || n == pattern.WordBoundary
	}
	for _, child := range pattern.Children(node) {
		c.noteFeatures(child, copies)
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
	if c.slot == 0 {
		return c.plainStep(node, next)
	}
	switch n := node.(type) {
	case pattern.Group:
		if n.Number == c.slot {
			return c.slotStep(n, next)
		}
	case pattern.Look, pattern.Word: // whose insides may match, and they then fail
		return restoring(c.plainStep(node, next))
	}
	return c.plainStep(node, next)
}

func (c *compiler) groupStep(g pattern.Group, next step) step {
	if !c.referred[g.Number] {
		return c.step(g.Node, next)
	}
	return openStep(g.Number, c.step(g.Node, closeStep(g.Number, next)))
}

func (c *compiler) plainStep(node pattern.Node, next step) step {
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
		if words := onlyWords(n.Node); n.Behind && words != nil {
			return lookStep(c.behindWordsStep(c.spanning(n.Node), words), n.Not, next)
		}
		if n.Behind {
			return lookStep(behindStep(c.spanning(n.Node), c.extent(n.Node)), n.Not, next)
		}
		return lookStep(c.step(n.Node, accept), n.Not, next)
	case pattern.Boundary:
		return boundaryStep(n, next)
	case pattern.Variable:
		return variableStep(int(n-'A'), next)
	case pattern.Group:
		return c.groupStep(n, next)
	case pattern.Reference:
		return referenceStep(int(n), next)
	}
	return c.wordStep(node.(pattern.Word), next)
}

func (c *compiler) run(r run) step {
	r.memo = noMemo
	if r.max == pattern.Unbounded && !c.stateful {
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
		rest = choiceStep(func(m *machine, pos int) int { return m.recurse(again, pos) }, next)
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
