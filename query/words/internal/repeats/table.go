package repeats

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"judou/internal/message"
)

// A Repeat is a maximal repeat.
type Repeat struct {
	Key      [MaxLength]uint16 // its symbols, and then zeros
	Length   uint8
	Count    uint32
	Position uint32 // where it first occurs, for [Text.Example]
	// Adjunction counts its occurrences between two SIs, and Alone those between two edges.
	Adjunction, Alone uint32
	AfterNumber       uint32  // its occurrences after a digit or a Han numeral
	Soon              uint32  // those that come soon after another
	NeighbourIWP      float32 // the mean product of its two neighbours' IWPs
	Left, Right       Side
}

// repeatBytes is the size of a Repeat with its share of the index.
const repeatBytes = 128

// A Side describes the neighbours on one side. Each edge counts as a neighbour unlike any other.
type Side struct {
	Entropy     float32 // in bits
	Variety     uint32  // how many distinct symbols
	Top         float32 // the share of the commonest symbol
	Edges       float32 // the share of edges
	IWP         float32 // the mean, with 1 for an edge
	Strength    float32 // the mean strength of association with the end symbol
	Competition float32 // the mean share of the end symbol's exclusivity that is with the neighbour, not the repeat
}

// A Table holds repeats in no order. It is safe for concurrent use.
type Table struct {
	Repeats []Repeat
	Size    int64 // of the text, in symbols

	*alphabet
	pairs    pairs
	freq     []float32
	slots    []uint32 // 1 + an index into Repeats
	mu       sync.Mutex
	minCount atomic.Int64
	mayRaise bool
	near     uint32 // between the positions of two records, for [Repeat.Soon]
}

// MinCount returns the count from which the table holds every repeat.
func (t *Table) MinCount() int64 { return t.minCount.Load() }

// Symbol describes a symbol of a key.
func (t *Table) Symbol(code uint16) *Symbol { return &t.symbols[code] }

// Word returns a repeat as folded text.
func (t *Table) Word(r *Repeat) string {
	var word strings.Builder
	word.Grow(3 * int(r.Length))
	for _, code := range r.Key[:r.Length] {
		word.WriteString(t.symbols[code].Text)
	}
	return word.String()
}

// add keeps repeats. The least count rises only when those above it cannot all fit,
// and by fixed steps, so where it ends does not depend on the order of arrival.
func (t *Table) add(found []Repeat) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	below := func(r Repeat) bool { return int64(r.Count) < t.minCount.Load() }
	for found = slices.DeleteFunc(found, below); len(t.Repeats)+len(found) > cap(t.Repeats); found = slices.DeleteFunc(found, below) {
		minCount := t.minCount.Load()
		if !t.mayRaise {
			return message.Errorf("the strings that occur %d times or more do not fit in {param memory}; raise it, or {param min-count}", minCount)
		}
		t.minCount.Store(minCount + 1 + minCount/8)
		t.Repeats = slices.DeleteFunc(t.Repeats, below)
	}
	t.Repeats = append(t.Repeats, found...)
	return nil
}

func (t *Table) firstSlot(symbols []uint16) int {
	var h uint64
	for _, s := range symbols {
		h = (bits.RotateLeft64(h, 23) ^ uint64(s)) * 0x9E3779B97F4A7C15
	}
	return int(h>>32) & (len(t.slots) - 1)
}

func (t *Table) buildIndex() {
	t.slots = make([]uint32, 1<<bits.Len(uint(2*len(t.Repeats))))
	for i := range t.Repeats {
		r := &t.Repeats[i]
		slot := t.firstSlot(r.Key[:r.Length])
		for t.slots[slot] != 0 {
			slot = (slot + 1) & (len(t.slots) - 1)
		}
		t.slots[slot] = uint32(i + 1)
	}
}

// Find returns the repeat with these symbols, or nil. A prefix or suffix of a
// repeat is missing only if it always occurs within the next longer one.
func (t *Table) Find(symbols []uint16) *Repeat {
	var key [MaxLength]uint16
	copy(key[:], symbols)
	for slot := t.firstSlot(symbols); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		if r := &t.Repeats[t.slots[slot]-1]; r.Key == key {
			return r
		}
	}
	return nil
}
