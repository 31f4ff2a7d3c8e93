// Package si says where a set of segmentation indicators cuts a text.
//
// Each character has a level: the least top N at which it is an SI. That is 0
// for a break, a chosen class or an added character, the rank for an IIW, and
// Never for the rest. The gap between two characters has the lesser of their
// levels, so one table describes the cuts of every N at once.
//
// Other programs can rely on [Set], [New] and [Never], and on a cutter's fields, Level and Gap.
// What takes text in the index's own form may change in any release.
package si

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/iws"
	"judou/query/scope"
)

// Never is the level of a character that is no SI, and of a gap that is not cut.
const Never = math.MaxUint32 - 2

// A Set describes segmentation indicators. The zero value is the default:
// breaks, punctuation, digits and Latin letters.
type Set struct {
	// Classes are any of "punct", "digit" and "latin", or "none". Nil means all three.
	Classes []string
	// Top adds the first Top intensive independent words, as ranked by Ranking.
	Top     int
	Ranking iws.Options
	// With adds each of its characters, and Strings adds whole strings.
	With    string
	Strings []string
	// Without takes its characters out, whatever put them in. Breaks stay.
	Without string
}

// A Cutter is a [Set] resolved against a corpus. It is safe for concurrent use.
type Cutter struct {
	// IIWs are the top characters, best first: fewer than Top if the corpus has no more.
	IIWs []rune
	// Evidence names the word evidence behind them, or is "" if none was needed.
	Evidence string
	// Strings are the folded SIs of several characters.
	Strings []string

	basic   [1 << 16]uint32
	astral  map[rune]uint32
	classes [char.Latin + 1]uint32
	sieve   *index.Sieve           // for Strings
	kinds   func() *[1 << 16]uint8 // made on first use
}

// New resolves a set against the text of a scope.
func New(ctx context.Context, s *scope.Scope, set Set) (*Cutter, error) {
	if set.Top < 0 {
		return nil, message.BadRequest("{param top} %d: N cannot be negative", set.Top)
	}
	if err := set.Ranking.Validate(); err != nil {
		return nil, err
	}
	c := &Cutter{astral: map[rune]uint32{}}
	c.kinds = sync.OnceValue(c.findKinds)
	if err := c.setClasses(set.Classes); err != nil {
		return nil, err
	}
	if set.Top > 0 || set.Ranking.Evidence != "" {
		ranking, err := iws.TopIIWs(ctx, s, set.Ranking, max(1, set.Top))
		if err != nil {
			return nil, err
		}
		c.Evidence = ranking.Evidence
		for i, row := range ranking.Rows[:min(set.Top, len(ranking.Rows))] {
			c.IIWs = append(c.IIWs, row.Char)
			c.setLevel(row.Char, uint32(i+1))
		}
	}
	if err := c.addStrings(set.Strings); err != nil {
		return nil, err
	}
	for _, r := range char.FoldString(set.With) {
		c.setLevel(r, 0)
	}
	for _, r := range char.FoldString(set.Without) {
		if char.ClassOf(r) != char.Break {
			c.setLevel(r, Never)
		}
	}
	return c, nil
}

func (c *Cutter) setClasses(names []string) error {
	if names == nil {
		names = []string{"punct", "digit", "latin"}
	}
	c.classes = [...]uint32{char.Other: Never, char.Break: 0, char.Punct: Never, char.Digit: Never, char.Latin: Never}
	for _, name := range names {
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "punct":
			c.classes[char.Punct] = 0
		case "digit":
			c.classes[char.Digit] = 0
		case "latin":
			c.classes[char.Latin] = 0
		case "none", "break", "":
		default:
			return message.BadRequest("{param si} %s: the classes are punct, digit and latin, or none", name)
		}
	}
	for u := range c.basic {
		c.basic[u] = c.classes[char.ClassOf(rune(u))]
	}
	return nil
}

func (c *Cutter) addStrings(added []string) error {
	var words index.LexiconBuilder
	for _, written := range added {
		folded := char.FoldString(written)
		switch runes := []rune(folded); {
		case len(runes) == 1:
			c.setLevel(runes[0], 0)
		case slices.ContainsFunc(runes, func(r rune) bool { return char.ClassOf(r) == char.Break }) || !words.Add(folded, 0):
			return message.BadRequest("{param with-string} %q: give 1 to %d characters, with no white space", written, index.MaxWordLength)
		default:
			c.Strings = append(c.Strings, folded)
		}
	}
	if len(c.Strings) == 0 {
		return nil
	}
	lexicon, err := words.Finish()
	if err == nil {
		c.sieve = lexicon.Sieve(index.AllWords(lexicon))
	}
	return err
}

func (c *Cutter) setLevel(r rune, level uint32) {
	if r <= 0xFFFF {
		c.basic[r] = level
	} else {
		c.astral[r] = level
	}
}

// Level returns the least top N at which a folded character is an SI, or Never.
func (c *Cutter) Level(r rune) uint32 {
	if r <= 0xFFFF {
		return c.basic[uint16(r)]
	}
	return c.astralLevel(r)
}

