package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, rows, cols int) Matrix { return RandomMatrix(rows, cols, 1, rng) }

func agree(t *testing.T, name string, start []float32, got, want func(dst []float32)) {
	t.Helper()
	a, b := slices.Clone(start), slices.Clone(start)
	got(a)
	want(b)
	for i := range a {
		if !(math.Abs(float64(a[i]-b[i])) <= 1e-4*(1+math.Abs(float64(b[i])))) {
			t.Fatalf("%s: value %d is %g, not %g", name, i, a[i], b[i])
		}
	}
}

func TestFastLoopsMatchPlainOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		rows, inner, cols := 1+rng.IntN(10), 1+rng.IntN(20), Block*(1+rng.IntN(10))
		x, y, c := random(rng, rows, inner), random(rng, inner, cols), random(rng, rows, cols).Data
		view, xt := func(d []float32) Matrix { return Matrix{d, rows, cols, cols} }, NewMatrix(inner, rows)
		x.Transpose(xt)
		plain := func(d []float32) { plainProduct(view(d), x.Data, inner, 1, y) }
		agree(t, "product", c, func(d []float32) { AddProduct(view(d), x, y) }, plain)
		agree(t, "transposed", c, func(d []float32) { AddTransposedProduct(view(d), xt, y) }, plain)

		a, b := random(rng, rows, cols).Data, random(rng, rows, cols).Data
		agree(t, "add", c, func(d []float32) { Add(d, a, 3) }, func(d []float32) { plainAdd(d, a, 3) })
		agree(t, "addMul", c, func(d []float32) { AddMul(d, a, b, 3) }, func(d []float32) { plainAddMul(d, a, b, 3) })
		agree(t, "maxSum", c, func(d []float32) { MaxSum(d, a, b) }, func(d []float32) { plainMaxSum(d, a, b) })
		agree(t, "gate", c, func(d []float32) { Gate(d, a) }, func(d []float32) { plainGate(d, a) })
		agree(t, "clamp", c, func(d []float32) { Clamp(d, -1, 0.5) }, func(d []float32) { plainClamp(d, -1, 0.5) })
		step := func(f func(w, g, mean, square []float32, s *adamStep)) func([]float32) {
			return func(d []float32) {
				mean, square := slices.Clone(b), make([]float32, len(d))
				f(d, slices.Clone(a), mean, square, &adamStep{0.1, 0.02, 0.9, 0.5, 0.1})
				f(d, slices.Clone(b), mean, square, &adamStep{0.1, 0.02, 0.9, 0.5, 0.1})
			}
		}
		agree(t, "adam", c, step(adam), step(plainAdam))
		Add(a, b, 40)
		agree(t, "exp", c, func(d []float32) { Exp(d, a) }, func(d []float32) { plainExp(d, a) })
	}
}

func TestFastLSTMStepMatchesThePlainOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for size := 8; size <= 128; size += 8 {
		state, weights := random(rng, 1, size).Data, random(rng, size, 4*size)
		all := RandomMatrix(8, size, float64(size)/3, rng).Data // the gates, the cell before, and three results
		agree(t, "row product", all[:4*size], func(d []float32) { addRowProduct(d, state, weights.Data) },
			func(d []float32) { plainProduct(Matrix{d, 1, len(d), len(d)}, state, 0, 1, weights) })
		step := func(f func(dst, gates, before, cell, squash []float32)) func([]float32) {
			return func(d []float32) { f(d[7*size:], d[:4*size], d[4*size:][:size], d[5*size:][:size], d[6*size:][:size]) }
		}
		agree(t, "cell", all, step(lstmCell), step(plainLSTMCell))
	}
}

func TestLinearAgreesWithAPlainProduct(t *testing.T) {
	rng, l, a := rand.New(rand.NewPCG(9, 10)), NewLinear(5, 64), new(Arena)
	NewOptimizer(l.Params(), rng)
	l.bias.Set(random(rng, 1, 64))
	for rows := range 10 {
		x := random(rng, rows, 5)
		agree(t, "linear", slices.Repeat(l.bias.Data, rows), func(y []float32) { copy(y, l.Forward(a, x).Data) },
			func(y []float32) { plainProduct(Matrix{y, rows, 64, 64}, x.Data, 5, 1, l.weights.Matrix) })
	}
}

func TestBiLSTMGradient(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	l, x, dy := NewBiLSTM(16, 16), random(rng, 5, 16), random(rng, 5, 32)
	NewOptimizer(l.Params(), rng)
	var a Arena
	loss := func() (sum float64) {
		for i, v := range l.Forward(&a, x).Output.Data {
			sum += float64(v * dy.Data[i])
		}
		return sum
	}
	dx := l.Backward(&a, l.Forward(&a, x), Matrix{slices.Clone(dy.Data), 5, 32, 32})
	for _, p := range append(l.Params(), &Param{Matrix: x, Grad: dx}) {
		for range 20 {
			i := rng.IntN(len(p.Data))
			p.Data[i] += 0.01
			up := loss()
			p.Data[i] -= 0.02
			slope := (up - loss()) / 0.02
			p.Data[i] += 0.01
			if math.Abs(slope-float64(p.Grad.Data[i])) > 3e-3 {
				t.Fatalf("gradient %g, slope %g", p.Grad.Data[i], slope)
			}
		}
	}
}

func TestDenseAgreesWithAPlainProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 50 {
		in, out := 1+rng.IntN(20), 1+rng.IntN(10)
		l := Dense{random(rng, out, in), random(rng, 1, out).Data}
		x, dy := random(rng, 1, in).Data, random(rng, 1, out).Data
		agree(t, "forward", l.Bias, func(y []float32) { l.Forward(y, x) },
			func(y []float32) { plainProduct(Matrix{y, out, 1, 1}, l.Weights.Data, in, 1, Matrix{x, in, 1, 1}) })
		agree(t, "backward", x, func(dx []float32) { l.Backward(dx, dy) },
			func(dx []float32) { plainProduct(Matrix{dx, 1, in, in}, dy, 0, 1, l.Weights) })
		// A step of dy lowers each output by dy·(x·x + 1).
		before, length := make([]float32, out), float32(1)
		l.Forward(before, x)
		for _, v := range x {
			length += v * v
		}
		l.Descend(x, dy)
		agree(t, "descend", before, func(y []float32) { l.Forward(y, x) }, func(y []float32) { plainAdd(y, dy, -length) })
	}
}
