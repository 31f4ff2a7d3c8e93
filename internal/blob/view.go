package blob

import (
	"bytes"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
)

// This file holds the unsafe views of stored bytes. A view of a mapped blob is
// read-only, and dies with the snapshot that mapped it. T must hold no pointer
// and no padding. The byte order is the machine's: see endian.go.

// Raw returns the bytes of an array, without copying them.
func Raw[T any](array []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), len(array)*int(unsafe.Sizeof(zero)))
}

// View returns bytes as an array, without copying them.
func View[T any](data []byte) []T {
	var zero T
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}

// Take returns the first n elements of data as an array, and moves data past them.
func Take[T any](data *[]byte, n int) []T {
	array := View[T](*data)[:n:n]
	*data = (*data)[len(Raw(array)):]
	return array
}

// String returns bytes as a string, without copying them.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// All returns a whole section as an array, checked.
func All[T any](b *Blob, section int) ([]T, error) {
	from, to, err := b.section(section)
	if err != nil {
		return nil, err
	}
	return view[T](b, from, to)
}

// Load is [All] into a variable, so that several can share one check for errors.
func Load[T any, S ~[]T](dst *S, b *Blob, section int) (err error) {
	*dst, err = All[T](b, section)
	return err
}

// Slice returns elements i to j-1 of a section, and checks only those.
func Slice[T any](b *Blob, section, i, j int) ([]T, error) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	from, to, err := b.section(section)
	if err != nil {
		return nil, err
	}
	if i < 0 || from+j*size > to {
		return nil, Damaged("section %d of %v is too short", section, b.id)
	}
	return view[T](b, from+i*size, from+j*size)
}

func view[T any](b *Blob, from, to int) ([]T, error) {
	data, err := b.read(from, to)
	return View[T](data), err
}

// Encode returns the msgpack form of v, with structs as arrays of their fields.
func Encode(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := msgpack.NewEncoder(&buf)
	enc.UseArrayEncodedStructs(true)
	enc.UseCompactInts(true)
	enc.SetSortMapKeys(true)
	err := enc.Encode(v)
	return buf.Bytes(), err
}

// Decode reads a section that [Encode] wrote. The result shares no memory with b.
func Decode(b *Blob, section int, v any) error {
	data, err := All[byte](b, section)
	if err != nil {
		return err
	}
	if err := msgpack.Unmarshal(data, v); err != nil {
		return Damaged("section %d of %v: %v", section, b.id, err)
	}
	return nil
}
