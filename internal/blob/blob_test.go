package blob

import (
	"bytes"
	"errors"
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

func TestSearchIsRightOrFails(t *testing.T) {
	evens := make([]int32, 3000)
	for i := range evens {
		evens[i] = int32(2 * i)
	}
	b, err := Pack(Segment, Raw(evens))
	if err != nil {
		t.Fatal(err)
	}
	for at := 0; at < len(b.Bytes()); at += 97 {
		data := bytes.Clone(b.Bytes())
		data[at] ^= 0x40
		damaged := Open(b.ID(), data, b.Size())
		for target := range int32(6000) {
			if i, found, err := Search(damaged, 0, target); err == nil && (i != int(target+1)/2 || found != (target%2 == 0)) {
				t.Fatalf("a flip in byte %d put %d at %d", at, target, i)
			}
		}
	}
}

func TestPayloadSizeUndoesTheTable(t *testing.T) {
	for size := 8; size < 1<<24; size += 8 {
		if got := payloadSize(size + tableSize(size)); got != size {
			t.Fatalf("got %d, want %d", got, size)
		}
	}
}
