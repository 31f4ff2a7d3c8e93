package blob

import "unsafe"

// A Lazy is an array in a blob whose blocks are checked as its elements are read, so that
// a few elements of a large one cost little. Damage is then like a mapped page that
// is gone: a panic, which parallel.Guard turns into the error.
type Lazy[T any] struct {
	items  []T
	blob   *Blob // nil if they are all checked
	offset int   // of the items in its payload
}

// maxEager is the size up to which one check of a whole section is cheaper than one for each read.
const maxEager = 16 * blockSize

// Checked wraps bytes that need no check.
func Checked(data []byte) Lazy[byte] { return Lazy[byte]{items: data} }

// Lazily returns the bytes of a section.
func Lazily(b *Blob, section int) (Lazy[byte], error) {
	from, to, err := b.section(section)
	if err != nil {
		return Lazy[byte]{}, err
	}
	if to-from <= maxEager || to > len(b.payload) {
		data, err := b.read(from, to)
		return Checked(data), err
	}
	if b.copier != nil {
		b = b.copier.source
	}
	return Lazy[byte]{b.payload[from:to:to], b, from}, nil
}

// TakeLazy is [Take] for a [Lazy].
func TakeLazy[T any](data *Lazy[byte], n int) Lazy[T] {
	array := Lazy[T]{Take[T](&data.items, n), data.blob, data.offset}
	data.offset += len(Raw(array.items))
	return array
}

// Len returns the number of elements.
func (a *Lazy[T]) Len() int { return len(a.items) }

// At returns element i.
func (a *Lazy[T]) At(i int) T {
	if a.blob != nil {
		a.check(i, i+1)
	}
	return a.items[i]
}

// Slice returns elements i to j-1.
func (a *Lazy[T]) Slice(i, j int) []T {
	if a.blob != nil {
		a.check(i, j)
	}
	return a.items[i:j:j]
}

func (a *Lazy[T]) check(i, j int) {
	size := int(unsafe.Sizeof(a.items[0]))
	from, to := a.offset+i*size, a.offset+j*size
	if block := uint(from) / blockSize; uint(to-1)/blockSize == block && a.blob.checked[block/64].Load()>>(block%64)&1 != 0 {
		return
	}
	if _, err := a.blob.read(from, to); err != nil {
		panic(fault{err})
	}
}

type fault struct{ error }

func (f fault) Fault() error { return f.error }
