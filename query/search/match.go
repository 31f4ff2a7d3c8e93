package search

import (
	"context"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/pattern"
	"judou/query/scope"
	"judou/query/si"
	"judou/query/tagged"
	"judou/store"
)

// A pattern compiles to a chain of closures, called steps. Each matches one node, calls the
// step for the rest of the pattern, and tries its next option if that fails. A step
// leaves the bindings of variables and groups as it found them, so backtracking needs no
// undoing. No step matches a line end, so none needs to check for the end of the text.
// A budget of steps keeps the time linear in the text.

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

// A pattern may take this many steps for each unit of a segment, and a few more.
// One that needs more is refused, so time is linear in the text.
const (
	stepsPerUnit = 200
	spareSteps   = 4 << 20
	maxRounds    = 10_000 // of a repeated group, each of which takes stack
)

// With a candidate in this many units, it is cheaper to match in the whole text than to find their lines.
const denseCandidates = 1024

// A machine is one worker's state while it matches. Its text is a window on a
// segment, in the form of [index.Segment.Lines], and positions count from there.
type machine struct {
	reader   *index.Reader
	snapshot *store.Snapshot
	cutter   *si.Cutter
	tests    []tagTest
	err      error

	number  int
	segment *index.Segment
	words   segmentWords // empty until needed

	text  []uint16
	base  int
	whole bool     // whether the window is on all the text
	edges si.Edges // empty until needed

	stepsLeft, rounds int
	wantedEnd         int
	memos             []memo
	variables         [26]rune
	bound             []rune
	captures          [10]capture
	slot              capture
}

func (m *machine) begin(segment int) error {
	m.number, m.segment, m.words, m.text, m.whole = segment, m.snapshot.Segments()[segment], segmentWords{}, nil, false
	err := m.reader.Open(m.segment)
	m.stepsLeft = stepsPerUnit*m.reader.Len() + spareSteps
	return err
}

func (m *machine) setWindow(text []uint16, base int) {
	m.text, m.base, m.edges = text, base, m.edges[:0]
	clear(m.memos)
}

// windowOnAll puts the whole segment in the window.
func (m *machine) windowOnAll() error {
	if m.whole {
		return nil
	}
	text, err := m.reader.All()
	m.setWindow(text, 0)
	m.whole = err == nil
	return err
}

// expect prepares for matching at n places. It must come before [machine.windowOn].
func (m *machine) expect(n int) error {
	if n*denseCandidates > m.reader.Len() {
		return m.windowOnAll()
	}
	if !m.whole {
		m.text = nil // the reader may have reused its memory
	}
	m.reader.Expect(n)
	return nil
}

// windowOn brings the line of a segment's position into the window, and returns its position there.
func (m *machine) windowOn(pos int) (int, error) {
	if m.base < pos && pos < m.base+len(m.text) {
		return pos - m.base, nil
	}
	line, base, err := m.reader.Line(pos)
	m.setWindow(line, base)
	return pos - base, err
}

func (m *machine) spend() bool {
	m.stepsLeft--
	return m.stepsLeft > 0
}

func (m *machine) recurse(again step, pos int) int {
	if m.rounds == maxRounds {
		m.stepsLeft = 0
		return noMatch
	}
	m.rounds++
	end := again(m, pos)
	m.rounds--
	return end
}

// spans reports whether a matcher from [compiler.spanning] matches exactly text[from:to].
func (m *machine) spans(spanning step, from, to int) bool {
	outer := m.wantedEnd
	m.wantedEnd = to
	end := spanning(m, from)
	m.wantedEnd = outer
	return end != noMatch
}

func (m *machine) siEdges() si.Edges {
	if len(m.edges) == 0 {
		m.edges = m.cutter.Edges(m.edges, m.text)
	}
	return m.edges
}

func unitStep(u uint16, next step) step {
	return func(m *machine, pos int) int {
		if m.text[pos] != u {
			return noMatch
		}
		m.stepsLeft--
		return next(m, pos+1)
	}
}

func setStep(set *charSet, next step) step {
	return func(m *machine, pos int) int {
		if after := set.take(m.text, pos); after != noMatch {
			m.stepsLeft--
			return next(m, after)
		}
		return noMatch
	}
}

