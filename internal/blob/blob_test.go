package blob

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryByteIsChecked(t *testing.T) {
	b, err := Pack(Segment, []byte("abc"), nil, bytes.Repeat([]byte{7}, 2*blockSize))
	if err != nil {
		t.Fatal(err)
	}
	for i := range b.Bytes() {
		data := bytes.Clone(b.Bytes())
		data[i] ^= 1 << (i % 8)
		if err := Open(b.ID(), data, b.Size()).Check(); !errors.Is(err, ErrDamaged) {
			t.Fatalf("a flip in byte %d gave %v", i, err)
		}
	}
	if Open(b.ID()+1, b.Bytes(), b.Size()).Check() == nil || Open(b.ID(), b.Bytes()[8:], b.Size()).Check() == nil {
		t.Error("another blob's bytes, or too few, passed")
	}
	if got, err := All[byte](Open(b.ID(), b.Bytes(), b.Size()), 0); string(got) != "abc" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestACopierReadsWhatTheMapDoesOrFails(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	numbers := make([]uint32, 100_000)
	for i := range numbers {
		numbers[i] = r.Uint32()
	}
	b, err := Pack(Segment, Raw(numbers))
	if err != nil {
		t.Fatal(err)
	}
	var copier Copier
	failures := 0
	for round := range 400 {
		const offset = 24
		file := append(make([]byte, offset), b.Bytes()...)
		if round%2 == 1 {
			file[offset+r.IntN(len(b.Bytes()))>>r.IntN(8)] ^= 0x40
		}
		view := copier.Of(Open(b.ID(), file[offset:], b.Size()).InFile(bytes.NewReader(file), offset))
		if view.copier == nil {
			t.Fatal("a fresh blob was not copied")
		}
		var got, want [][]uint32
		for range 20 {
			from := r.IntN(len(numbers)) >> r.IntN(6)
			to := from + r.IntN(len(numbers)-from+1)>>r.IntN(12)
			part, err := Slice[uint32](view, 0, from, to)
			if err == nil {
				got, want = append(got, part), append(want, numbers[from:to])
			} else if failures++; round%2 == 0 || !errors.Is(err, ErrDamaged) {
				t.Fatalf("round %d: %v", round, err)
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("round %d read other numbers than were written", round)
		}
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}

func TestPayloadSizeUndoesTheTable(t *testing.T) {
	for size := 8; size < 1<<24; size += 8 {
		if got := payloadSize(size + tableSize(size)); got != size {
			t.Fatalf("got %d, want %d", got, size)
		}
	}
}
