// Package nn holds the neural layers of every model, each with a forward and a
// backward pass over float32 values.
//
// The inner loops have two forms: plain Go, and assembly for x86-64 processors
// with AVX2 and for arm64. They differ only in rounding.
package nn

import (
	"math/rand/v2"
	"sync"
)

// Block is the number that the width of a [Linear] or [BiLSTM] layer must be a multiple of.
const Block = 16

// A Matrix is a view of Rows rows of Cols values, which start Stride apart.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{make([]float32, rows*cols), rows, cols, cols}
}

// RandomMatrix returns a matrix of normally distributed values.
func RandomMatrix(rows, cols int, deviation float64, rng *rand.Rand) Matrix {
	m := NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64() * deviation)
	}
	return m
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride:][:m.Cols]
}

// Slice returns a view of n rows, from row i on.
func (m Matrix) Slice(i, n int) Matrix {
	return Matrix{m.Data[i*m.Stride:], n, m.Cols, m.Stride}
}

// Columns returns a view of n columns, from column j on.
func (m Matrix) Columns(j, n int) Matrix {
	return Matrix{m.Data[j:], m.Rows, n, m.Stride}
}

// Transpose writes the transpose of m to dst.
func (m Matrix) Transpose(dst Matrix) {
	i := 0
	for ; i+4 <= m.Rows; i += 4 {
		a, b, c, d := m.Row(i), m.Row(i+1), m.Row(i+2), m.Row(i+3)
		for j := range a {
			*(*[4]float32)(dst.Data[j*dst.Stride+i:]) = [4]float32{a[j], b[j], c[j], d[j]}
		}
	}
	for ; i < m.Rows; i++ {
		for j, v := range m.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

// AddProduct adds a·b to c.
func AddProduct(c, a, b Matrix) { product(c, a.Data, a.Stride, 1, b) }

// AddTransposedProduct adds aᵀ·b to c.
func AddTransposedProduct(c, a, b Matrix) { product(c, a.Data, 1, a.Stride, b) }

// An Arena hands out matrices that live until the next Reset, so that a
// sentence costs no allocation.
type Arena struct {
	data []float32
	used int
}

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// BorrowArena returns an empty arena from a pool. Release gives it back.
func BorrowArena() *Arena { return arenas.Get().(*Arena) }

// Release ends the use of a borrowed arena and of its matrices.
func (a *Arena) Release() {
	a.Reset()
	arenas.Put(a)
}

// Reset takes back every matrix.
func (a *Arena) Reset() { a.used = 0 }

// Matrix returns a matrix of zeros.
func (a *Arena) Matrix(rows, cols int) Matrix {
	m := a.Unset(rows, cols)
	clear(m.Data)
	return m
}

// Unset returns a matrix of any values, for a caller that sets them all.
func (a *Arena) Unset(rows, cols int) Matrix {
	n := rows * cols
	if a.used+n > len(a.data) {
		a.data, a.used = make([]float32, 2*max(n, len(a.data))), 0
	}
	a.used += n
	return Matrix{a.data[a.used-n : a.used : a.used], rows, cols, cols}
}
