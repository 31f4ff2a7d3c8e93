package nn

import "math"

// Each function here works on len(dst) values, which must be a multiple of 8.

// Add adds w·a to dst.
func Add(dst, a []float32, w float32) {
	if fast {
		fastAdd(dst, a[:len(dst)], w)
	} else {
		plainAdd(dst, a, w)
	}
}

// AddMul adds w·a·b to dst, value by value.
func AddMul(dst, a, b []float32, w float32) {
	if fast {
		fastAddMul(dst, a[:len(dst)], b[:len(dst)], w)
	} else {
		plainAddMul(dst, a, b, w)
	}
}

// MaxSum raises dst to a+b wherever that is larger.
func MaxSum(dst, a, b []float32) {
	if fast {
		fastMaxSum(dst, a[:len(dst)], b[:len(dst)])
	} else {
		plainMaxSum(dst, a, b)
	}
}

// Gate zeroes dst wherever a is not positive. Gate(x, x) is the rectifier.
func Gate(dst, a []float32) {
	if fast {
		fastGate(dst, a[:len(dst)])
	} else {
		plainGate(dst, a)
	}
}

// Clamp brings dst within lo and hi.
func Clamp(dst []float32, lo, hi float32) {
	if fast {
		fastClamp(dst, lo, hi)
	} else {
		plainClamp(dst, lo, hi)
	}
}

// Exp sets dst to e to the power a, with a brought within ±80.
func Exp(dst, a []float32) {
	if fast {
		fastExp(dst, a[:len(dst)])
	} else {
		plainExp(dst, a)
	}
}

// lstmCell takes one step of an LSTM, from its four gates' sums and the cell before.
// For the backward pass it leaves in gates and squash the sigmoids that it took,
// where tanh(v) is 2·sigmoid(2v) − 1.
func lstmCell(dst, gates, before, cell, squash []float32) {
	if n := len(dst); fast {
		fastLSTMCell(dst, gates[:4*n], before[:n], cell[:n], squash[:n])
	} else {
		plainLSTMCell(dst, gates, before, cell, squash)
	}
}

func adam(w, g, mean, square []float32, s *adamStep) {
	if fast {
		fastAdam(w, g[:len(w)], mean[:len(w)], square[:len(w)], s)
	} else {
		plainAdam(w, g, mean, square, s)
	}
}

// product adds a·b to c, where a's value (i, k) is a[i*aRow+k*aCol].
func product(c Matrix, a []float32, aRow, aCol int, b Matrix) {
	if c.Rows == 0 || b.Rows == 0 {
		return
	}
	if !fast || c.Cols%Block != 0 {
		plainProduct(c, a, aRow, aCol, b)
		return
	}
	// The assembly checks no bounds.
	_, _, _ = c.Row(c.Rows-1), b.Row(b.Rows - 1)[c.Cols-1], a[(c.Rows-1)*aRow+(b.Rows-1)*aCol]
	fastProduct(c, a, aRow, aCol, b)
}

// addRowProduct adds a·b to dst, where b has a row for each value of a. It spares
// a recurrent layer, which has one row at a time, the set-up of a whole product.
func addRowProduct(dst, a, b []float32) {
	if n := len(dst); fast && n%64 == 0 && len(a) > 0 {
		fastRowProduct(dst, a, b[:n*len(a)])
	} else {
		product(Matrix{dst, 1, n, n}, a, 0, 1, Matrix{b, len(a), n, n})
	}
}

// The plain forms of the inner loops. Their fast twins are tested against them.

func plainProduct(c Matrix, a []float32, aRow, aCol int, b Matrix) {
	for i := range c.Rows {
		dst, x := c.Row(i), a[i*aRow:]
		k := 0
		for ; k+4 <= b.Rows; k += 4 {
			x0, x1, x2, x3 := x[k*aCol], x[(k+1)*aCol], x[(k+2)*aCol], x[(k+3)*aCol]
			b0, b1, b2, b3 := b.Row(k)[:len(dst)], b.Row(k + 1)[:len(dst)], b.Row(k + 2)[:len(dst)], b.Row(k + 3)[:len(dst)]
			for j := range dst {
				dst[j] += x0*b0[j] + x1*b1[j] + x2*b2[j] + x3*b3[j]
			}
		}
		for ; k < b.Rows; k++ {
			plainAdd(dst, b.Row(k), x[k*aCol])
		}
	}
}

func plainAdd(dst, a []float32, w float32) {
	for i := range dst {
		dst[i] += w * a[i]
	}
}

func plainAddMul(dst, a, b []float32, w float32) {
	for i := range dst {
		dst[i] += w * a[i] * b[i]
	}
}

func plainMaxSum(dst, a, b []float32) {
	for i := range dst {
		dst[i] = max(dst[i], a[i]+b[i])
	}
}

func plainGate(dst, a []float32) {
	for i := range dst {
		if a[i] <= 0 {
			dst[i] = 0
		}
	}
}

func plainClamp(dst []float32, lo, hi float32) {
	for i := range dst {
		dst[i] = min(max(dst[i], lo), hi)
	}
}

func plainExp(dst, a []float32) {
	for i := range dst {
		dst[i] = float32(math.Exp(float64(min(max(a[i], -80), 80))))
	}
}

func sigmoid(v float32) float32 { return 1 / (1 + float32(math.Exp(float64(min(max(-v, -80), 80))))) }

func plainLSTMCell(dst, gates, before, cell, squash []float32) {
	n := len(dst)
	for i := range dst {
		in, forget, out, candidate := sigmoid(gates[i]), sigmoid(gates[n+i]), sigmoid(gates[2*n+i]), sigmoid(2*gates[3*n+i])
		gates[i], gates[n+i], gates[2*n+i], gates[3*n+i] = in, forget, out, candidate
		cell[i] = in*(2*candidate-1) + forget*before[i]
		squash[i] = sigmoid(2 * cell[i])
		dst[i] = out * (2*squash[i] - 1)
	}
}

func plainAdam(w, g, mean, square []float32, s *adamStep) {
	for i := range w {
		mean[i] += s.meanRate * (g[i] - mean[i])
		square[i] += s.squareRate * (g[i]*g[i] - square[i])
		w[i] = w[i]*s.keep - s.rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+s.epsilon)
		g[i] = 0
	}
}
