package optimize

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// A state is a set of characters, with what each single change to it would win.
type state struct {
	targets  []target
	mentions [][]int32 // for each character, the targets that mention it
	chosen   []bool
	gain     []int // of adding the character, or of dropping it if it is chosen
	recalled int

	credited []int // for each character, the last call of account that credited it
	round    int
}

func newState(targets []target, chars int) *state {
	s := &state{targets: targets, mentions: make([][]int32, chars), chosen: make([]bool, chars), gain: make([]int, chars), credited: make([]int, chars)}
	s.chosen[none] = true
	for i := range targets {
		touch := func(cs []charID) {
			for _, c := range cs {
				if list := s.mentions[c]; c != none && (len(list) == 0 || list[len(list)-1] != int32(i)) {
					s.mentions[c] = append(list, int32(i))
				}
			}
		}
		touch(targets[i].inner)
		for _, d := range targets[i].requirements {
			touch(d[:])
		}
		s.account(&targets[i], 1)
	}
	return s
}

// toggle adds or drops a character. Its cost is that of the targets that mention it.
func (s *state) toggle(c charID) {
	for _, sign := range [...]int{-1, 1} {
		for _, i := range s.mentions[c] {
			s.account(&s.targets[i], sign)
		}
		if sign < 0 {
			s.chosen[c] = !s.chosen[c]
		}
	}
}

func (s *state) meets(d requirement) bool { return s.chosen[d[0]] && s.chosen[d[1]] }

// cuts returns how many chosen characters cut a target's word, and one of them.
func (s *state) cuts(g *target) (n int, cutter charID) {
	for _, c := range g.inner {
		if s.chosen[c] {
			n, cutter = n+1, c
		}
	}
	return n, cutter
}

// account adds a target's part in recalled and in the gains, or with sign -1 takes it out.
func (s *state) account(g *target, sign int) {
	cuts, cutter := s.cuts(g)
	if cuts > 1 {
		return
	}
	met := 0
	for met < len(g.requirements) && !s.meets(g.requirements[met]) {
		met++
	}
	switch isMet := met < len(g.requirements); {
	case isMet && cuts == 1:
		s.gain[cutter] += sign
	case isMet:
		s.recalled += sign
		for _, c := range g.inner {
			s.gain[c] -= sign
		}
		for _, c := range g.requirements[met] {
			if c != none && !slices.ContainsFunc(g.requirements[met+1:], func(d requirement) bool { return s.meets(d) && d[0] != c && d[1] != c }) {
				s.gain[c] -= sign
			}
		}
	case cuts == 0:
		s.round++
		for _, d := range g.requirements {
			have, lack := d[0], d[1]
			if !s.chosen[have] {
				have, lack = lack, have
			}
			if s.chosen[have] && s.credited[lack] != s.round {
				s.credited[lack] = s.round
				s.gain[lack] += sign
			}
		}
	}
}

// replay adds characters in order, and returns the words recalled at the start and after each.
func (s *state) replay(chars []charID) []int {
	recalled := []int{s.recalled}
	for _, c := range chars {
		s.toggle(c)
		recalled = append(recalled, s.recalled)
	}
	return recalled
}

const (
	swapRounds = 8  // each round tries to replace every character; few win anything after the third
	pairTrials = 32 // how many pairs are tried when no single character wins a word
)

// search returns up to size characters, in the order of [Result.Rows].
func (s *state) search(ctx context.Context, size int) ([]charID, error) {
	var set []charID
	for round, before := 0, -1; round < swapRounds && s.recalled > before; round++ {
		before = s.recalled
		set = s.swap(ctx, s.grow(ctx, set, size))
	}
	return s.order(ctx, set), ctx.Err()
}

// best returns the character not yet chosen that wins most, or none if no character wins anything.
func (s *state) best() charID {
	best := none
	for c, gain := range s.gain {
		if gain > s.gain[best] && !s.chosen[c] {
			best = charID(c)
		}
	}
	return best
}

func (s *state) grow(ctx context.Context, set []charID, size int) []charID {
	for len(set) < size && ctx.Err() == nil {
		if c := s.best(); c != none {
			s.toggle(c)
			set = append(set, c)
		} else if pair := s.addPair(size - len(set)); pair != nil {
			set = append(set, pair...)
		} else {
			break
		}
	}
	return set
}

// addPair adds two characters that win only together, if there is room and it finds any.
func (s *state) addPair(room int) []charID {
	if room < 2 {
		return nil
	}
	gains := map[requirement]int{}
	for i := range s.targets {
		g := &s.targets[i]
		if cuts, _ := s.cuts(g); cuts == 0 && !slices.ContainsFunc(g.requirements, s.meets) {
			for _, d := range g.requirements {
				if !s.chosen[d[0]] && !s.chosen[d[1]] {
					gains[d]++
				}
			}
		}
	}
	for d := range gains {
		gains[d] += s.gain[d[0]] + s.gain[d[1]]
		if gains[d] <= 0 {
			delete(gains, d)
		}
	}
	pairs := slices.SortedFunc(maps.Keys(gains), func(a, b requirement) int { return cmp.Or(gains[b]-gains[a], slices.Compare(a[:], b[:])) })
	for _, d := range pairs[:min(len(pairs), pairTrials)] {
		before := s.recalled
		s.toggle(d[0])
		if s.recalled+s.gain[d[1]] > before {
			s.toggle(d[1])
			return d[:]
		}
		s.toggle(d[0])
	}
	return nil
}

// swap takes each character out in turn, and puts in the best, which may be the same or none.
func (s *state) swap(ctx context.Context, set []charID) []charID {
	kept := set[:0]
	for _, c := range set {
		if ctx.Err() != nil {
			break
		}
		s.toggle(c)
		if best := s.best(); best != none {
			if s.gain[best] > s.gain[c] {
				c = best
			}
			s.toggle(c)
			kept = append(kept, c)
		}
	}
	return kept
}

// order empties the set, and builds it again greedily from its own characters.
func (s *state) order(ctx context.Context, set []charID) []charID {
	for i := 0; i < len(set) && ctx.Err() == nil; i++ {
		s.toggle(set[i])
	}
	for i := 0; i < len(set) && ctx.Err() == nil; i++ {
		next := slices.MaxFunc(set[i:], func(a, b charID) int { return cmp.Or(s.gain[a]-s.gain[b], cmp.Compare(b, a)) })
		set[slices.Index(set, next)], set[i] = set[i], next
		s.toggle(next)
	}
	return set
}
