package scope

import (
	"iter"
	"runtime"

	"judou/internal/tuning"
	"judou/store"
)

// Witnessed divides stretches into the whole segments for which a lexicon has
// witnesses, and the others, which must be scanned.
func (s *Scope) Witnessed(stretches []Stretch, lexicon *store.Lexicon) (witnessed, others []Stretch) {
	for _, st := range stretches {
		if s.IsSegment(st) && lexicon.Witnesses(st.Segment) != nil {
			witnessed = append(witnessed, st)
		} else {
			others = append(others, st)
		}
	}
	return witnessed, others
}

// Waves yields stretches in batches that double in size. A scan decides the
// common words in the first, and need not look for them in the later ones.
func Waves(stretches []Stretch) iter.Seq[[]Stretch] {
	return func(yield func([]Stretch) bool) {
		rest := stretches
		for budget := runtime.GOMAXPROCS(0) * tuning.SegmentUnits; len(rest) > 0; budget *= 2 {
			n := 0
			for size := 0; n < len(rest) && size < budget; n++ {
				size += rest[n].End - rest[n].Start
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
