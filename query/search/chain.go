package search

import (
	"math/bits"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/query/pattern"
)

// A pattern that starts with words is sought by its chain: the words that every match has
// in a row. They are consecutive cells of [index.Words], so their tags are tested with no
// text. The candidates are the places of the chain's rarest string, as in </VERB><了>. If it
// has none, as </VERB></NOUN>, they are the cells that pass all the tests, found 64 at a time.

// A chain says where a branch that starts with words is worth trying.
type chain struct {
	tests  []int // for each word
	before int   // how many of the words are only looked behind at
	// anchor is the word whose start the plan finds, if it has a driver. It may be one past the last.
	anchor int
	plan
	// If rounds is not 0, the plan finds what follows up to that many optional words after
	// the chain, as 的 in </NOUN>+的. They all pass the test optional.
	rounds, optional int

	width  int  // of that word, if the plan says all about its text
	isWord bool // that word needs no tag, and its text tells it from a gap
	exact  bool // the chain says all that the pattern does
}

const maxChain = 32

// chain returns nil for a pattern that need not start with a word.
func (c *compiler) chain(node pattern.Node) *chain {
	ch, rest := &chain{exact: true}, flatten(node)
	var words []pattern.Word
leading:
	for ; len(rest) > 0 && len(words) < maxChain; rest = rest[1:] {
		switch n := rest[0].(type) {
		case pattern.Word:
			words = append(words, n)
		case pattern.Look:
			if behind := onlyWords(n.Node); n.Behind && !n.Not && len(words) == 0 && 0 < len(behind) && len(behind) < maxChain {
				words, ch.before = behind, len(behind)
			} else {
				ch.exact = false
			}
		case pattern.Boundary:
			ch.exact = false
		default:
			break leading
		}
	}
	offer := func(anchor int, node pattern.Node) (taken bool) {
		p, _ := c.plan(node)
		if taken = p.driver != nil && (ch.driver == nil || p.driver.cost() < ch.driver.cost()); taken {
			ch.anchor, ch.plan = anchor, p
		}
		return taken
	}
	for i, w := range words {
		ch.tests = append(ch.tests, c.test(w))
		if w.Node != nil && !w.NotNode {
			offer(i, w.Node)
		}
	}
	if len(rest) > 0 {
		ch.exact = false
		if first, always := firstWords(pattern.Sequence(rest)); always && len(first) > 0 {
			ch.tests = append(ch.tests, c.test(first...))
		}
		offer(len(words), pattern.Sequence(rest))
		if optional, rounds, after := optionalWords(rest); len(ch.tests) > 0 && rounds > 0 && offer(len(words), after) {
			ch.rounds, ch.optional = rounds, c.test(optional...)
		}
	}
	if len(ch.tests) == 0 {
		return nil
	}
	if ch.exactWidth > 0 && ch.anchor < len(words) {
		ch.width, ch.isWord = ch.exactWidth, len(words[ch.anchor].Tags) == 0 && !ch.mayHoldBreak()
	}
	for i, w := range words {
		ch.exact = ch.exact && (w.Node == nil || i == ch.anchor && ch.width > 0)
	}
	return ch
}

// optionalWords divides nodes after the repeats of words that they start with. It returns those words, and the most that can match.
func optionalWords(nodes []pattern.Node) (words []pattern.Word, most int, rest pattern.Sequence) {
	for rest = nodes; len(rest) > 0; rest = rest[1:] {
		repeat, isRepeat := rest[0].(pattern.Repeat)
		if !isRepeat || onlyWords(repeat.Node) == nil {
			break
		}
		row := onlyWords(repeat.Node)
		words, most = append(words, row...), min(unbounded, most+extent{0, len(row)}.times(0, repeat.Max).max)
	}
	return words, most, rest
}

