package index

import (
	"cmp"
	"maps"
	"slices"

	"judou/internal/char"
	"judou/internal/units"
)

// A Size measures some text.
type Size struct {
	Chars  int64 // characters other than breaks
	N      int64 // the same, with a run of digits or of Latin letters counted once
	Tokens int64
}

// Add adds other to s.
func (s *Size) Add(other Size) {
	s.Chars += other.Chars
	s.N += other.N
	s.Tokens += other.Tokens
}

// Measure returns the Chars and N of whole lines.
func Measure(text []uint16) Size {
	var breaks, trails, runTails int
	runEnd, runClass := -1, char.Other
	for i, u := range text {
		class := char.ClassOf(rune(u))
		if class < char.Digit && !units.IsSurrogate(u) {
			breaks += int(class & char.Break) // no branch: of these three classes only Break is odd
			continue
		}
		if units.IsTrail(u) {
			trails++
			continue
		}
		r := units.At(text, i)
		if class = char.ClassOf(r); class >= char.Digit {
			if runEnd == i && runClass == class {
				runTails++
			}
			runEnd, runClass = i+units.Width(r), class
		}
	}
	chars := int64(len(text) - breaks - trails)
	return Size{Chars: chars, N: chars - int64(runTails)}
}

// A Count is a number that belongs to a character.
type Count struct {
	Char rune
	_    int32
	N    int64
}

// Counts are ordered by character, and hold no zero.
type Counts []Count

// Of returns the count of r.
func (c Counts) Of(r rune) int64 {
	if i, found := slices.BinarySearchFunc(c, r, func(a Count, r rune) int { return cmp.Compare(a.Char, r) }); found {
		return c[i].N
	}
	return 0
}

// Plus returns c + factor × other, in new memory.
func (c Counts) Plus(other Counts, factor int64) Counts {
	sum := make(Counts, 0, len(c)+len(other)/8)
	for _, o := range other {
		for len(c) > 0 && c[0].Char < o.Char {
			sum, c = append(sum, c[0]), c[1:]
		}
		o.N *= factor
		if len(c) > 0 && c[0].Char == o.Char {
			o.N += c[0].N
			c = c[1:]
		}
		if o.N != 0 {
			sum = append(sum, o)
		}
	}
	return append(sum, c...)
}

// A Counter adds up counts in any order. The zero value is ready.
type Counter struct {
	basic  *[1 << 16]int64
	astral map[rune]int64
}

func (c *Counter) prepare() {
	if c.basic == nil {
		c.basic, c.astral = new([1 << 16]int64), map[rune]int64{}
	}
}

// Add adds n to the count of r.
func (c *Counter) Add(r rune, n int64) {
	if c.prepare(); r <= 0xFFFF {
		c.basic[r] += n
	} else {
		c.astral[r] += n
	}
}

// AddText adds n for each character of text.
func (c *Counter) AddText(text []uint16, n int64) {
	c.prepare()
	basic := c.basic
	for i, u := range text {
		if !units.IsSurrogate(u) {
			basic[u] += n
		} else if !units.IsTrail(u) {
			c.astral[units.At(text, i)] += n
		}
	}
}

// Counts returns what has been added.
func (c *Counter) Counts() (counts Counts) {
	if c.basic == nil {
		return nil
	}
	for r, n := range c.basic {
		if n != 0 {
			counts = append(counts, Count{Char: rune(r), N: n})
		}
	}
	for _, r := range slices.Sorted(maps.Keys(c.astral)) {
		counts = append(counts, Count{Char: r, N: c.astral[r]})
	}
	return counts
}
