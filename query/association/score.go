// Package association finds what is commoner in one part of a corpus than in
// another: the collocates of a pattern, and the keywords of some documents.
package association

import (
	"math"
	"slices"

	"judou/internal/message"
)

// A Table is the frequency of an item in two parts of a corpus, and their sizes.
type Table struct {
	Count, Size           int64 // in the part of interest
	OtherCount, OtherSize int64 // in the part that it is set against
	// Nodes is the frequency of what the item goes with. Only LogDice uses it.
	Nodes int64
}

// A Measure is a way to score a [Table]. A higher score is a stronger attraction.
type Measure string

// The measures. O is the observed count, and E the count that chance would give.
const (
	LogLikelihood Measure = "ll"       // Dunning's G² over all four cells; negative if O < E
	MI            Measure = "mi"       // log₂(O / E)
	TScore        Measure = "t"        // (O − E) / √O
	LogDice       Measure = "logdice"  // 14 + log₂(2 O / (nodes + the item's frequency))
	LogRatio      Measure = "logratio" // log₂ of the ratio of the two rates, with ½ for a count of 0
)

// Measures lists them all.
var Measures = []Measure{LogLikelihood, MI, TScore, LogDice, LogRatio}

func (m Measure) check() error {
	if !slices.Contains(Measures, m) {
		return message.BadRequest("{param score} %s: use ll, mi, t, logdice or logratio", m)
	}
	return nil
}

// Expected returns the count that the part would have if the item were spread evenly.
func (t Table) Expected() float64 {
	return float64(t.Size) * float64(t.Count+t.OtherCount) / float64(t.Size+t.OtherSize)
}

// Score returns a measure of the table, or NaN for an unknown measure.
func (t Table) Score(m Measure) float64 {
	observed := float64(t.Count)
	switch m {
	case LogLikelihood:
		return math.Copysign(t.logLikelihood(), observed-t.Expected())
	case MI:
		return math.Log2(observed / t.Expected())
	case TScore:
		return (observed - t.Expected()) / math.Sqrt(observed)
	case LogDice:
		return 14 + math.Log2(2*observed/float64(t.Nodes+t.Count+t.OtherCount))
	case LogRatio:
		return math.Log2(max(observed, 0.5) / float64(t.Size) * float64(max(1, t.OtherSize)) / max(float64(t.OtherCount), 0.5))
	}
	return math.NaN()
}

func (t Table) logLikelihood() (sum float64) {
	total, frequency := float64(t.Size+t.OtherSize), float64(t.Count+t.OtherCount)
	add := func(observed, size int64, column float64) {
		if o := float64(observed); o > 0 {
			sum += 2 * o * math.Log(o*total/(float64(size)*column))
		}
	}
	add(t.Count, t.Size, frequency)
	add(t.OtherCount, t.OtherSize, frequency)
	add(t.Size-t.Count, t.Size, total-frequency)
	add(t.OtherSize-t.OtherCount, t.OtherSize, total-frequency)
	return sum
}
