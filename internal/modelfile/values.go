package modelfile

import (
	"encoding/binary"
	"math"
	"slices"

	"judou/internal/nn"
)

// A Writer gathers the values of a body.
type Writer struct{ data []byte }

// A Reader takes values from a body. It allocates for no length that the
// remaining bytes cannot hold. After a failure it returns zeros.
type Reader struct {
	data   []byte
	failed bool
}

// Len returns the number of bytes left.
func (r *Reader) Len() int { return len(r.data) }

// Require fails the Reader unless ok, and reports whether it has never failed.
func (r *Reader) Require(ok bool) bool {
	if !ok {
		r.data, r.failed = nil, true
	}
	return !r.failed
}

// Take returns a view of the next n bytes.
func (r *Reader) Take(n int) []byte {
	if !r.Require(n <= len(r.data)) {
		return nil
	}
	b := r.data[:n]
	r.data = r.data[n:]
	return b
}

// Int writes a number that is not negative, as a varint.
func (w *Writer) Int(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

// Int reads a number of at most limit.
func (r *Reader) Int(limit int) int {
	n, size := binary.Uvarint(r.data)
	if !r.Require(size > 0 && n <= uint64(limit)) {
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

// Bytes writes a length, then b.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.data = append(w.data, b...)
}

// Bytes returns a view of the Reader's data.
func (r *Reader) Bytes() []byte { return r.Take(r.Int(len(r.data))) }

// Strings writes a count, then each string as Bytes does.
func (w *Writer) Strings(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Bytes([]byte(s))
	}
}

// Strings reads at most limit strings.
func (r *Reader) Strings(limit int) []string {
	list := make([]string, r.Int(min(limit, len(r.data))))
	for i := range list {
		list[i] = string(r.Bytes())
	}
	return list
}

// A Number is a weight that is stored exactly.
type Number interface{ int8 | float32 | float64 }

// maxWeight is far above any weight that training gives, and low enough that no sum overflows.
const maxWeight = 1e6

// WriteNumbers writes lists of numbers, little-endian, without their lengths.
func WriteNumbers[T Number](w *Writer, lists ...[]T) {
	w.data, _ = binary.Append(w.data, binary.LittleEndian, slices.Concat(lists...)) // every Number has a fixed size
}

// ReadNumbers reads n numbers, and fails on one that no training could give.
func ReadNumbers[T Number](r *Reader, n int) []T {
	size := binary.Size(T(0))
	data := r.Take(n * size)
	if r.failed {
		return nil
	}
	list := make([]T, n)
	_, err := binary.Decode(data, binary.LittleEndian, list)
	tooLarge := func(v T) bool { return !(math.Abs(float64(v)) <= maxWeight) }
	r.Require(err == nil && (size == 1 || !slices.ContainsFunc(list, tooLarge)))
	return list
}

// Dense writes a layer's weights and then its biases.
func (w *Writer) Dense(d nn.Dense) { WriteNumbers(w, d.Weights.Data, d.Bias) }

// Dense reads a layer of a known size.
func (r *Reader) Dense(in, out int) nn.Dense {
	d := nn.NewDense(in, out)
	copy(d.Weights.Data, ReadNumbers[float32](r, in*out))
	copy(d.Bias, ReadNumbers[float32](r, out))
	return d
}

const minExponent, maxExponent = -12, 4

// Matrix writes each row as an exponent byte and a signed byte for each value.
// The steps are powers of two, so what was read is written again unchanged.
func (w *Writer) Matrix(m nn.Matrix) {
	for i := range m.Rows {
		largest := 0.0
		for _, v := range m.Row(i) {
			largest = max(largest, math.Abs(float64(v)))
		}
		_, exponent := math.Frexp(largest / 127.5)
		exponent = min(max(exponent, minExponent), maxExponent)
		w.data = append(w.data, byte(exponent))
		for _, v := range m.Row(i) {
			w.data = append(w.data, byte(int8(math.Round(math.Ldexp(float64(v), -exponent)))))
		}
	}
}

// Matrix fills m.
func (r *Reader) Matrix(m nn.Matrix) {
	for i := range m.Rows {
		b := r.Take(1 + m.Cols)
		if b == nil || !r.Require(minExponent <= int8(b[0]) && int8(b[0]) <= maxExponent) {
			return
		}
		step, row := float32(math.Ldexp(1, int(int8(b[0])))), m.Row(i)
		for j, v := range b[1:] {
			row[j] = step * float32(int8(v))
		}
	}
}
