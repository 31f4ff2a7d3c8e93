package lexicon

import (
	"judou/comma/internal/nn"
	"judou/comma/internal/wire"
)

const (
	// Width is the number of values in a vector.
	Width = 48

	maxVectors = 30_000
)

// Vectors place keys that are used alike near each other.
type Vectors struct {
	keys    []string
	numbers map[string]int
	values  nn.Matrix // row 0, of zeros, stands for unknown keys
}

func newVectors(keys []string) *Vectors {
	return &Vectors{keys, Number(keys), nn.NewMatrix(len(keys)+1, Width)}
}

// Of returns a key's vector, or zeros and false.
func (v *Vectors) Of(key string) ([]float32, bool) {
	n := v.numbers[key]
	return v.values.Row(n), n > 0
}

// Write writes the vectors.
func (v *Vectors) Write(w *wire.Writer) {
	w.Strings(v.keys)
	w.Matrix(v.values)
}

// ReadVectors reads what Write wrote.
func ReadVectors(r *wire.Reader) *Vectors {
	v := newVectors(r.Strings(maxVectors))
	r.Matrix(v.values)
	return v
}
