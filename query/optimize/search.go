package optimize

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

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

// best returns the character not yet chosen that wins most, or given if none wins anything.
func (s *state) best() charID {
	best := given
	for c, gain := range s.gain {
		if gain > s.gain[best] && !s.chosen[c] {
			best = charID(c)
		}
	}
	return best
}

func (s *state) grow(ctx context.Context, set []charID, size int) []charID {
	for len(set) < size && ctx.Err() == nil {
		if c := s.best(); c != given {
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
	hopes := map[demand]int{}
	for i := range s.goals {
		g := &s.goals[i]
		if cuts, _ := s.cuts(g); cuts == 0 && !slices.ContainsFunc(g.demands, s.meets) {
			for _, d := range g.demands {
				if !s.chosen[d[0]] && !s.chosen[d[1]] {
					hopes[d]++
				}
			}
		}
	}
	for d := range hopes {
		if hopes[d] += s.gain[d[0]] + s.gain[d[1]]; hopes[d] <= 0 {
			delete(hopes, d)
		}
	}
	pairs := slices.SortedFunc(maps.Keys(hopes), func(a, b demand) int { return cmp.Or(hopes[b]-hopes[a], slices.Compare(a[:], b[:])) })
	for _, d := range pairs[:min(len(pairs), pairTrials)] {
		before := s.recalled
		if s.toggle(d[0]); s.recalled+s.gain[d[1]] > before {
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
		if best := s.best(); best != given {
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
