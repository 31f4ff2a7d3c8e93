package index

import (
	"bytes"
	"cmp"

	"judou/internal/blob"
)

// A PartKey is a part's place in the order of a store's text.
type PartKey struct {
	Name                  []byte
	SourceLen, Order, Seq int
}

// Key returns the key of part i.
func (t *PartTable) Key(i int) PartKey {
	return PartKey{t.Name(i), int(t.sourceLens.At(i)), int(t.orders.At(i)), int(t.seqs.At(i) / 2)}
}

// Compare orders documents by their file's name, byte by byte, then by their place
// in that file, and then by their own name.
func (k PartKey) Compare(other PartKey) int {
	if c := cmp.Or(bytes.Compare(k.Name[:k.SourceLen], other.Name[:other.SourceLen]), k.Order-other.Order); c != 0 {
		return c
	}
	return cmp.Or(bytes.Compare(k.Name, other.Name), k.Seq-other.Seq)
}

// RunEnd returns the first part after i whose key is less than the one before, or else Len.
func (t *PartTable) RunEnd(i int) int {
	ends := t.runEnds.Slice(0, t.runEnds.Len())
	return int(ends[below(ends, i+1)])
}

// A FileRange is the parts from one up to another, whose files' names all start with Prefix.
type FileRange struct {
	From, To int
	Prefix   string // which shares the segment's bytes
	OneFile  bool   // whether Prefix is all of each name
}

// Bisect offers the parts from one up to another to take, in ranges and in order. A range
// that take refuses is offered again in halves. It must take a range of one file.
func (t *PartTable) Bisect(from, to int, take func(FileRange) bool) {
	for from < to {
		end := min(to, t.RunEnd(from))
		first, last := t.Source(from), t.Source(end-1)
		n := 0
		for n < min(len(first), len(last)) && first[n] == last[n] {
			n++
		}
		if !take(FileRange{from, end, blob.String(first[:n]), n == len(last)}) {
			t.Bisect(from, (from+end)/2, take)
			t.Bisect((from+end)/2, end, take)
		}
		from = end
	}
}
