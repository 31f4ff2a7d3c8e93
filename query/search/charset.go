package search

import (
	"slices"
	"sync"
	"unicode"

	"judou/internal/char"
	"judou/internal/script"
	"judou/internal/units"
	"judou/query/pattern"
)

// A charSet never holds a line end, so no matcher runs off its text.
type charSet struct {
	basic  [1 << 10]uint64
	astral func(rune) bool
}

func (s *charSet) has(r rune) bool {
	if r > 0xFFFF {
		return s.astral(r)
	}
	return s.basic[r>>6]>>(r&63)&1 != 0
}

// take returns the position after the character at pos if that is in the set, or else noMatch.
func (s *charSet) take(text []uint16, pos int) int {
	u := text[pos]
	if s.basic[u>>6]>>(u&63)&1 != 0 {
		return pos + 1
	}
	if units.IsSurrogate(u) && s.astral(units.At(text, pos)) {
		return pos + 2
	}
	return noMatch
}

func (s *charSet) add(first, last rune) {
	for r := first; r <= min(last, 0xFFFF); r++ {
		if !units.IsSurrogate(uint16(r)) {
			s.basic[r>>6] |= 1 << (r & 63)
		}
	}
}

func (s *charSet) remove(r rune) { s.basic[r>>6] &^= 1 << (r & 63) }

func lazySet(has func(rune) bool) func() *charSet {
	return sync.OnceValue(func() *charSet {
		s := &charSet{astral: has}
		for r := range rune(1 << 16) {
			if has(r) {
				s.add(r, r)
			}
		}
		return s
	})
}

func lazyClass(class char.Class) func() *charSet {
	return lazySet(func(r rune) bool { return char.ClassOf(r) == class })
}

// allButBreaks is a [lazySet] that need not ask about each character.
func allButBreaks(keep func(rune) bool) func() *charSet {
	return sync.OnceValue(func() *charSet {
		s := &charSet{astral: func(r rune) bool { return char.ClassOf(r) != char.Break }}
		for i := range s.basic {
			if !units.IsSurrogate(uint16(i << 6)) {
				s.basic[i] = ^uint64(0)
			}
		}
		for r := range char.Breaks() {
			if !keep(r) {
				s.remove(r)
			}
		}
		return s
	})
}

func isSpace(r rune) bool { return char.ClassOf(r) == char.Break && pattern.IsSpace(r) }

var (
	notBreak = allButBreaks(func(rune) bool { return false })
	classes  = map[pattern.Class]func() *charSet{
		pattern.Punct: lazyClass(char.Punct), pattern.Digit: lazyClass(char.Digit), pattern.Latin: lazyClass(char.Latin),
		pattern.Other: lazyClass(char.Other), pattern.Space: lazySet(isSpace),
		pattern.Han: sync.OnceValue(func() *charSet {
			s := &charSet{astral: func(r rune) bool { return unicode.Is(unicode.Han, r) }}
			for _, span := range unicode.Han.R16 {
				for r := rune(span.Lo); r <= rune(span.Hi); r += rune(span.Stride) {
					s.add(r, r)
				}
			}
			return s
		}),
	}
	inLine = allButBreaks(pattern.IsSpace)
)

func gapSet(gap pattern.Gap) *charSet {
	s, ends := *inLine(), char.Stop
	if gap.Clause {
		ends = char.ClauseEnd
	}
	for _, r := range ends.Chars() {
		s.remove(r)
	}
	return &s
}

func formsOf(r rune, anyScript bool) []rune {
	if anyScript && script.Families()[r] != nil {
		return script.Families()[r]
	}
	return []rune{r}
}

func newCharSet(set pattern.Set, anyScript bool) *charSet {
	inRanges := func(r rune) bool {
		return slices.ContainsFunc(set.Ranges, func(span pattern.Range) bool { return span.First <= r && r <= span.Last })
	}
	s := &charSet{astral: func(r rune) bool {
		return set.Not != (slices.ContainsFunc(formsOf(r, anyScript), inRanges) ||
			slices.ContainsFunc(set.Classes, func(class pattern.Class) bool { return classes[class]().astral(r) }))
	}}
	for _, span := range set.Ranges {
		s.add(span.First, span.Last)
	}
	if anyScript && len(set.Ranges) > 0 {
		for r, family := range script.Families() {
			if slices.ContainsFunc(family, inRanges) {
				s.add(r, r)
			}
		}
	}
	allowed := notBreak()
	for i := range s.basic {
		s.basic[i] &= allowed.basic[i]
	}
	for _, class := range set.Classes {
		for i, members := range &classes[class]().basic {
			s.basic[i] |= members
		}
	}
	if set.Not {
		for i := range s.basic {
			s.basic[i] = allowed.basic[i] &^ s.basic[i]
		}
	}
	return s
}
