package wordcount

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"judou/internal/blob"
	"judou/internal/char"
)

// A Batch is a few thousand words as keys, so that each step of counting them is one tight loop.
// The zero value is empty. It is not safe for concurrent use.
type Batch struct {
	// keys holds a short word as in a [Vocabulary]. A longer one is 0 in the place of a first
	// unit, and above that its index in long.
	keys    []uint64
	long    []longWord
	counts  []uint16 // of each key; empty if each is 1
	numbers []uint32
}

type longWord struct {
	word []uint16
	at   int // among the keys
}

// unitMasks keeps the first n units of a key. Its length spares a check of the index.
var unitMasks = [8]uint64{0, 1<<16 - 1, 1<<32 - 1, 1<<48 - 1, 1<<64 - 1}

func load(text []uint16) uint64 { return binary.LittleEndian.Uint64(blob.Raw(text[:keyUnits])) }

// Len returns the number of words.
func (b *Batch) Len() int { return len(b.keys) }

// Reset empties the batch.
func (b *Batch) Reset() { b.keys, b.long, b.counts = b.keys[:0], b.long[:0], b.counts[:0] }

// Add adds a word, whose memory must last as long as it is in the batch.
func (b *Batch) Add(word []uint16) {
	b.keys = append(b.keys, 0)
	b.set(len(b.keys)-1, word)
}

func (b *Batch) set(i int, word []uint16) {
	if isShort(word) {
		b.keys[i] = keyOf(word)
	} else {
		b.keys[i], b.long = uint64(len(b.long))<<16, append(b.long, longWord{word, i})
	}
}

// Cut makes the batch the cells of a text that start with no break, in no promised order. The text starts at position from.
// edges has a bit for each position at which a cell starts, as one must at from and after the text.
//
// Nearly all cells have one or two units. The edges alone tell which, 64 at a time, so those need no length.
func (b *Batch) Cut(text []uint16, edges []uint64, from int) {
	b.Reset()
	b.keys = slices.Grow(b.keys, len(text)+len(keyWindow{}))
	isWord := wordStarts()
	for base := -(from & 63); base < len(text); base += 64 {
		i := (from + base) >> 6
		starts := edges[i]
		if base >= 0 && base+len(window{}) <= len(text) {
			ones, twos := starts&(starts>>1|edges[i+1]<<63), starts&(starts>>2|edges[i+1]<<62)
			n := len(b.keys)
			added, rest := cutShort((*keyWindow)(b.keys[n:cap(b.keys)]), (*window)(text[base:]), isWord, ones, twos&^ones)
			b.keys, starts = b.keys[:n+added], starts&^(ones|twos)|rest
		}
		for ; starts != 0; starts &= starts - 1 {
			if start := base + bits.TrailingZeros64(starts); uint(start) < uint(len(text)) && isWord[text[start]] != 0 {
				b.Add(text[start : nextEdge(edges, from+start)-from])
			}
		}
	}
}

func nextEdge(edges []uint64, pos int) int {
	for pos++; edges[pos>>6]>>(pos&63) == 0; pos = pos | 63 + 1 {
	}
	return pos + bits.TrailingZeros64(edges[pos>>6]>>(pos&63))
}

// Their fixed sizes spare all checks of an index.
type (
	window    [64 + 1]uint16
	keyWindow [64]uint64
	unitSet   [1 << 16]uint8
)

// wordStarts has 1 for each unit that is no break.
var wordStarts = sync.OnceValue(func() *unitSet {
	set := (*unitSet)(bytes.Repeat([]byte{1}, len(unitSet{})))
	for r := range char.Breaks() {
		set[r] = 0
	}
	return set
})

// cutShort sets the keys of the words that start at the bits of ones and twos, and returns their number. It leaves
// the rest of twos from the first that is no key. It calls nothing, and so keeps all in registers. Its
// branches are seldom taken. Without them each store's address would wait for two loads.
//
//go:noinline
func cutShort(keys *keyWindow, text *window, isWord *unitSet, ones, twos uint64) (n int, rest uint64) {
	_, _, _ = keys[0], text[0], isWord[0]
	for ; ones != 0; ones &= ones - 1 {
		if u := text[bits.TrailingZeros64(ones)&63]; isWord[u] != 0 {
			keys[n&63] = uint64(u)
			n++
		}
	}
	for ; twos != 0; twos &= twos - 1 {
		at := bits.TrailingZeros64(twos) & 63
		if text[at+1] == 0 || isWord[text[at]] == 0 {
			break
		}
		keys[n&63] = uint64(text[at]) | uint64(text[at+1])<<16
		n++
	}
	return n, twos
}

func (b *Batch) count(i int) int64 {
	if len(b.counts) == 0 {
		return 1
	}
	return int64(b.counts[i])
}

// AddBatch adds each word of a batch, with its count times sign.
func (v *Vocabulary) AddBatch(b *Batch, sign int64) {
	for 2*(v.Len()+len(b.keys)) >= len(v.slots) {
		v.grow()
	}
	numbers := slices.Grow(b.numbers[:0], len(b.keys))[:len(b.keys)]
	for i, key := range b.keys { // this loop's loads need not wait for one another
		s := &v.slots[home(key, len(v.slots))]
		number := uint32(s.number)
		if s.key != key {
			number = 0
		}
		numbers[i] = number
	}
	for i, number := range numbers {
		switch key := b.keys[i]; {
		case uint16(key) == 0:
			v.Add(b.long[key>>16].word, sign*b.count(i))
		case number == 0:
			id := v.addShort(key)
			v.Counts[id] += sign * b.count(i)
		default:
			v.Counts[number-1] += sign * b.count(i)
		}
	}
	b.numbers = numbers
}

// addShort returns the id of a word that is its own key. The table must have room.
func (v *Vocabulary) addShort(key uint64) int {
	i := home(key, len(v.slots))
	for v.slots[i].key != key && v.slots[i].key != 0 {
		i = (i + 1) & (len(v.slots) - 1)
	}
	if v.slots[i].key == 0 {
		v.slots[i] = slot{key, v.Len() + 1}
		word := [keyUnits]uint16{uint16(key), uint16(key >> 16), uint16(key >> 32), uint16(key >> 48)}
		v.Append(word[:keyUnits-bits.LeadingZeros64(key)/16], 0)
	}
	return v.slots[i].number - 1
}
