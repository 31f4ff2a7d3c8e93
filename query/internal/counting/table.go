package counting

import (
	"math/bits"
	"slices"

	"judou/internal/units"
)

// A table counts the distinct pieces of one partition. Most pieces have at most
// four units, and are compared as one number. Longer ones are compared in full:
// a hash is no proof of equality.
type table struct {
	slots   []uint32 // 1 + an index into entries
	shift   uint
	entries []entry
	text    []uint16 // of the entries that are longer than their head
}

type entry struct {
	head   uint64 // the first four units, the first lowest
	count  int64
	length uint32
	at     uint32 // in text
}

const headUnits = 4

func (t *table) reset(expected int) {
	t.entries, t.text = t.entries[:0], t.text[:0]
	t.resize(bits.Len(uint(2*expected + 255)))
}

func (t *table) resize(size int) {
	t.slots, t.shift = slices.Grow(t.slots[:0], 1<<size)[:1<<size], uint(64-size)
	clear(t.slots)
	var buf [headUnits]uint16
	for i := range t.entries {
		e := &t.entries[i]
		slot := hash(e.head, t.piece(e, &buf)) >> t.shift
		for t.slots[slot] != 0 {
			slot = (slot + 1) & uint64(len(t.slots)-1)
		}
		t.slots[slot] = uint32(i + 1)
	}
}

// bytes is the memory that the table will have taken once it is sorted and encoded.
func (t *table) bytes() int64 { return int64(160*len(t.entries) + 8*len(t.text)) }

// headOf needs headUnits of capacity in piece.
func headOf(piece []uint16) uint64 {
	u := piece[:headUnits]
	all := uint64(u[0]) | uint64(u[1])<<16 | uint64(u[2])<<32 | uint64(u[3])<<48
	return all & (^uint64(0) >> (16 * uint(headUnits-min(len(piece), headUnits)) & 63))
}

func hash(head uint64, piece []uint16) uint64 {
	const odd = 0x9E3779B97F4A7C15
	h := head * odd
	for i := headUnits; i < len(piece); i += headUnits {
		// The last step overlaps the one before, rather than run past the end.
		u := piece[min(i, len(piece)-headUnits):][:headUnits]
		h = (bits.RotateLeft64(h, 29) ^ (uint64(u[0]) | uint64(u[1])<<16 | uint64(u[2])<<32 | uint64(u[3])<<48)) * odd
	}
	return (h ^ h>>32) * odd
}

func (t *table) add(piece []uint16, n int64) {
	head := headOf(piece)
	slot := hash(head, piece) >> (t.shift & 63)
	for ; t.slots[slot] != 0; slot = (slot + 1) & uint64(len(t.slots)-1) {
		e := &t.entries[t.slots[slot]-1]
		if e.head == head && int(e.length) == len(piece) && (len(piece) <= headUnits || slices.Equal(t.text[e.at:][:len(piece)], piece)) {
			e.count += n
			return
		}
	}
	t.entries = append(t.entries, entry{head, n, uint32(len(piece)), uint32(len(t.text))})
	t.slots[slot] = uint32(len(t.entries))
	if len(piece) > headUnits {
		t.text = append(t.text, piece...)
	}
	if 2*len(t.entries) > len(t.slots) {
		t.resize(66 - int(t.shift))
	}
}

// piece returns an entry's text, in buf if it is short.
func (t *table) piece(e *entry, buf *[headUnits]uint16) []uint16 {
	if e.length > headUnits {
		return t.text[e.at:][:e.length]
	}
	*buf = [...]uint16{uint16(e.head), uint16(e.head >> 16), uint16(e.head >> 32), uint16(e.head >> 48)}
	return buf[:e.length]
}

// An item is an entry's place in a sort.
type item struct {
	key   uint64
	entry uint32
}

// sortByText orders items by code point. It returns them, and the spare slice.
func (t *table) sortByText(items, spare []item) (sorted, rest []item) {
	for i := range items {
		head := t.entries[items[i].entry].head
		items[i].key = uint64(units.Order(uint16(head)))<<48 | uint64(units.Order(uint16(head>>16)))<<32 |
			uint64(units.Order(uint16(head>>32)))<<16 | uint64(units.Order(uint16(head>>48)))
	}
	items, spare = radixSort(items, spare)
	var a, b [headUnits]uint16
	for first, end := 0, 1; first < len(items); first, end = end, end+1 {
		for end < len(items) && items[end].key == items[first].key {
			end++
		}
		if end-first > 1 {
			slices.SortFunc(items[first:end], func(x, y item) int {
				return units.Compare(t.piece(&t.entries[x.entry], &a), t.piece(&t.entries[y.entry], &b))
			})
		}
	}
	return items, spare
}

// radixSort is stable, and skips the bytes in which all keys agree.
func radixSort(items, spare []item) (sorted, rest []item) {
	spare = slices.Grow(spare[:0], len(items))[:len(items)]
	var differing uint64
	for _, it := range items {
		differing |= it.key ^ items[0].key
	}
	for shift := 0; shift < 64; shift += 8 {
		if uint8(differing>>shift) == 0 {
			continue
		}
		var next [256]int
		for _, it := range items {
			next[uint8(it.key>>shift)]++
		}
		sum := 0
		for b, n := range next {
			next[b], sum = sum, sum+n
		}
		for _, it := range items {
			b := uint8(it.key >> shift)
			spare[next[b]] = it
			next[b]++
		}
		items, spare = spare, items
	}
	return items, spare
}
