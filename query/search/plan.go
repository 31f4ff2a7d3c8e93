package search

import (
	"cmp"
	"slices"

	"judou/index"
	"judou/internal/units"
	"judou/query/pattern"
)

// A plan lists constraints that every match must meet: one of some characters stands
// at some distance from its start. 把$10给 has 把 at 0, and 给 at 1 to 21 units. The
// constraints of a sequence are those of its members, shifted. A choice keeps only what
// all its options share. No match can fail a constraint, so the bitmaps of the rarest
// one give all the candidates, and the others can only remove starts that match nothing.

// An extent is a range of distances, in units. Its max may be unbounded.
type extent struct{ min, max int }

const unbounded = index.NoPosition / 4

func (e extent) plus(other extent) extent {
	return extent{min(unbounded, e.min+other.min), min(unbounded, e.max+other.max)}
}

func (e extent) hull(other extent) extent {
	return extent{min(e.min, other.min), max(e.max, other.max)}
}

func (e extent) times(least, most int) extent {
	if most == pattern.Unbounded {
		most = unbounded
	}
	return extent{int(min(unbounded, int64(e.min)*int64(least))), int(min(unbounded, int64(e.max)*int64(most)))}
}

// A constraint says that every match has one of some characters at an offset from its start.
type constraint struct {
	chars  []rune // those that the store has
	freq   int64
	offset extent
	blocks int // what its bitmaps in a segment cost to read, in visits to the text
}

// cost is the number of candidates that the constraint gives by itself.
func (c constraint) cost() float64 { return float64(c.freq) * float64(c.offset.max-c.offset.min+1) }

// A sameChars says that every match has the same character at two offsets, in characters.
type sameChars struct{ first, second int }

// A plan says where a branch is worth trying.
type plan struct {
	// driver gives the candidates. Without one the repeat does or, failing that, every position.
	driver  *constraint
	repeat  sameChars
	filters []constraint // rarest first
	// exactWidth is set if the constraints say all that the pattern does. It is the width of every hit.
	exactWidth int
}

const (
	maxConstraintChars = 256 // with more, reading the bitmaps costs more than reading the text
	maxConstraints     = 32
)

// A summary is what holds for every match of a node.
type summary struct {
	constraints []constraint
	width       extent
	exact       bool
}

// plan reports false if the store lacks a character that every match needs.
func (c *compiler) plan(node pattern.Node) (p plan, possible bool) {
	s := c.summarise(node)
	slices.SortStableFunc(s.constraints, func(a, b constraint) int { return cmp.Compare(a.freq, b.freq) })
	if len(s.constraints) > 0 && s.constraints[0].freq == 0 {
		return p, false
	}
	if len(s.constraints) > maxConstraints {
		s.constraints, s.exact = s.constraints[:maxConstraints], false
	}
	best := -1
	for i, one := range s.constraints {
		s.constraints[i].blocks = int(one.freq * 256 / int64(c.units))
		if one.offset.max < unbounded && (best < 0 || one.cost() < s.constraints[best].cost()) {
			best = i
		}
	}
	p.repeat = c.findRepeat(node)
	worthwhile := float64(c.units) / 4
	if p.repeat != (sameChars{}) {
		worthwhile /= 32 // a repeated character is far quicker to scan for than a match
	}
	if best < 0 || !s.exact && s.constraints[best].cost() > worthwhile {
		return p, true
	}
	driver := s.constraints[best]
	p.driver, p.filters = &driver, slices.Delete(s.constraints, best, best+1)
	if s.exact {
		p.exactWidth = s.width.min
	}
	return p, true
}

func (c *compiler) extent(node pattern.Node) extent { return c.summarise(node).width }

var anyChar = extent{1, 2}

func (c *compiler) summarise(node pattern.Node) (s summary) {
	switch n := node.(type) {
	case pattern.Char, pattern.Set:
		return c.summariseChar(node)
	case pattern.Sequence:
		s.exact = true
		for _, child := range n {
			next := c.summarise(child)
			for _, one := range next.constraints {
				s.constraints = append(s.constraints, constraint{chars: one.chars, freq: one.freq, offset: one.offset.plus(s.width)})
			}
			s.width, s.exact = s.width.plus(next.width), s.exact && next.exact
		}
	case pattern.Choice:
		s = c.summarise(n[0])
		for _, option := range n[1:] {
			s = either(s, c.summarise(option))
		}
	case pattern.EitherOrder:
		return c.summarise(n.Orders())
	case pattern.Group:
		return c.summarise(n.Node)
	case pattern.Repeat:
		once := c.summarise(n.Node)
		s.width = once.width.times(n.Min, n.Max)
		if n.Min > 0 {
			s.constraints = once.constraints
		}
	case pattern.Gap:
		s.width = anyChar.times(n.Min, n.Max)
	case pattern.Variable:
		s.width = anyChar
	case pattern.Reference:
		s.width = extent{1, unbounded}
	case pattern.Word:
		s.width = extent{1, unbounded}
		if n.Node != nil && !n.NotNode {
			s = c.summarise(n.Node)
			s.exact = false
		}
	}
	return s
}

