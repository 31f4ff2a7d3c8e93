// Package blob packs arrays into one checksummed value, and reads them back in
// place. All numbers are little-endian.
//
//	checksums  a uint32 for each 4,096 bytes of payload, padded to 8 bytes
//	payload    uint32 number of sections, uint32 zero
//	           uint32 offset and uint32 length of each section
//	           the sections, each padded to 8 bytes
//
// A block is checked when it is first touched, so a query pays only for what it
// reads. Its CRC-32C starts from the blob's ID and the block's number, which
// also exposes intact bytes that stand in the wrong place.
package blob

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	"judou/internal/message"
)

const blockSize = 4096

// MaxSize is the largest payload, a little under bbolt's limit for a value.
const MaxSize = 2000 << 20

// ErrDamaged is wrapped by every error about bytes that are not as written.
var ErrDamaged = errors.New("the store is damaged")

// Damaged returns an error that wraps [ErrDamaged].
func Damaged(format string, args ...any) error {
	for i, arg := range args {
		if text, ok := arg.(string); ok { // which may lie in a mapping that the error outlives
			args[i] = strings.Clone(text)
		}
	}
	return message.Errorf("%w: %v", ErrDamaged, message.Note(format, args...))
}

// A Kind says what a blob holds. It is the top byte of the blob's ID.
type Kind byte

// The kinds of blob.
const (
	Segment     Kind = 's'
	Lexicon     Kind = 'l'
	Witnesses   Kind = 'w'
	Totals      Kind = 't'
	Ledger      Kind = 'f'
	Predictions Kind = 'p'
	Layer       Kind = 'd'
	Words       Kind = 'g'
)

// An ID names a blob. All but its top byte is random, so none is ever reused.
type ID uint64

// Kind returns what the blob holds.
func (id ID) Kind() Kind { return Kind(id >> 56) }

func (id ID) String() string {
	name := map[Kind]string{Segment: "segment", Lexicon: "lexicon", Witnesses: "lexicon index",
		Totals: "character totals", Ledger: "file ledger", Predictions: "comma predictions", Layer: "layer definition", Words: "words and tags"}[id.Kind()]
	return fmt.Sprintf("%s %014x", name, uint64(id)<<8>>8)
}

// A Blob is immutable, and safe for concurrent use.
type Blob struct {
	id      ID
	data    []byte
	payload []byte
	checked []atomic.Uint64 // a bit for each block

	file   io.ReaderAt // if set, a [Copier] can read the bytes there
	offset int64
	copier *Copier // if set, this blob is its view
}

func pad(n int) int       { return (n + 7) &^ 7 }
func blocksIn(n int) int  { return (n + blockSize - 1) / blockSize }
func tableSize(n int) int { return pad(4 * blocksIn(n)) }

// Pack copies sections into a new blob.
func Pack(kind Kind, sections ...[]byte) (*Blob, error) {
	size := 8 + 8*len(sections)
	for _, s := range sections {
		size += pad(len(s))
	}
	if size > MaxSize {
		return nil, message.Errorf("one line or lexicon would take %d MiB in the store; the limit is %d MiB", size>>20, MaxSize>>20)
	}
	b := Open(ID(kind)<<56|ID(rand.Uint64()>>8), make([]byte, tableSize(size)+size), size)
	binary.LittleEndian.PutUint32(b.payload, uint32(len(sections)))
	at := 8 + 8*len(sections)
	for i, s := range sections {
		binary.LittleEndian.PutUint64(b.payload[8+8*i:], uint64(at)|uint64(len(s))<<32)
		at += pad(copy(b.payload[at:], s))
	}
	for block := range blocksIn(size) {
		binary.LittleEndian.PutUint32(b.data[4*block:], b.checksum(block, b.payload[block*blockSize:]))
	}
	return b, nil
}

// Open wraps the bytes that start data, whose payload has the given size,
// without reading them. If they are missing or too few, every read fails.
func Open(id ID, data []byte, size int) *Blob {
	if size < 8 || len(data) < tableSize(size)+size {
		return &Blob{id: id}
	}
	return wrap(id, data[:tableSize(size)+size], size)
}

