package main

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"judou/internal/blob"
)

// clusterVectors groups word vectors by their directions, with k-means, and returns
// each one's group, from 1 to 255.
func clusterVectors(file string) []uint8 {
	const width, groups, rounds = 300, 255, 8
	matrix := func(data []float32, columns int) blas32.General {
		return blas32.General{Rows: len(data) / columns, Cols: columns, Stride: columns, Data: data}
	}
	row := func(data []float32, i int) blas32.Vector {
		return blas32.Vector{N: width, Inc: 1, Data: data[i*width:][:width]}
	}
	normalize := func(data []float32) {
		for i := range len(data) / width {
			blas32.Scal(1/(blas32.Nrm2(row(data, i))+1e-9), row(data, i))
		}
	}
	vectors := blob.View[float32]([]byte(file))
	n := len(vectors) / width
	if n == 0 {
		return nil
	}
	normalize(vectors)
	centres, likeness, clusters := make([]float32, groups*width), make([]float32, n*groups), make([]uint8, n)
	for g := range groups {
		blas32.Copy(row(vectors, g*n/groups), row(centres, g))
	}
	for range rounds {
		blas32.Gemm(blas.NoTrans, blas.Trans, 1, matrix(vectors, width), matrix(centres, width), 0, matrix(likeness, groups))
		clear(centres)
		for i := range clusters {
			scores := likeness[i*groups:][:groups]
			g := slices.Index(scores, slices.Max(scores))
			clusters[i] = uint8(g + 1)
			blas32.Axpy(1, row(vectors, i), row(centres, g))
		}
		normalize(centres)
	}
	return clusters
}
