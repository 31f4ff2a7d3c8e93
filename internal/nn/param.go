package nn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A Param is a matrix of weights. From NewOptimizer until the end of training it
// also holds what training needs.
type Param struct {
	Matrix
	Grad Matrix

	spread       float32 // standard deviation of the first weights
	table        bool    // used a row at a time, never in a product
	touched      []bool  // a table's rows that have a gradient
	transposed   Matrix
	mean, square Matrix
}

// NewTable returns weights that are looked up by row.
func NewTable(rows, cols int, spread float32) *Param {
	return &Param{Matrix: NewMatrix(rows, cols), spread: spread, table: true}
}

func newWeights(in, out int) *Param {
	return &Param{Matrix: NewMatrix(in, out), spread: float32(0.7 / math.Sqrt(float64(in)))}
}

// Learn adds g to the gradient of a table's row.
func (p *Param) Learn(row int, g []float32) {
	p.touched[row] = true
	Add(p.Grad.Row(row), g, 1)
}

// Set replaces the first rows of weights that are ready for training.
func (p *Param) Set(weights Matrix) {
	copy(p.Data, weights.Data)
	if !p.table {
		p.Transpose(p.transposed)
	}
}

// An Optimizer trains parameters by Adam, with decoupled weight decay.
type Optimizer struct {
	params []*Param
	rng    *rand.Rand
	steps  int
}

// adamStep is read by the assembly, in this order.
type adamStep struct{ meanRate, squareRate, keep, rate, epsilon float32 }

// NewOptimizer gives the parameters random weights and readies them for training.
func NewOptimizer(params []*Param, rng *rand.Rand) *Optimizer {
	for _, p := range params {
		for i := range p.Data {
			p.Data[i] = p.spread * float32(rng.NormFloat64())
		}
		p.Grad, p.mean, p.square = NewMatrix(p.Rows, p.Cols), NewMatrix(p.Rows, p.Cols), NewMatrix(p.Rows, p.Cols)
		if p.table {
			p.touched = make([]bool, p.Rows)
		} else {
			p.transposed = NewMatrix(p.Cols, p.Rows)
			p.Transpose(p.transposed)
		}
	}
	return &Optimizer{params: params, rng: rng}
}

// step moves the weights against their gradients, and clears those. A table's
// rows move only when they were used.
func (o *Optimizer) step(rate, decay float32) {
	o.steps++
	s := adamStep{meanRate: 0.1, squareRate: 0.02, keep: 1 - rate*decay, epsilon: 1e-5}
	s.rate = rate * float32(math.Sqrt(1-math.Pow(float64(1-s.squareRate), float64(o.steps))))
	for _, p := range o.params {
		if !p.table {
			adam(p.Data, p.Grad.Data, p.mean.Data, p.square.Data, &s)
			p.Transpose(p.transposed)
		}
		for i, used := range p.touched {
			if used {
				adam(p.Row(i), p.Grad.Row(i), p.mean.Row(i), p.square.Row(i), &s)
				p.touched[i] = false
			}
		}
	}
}

// A Schedule says how to train. The learning rate climbs towards Rate for a
// fiftieth of the steps, then falls to nothing.
type Schedule struct {
	Examples, BatchSize, Epochs int
	Rate                        float64
	Decay                       float32
}

// Train takes the examples in a new random order each epoch. learn must add one
// example's gradient. Afterwards the parameters hold only their weights.
func (o *Optimizer) Train(ctx context.Context, s Schedule, learn func(example int), afterEpoch func()) error {
	steps := float64(s.Epochs * ((s.Examples + s.BatchSize - 1) / s.BatchSize))
	for range s.Epochs {
		for batch := range slices.Chunk(o.rng.Perm(s.Examples), s.BatchSize) {
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, example := range batch {
				learn(example)
			}
			done := float64(o.steps)
			o.step(float32(s.Rate*min(50*(done+1)/steps, 1-done/steps)), s.Decay)
		}
		afterEpoch()
	}
	for _, p := range o.params {
		*p = Param{Matrix: p.Matrix}
	}
	return nil
}