func (p *plan) mayHoldBreak() bool {
	hasBreak := func(c constraint) bool {
		return slices.ContainsFunc(c.chars, func(r rune) bool { return char.ClassOf(r) == char.Break })
	}
	return hasBreak(*p.driver) || slices.ContainsFunc(p.filters, hasBreak)
}

// firstWords returns the words that a match of a node can start with, and whether it always starts with one.
func firstWords(node pattern.Node) (words []pattern.Word, always bool) {
	switch n := node.(type) {
	case pattern.Word:
		return []pattern.Word{n}, true
	case pattern.Group:
		return firstWords(n.Node)
	case pattern.EitherOrder:
		return firstWords(n.Orders())
	case pattern.Choice:
		for _, option := range n {
			first, always := firstWords(option)
			if !always {
				return nil, false
			}
			words = append(words, first...)
		}
		return words, true
	case pattern.Sequence:
		for _, child := range flatten(n) {
			optional, isOptional := child.(pattern.Repeat)
			if isOptional {
				child = optional.Node
			}
			switch child.(type) {
			case pattern.Look, pattern.Boundary:
				continue
			}
			first, always := firstWords(child)
			words = append(words, first...)
			if !always || !isOptional {
				return words, always
			}
		}
	}
	return nil, false
}

// openChain returns the chain's tests for the segment. That of the anchor is nil if it is not
// needed. It reports false if an entity passes one, since that may span several cells.
func (f *finder) openChain(ch *chain) (tests []*segmentTest, usable bool) {
	if !f.openWords() {
		return nil, false
	}
	tests = make([]*segmentTest, len(ch.tests))
	for i, number := range ch.tests {
		if i == ch.anchor && ch.isWord && !f.words.GapsHoldText() {
			continue
		}
		tests[i] = f.test(number)
		if tests[i] == nil || len(tests[i].byStart) > 0 {
			return nil, false
		}
	}
	if ch.rounds > 0 && (f.test(ch.optional) == nil || len(f.test(ch.optional).byStart) > 0) {
		return nil, false
	}
	return tests, true
}

// findChain reports false if the branch's own plan must serve instead.
func (f *finder) findChain(b *branch, r region) (done bool, err error) {
	ch := b.chain
	f.ends = f.ends[:0]
	if ch.driver != nil {
		f.starts, err = f.findExact(&ch.plan, f.starts)
		f.starts = r.keep(f.starts)
		if err != nil || len(f.starts) == 0 {
			return true, f.finish(err)
		}
	}
	tests, usable := f.openChain(ch)
	switch {
	case f.err != nil:
		return true, f.err
	case !usable && (b.driver != nil || ch.before == len(ch.tests)):
		return false, nil
	case !usable:
		return true, f.matchFromTest(ch.tests[ch.before], b.match, r)
	case ch.driver != nil:
		if ch.rounds > 0 {
			f.addOptional(ch)
		}
		f.keepChained(ch, tests)
	default:
		f.starts = r.keep(f.words.AppendEdges(f.starts[:0], f.chainedCells(tests)))
	}
	w := f.words.stored()
	if steps := ch.before - ch.anchor; steps != 0 {
		for i, start := range f.starts {
			f.starts[i] = uint32(edgeAfter(w, int(start), steps))
		}
	}
	if !ch.exact {
		return true, f.matchCandidates(b.match)
	}
	for _, start := range f.starts {
		f.ends = append(f.ends, uint32(edgeAfter(w, int(start), len(tests)-ch.before)))
	}
	return true, f.finish(nil)
}

// edgeAfter returns the edge that lies some cells after another, or before it if steps is negative.
func edgeAfter(w *index.Words, edge, steps int) int {
	for ; steps > 0; steps-- {
		edge = w.NextEdge(edge)
	}
	for ; steps < 0; steps++ {
		edge = w.PreviousEdge(edge)
	}
	return edge
}