// OpenStart is like [Open] for stored bytes that should have the given length,
// but may be cut short. Reads of what is there succeed.
func OpenStart(id ID, data []byte, length int) *Blob {
	size := payloadSize(length)
	if size < 8 || len(data) < tableSize(size) {
		return &Blob{id: id}
	}
	return wrap(id, data, size)
}

func wrap(id ID, data []byte, size int) *Blob {
	return &Blob{id: id, data: data, payload: data[tableSize(size):], checked: make([]atomic.Uint64, blocksIn(size)/64+1)}
}

func payloadSize(length int) int {
	size := length - tableSize(length)
	for size+tableSize(size) < length {
		size += 8
	}
	return size
}

// ID returns the blob's name.
func (b *Blob) ID() ID { return b.id }

// Size returns the length of the payload.
func (b *Blob) Size() int { return len(b.payload) }

// Bytes returns what is to be stored, unchecked.
func (b *Blob) Bytes() []byte { return b.data }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum returns that of the block which starts data.
func (b *Blob) checksum(block int, data []byte) uint32 {
	seed := uint32(b.id) ^ uint32(b.id>>32) + uint32(block)
	return crc32.Update(seed, castagnoli, data[:min(len(data), blockSize)])
}

// verify checks some blocks, from the one numbered first, against the table of checksums.
func (b *Blob) verify(table, blocks []byte, first int) error {
	for i := range blocksIn(len(blocks)) {
		if b.checksum(first+i, blocks[i*blockSize:]) != binary.LittleEndian.Uint32(table[4*(first+i):]) {
			return Damaged("block %d of %v fails its checksum", first+i, b.id)
		}
	}
	return nil
}

// read returns payload[from:to], checked.
func (b *Blob) read(from, to int) ([]byte, error) {
	if from < 0 || from > to || to > len(b.payload) {
		return nil, Damaged("%v is missing or cut short", b.id)
	}
	if b.copier != nil {
		return b.copier.read(from, to)
	}
	for block := from / blockSize; block*blockSize < to; block++ {
		word, bit := &b.checked[block/64], uint64(1)<<(block%64)
		if ahead := word.Load() >> (block % 64); ahead&1 != 0 {
			block += bits.TrailingZeros64(^ahead) - 1
			continue
		}
		if err := b.verify(b.data, b.payload[block*blockSize:min(len(b.payload), (block+1)*blockSize)], block); err != nil {
			return nil, err
		}
		word.Or(bit)
	}
	return b.payload[from:to:to], nil
}

// Check verifies every byte.
func (b *Blob) Check() error {
	if _, err := b.read(0, max(8, len(b.payload))); err != nil {
		return err
	}
	if blocks := blocksIn(len(b.payload)); blocks%2 == 1 && binary.LittleEndian.Uint32(b.data[4*blocks:]) != 0 {
		return Damaged("the padding of %v is not zero", b.id)
	}
	return nil
}

// Equal reports whether two checked blobs hold the same sections, but for those in except.
func (b *Blob) Equal(other *Blob, except ...int) bool {
	for i := range int(max(binary.LittleEndian.Uint32(b.payload), binary.LittleEndian.Uint32(other.payload))) {
		mine, err := All[byte](b, i)
		theirs, otherErr := All[byte](other, i)
		if err != nil || otherErr != nil || string(mine) != string(theirs) && !slices.Contains(except, i) {
			return false
		}
	}
	return true
}

// SectionSize returns the length of a section in bytes, without reading it.
func (b *Blob) SectionSize(i int) (int, error) {
	from, to, err := b.section(i)
	return to - from, err
}

// section returns the bounds of a section. One past the last is empty, so a
// later format can add sections and still read these blobs.
func (b *Blob) section(i int) (from, to int, err error) {
	head, err := b.read(0, 8)
	if err != nil || i >= int(binary.LittleEndian.Uint32(head)) {
		return 0, 0, err
	}
	entry, err := b.read(8+8*i, 16+8*i)
	if err != nil {
		return 0, 0, err
	}
	from = int(binary.LittleEndian.Uint32(entry))
	return from, from + int(binary.LittleEndian.Uint32(entry[4:])), nil
}
