package scope

import (
	"cmp"
	"iter"
	"runtime"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/tuning"
	"judou/internal/units"
	"judou/store"
)

// A Step is the lines that take a growing corpus to its next size.
type Step struct {
	Stretches []Stretch
	Chars     int64 // of this step and all before it
}

// Steps goes through the scope's lines in document order. Step i ends with the
// first line that brings the characters so far to sizes[i]. The sizes must not
// fall. No step goes past the last size, so the very last line may be cut short.
func (s *Scope) Steps(sizes []int64) ([]Step, error) {
	spans, err := s.Spans()
	if err != nil {
		return nil, err
	}
	ordered, err := s.Snapshot.InOrder(spans)
	if err != nil {
		return nil, err
	}
	w := stepper{sizes: sizes, steps: make([]Step, len(sizes))}
	err = parallel.Guard(func() error {
		for parts, span := range ordered {
			if err := w.add(s, parts, span); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for ; w.current < len(sizes); w.current++ {
		w.steps[w.current].Chars = w.chars
	}
	for i := range w.steps {
		w.steps[i].Stretches = join(w.steps[i].Stretches)
	}
	return w.steps, nil
}

type stepper struct {
	sizes   []int64
	steps   []Step
	current int
	chars   int64
}

func (w *stepper) take(st Stretch, chars int64) {
	w.steps[w.current].Stretches = extend(w.steps[w.current].Stretches, st)
	for w.chars += chars; w.current < len(w.sizes) && w.chars >= w.sizes[w.current]; w.current++ {
		w.steps[w.current].Chars = w.chars
	}
}

func (w *stepper) add(s *Scope, parts *index.PartTable, span store.Span) error {
	if w.current == len(w.sizes) {
		return nil
	}
	start, end := span.Bounds(parts)
	size, _ := parts.Sum(span.From, span.To)
	charsAtEnd := w.chars + size.Chars
	if charsAtEnd < w.sizes[w.current] {
		w.take(Stretch{span.Segment, start, end}, size.Chars)
		return nil
	}
	if half := (span.From + span.To) / 2; half > span.From {
		first, second := span, span
		first.To, second.From = half, half
		return cmp.Or(w.add(s, parts, first), w.add(s, parts, second))
	}
	text, err := s.Snapshot.Segments()[span.Segment].Text(start, end)
	for at := start; len(text) > 0 && err == nil && w.current < len(w.sizes); {
		if charsAtEnd < w.sizes[w.current] {
			w.take(Stretch{span.Segment, at, end}, charsAtEnd-w.chars)
			break
		}
		n := slices.Index(text, '\n') + 1
		chars := index.Measure(text[:n]).Chars
		if room := w.sizes[len(w.sizes)-1] - w.chars; chars > room {
			n, chars = lengthOf(text, room), room
		}
		w.take(Stretch{span.Segment, at, at + n}, chars)
		text, at = text[n:], at+n
	}
	return err
}

// lengthOf returns how many units of text hold its first chars characters, breaks aside.
func lengthOf(text []uint16, chars int64) (n int) {
	for chars > 0 {
		r := units.At(text, n)
		n += units.Width(r)
		if char.ClassOf(r) != char.Break {
			chars--
		}
	}
	return n
}

// DoublingBatches yields stretches in batches that double in size. A scan decides the
// common words in the first, and need not look for them in the later ones.
func DoublingBatches(stretches []Stretch) iter.Seq[[]Stretch] {
	return func(yield func([]Stretch) bool) {
		rest, cores := stretches, runtime.GOMAXPROCS(0)
		for budget := cores * tuning.SegmentUnits / 8; len(rest) > 0; budget *= 2 {
			n := 0
			for size := 0; n < len(rest) && (size < budget || n < cores); n++ {
				size += rest[n].End - rest[n].Start
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