// addOptional adds to each of the starts those of the optional words that can stand before it.
func (f *finder) addOptional(ch *chain) {
	w, optional := f.words.stored(), f.test(ch.optional)
	all, last := f.afters[:0], 0
	for _, start := range w.KeepCells(f.starts, 0) {
		n, edge := len(all), int(start)
		all = append(all, start)
		for cell, left := w.Rank(edge)-1, ch.rounds; left > 0 && optional.Has(cell); cell, left = cell-1, left-1 {
			if edge = w.PreviousEdge(edge); edge <= last {
				break
			}
			all = append(all, uint32(edge))
		}
		slices.Reverse(all[n:])
		last = int(start)
	}
	f.starts, f.afters = all, f.starts
}

// keepChained keeps the anchor's places that are the edges of a word, among words that pass the tests.
func (f *finder) keepChained(ch *chain, tests []*segmentTest) {
	w := f.words.stored()
	starts := w.KeepCells(f.starts, ch.width)
	f.starts = starts
	if len(tests) == 1 && tests[0] == nil {
		return
	}
	firsts, n := slices.Grow(f.afters[:0], len(starts))[:len(starts)], 0 // the chain's first cell for each
	for _, start := range starts {
		if first := w.Rank(int(start)) - ch.anchor; first >= 0 && first+len(tests) <= w.Cells() {
			starts[n], firsts[n] = start, uint32(first)
			n++
		}
	}
	for offset, t := range tests {
		if t == nil {
			continue
		}
		kept := 0
		for i, first := range firsts[:n] { // with no branch to mispredict
			cell := int(first) + offset
			starts[kept], firsts[kept] = starts[i], first
			kept += int(t.Block(cell>>6) >> (cell & 63) & 1)
		}
		n = kept
	}
	f.starts, f.afters = starts[:n], firsts
}

// chainedCells returns a bit for each cell from which the cells pass the tests in turn.
func (f *finder) chainedCells(tests []*segmentTest) bitset {
	cells := f.bits.cleared(f.words.Cells())
	f.bits = cells
	for i := range cells {
		cells[i] = tests[0].Block(i)
	}
	for shift := 1; shift < len(tests); shift++ {
		after := uint64(0)
		for i := range slices.Backward(cells) {
			block := tests[shift].Block(i)
			cells[i] &= block>>shift | after<<(64-shift)
			after = block
		}
	}
	return cells
}

// matchFromTest matches where a word or an entity that passes a test starts.
func (f *finder) matchFromTest(number int, match step, r region) error {
	t := f.test(number)
	if t == nil {
		return f.err
	}
	f.starts = f.words.AppendEdges(f.starts[:0], f.chainedCells([]*segmentTest{t}))
	f.bits = f.bits.cleared(f.reader.Len())
	for _, e := range t.byStart {
		f.starts = append(f.starts, e.Start)
	}
	for _, start := range f.starts {
		f.bits[start>>6] |= 1 << (start & 63)
	}
	f.starts = r.keep(f.bits.appendTo(f.starts[:0]))
	return f.matchCandidates(match)
}

// onlyTags returns the chain that is all of a program, if it names no text.
func (p *program) onlyTags() *chain {
	if len(p.branches) != 1 || len(p.filters) > 0 {
		return nil
	}
	if ch := p.branches[0].chain; ch != nil && ch.exact && ch.driver == nil {
		return ch
	}
	return nil
}

// divideChain counts among the cells, and so need not list millions of hits.
func (f *finder) divideChain(in region, ch *chain) (*index.PartTable, error) {
	if err := f.begin(in[0].Segment); err != nil {
		return nil, err
	}
	tests, usable := f.openChain(ch)
	if !usable {
		return f.divideHits(in, false)
	}
	cells, block, passed := f.chainedCells(tests), 0, 0
	return f.divideByRank(func(pos int) int {
		cell := f.words.Rank(pos)
		for ; block < cell/64; block++ {
			passed += bits.OnesCount64(cells[block])
		}
		return passed + bits.OnesCount64(cells[block]&(1<<(cell%64)-1))
	})
}
