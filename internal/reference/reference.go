// Package reference is the definitions written out as plainly as possible, with
// no care for speed. Tests hold the fast paths equal to it.
package reference

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"

	"judou/internal/char"
)

// Lines returns the folded lines of some texts.
func Lines(texts ...string) (lines [][]rune) {
	for _, text := range texts {
		for line := range strings.Lines(char.FoldString(text)) {
			lines = append(lines, []rune(strings.TrimSuffix(line, "\n")))
		}
	}
	return lines
}

// Freq returns the frequency of each character that is no break, and N.
func Freq(lines [][]rune) (freq map[rune]int64, n int64) {
	freq = map[rune]int64{}
	for _, line := range lines {
		for i, r := range line {
			class := char.ClassOf(r)
			if class == char.Break {
				continue
			}
			freq[r]++
			if continuesRun := i > 0 && class == char.ClassOf(line[i-1]) && (class == char.Digit || class == char.Latin); !continuesRun {
				n++
			}
		}
	}
	return freq, n
}

// IWP returns the independent word probability of r, given words and their counts.
func IWP(evidence map[string]int64, r rune) *big.Rat {
	var occurrences int64
	for word, n := range evidence {
		occurrences += n * int64(strings.Count(word, string(r)))
	}
	return big.NewRat(evidence[string(r)], max(1, occurrences))
}

// Rank returns every character by falling IWS, and the IIWs among them.
func Rank(lines [][]rune, evidence map[string]int64, power int) (all, iiws []rune) {
	freq, n := Freq(lines)
	iws := map[rune]*big.Rat{}
	for r, f := range freq {
		iws[r] = IWP(evidence, r)
		for range power {
			iws[r].Mul(iws[r], big.NewRat(f, n))
		}
	}
	all = slices.SortedFunc(maps.Keys(freq), func(a, b rune) int { return cmp.Or(iws[b].Cmp(iws[a]), cmp.Compare(a, b)) })
	for _, r := range all {
		if char.ClassOf(r) == char.Other && iws[r].Sign() > 0 {
			iiws = append(iiws, r)
		}
	}
	return all, iiws
}

// A Set is a set of segmentation indicators. Its strings are folded.
type Set struct {
	Classes       []string
	With, Without string
	Strings       []string
}

// Has reports whether a character is an SI.
func (s Set) Has(r rune) bool {
	class := char.ClassOf(r)
	return class == char.Break || !strings.ContainsRune(s.Without, r) &&
		(slices.Contains(s.Classes, class.String()) || strings.ContainsRune(s.With, r) || slices.Contains(s.Strings, string(r)))
}

// matchAt returns the length of the longest string of several characters that starts the text.
func (s Set) matchAt(text []rune) (longest int) {
	for _, str := range s.Strings {
		if want := []rune(str); len(want) > 1 && len(want) <= len(text) && slices.Equal(text[:len(want)], want) {
			longest = max(longest, len(want))
		}
	}
	return longest
}

// Pieces returns the start and end of each piece of a line.
func (s Set) Pieces(line []rune) (pieces [][2]int) {
	for start := 0; start < len(line); {
		first, end := line[start], start+s.matchAt(line[start:])
		continues := func(r rune) bool {
			if !s.Has(first) {
				return !s.Has(r)
			}
			return s.Has(r) && char.RunOf(r) != char.NoRun && char.RunOf(r) == char.RunOf(first)
		}
		if end == start {
			for end++; end < len(line) && continues(line[end]) && s.matchAt(line[end:]) == 0; {
				end++
			}
		}
		if char.ClassOf(first) != char.Break {
			pieces = append(pieces, [2]int{start, end})
		}
		start = end
	}
	return pieces
}

// Split returns each piece with its count.
func (s Set) Split(lines [][]rune) map[string]int64 {
	counts := map[string]int64{}
	for _, line := range lines {
		for _, p := range s.Pieces(line) {
			counts[string(line[p[0]:p[1]])]++
		}
	}
	return counts
}

// OneSide returns everything that starts or ends a piece, and lies within it.
func (s Set) OneSide(lines [][]rune) map[string]bool {
	found := map[string]bool{}
	for piece := range s.Split(lines) {
		found[piece] = true
		for i := range piece {
			found[piece[:i]], found[piece[i:]] = true, true
		}
	}
	return found
}
