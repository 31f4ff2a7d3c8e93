package nn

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

// Forward runs both directions over x.
func (l BiLSTM) Forward(a *Arena, x Matrix) States {
	s := l.Recur(a, l.Project(a, x))
	s.input = x
	return s
}

// Project is the first half of Forward: what each row of x adds to the gates, whatever the other rows are.
func (l BiLSTM) Project(a *Arena, x Matrix) Matrix { return l.input.Forward(a, x) }

// Recur is the second half of Forward. It overwrites the gates.
func (l BiLSTM) Recur(a *Arena, gates Matrix) States {
	n, size := gates.Rows, l.size
	s := States{Output: a.Unset(n, 2*size), gates: gates, cell: a.Unset(n, 2*size), squash: a.Unset(n, 2*size)}
	zeros := a.Matrix(1, size).Data
	for direction, weights := range l.recurrent {
		var output []float32
		before := zeros
		for step := range n {
			t, _ := order(direction, step, n)
			row, at := gates.Data[t*gates.Stride+direction*4*size:][:4*size], (2*t+direction)*size
			addRowProduct(row, output, weights.Data)
			cell := s.cell.Data[at:][:size]
			output = s.Output.Data[at:][:size]
			lstmCell(output, row, before, cell, s.squash.Data[at:][:size])
			before = cell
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
