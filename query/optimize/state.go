package optimize

import "slices"

// A state is a set of characters, with what each single change to it would win.
type state struct {
	goals    []goal
	touching [][]int32 // for each character, the goals that mention it
	chosen   []bool
	gain     []int // of adding the character, or of dropping it if it is chosen
	recalled int

	credited []int // the last weighing that credited each character
	weighing int
}

func newState(goals []goal, chars int) *state {
	s := &state{goals: goals, touching: make([][]int32, chars), chosen: make([]bool, chars), gain: make([]int, chars), credited: make([]int, chars)}
	s.chosen[given] = true
	for i := range goals {
		touch := func(cs []charID) {
			for _, c := range cs {
				if list := s.touching[c]; c != given && (len(list) == 0 || list[len(list)-1] != int32(i)) {
					s.touching[c] = append(list, int32(i))
				}
			}
		}
		touch(goals[i].inner)
		for _, d := range goals[i].demands {
			touch(d[:])
		}
		s.weigh(&goals[i], 1)
	}
	return s
}

// toggle adds or drops a character. Its cost is that of the goals that mention it.
func (s *state) toggle(c charID) {
	for _, sign := range [...]int{-1, 1} {
		for _, i := range s.touching[c] {
			s.weigh(&s.goals[i], sign)
		}
		if sign < 0 {
			s.chosen[c] = !s.chosen[c]
		}
	}
}

func (s *state) meets(d demand) bool { return s.chosen[d[0]] && s.chosen[d[1]] }

// cuts returns how many chosen characters cut a goal's word, and one of them.
func (s *state) cuts(g *goal) (n int, cutter charID) {
	for _, c := range g.inner {
		if s.chosen[c] {
			n, cutter = n+1, c
		}
	}
	return n, cutter
}

// weigh adds a goal's part in recalled and in the gains, or with sign -1 takes it out.
func (s *state) weigh(g *goal, sign int) {
	cuts, cutter := s.cuts(g)
	if cuts > 1 {
		return
	}
	met := 0
	for met < len(g.demands) && !s.meets(g.demands[met]) {
		met++
	}
	switch isMet := met < len(g.demands); {
	case isMet && cuts == 1:
		s.gain[cutter] += sign
	case isMet:
		s.recalled += sign
		for _, c := range g.inner {
			s.gain[c] -= sign
		}
		for _, c := range g.demands[met] {
			if c != given && !slices.ContainsFunc(g.demands[met+1:], func(d demand) bool { return s.meets(d) && d[0] != c && d[1] != c }) {
				s.gain[c] -= sign
			}
		}
	case cuts == 0:
		s.weighing++
		for _, d := range g.demands {
			have, lack := d[0], d[1]
			if !s.chosen[have] {
				have, lack = lack, have
			}
			if s.chosen[have] && s.credited[lack] != s.weighing {
				s.credited[lack] = s.weighing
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
