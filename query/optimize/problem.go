package optimize

import (
	"context"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/char"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A charID numbers a character that can be chosen, from 1.
type charID uint32

// given stands in a demand for a side that the starting set already cuts.
const given charID = 0

const idBits = 19

// A demand is the characters that would make one occurrence a piece, the lesser first.
type demand [2]charID

// A goal is a word that some set recalls: one that meets a demand, and holds none of its inner characters.
type goal struct {
	word    int
	inner   []charID
	demands []demand
}

type problem struct {
	chars []rune // by charID
	goals []goal

	scope   *scope.Scope
	lexicon *store.Lexicon
	cutter  *si.Cutter
	basic   [1 << 16]charID // 0 for a character that cannot be chosen
	astral  map[rune]charID
}

func newProblem(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, words index.WordSet, cutter *si.Cutter, without string) (*problem, error) {
	freq, err := s.Freq(ctx)
	if err != nil {
		return nil, err
	}
	p := &problem{chars: []rune{0}, scope: s, lexicon: lexicon, cutter: cutter, astral: map[rune]charID{}}
	without = char.FoldString(without)
	for _, f := range freq {
		// A character that forms runs is left out: as an SI it would not cut every gap beside it.
		if r := f.Char; cutter.Level(r) == si.Never && char.RunOf(r) == char.NoRun && !strings.ContainsRune(without, r) && len(p.chars) < 1<<idBits {
			if r <= 0xFFFF {
				p.basic[r] = charID(len(p.chars))
			} else {
				p.astral[r] = charID(len(p.chars))
			}
			p.chars = append(p.chars, r)
		}
	}
	open := slices.Clone(words)
	for w := range open.All() {
		if _, isCut := p.inside(w); isCut {
			open.Remove(w)
		}
	}
	keys, err := p.gather(ctx, open)
	p.setGoals(keys)
	return p, err
}

func (p *problem) idOf(r rune) charID {
	if r <= 0xFFFF {
		return p.basic[r]
	}
	return p.astral[r]
}

// inside returns the characters that would cut a word, and whether the starting set does.
func (p *problem) inside(w int) (inner []charID, isCut bool) {
	word := p.lexicon.Units(w)
	for i := units.Width(units.At(word, 0)); i < len(word); i += units.Width(units.At(word, i)) {
		left, right := units.Before(word, i), units.At(word, i)
		if p.cutter.Gap(left, right) != si.Never {
			return nil, true
		}
		for _, c := range [...]charID{p.idOf(left), p.idOf(right)} {
			if c != 0 && !slices.Contains(inner, c) {
				inner = append(inner, c)
			}
		}
	}
	return inner, false
}

func (p *problem) setGoals(keys []uint64) {
	demands := make([]demand, 0, len(keys))
	for len(keys) > 0 {
		w, _ := unpack(keys[0])
		inner, _ := p.inside(w)
		first := len(demands)
		for ; len(keys) > 0 && keys[0] < pack(w+1, given, given); keys = keys[1:] {
			if _, d := unpack(keys[0]); !slices.Contains(inner, d[0]) && !slices.Contains(inner, d[1]) {
				demands = append(demands, d)
			}
		}
		if len(demands) > first {
			p.goals = append(p.goals, goal{w, inner, demands[first:]})
		}
	}
}