func (c *Cutter) astralLevel(r rune) uint32 {
	if level, set := c.astral[r]; set {
		return level
	}
	return c.classes[char.ClassOf(r)]
}

// BasicLevels returns the levels of the basic plane, for tight loops. They are read-only.
func (c *Cutter) BasicLevels() *[1 << 16]uint32 { return &c.basic }

// Gap returns the least top N at which two neighbours are cut apart, or Never.
// It knows nothing of Strings, whose matches overrule it.
func (c *Cutter) Gap(left, right rune) uint32 {
	a, b := c.Level(left), c.Level(right)
	if a|b == 0 {
		if run := char.RunOf(left); run != char.NoRun && run == char.RunOf(right) {
			return Never
		}
	}
	return min(a, b)
}

// A Match is lines[Start:End], where one of the Strings is an SI.
type Match struct{ Start, End int }

// Matches appends the leftmost-longest matches of the Strings in lines, which
// has the form of [index.Segment.Lines].
func (c *Cutter) Matches(matches []Match, lines []uint16) []Match {
	if c.sieve == nil {
		return matches
	}
	var last Match
	c.sieve.Scan(lines, func(_, start, end int) {
		switch {
		case start == last.Start:
			last.End, matches[len(matches)-1].End = end, end
		case start >= last.End:
			last = Match{start, end}
			matches = append(matches, last)
		}
	})
	return matches
}

// Edges has bit i set where a piece, or a break, starts at position i. The bit
// of position 0 is meaningless.
type Edges []uint64

// Has reports whether there is an edge before position i.
func (e Edges) Has(i int) bool { return e[i>>6]>>(i&63)&1 != 0 }

func (e Edges) set(i int, edge bool) {
	e[i>>6] &^= 1 << (i & 63)
	if edge {
		e[i>>6] |= 1 << (i & 63)
	}
}

// A unit's kind is its isSI and needsCare bits, and above them its kind of run.
const (
	isSI      = 1
	needsCare = 2 // two of these in a row may not be cut apart: a run, or a surrogate pair
)

func (c *Cutter) findKinds() *[1 << 16]uint8 {
	kinds := new([1 << 16]uint8)
	for u, level := range c.basic {
		switch run := char.RunOf(rune(u)); {
		case units.IsSurrogate(uint16(u)):
			kinds[u] = needsCare
		case level != Never && run != char.NoRun:
			kinds[u] = isSI | needsCare | uint8(run)<<2
		case level != Never:
			kinds[u] = isSI
		}
	}
	return kinds
}

// Edges returns the cuts at the set's Top, reusing buf. lines has the form of
// [index.Segment.Lines]. It classifies 64 units at a time without a branch, and
// then corrects the few gaps inside runs, surrogate pairs and matched strings.
func (c *Cutter) Edges(buf Edges, lines []uint16) Edges {
	kinds := c.kinds()
	words := (len(lines) + 63) / 64
	edges := slices.Grow(buf[:0], words)[:words]
	var astral []int
	var lastSI, lastCare uint64
	for w := range edges {
		var block *[64]uint16
		if rest := lines[w*64:]; len(rest) >= 64 {
			block = (*[64]uint16)(rest)
		} else {
			block = new([64]uint16) // padded with NUL, which is a break
			copy(block[:], rest)
		}
		si, care := classify(kinds, block)
		edge := si | si<<1 | lastSI
		for both := care & (care<<1 | lastCare); both != 0; both &= both - 1 {
			i := w*64 + bits.TrailingZeros64(both)
			if units.IsTrail(lines[i]) {
				astral = append(astral, i-1)
			} else if kinds[lines[i]] == kinds[lines[i-1]] {
				edge &^= both & -both
			}
		}
		edges[w], lastSI, lastCare = edge, si>>63, care>>63
	}
	edges[words-1] &= ^uint64(0) >> (64*words - len(lines))

	for _, i := range astral {
		r := units.At(lines, i)
		edges.set(i, c.Gap(units.Before(lines, i), r) != Never)
		edges.set(i+2, c.Gap(r, units.At(lines, i+2)) != Never)
	}
	for _, m := range c.Matches(nil, lines) {
		for i := m.Start; i <= m.End; i++ {
			edges.set(i, i == m.Start || i == m.End)
		}
	}
	return edges
}

func classify(kinds *[1 << 16]uint8, block *[64]uint16) (si, care uint64) {
	// Multiplying by gather moves the low bit of each byte into the top byte.
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	for i := 0; i < 64; i += 8 {
		u := (*[8]uint16)(block[i:])
		x := uint64(kinds[u[0]]) | uint64(kinds[u[1]])<<8 | uint64(kinds[u[2]])<<16 | uint64(kinds[u[3]])<<24 |
			uint64(kinds[u[4]])<<32 | uint64(kinds[u[5]])<<40 | uint64(kinds[u[6]])<<48 | uint64(kinds[u[7]])<<56
		si = si>>8 | x&lowBits*gather&(0xFF<<56)
		care = care>>8 | x>>1&lowBits*gather&(0xFF<<56)
	}
	return si, care
}