func choiceStep(options ...step) step {
	return func(m *machine, pos int) int {
		for i := 0; i < len(options) && m.spend(); i++ {
			if end := options[i](m, pos); end != noMatch {
				return end
			}
		}
		return noMatch
	}
}

// A run is a gap, or a repeat of one character.
type run struct {
	set      *charSet
	min, max int
	greedy   bool
	next     step
	memo     int
}

const noMemo = -1

// A memo says that an unbounded run gives the same end from any position in
// [from, to]. It keeps a long line from being read again for each candidate.
type memo struct{ from, to, end int }

func (r run) match(m *machine, pos int) int {
	for range r.min {
		pos = r.set.take(m.text, pos)
		if pos == noMatch || !m.spend() {
			return noMatch
		}
	}
	if r.memo != noMemo {
		if known := &m.memos[r.memo]; known.from <= pos && pos <= known.to {
			return known.end
		}
	}
	at, end := pos, noMatch
	for left := r.max - r.min; m.spend(); left-- { // without a bound, left is negative
		if !r.greedy {
			end = r.next(m, at)
			if end != noMatch {
				break
			}
		}
		after := r.set.take(m.text, at)
		if left == 0 || after == noMatch {
			break
		}
		at = after
	}
	for back := at; r.greedy && back >= pos && end == noMatch && m.spend(); back-- {
		if !units.IsTrail(m.text[back]) {
			end = r.next(m, back)
			if end != noMatch {
				at = back
			}
		}
	}
	if r.memo != noMemo {
		m.memos[r.memo] = memo{pos, at, end}
	}
	return end
}

func lookStep(look step, not bool, next step) step {
	return func(m *machine, pos int) int {
		if !m.spend() || (look(m, pos) == noMatch) != not {
			return noMatch
		}
		return next(m, pos)
	}
}

// behindStep tries each start from which a match could end at pos.
func behindStep(spanning step, width extent) step {
	return func(m *machine, pos int) int {
		for from := pos; pos-from <= width.max && m.spend(); from-- {
			if pos-from >= width.min && !units.IsTrail(m.text[from]) && m.spans(spanning, from, pos) {
				return pos
			}
			if m.text[from-1] == '\n' {
				break
			}
		}
		return noMatch
	}
}

func boundaryStep(kind pattern.Boundary, next step) step {
	return func(m *machine, pos int) int {
		var there bool
		switch kind {
		case pattern.LineStart:
			there = m.text[pos-1] == '\n'
		case pattern.LineEnd:
			there = m.text[pos] == '\n'
		case pattern.SIBoundary:
			there = m.siEdges().Has(pos)
		case pattern.WordBoundary:
			there = m.openWords() && m.words.IsEdge(m.base+pos)
		}
		if !there || !m.spend() {
			return noMatch
		}
		return next(m, pos)
	}
}

func variableStep(name int, next step) step {
	han := classes[pattern.Han]()
	return func(m *machine, pos int) int {
		r, after := units.At(m.text, pos), han.take(m.text, pos)
		m.stepsLeft--
		if after == noMatch {
			return noMatch
		}
		if bound := m.variables[name]; bound == r {
			return next(m, after)
		} else if bound != 0 || slices.Contains(m.bound, r) {
			return noMatch
		}
		m.variables[name], m.bound = r, append(m.bound, r)
		end := next(m, after)
		m.variables[name], m.bound = 0, m.bound[:len(m.bound)-1]
		return end
	}
}

// A capture is what a group last matched, and where it has opened since.
type capture struct{ opened, start, end int }

func openStep(group int, next step) step {
	return func(m *machine, pos int) int {
		c := &m.captures[group]
		before := c.opened
		c.opened = pos
		end := next(m, pos)
		c.opened = before
		return end
	}
}

func closeStep(group int, next step) step {
	return func(m *machine, pos int) int {
		c := &m.captures[group]
		before := *c
		c.start, c.end = c.opened, pos
		end := next(m, pos)
		*c = before
		return end
	}
}

func referenceStep(group int, next step) step {
	return func(m *machine, pos int) int {
		c := &m.captures[group]
		if c.start == c.end {
			return noMatch
		}
		for _, u := range m.text[c.start:c.end] {
			if m.text[pos] != u || !m.spend() {
				return noMatch
			}
			pos++
		}
		return next(m, pos)
	}
}
