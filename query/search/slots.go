package search

import (
	"judou/internal/message"
	"judou/query/pattern"
)

// A slot is the group of a pattern that [Freq] counts. A search finds the hits as usual. Each is
// then matched once more, by steps that leave the group's place in the machine when they succeed.

// compileSlot returns that matcher.
func (p *program) compileSlot(group int) (step, error) {
	for node := range pattern.Walk(p.tree) {
		if g, isGroup := node.(pattern.Group); isGroup && g.Number == group {
			c := *p.compiler
			c.slot, c.stateful = group, true
			match := c.step(p.tree, accept)
			p.tests = c.tests
			return match, nil
		}
	}
	return nil, message.BadRequest("{param group} %d: the pattern %s has no such pair of parentheses", group, p.text)
}

// slotStep is like [openStep] and [closeStep], but keeps what the group matched.
func (c *compiler) slotStep(g pattern.Group, next step) step {
	inner := c.groupStep(g, restoring(func(m *machine, pos int) int {
		m.slot.start, m.slot.end = m.slot.opened, pos
		return next(m, pos)
	}))
	return restoring(func(m *machine, pos int) int {
		m.slot.opened = pos
		return inner(m, pos)
	})
}

// restoring forgets what a failed step put in the slot.
func restoring(match step) step {
	return func(m *machine, pos int) int {
		before := m.slot
		end := match(m, pos)
		if end == noMatch {
			m.slot = before
		}
		return end
	}
}

// slotsOf returns the places of a group in some hits, where it takes a character.
func (f *finder) slotsOf(hits *Hits, match step) (*Hits, error) {
	slots := &Hits{Segment: hits.Segment}
	return slots, f.eachSlot(hits, match, func(_, start, end int) { slots.Add(start, end) })
}

func (f *finder) eachSlot(hits *Hits, match step, visit func(hit, start, end int)) error {
	if err := f.expect(len(hits.Starts)); err != nil {
		return err
	}
	for i, start := range hits.Starts {
		pos, err := f.windowOn(int(start))
		if err != nil {
			return err
		}
		f.slot = capture{}
		if match(&f.machine, pos) != noMatch && f.slot.start < f.slot.end {
			visit(i, f.base+f.slot.start, f.base+f.slot.end)
		}
	}
	return f.failure(nil)
}
