package search

import (
	"slices"

	"judou/internal/units"
	"judou/query/pattern"
)

// A pattern compiles to a chain of closures, called steps. Each matches one node, calls the
// step for the rest of the pattern, and tries its next option if that fails. A step
// leaves the bindings of variables and groups as it found them, so backtracking needs no
// undoing. No step matches a line end, so none needs to check for the end of the text.
// A budget of steps keeps the time linear in the text.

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
