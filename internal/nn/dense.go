package nn

import (
	"math"
	"slices"
)

// A Dense layer is a [Linear] one for small networks that take one example at a
// time and learn by plain gradient descent. It may have any width, and uses no
// assembly, so every x86-64 processor gives the same bits.
type Dense struct {
	Weights Matrix // a row for each output
	Bias    []float32
}

// NewDense returns a layer with zero weights.
func NewDense(in, out int) Dense { return Dense{NewMatrix(out, in), make([]float32, out)} }

// Forward sets y to the layer's output for x.
func (l Dense) Forward(y, x []float32) {
	o := 0
	for ; o+4 <= len(y); o += 4 { // four sums at once keep the multiplier busy
		w0, w1, w2, w3 := l.Weights.Row(o)[:len(x)], l.Weights.Row(o + 1)[:len(x)], l.Weights.Row(o + 2)[:len(x)], l.Weights.Row(o + 3)[:len(x)]
		a, b, c, d := l.Bias[o], l.Bias[o+1], l.Bias[o+2], l.Bias[o+3]
		for i, v := range x {
			a, b, c, d = a+w0[i]*v, b+w1[i]*v, c+w2[i]*v, d+w3[i]*v
		}
		y[o], y[o+1], y[o+2], y[o+3] = a, b, c, d
	}
	for ; o < len(y); o++ {
		sum, w := l.Bias[o], l.Weights.Row(o)[:len(x)]
		for i, v := range x {
			sum += w[i] * v
		}
		y[o] = sum
	}
}

// Backward takes the output's gradient dy, and adds the input's to dx.
func (l Dense) Backward(dx, dy []float32) {
	for o, d := range dy {
		plainAdd(dx, l.Weights.Row(o), d)
	}
}

// Descend moves the weights against dy: the output's gradient at x, times the learning rate.
func (l Dense) Descend(x, dy []float32) {
	for o, d := range dy {
		l.Bias[o] -= d
		plainAdd(l.Weights.Row(o), x, -d)
	}
}

// A ByteTable holds rows of trained weights, each weight rounded to a byte.
type ByteTable struct {
	Values []int8    // in steps of their row's scale
	Scales []float32 // by row
}

// Append rounds a row and adds it to the table.
func (t *ByteTable) Append(row []float32) {
	scale := max(1e-6, slices.Max(row), -slices.Min(row)) / math.MaxInt8
	t.Scales = append(t.Scales, scale)
	for _, w := range row {
		t.Values = append(t.Values, int8(math.Round(float64(w/scale))))
	}
}

// AddRow adds row i to dst, which is as long as a row.
func (t *ByteTable) AddRow(dst []float32, i int) {
	scale, row := t.Scales[i], t.Values[i*len(dst):][:len(dst)]
	for j, w := range row {
		dst[j] += scale * float32(w)
	}
}

// Softmax turns scores into probabilities in place, and returns the logarithm
// of the sum of their exponentials.
func Softmax(scores []float64) float64 {
	best := slices.Max(scores)
	total := 0.0
	for c, score := range scores {
		scores[c] = math.Exp(score - best)
		total += scores[c]
	}
	for c := range scores {
		scores[c] /= total
	}
	return best + math.Log(total)
}

// Logistic turns log-odds into a probability.
func Logistic(odds float32) float64 { return 1 / (1 + math.Exp(-float64(odds))) }
