package word

import (
	"math"
	"slices"
)

// This file takes one step of the cutter's training, on one example.

// findUses lists the example's uses, hides some, and points the lattice at them.
func (c *cutTrainer) findUses(e *example) {
	adapting, hide, salt := c.chance(adaptChance), hideChance, c.Uint32()
	if adapting {
		hide = hideChanceAdapt
	}
	c.uses, c.seen = append(c.uses[:0], use{}), append(c.seen[:0], entry{})
	c.eachMatch(e, func(start, end int, i *uint32) {
		if *i == 0 {
			return
		}
		u, seen := use{start: start, end: end}, entry{}
		// A string is hidden throughout the example or not at all.
		if end-start == 1 || float64(hash(0, *i, salt)) >= hide*(1<<32) {
			seen = c.view(*i, e.source, e.fold, &u)
			if (end-start <= 2 || seen.traits.get(knownField) != 0) && !c.chance(hideOwnRowChance) {
				u.add(&c.own[*i])
			}
		}
		if adapting {
			if r := e.repeats[c.entries[*i].key]; r != nil {
				for s := range statistics {
					u.add(&c.shared[r.row(s, seen.traits.get(knownField))])
				}
			}
		}
		*i = 0
		if u.n > 0 || seen.key != 0 {
			*i = uint32(len(c.uses))
			c.uses, c.seen = append(c.uses, u), append(c.seen, seen)
		}
	})
	c.describe(c.seen)
}

// An edge is a step in a way to cut a line. State 2i is a cut at gap i, and state
// 2i-1 is a long unknown word that has reached that gap.
type edge struct {
	from, to int32
	use      uint32    // whose weight as a word it has
	features [3]uint32 // and those that it has as an unknown word
	n        uint8
	right    bool // it is on the gold path
	score    float32
}

// findEdges lists the edges, in order of the states that they leave.
func (c *cutTrainer) findEdges(e *example) {
	c.edges = c.edges[:0]
	add := func(from, to int, right bool, use uint32, features ...uint32) {
		if to > 2*c.end() {
			return
		}
		ed := edge{from: int32(from), to: int32(to), right: right, use: use, score: c.uses[use].word}
		if to-from == 2 || c.seen[use].traits.get(knownField) == 0 {
			ed.n = uint8(copy(ed.features[:], features))
		}
		for _, f := range ed.features[:ed.n] {
			ed.score += c.features[f].value(e.source)
		}
		if to%2 == 0 {
			ed.score += c.cuts[to/2]
		}
		c.edges = append(c.edges, ed)
	}
	matches, wordEnd, long := c.matches, 0, false
	for i := margin; i <= c.end(); i++ {
		add(2*i-1, 2*i, long && e.cuts[i], 0, rowOf(c.symbols[i-1])+lastOf+5)
		add(2*i-1, 2*i+1, long && !e.cuts[i] && i > shortWord && !slices.Contains(e.cuts[i-shortWord:i], true), 0)
		if e.cuts[i] {
			wordEnd = i + 1 + slices.Index(e.cuts[i+1:], true)
			long = wordEnd-i > shortWord
		}
		uses := [...]uint32{c.places[i].single, c.places[i].pair, 0, 0}
		for ; len(matches) > 0 && int(matches[0].start) == i; matches = matches[1:] {
			m := matches[0]
			if m.end-m.start <= shortWord {
				uses[m.end-m.start-1] = m.entry
			} else if m.entry != 0 {
				right := e.cuts[i] && int(m.end) == wordEnd
				add(2*i, 2*int(m.end), right, m.entry)
				long = long && !right
			}
		}
		first := rowOf(c.symbols[i]) + firstOf
		add(2*i, 2*i+2, e.cuts[i] && i+1 == wordEnd, uses[0], lengthFeature(1))
		for n := 2; n <= min(shortWord, c.end()-i); n++ {
			add(2*i, 2*(i+n), e.cuts[i] && i+n == wordEnd, uses[n-1], lengthFeature(n), first+uint32(n), rowOf(c.symbols[i+n-1])+lastOf+uint32(n))
		}
		add(2*i, 2*(i+5)-1, e.cuts[i] && long, 0, lengthFeature(5), first+5)
	}
}

// logSum returns log(exp(a) + exp(b)).
func logSum(a, b float64) float64 {
	high, gap := max(a, b), math.Abs(a-b)
	if gap > 9 {
		return high
	}
	return high + math.Log(1+math.Exp(-gap))
}

// learn takes one step up the gradient of an example's log likelihood.
func (c *cutTrainer) learn(e *example) {
	c.findUses(e)
	c.gaps, c.cuts = zeroed(c.gaps, len(e.symbols)), zeroed(c.cuts, len(e.symbols)+1)
	for i := margin + 1; i < c.end(); i++ {
		c.gapFeatures(i, &c.gaps[i])
		for _, f := range &c.gaps[i] {
			c.cuts[i] += c.features[f].value(e.source)
		}
		c.cuts[i] += cutMargin * (1 - 2*float32(bit(e.cuts[i])))
	}
	for i := 1; i < len(c.uses); i++ {
		u := &c.uses[i]
		sum := u.sum(e.source)
		u.word = sum[asWord]
		c.cuts[u.start] += sum[cutBefore]
		c.cuts[u.end] += sum[cutAfter]
		for j := u.start + 1; j < u.end; j++ {
			c.cuts[j] += sum[cutInside]
		}
	}
	c.findEdges(e)
	c.findGradients(e.source)
	for i := margin + 1; i < c.end(); i++ {
		step(c.features, c.gaps[i][:], 0, e.source, c.cuts[i], cutRate)
	}
	for i := range c.uses {
		u := &c.uses[i]
		gradients := [4]float32{cutBefore: c.cuts[u.start], cutAfter: c.cuts[u.end], asWord: u.word}
		for j := u.start + 1; j < u.end; j++ {
			gradients[cutInside] += c.cuts[j]
		}
		for w, gradient := range gradients {
			if gradient > tiny || gradient < -tiny {
				for _, r := range u.rows[:u.n] {
					r[w].update(e.source, gradient, cutRate)
				}
			}
		}
	}
}

// findGradients turns the scores of gaps and uses into gradients, by the
// forward-backward method, and updates the features of unknown words.
func (c *cutTrainer) findGradients(source int) {
	last := 2 * c.end()
	c.forward, c.back = zeroed(c.forward, last+1), zeroed(c.back, last+1)
	for i := range c.forward {
		c.forward[i], c.back[i] = -1e30, -1e30
	}
	c.forward[2*margin], c.back[last] = 0, 0
	for i := range c.edges {
		ed := &c.edges[i]
		c.forward[ed.to] = logSum(c.forward[ed.to], c.forward[ed.from]+float64(ed.score))
	}
	clear(c.cuts)
	for i := range c.uses {
		c.uses[i].word = 0
	}
	for i := len(c.edges) - 1; i >= 0; i-- {
		ed := &c.edges[i]
		onward := float64(ed.score) + c.back[ed.to]
		c.back[ed.from] = logSum(c.back[ed.from], onward)
		gradient := float32(bit(ed.right))
		if logChance := c.forward[ed.from] + onward - c.forward[last]; logChance > -9 {
			gradient -= float32(math.Exp(logChance))
		}
		c.uses[ed.use].word += gradient
		if ed.to%2 == 0 {
			c.cuts[ed.to/2] += gradient
		}
		step(c.features, ed.features[:ed.n], 0, source, gradient, cutRate)
	}
	c.uses[0].word = 0
}
