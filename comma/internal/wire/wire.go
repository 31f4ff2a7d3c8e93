// Package wire writes and reads the values of a model file. A Reader trusts no
// length that the remaining bytes cannot back.
package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"judou/comma/internal/nn"
)

// A Writer appends values to Data.
type Writer struct{ Data []byte }

// Int writes a number that is not negative.
func (w *Writer) Int(n int) { w.Data = binary.AppendUvarint(w.Data, uint64(n)) }

// Bytes writes a length, then b.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.Data = append(w.Data, b...)
}

// Strings writes a count, then each string as Bytes does.
func (w *Writer) Strings(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Bytes([]byte(s))
	}
}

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
		w.Data = append(w.Data, byte(exponent))
		for _, v := range m.Row(i) {
			w.Data = append(w.Data, byte(int8(math.Round(math.Ldexp(float64(v), -exponent)))))
		}
	}
}

const minExponent, maxExponent = -12, 4

// errMalformed means that bytes are not what a Writer wrote.
var errMalformed = errors.New("its contents are malformed")

// A Reader takes values from Data. After a failure it sets Err and returns zeros.
type Reader struct {
	Data []byte
	Err  error
}

// Require fails the Reader unless ok, and reports whether all is still well.
func (r *Reader) Require(ok bool) bool {
	if !ok {
		r.Data, r.Err = nil, errMalformed
	}
	return r.Err == nil
}

// Int reads a number of at most limit.
func (r *Reader) Int(limit int) int {
	n, size := binary.Uvarint(r.Data)
	if !r.Require(size > 0 && n <= uint64(limit)) {
		return 0
	}
	r.Data = r.Data[size:]
	return int(n)
}

func (r *Reader) take(n int) []byte {
	if !r.Require(n <= len(r.Data)) {
		return nil
	}
	b := r.Data[:n]
	r.Data = r.Data[n:]
	return b
}

// Bytes returns a view of the Reader's data.
func (r *Reader) Bytes() []byte { return r.take(r.Int(len(r.Data))) }

// Strings reads at most limit strings.
func (r *Reader) Strings(limit int) []string {
	list := make([]string, r.Int(min(limit, len(r.Data))))
	for i := range list {
		list[i] = string(r.Bytes())
	}
	return list
}

// Matrix fills m.
func (r *Reader) Matrix(m nn.Matrix) {
	for i := range m.Rows {
		b := r.take(1 + m.Cols)
		if b == nil || !r.Require(minExponent <= int8(b[0]) && int8(b[0]) <= maxExponent) {
			return
		}
		step, row := float32(math.Ldexp(1, int(int8(b[0])))), m.Row(i)
		for j, v := range b[1:] {
			row[j] = step * float32(int8(v))
		}
	}
}
