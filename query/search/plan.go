package search

import (
	"cmp"
	"slices"

	"judou/index"
	"judou/internal/units"
	"judou/query/pattern"
)

// An extent is a range of distances, in units. A max of far has no bound.
type extent struct{ min, max int }

const far = index.NoPosition / 4

func (e extent) plus(other extent) extent {
	return extent{min(far, e.min+other.min), min(far, e.max+other.max)}
}

func (e extent) hull(other extent) extent {
	return extent{min(e.min, other.min), max(e.max, other.max)}
}

func (e extent) times(least, most int) extent {
	if most == pattern.Unbounded {
		most = far
	}
	return extent{int(min(far, int64(e.min)*int64(least))), int(min(far, int64(e.max)*int64(most)))}
}

// A clue says that every match has one of some characters at an offset from its start.
type clue struct {
	chars  []rune // those that the store has
	freq   int64
	offset extent
	blocks int // what its bitmaps in a segment cost to read, in visits to the text
}

// cost is the number of candidates that the clue gives by itself.
func (c clue) cost() float64 { return float64(c.freq) * float64(c.offset.max-c.offset.min+1) }

// An echo says that every match has the same character at two offsets, in characters.
type echo struct{ first, second int }

// A plan says where a branch is worth trying.
type plan struct {
	// driver gives the candidates. Without one the echo does or, failing that, every position.
	driver  *clue
	echo    echo
	filters []clue // rarest first
	// exactWidth is set if the clues say all that the pattern does. It is the width of every hit.
	exactWidth int
}

const (
	maxClueChars = 256 // with more, reading the bitmaps costs more than reading the text
	maxClues     = 32
)

// A summary is what holds for every match of a node.
type summary struct {
	clues []clue
	width extent
	exact bool
}

// plan reports false if the store lacks a character that every match needs.
func (c *compiler) plan(node pattern.Node) (p plan, possible bool) {
	s := c.summarise(node)
	slices.SortStableFunc(s.clues, func(a, b clue) int { return cmp.Compare(a.freq, b.freq) })
	if len(s.clues) > 0 && s.clues[0].freq == 0 {
		return p, false
	}
	if len(s.clues) > maxClues {
		s.clues, s.exact = s.clues[:maxClues], false
	}
	best := -1
	for i, one := range s.clues {
		s.clues[i].blocks = int(one.freq * 256 / int64(c.units))
		if one.offset.max < far && (best < 0 || one.cost() < s.clues[best].cost()) {
			best = i
		}
	}
	p.echo = c.findEcho(node)
	worthwhile := float64(c.units) / 4
	if p.echo != (echo{}) {
		worthwhile /= 32 // an echo is far quicker to scan for than a match
	}
	if best < 0 || !s.exact && s.clues[best].cost() > worthwhile {
		return p, true
	}
	driver := s.clues[best]
	p.driver, p.filters = &driver, slices.Delete(s.clues, best, best+1)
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
			for _, one := range next.clues {
				s.clues = append(s.clues, clue{chars: one.chars, freq: one.freq, offset: one.offset.plus(s.width)})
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
		if s.width = once.width.times(n.Min, n.Max); n.Min > 0 {
			s.clues = once.clues
		}
	case pattern.Gap:
		s.width = anyChar.times(n.Min, n.Max)
	case pattern.Variable:
		s.width = anyChar
	case pattern.Reference:
		s.width = extent{1, far}
	case pattern.Word:
		if s.width = (extent{1, far}); n.Node != nil {
			s = c.summarise(n.Node)
			s.exact = false
		}
	}
	return s
}

func (c *compiler) summariseChar(node pattern.Node) summary {
	var found clue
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
			if len(found.chars) == maxClueChars {
				return summary{width: anyChar}
			}
			found.chars, found.freq = append(found.chars, count.Char), found.freq+count.N
		}
	}
	width := extent{1, 1}
	if len(found.chars) > 0 {
		width = extent{units.Width(found.chars[0]), units.Width(found.chars[len(found.chars)-1])}
	}
	return summary{[]clue{found}, width, width.min == width.max}
}

// either pairs off the clues of two options: a match satisfies one of each pair.
func either(a, b summary) summary {
	s := summary{width: a.width.hull(b.width)}
	for i := range min(len(a.clues), len(b.clues)) {
		x, y := a.clues[i], b.clues[i]
		chars := slices.Concat(x.chars, y.chars)
		if slices.Sort(chars); len(chars) <= maxClueChars {
			s.clues = append(s.clues, clue{chars: slices.Compact(chars), freq: x.freq + y.freq, offset: x.offset.hull(y.offset)})
		}
	}
	return s
}

// findEcho looks for a repeat in the opening of a pattern, as far as its length is fixed.
func (c *compiler) findEcho(root pattern.Node) (found echo) {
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
				found = echo{first, offset}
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
