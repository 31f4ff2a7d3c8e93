//go:build (amd64 || arm64) && !purego

package nn

// fastProduct covers c with tiles. Every tile adds its terms in the same order,
// so AVX2 and AVX-512 give the same bits.
func fastProduct(c Matrix, a []float32, aRow, aCol int, b Matrix) {
	for j := 0; j < c.Cols; {
		width := 16
		if c.Cols-j >= 64 {
			width = 64
		}
		for i := 0; i < c.Rows; {
			x, y, z := &a[i*aRow], b.Data[j:], c.Data[i*c.Stride+j:]
			switch {
			case c.Rows-i >= 4 && width == 64 && wide:
				tile4x64(b.Rows, x, aRow, aCol, &y[0], b.Stride, &z[0], c.Stride)
				i += 4
			case c.Rows-i >= 4:
				for o := 0; o < width; o += 16 {
					tile4x16(b.Rows, x, aRow, aCol, &y[o], b.Stride, &z[o], c.Stride)
				}
				i += 4
			case width == 64:
				tile1x64(b.Rows, x, 0, aCol, &y[0], b.Stride, &z[0], 0)
				i++
			default: // with strides of 0, the four rows are one
				tile4x16(b.Rows, x, 0, aCol, &y[0], b.Stride, &z[0], 0)
				i++
			}
		}
		j += width
	}
}

// fastRowProduct needs a multiple of 64 columns.
func fastRowProduct(dst, a, b []float32) {
	for j := 0; j < len(dst); {
		if wide && len(dst)-j >= 128 {
			tile1x128(len(a), &a[0], 0, 1, &b[j], len(dst), &dst[j], 0)
			j += 128
		} else {
			tile1x64(len(a), &a[0], 0, 1, &b[j], len(dst), &dst[j], 0)
			j += 64
		}
	}
}

//go:noescape
func tile4x16(k int, a *float32, aRow, aCol int, b *float32, bRow int, c *float32, cRow int)

//go:noescape
func tile1x64(k int, a *float32, aRow, aCol int, b *float32, bRow int, c *float32, cRow int)

//go:noescape
func fastAdd(dst, a []float32, w float32)

//go:noescape
func fastAddMul(dst, a, b []float32, w float32)

//go:noescape
func fastMaxSum(dst, a, b []float32)

//go:noescape
func fastGate(dst, a []float32)

//go:noescape
func fastClamp(dst []float32, lo, hi float32)

//go:noescape
func fastExp(dst, a []float32)

//go:noescape
func fastLSTMCell(dst, gates, before, cell, squash []float32)
