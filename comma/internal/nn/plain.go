package nn

import "math"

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

func plainSigmoid(dst, a []float32) {
	for i := range dst {
		dst[i] = 1 / (1 + float32(math.Exp(float64(min(max(-a[i], -80), 80)))))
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
