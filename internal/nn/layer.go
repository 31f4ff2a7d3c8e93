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
	// A product reads the weights once for four rows, and once for each row left
	// over. So two or three left over are cheaper with rows of zeros after them.
	const tile = 4
	direct, rows := x.Rows, x.Rows
	if left := x.Rows % tile; fast && left > 1 {
		direct, rows = x.Rows-left, x.Rows-left+tile
	}
	y, padded := a.Unset(rows, l.weights.Cols), a.Matrix(rows-direct, x.Cols)
	for i := range rows {
		copy(y.Row(i), l.bias.Data)
	}
	for i := direct; i < x.Rows; i++ {
		copy(padded.Row(i-direct), x.Row(i))
	}
	AddProduct(y.Slice(0, direct), x, l.weights.Matrix)
	AddProduct(y.Slice(direct, padded.Rows), padded, l.weights.Matrix)
	y.Data, y.Rows = y.Data[:x.Rows*y.Cols], x.Rows
	return y
}

// Backward takes the output's gradient dy, and adds the input's to dx.
func (l Linear) Backward(x, dx, dy Matrix) {
	l.Learn(x, dy)
	AddProduct(dx, dy, l.weights.transposed)
}

// Learn is Backward for an input that needs no gradient.
func (l Linear) Learn(x, dy Matrix) {
	AddTransposedProduct(l.weights.Grad, x, dy)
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
