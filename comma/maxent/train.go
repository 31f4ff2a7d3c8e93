package maxent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"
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
		return fmt.Errorf("the variance must be a finite number, 0 or more, not %v", opts.Variance)
	case opts.Iterations < 0:
		return fmt.Errorf("the number of iterations must be 0 or more, not %d", opts.Iterations)
	}
	return data.check(opts.Classes)
}

// Minimize returns the point at which L-BFGS, from start, finds f least. f
// returns its value at x and writes its gradient. If iterations is 0, it runs
// until three in a row together improve f by less than one part in 1,000.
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