func (c *compiler) summariseChar(node pattern.Node) summary {
	var found constraint
	if r, isChar := node.(pattern.Char); isChar {
		for _, form := range formsOf(rune(r), c.anyScript) {
			if n := c.freq.Of(form); n > 0 {
				found.chars, found.freq = append(found.chars, form), found.freq+n
			}
		}
	} else {
		set := c.setOf(node)
		for _, count := range c.freq {
			if !set.has(count.Char) {
				continue
			}
			if len(found.chars) == maxConstraintChars {
				return summary{width: anyChar}
			}
			found.chars, found.freq = append(found.chars, count.Char), found.freq+count.N
		}
	}
	width := extent{1, 1}
	if len(found.chars) > 0 {
		width = extent{units.Width(found.chars[0]), units.Width(found.chars[len(found.chars)-1])}
	}
	return summary{[]constraint{found}, width, width.min == width.max}
}

// either merges the constraints of two options in pairs, since a match meets one of each pair.
func either(a, b summary) summary {
	s := summary{width: a.width.hull(b.width)}
	for i := range min(len(a.constraints), len(b.constraints)) {
		x, y := a.constraints[i], b.constraints[i]
		chars := slices.Sorted(slices.Values(slices.Concat(x.chars, y.chars)))
		if len(chars) <= maxConstraintChars {
			s.constraints = append(s.constraints, constraint{chars: slices.Compact(chars), freq: x.freq + y.freq, offset: x.offset.hull(y.offset)})
		}
	}
	return s
}

// findRepeat looks for a repeat in the opening of a pattern, as far as its length is fixed.
func (c *compiler) findRepeat(root pattern.Node) (found sameChars) {
	offset, firstAt := 0, map[pattern.Node]int{}
	var walk func(node pattern.Node) (goOn bool)
	walk = func(node pattern.Node) bool {
		switch n := node.(type) {
		case pattern.Look, pattern.Boundary:
		case pattern.Char, pattern.Set:
			offset++
		case pattern.Repeat:
			offset += n.Min
			return n.Min == n.Max && isOneChar(n.Node)
		case pattern.Sequence:
			return !slices.ContainsFunc(n, func(child pattern.Node) bool { return !walk(child) })
		case pattern.Group:
			firstAt[pattern.Reference(n.Number)] = offset
			return walk(n.Node)
		case pattern.Variable, pattern.Reference:
			if first, seen := firstAt[n]; seen {
				found = sameChars{first, offset}
				return false
			}
			firstAt[n] = offset
			offset++
			_, isVariable := n.(pattern.Variable)
			return isVariable
		default:
			return false
		}
		return true
	}
	walk(root)
	return found
}

// A gapPlan is for two plain strings with a gap between them, the commonest kind of
// pattern. The bitmaps alone answer it: those of each side, and those of the marks
// that end a gap. Its hits lie all over a segment, so their text would cost far more.
type gapPlan struct {
	before, after plan
	gap           pattern.Gap
	stops         []rune // of the store, that the gap cannot hold
}

// gapPlan returns nil for any other pattern.
func (c *compiler) gapPlan(node pattern.Node) *gapPlan {
	sequence, _ := node.(pattern.Sequence)
	at := slices.IndexFunc(sequence, func(n pattern.Node) bool { _, isGap := n.(pattern.Gap); return isGap })
	if at < 0 {
		return nil
	}
	b := &gapPlan{gap: sequence[at].(pattern.Gap)}
	b.before, _ = c.plan(sequence[:at])
	b.after, _ = c.plan(sequence[at+1:])
	const lopsided = 64 // then it is cheaper to start from the rare side alone
	if b.before.exactWidth == 0 || b.after.exactWidth == 0 ||
		b.before.driver.freq > lopsided*b.after.driver.freq || b.after.driver.freq > lopsided*b.before.driver.freq {
		return nil
	}
	allowed := c.setOf(b.gap)
	for _, count := range c.freq {
		if !allowed.has(count.Char) {
			b.stops = append(b.stops, count.Char)
		}
	}
	return b
}
