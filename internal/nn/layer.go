package nn

import "math/rand/v2"

// A Linear layer maps each row x to x·W + b.
type Linear struct{ weights, bias *Param }

// NewLinear returns a layer with zero weights.
func NewLinear(in, out int) Linear {
	return Linear{newWeights(in, out), NewTable(1, out, 0)}
}

// Params lists the layer's weights.
func (l Linear) Params() []*Param { return []*Param{l.weights, l.bias} }

// Forward returns the layer's output.
func (l Linear) Forward(a *Arena, x Matrix) Matrix {
	y := a.Matrix(x.Rows, l.weights.Cols)
	for i := range y.Rows {
		copy(y.Row(i), l.bias.Data)
	}
	AddProduct(y, x, l.weights.Matrix)
	return y
}

// Backward takes the output's gradient dy, and adds the input's to dx.
func (l Linear) Backward(x, dx, dy Matrix) {
	l.weights.backward(x, dx, dy)
	for i := range dy.Rows {
		l.bias.Learn(0, dy.Row(i))
	}
}

// Dropout zeroes random values in training. A nil Dropout changes nothing.
type Dropout struct {
	rng *rand.Rand
	// Each row's mask is a random window on pool: drawing every value afresh
	// would cost as much as a layer.
	pool []float32
}

// NewDropout returns a Dropout that zeroes the given share of values.
func NewDropout(share float32, rng *rand.Rand) *Dropout {
	d := &Dropout{rng, make([]float32, 1<<14)}
	for i := range d.pool {
		if rng.Float32() >= share {
			d.pool[i] = 1 / (1 - share)
		}
	}
	return d
}

// Apply returns x with values dropped, and the mask that it multiplied x by.
func (d *Dropout) Apply(a *Arena, x Matrix) (y, mask Matrix) {
	if d == nil {
		return x, Matrix{}
	}
	mask = a.Matrix(x.Rows, x.Cols)
	for i := range x.Rows {
		copy(mask.Row(i), d.pool[d.rng.IntN(len(d.pool)-x.Cols):])
	}
	return Masked(a, x, mask), mask
}

// Masked returns x times mask, value by value.
func Masked(a *Arena, x, mask Matrix) Matrix {
	y := a.Matrix(x.Rows, x.Cols)
	AddMul(y.Data, x.Data, mask.Data, 1)
	return y
}

// A BiLSTM reads the rows of a matrix in both directions. An output row holds
// the state of the leftward pass, then that of the rightward one.
type BiLSTM struct {
	input     Linear // to both directions' gates: input, forget, output, candidate
	recurrent [2]*Param
	size      int
}

// States are the values that a BiLSTM computed for one sequence.
type States struct {
	Output                     Matrix
	input, gates, cell, squash Matrix
}

// NewBiLSTM returns a layer with size values of state in each direction.
func NewBiLSTM(in, size int) BiLSTM {
	return BiLSTM{NewLinear(in, 8*size), [2]*Param{newWeights(size, 4*size), newWeights(size, 4*size)}, size}
}

// Params lists the layer's weights.
func (l BiLSTM) Params() []*Param { return append(l.input.Params(), l.recurrent[:]...) }

// order gives the row that a direction takes at a step, and the row before it.
func order(direction, step, rows int) (row, before int) {
	if direction == 0 {
		return rows - 1 - step, rows - step
	}
	return step, step - 1
}

func (l BiLSTM) quarters(v []float32) (in, forget, out, candidate []float32) {
	n := l.size
	return v[:n], v[n:][:n], v[2*n:][:n], v[3*n:][:n]
}

// half returns one direction's columns.
func half(m Matrix, direction int) Matrix { return m.Columns(direction*m.Cols/2, m.Cols/2) }

// Forward runs both directions over x. It computes tanh(v) as 2·sigmoid(2v) − 1.
func (l BiLSTM) Forward(a *Arena, x Matrix) States {
	n, width := x.Rows, 2*l.size
	s := States{a.Matrix(n, width), x, l.input.Forward(a, x), a.Matrix(n, width), a.Matrix(n, width)}
	for direction, weights := range l.recurrent {
		gates, cells, squashes, outputs := half(s.gates, direction), half(s.cell, direction), half(s.squash, direction), half(s.Output, direction)
		for step := range n {
			t, before := order(direction, step, n)
			if step > 0 {
				AddProduct(gates.Slice(t, 1), outputs.Slice(before, 1), weights.Matrix)
			}
			in, forget, out, candidate := l.quarters(gates.Row(t))
			Add(candidate, candidate, 1)
			sigmoid(gates.Row(t), gates.Row(t))
			cell, squash, output := cells.Row(t), squashes.Row(t), outputs.Row(t)
			AddMul(cell, in, candidate, 2)
			Add(cell, in, -1)
			if step > 0 {
				AddMul(cell, forget, cells.Row(before), 1)
			}
			Add(squash, cell, 2)
			sigmoid(squash, squash)
			AddMul(output, out, squash, 2)
			Add(output, out, -1)
		}
	}
	return s
}

// Backward takes the output's gradient dy, which it overwrites, and returns the input's.
func (l BiLSTM) Backward(a *Arena, s States, dy Matrix) Matrix {
	n := dy.Rows
	dAll := a.Matrix(n, 8*l.size)
	for direction, weights := range l.recurrent {
		gates, cells, squashes := half(s.gates, direction), half(s.cell, direction), half(s.squash, direction)
		dGates, dOutputs := half(dAll, direction), half(dy, direction)
		dCell, zeros := a.Matrix(1, l.size).Data, a.Matrix(1, l.size).Data
		for step := n - 1; step >= 0; step-- {
			t, before := order(direction, step, n)
			in, forget, out, candidate := l.quarters(gates.Row(t))
			dIn, dForget, dOut, dCandidate := l.quarters(dGates.Row(t))
			squash, previous := squashes.Row(t), zeros
			if step > 0 {
				previous = cells.Row(before)
			}
			for i, d := range dOutputs.Row(t) {
				q, g, f, o, c := squash[i], in[i], forget[i], out[i], candidate[i]
				dc := dCell[i] + d*o*4*q*(1-q)
				dOut[i] = d * (2*q - 1) * o * (1 - o)
				dIn[i] = dc * (2*c - 1) * g * (1 - g)
				dCandidate[i] = dc * g * 4 * c * (1 - c)
				dForget[i] = dc * previous[i] * f * (1 - f)
				dCell[i] = dc * f
			}
			if step > 0 {
				AddProduct(dOutputs.Slice(before, 1), dGates.Slice(t, 1), weights.transposed)
			}
		}
		AddTransposedProduct(weights.Grad, half(s.Output, direction).Slice(1-direction, n-1), dGates.Slice(direction, n-1))
	}
	dx := a.Matrix(n, s.input.Cols)
	l.input.Backward(s.input, dx, dAll)
	return dx
}
