package maxent

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"judou/internal/message"
	"judou/internal/nn"
	"judou/internal/parallel"
)

// Options say how to train a [Model].
type Options struct {
	Classes    int
	Variance   float64 // of the Gaussian prior on each weight; 0 for no prior
	Iterations int     // how many to run; 0 runs until the fit has all but stopped improving
}

// Train fits a model to the examples by L-BFGS.
func Train(ctx context.Context, data *Dataset, opts Options) (*Model, error) {
	if err := opts.check(data); err != nil {
		return nil, err
	}
	features, examples := data.frequent(1)
	o := newObjective(examples, data.classes, len(features)+1, opts.Classes, opts.Variance)
	x, err := Minimize(ctx, o.evaluate, make([]float64, len(o.scales)*opts.Classes), opts.Iterations)
	if err != nil {
		return nil, err
	}
	values := make([]float32, len(x))
	for i, v := range x {
		values[i] = float32(v * o.scales[i/opts.Classes])
	}
	return &Model{vocabularyOf(features), opts.Classes, values}, nil
}

func (opts Options) check(data *Dataset) error {
	switch {
	case !(opts.Variance >= 0) || math.IsInf(opts.Variance, 0):
		return message.BadRequest("the variance must be a finite number, 0 or more, not %v", opts.Variance)
	case opts.Iterations < 0:
		return message.BadRequest("the number of iterations must be 0 or more, not %d", opts.Iterations)
	}
	return data.check(opts.Classes)
}

// Minimize returns the point at which L-BFGS, from start, finds f least. f
// returns its value at x and writes its gradient. If iterations is 0, it runs
// until three in a row together improve f by less than one part in 1,000. Not promised.
func Minimize(ctx context.Context, f func(x, gradient []float64) float64, start []float64, iterations int) ([]float64, error) {
	// The optimizer asks for the value and the gradient apart, at the same points.
	var at []float64
	var value float64
	gradient := make([]float64, len(start))
	visit := func(x []float64) {
		if !slices.Equal(at, x) {
			at, value = append(at[:0], x...), f(x, gradient)
		}
	}
	problem := optimize.Problem{
		Func:   func(x []float64) float64 { visit(x); return value },
		Grad:   func(g, x []float64) { visit(x); copy(g, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-6, Relative: 1e-3, Iterations: 3}}
	if iterations > 0 {
		settings.MajorIterations = iterations + 1 // the starting point counts as one
		settings.Converger = &optimize.FunctionConverge{Absolute: 1e-9, Iterations: 3}
	}
	// NaN turns off the test on the gradient's size, which costs an eighth of the time.
	result, err := optimize.Minimize(problem, start, settings, &optimize.LBFGS{Store: 5, GradStopThreshold: math.NaN()})
	// These mean that no further gain can be seen, so the best point so far stands.
	flat := errors.Is(err, optimize.ErrLinesearcherFailure) || errors.Is(err, optimize.ErrNoProgress) || errors.Is(err, optimize.ErrNonDescentDirection)
	if err != nil && !flat {
		return nil, err
	}
	return result.X, nil
}

// An objective is the negative log likelihood of the examples, plus the prior.
//
// One pass over the examples finds each one's error, and one over the features
// adds up the errors of the examples that have them. No two goroutines share a
// sum, so the result does not depend on how the work is divided.
type objective struct {
	classes   int
	labels    []int
	examples  [][]int32 // the features of each example
	features  [][]int32 // the examples of each feature
	precision float64   // 1/variance, or 0 for no prior
	// The optimizer sees each weight divided by its feature's scale, which
	// gives common and rare features a like curvature and saves most iterations.
	scales []float64

	weights, errors   []row
	losses, penalties []float64
}

func newObjective(examples [][]int32, labels []int, features, classes int, variance float64) *objective {
	o := &objective{
		classes: classes, labels: labels, examples: examples, features: make([][]int32, features),
		scales: make([]float64, features), weights: make([]row, features), penalties: make([]float64, features),
		errors: make([]row, len(labels)), losses: make([]float64, len(labels)),
	}
	for i, example := range examples {
		for _, f := range example {
			o.features[f] = append(o.features[f], int32(i))
		}
	}
	for f := range o.scales {
		o.scales[f] = 1
		// With no prior it is the early stop that keeps rare features small, and scaling would undo that.
		if variance > 0 {
			o.precision = 1 / variance
			o.scales[f] = 1 / math.Sqrt(o.precision+typicalCurvature*float64(len(o.features[f])))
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
		sumRows(scores, o.weights, o.examples[i])
		right := scores[o.labels[i]]
		o.losses[i] = nn.Softmax(scores[:o.classes]) - right
		scores[o.labels[i]]--
	})
	inBlocks(len(o.weights), func(f int) {
		var sum row
		sumRows(&sum, o.errors, o.features[f])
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
	_ = parallel.Each(context.Background(), (n+block-1)/block, func(_, b int) error { // nothing here can fail
		for i := b * block; i < min((b+1)*block, n); i++ {
			do(i)
		}
		return nil
	})
}
