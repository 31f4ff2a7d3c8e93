package maxent

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// An objective is the negative log likelihood of the examples, plus the prior.
//
// One pass over the examples finds each one's error, and one over the features
// adds up the errors of the examples that have them. No two goroutines share a
// sum, so the result does not depend on how the work is divided.
type objective struct {
	classes   int
	labels    []int
	examples  lists   // the features of each example
	features  lists   // the examples of each feature
	precision float64 // 1/variance, or 0 for no prior
	// The optimizer sees each weight divided by its feature's scale, which
	// gives common and rare features a like curvature and saves most iterations.
	scales []float64

	weights, errors   []row
	losses, penalties []float64
}

func newObjective(examples lists, labels []int, features, classes int, variance float64) *objective {
	o := &objective{
		classes: classes, labels: labels, examples: examples, features: examples.transposed(features),
		scales: make([]float64, features), weights: make([]row, features), penalties: make([]float64, features),
		errors: make([]row, len(labels)), losses: make([]float64, len(labels)),
	}
	for f := range o.scales {
		o.scales[f] = 1
		// With no prior it is the early stop that keeps rare features small, and scaling would undo that.
		if variance > 0 {
			o.precision = 1 / variance
			o.scales[f] = 1 / math.Sqrt(o.precision+typicalCurvature*float64(len(o.features.at(f))))
		}
	}
	return o
}

// typicalCurvature stands for p(1−p), averaged over examples and classes.
const typicalCurvature = 0.003

// evaluate returns the value at x, and writes the gradient.
func (o *objective) evaluate(x, gradient []float64) float64 {
	inBlocks(len(o.weights), func(f int) {
		squares := 0.0
		for c, v := range x[f*o.classes:][:o.classes] {
			w := v * o.scales[f]
			o.weights[f][c] = w
			squares += w * w
		}
		o.penalties[f] = squares
	})
	inBlocks(len(o.labels), func(i int) {
		scores := &o.errors[i]
		sumRows(scores, o.weights, o.examples.at(i))
		right := scores[o.labels[i]]
		o.losses[i] = Softmax(scores[:o.classes]) - right
		scores[o.labels[i]]--
	})
	inBlocks(len(o.weights), func(f int) {
		var sum row
		sumRows(&sum, o.errors, o.features.at(f))
		slopes := gradient[f*o.classes:][:o.classes]
		for c := range slopes {
			slopes[c] = (sum[c] + o.precision*o.weights[f][c]) * o.scales[f]
		}
	})
	return floats.SumCompensated(o.losses) + o.precision/2*floats.SumCompensated(o.penalties)
}

func sumRows(sum *row, rows []row, ids []int32) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for _, id := range ids {
		r := &rows[id]
		s0, s1, s2, s3 = s0+r[0], s1+r[1], s2+r[2], s3+r[3]
		s4, s5, s6, s7 = s4+r[4], s5+r[5], s6+r[6], s7+r[7]
	}
	*sum = row{s0, s1, s2, s3, s4, s5, s6, s7}
}

// inBlocks calls do for 0 to n−1, on all cores.
func inBlocks(n int, do func(i int)) {
	const block = 512
	var next atomic.Int64
	work := func() {
		for {
			start := int(next.Add(block)) - block
			if start >= n {
				return
			}
			for i := start; i < min(start+block, n); i++ {
				do(i)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n/block) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}
