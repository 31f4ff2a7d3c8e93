package scope

import (
	"context"

	"judou/index"
	"judou/internal/parallel"
)

// Freq returns the frequency of each character. That of the line end is not exact. It is worked out once, and is read-only.
//
// What is most of a segment, or of the store, is counted as their stored counts less the rest.
func (s *Scope) Freq(ctx context.Context) (freq index.Counts, err error) {
	s.freqLock.Lock()
	defer s.freqLock.Unlock()
	if s.freq != nil {
		return s.freq, nil
	}
	var base int64 // how often the store's counts are in the sum
	if s.whole || 2*s.Size.Chars > s.Snapshot.Total().Size.Chars {
		tally, err := s.Snapshot.Tally()
		if err != nil || s.whole {
			return tally.Freq, err
		}
		freq, base = tally.Freq, 1
	}
	bySegment := make([][]Stretch, len(s.Snapshot.Segments()))
	for _, stretches := range s.BySegment() {
		bySegment[stretches[0].Segment] = stretches
	}
	counters := make([]index.Counter, parallel.Workers(len(bySegment)))
	err = parallel.Each(ctx, len(bySegment), func(worker, i int) error {
		segment, stretches := s.Snapshot.Segments()[i], bySegment[i]
		textFactor, segmentFactor := int64(1), -base
		if gaps, length := Gaps(stretches, i, s.Snapshot.Info(i).Len); 2*length < s.Snapshot.Info(i).Len-1 {
			stretches, textFactor, segmentFactor = gaps, -1, 1-base
		}
		for _, st := range stretches {
			text, err := segment.Text(st.Start, st.End)
			if err != nil {
				return err
			}
			counters[worker].AddText(text, textFactor)
		}
		if segmentFactor == 0 {
			return nil
		}
		return counters[worker].AddSegment(segment, segmentFactor)
	})
	if err != nil {
		return nil, err
	}
	for i := range counters {
		freq = freq.Plus(counters[i].Counts(), 1)
	}
	s.freq = freq
	return freq, nil
}

// Gaps returns the stretches of a segment that some others leave out, and their total length.
func Gaps(stretches []Stretch, segment, segmentLength int) (gaps []Stretch, length int) {
	from := 1
	add := func(end int) {
		if end > from {
			gaps, length = append(gaps, Stretch{segment, from, end}), length+end-from
		}
	}
	for _, st := range stretches {
		add(st.Start)
		from = st.End
	}
	add(segmentLength)
	return gaps, length
}
