package wordcount

import (
	"cmp"
	"math"
	"slices"

	"judou/internal/blob"
)

// Partitions is the number of parts of a [List]. A word is in the one that its first unit picks, so many
// lists can be added up one partition at a time, in a table that stays in the cache.
const Partitions = 128

// A List is words with their counts, packed. It has a head for each word, which is
//
//	count × 8 + shared × 4 + length − 1
//
// and in a second array its units, without the first if that is shared with the word before. A count of 0 means that
// it stands before them. A word with over four units has the head 4, then its count, and its length in two units.
// A count that no unit can hold is split among several entries.
type List struct {
	starts []listStart // of each partition, and then the ends
	units  []uint16    // with a key's worth to spare
	heads  []byte
}

type listStart struct{ Head, Unit uint32 }

const (
	sharedBit  = 4
	longHead   = sharedBit // no word of one unit shares it
	smallCount = 31
)

func partitionOf(first uint16) int { return int(first % Partitions) }

// Pack returns the bytes of a vocabulary's list. With sorted, they are fewer, and depend only on its words and counts.
func (v *Vocabulary) Pack(sorted bool) []byte {
	var ids [Partitions][]uint32
	for id := range v.Len() {
		p := partitionOf(v.Word(id)[0])
		ids[p] = append(ids[p], uint32(id))
	}
	l := List{heads: make([]byte, 0, v.Len()), units: make([]uint16, 0, len(v.text))}
	for _, ids := range ids {
		if sorted {
			v.sort(ids)
		}
		l.starts = append(l.starts, listStart{uint32(len(l.heads)), uint32(len(l.units))})
		var first uint16
		for _, id := range ids {
			word := v.Word(int(id))
			for left := v.Counts[id]; left > 0; left -= math.MaxUint16 {
				l.add(word, uint16(min(left, math.MaxUint16)), word[0] == first)
			}
			if isShort(word) {
				first = word[0]
			}
		}
	}
	l.starts = append(l.starts, listStart{uint32(len(l.heads)), uint32(len(l.units))})
	return slices.Concat(blob.Raw(l.starts), blob.Raw(l.units), make([]byte, 2*keyUnits), l.heads)
}

// sort orders words by their units.
func (v *Vocabulary) sort(ids []uint32) {
	type entry struct {
		start uint64
		id    uint32
	}
	entries := make([]entry, len(ids))
	for i, id := range ids {
		var u [keyUnits]uint16
		copy(u[:], v.Word(int(id)))
		entries[i] = entry{uint64(u[0])<<48 | uint64(u[1])<<32 | uint64(u[2])<<16 | uint64(u[3]), id}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return slices.Compare(v.Word(int(a.id)), v.Word(int(b.id)))
	})
	for i, e := range entries {
		ids[i] = e.id
	}
}

func (l *List) add(word []uint16, count uint16, shared bool) {
	if !isShort(word) {
		l.heads = append(l.heads, longHead)
		l.units = append(append(l.units, count, uint16(len(word)), uint16(len(word)>>16)), word...)
		return
	}
	head := byte(len(word) - 1)
	if shared && len(word) > 1 {
		head, word = head|sharedBit, word[1:]
	}
	if count <= smallCount {
		head |= byte(count) << 3
	} else {
		l.units = append(l.units, count)
	}
	l.heads, l.units = append(l.heads, head), append(l.units, word...)
}

// OpenList reads what [Vocabulary.Pack] returned, in place.
func OpenList(data []byte) *List {
	l := &List{starts: blob.Take[listStart](&data, Partitions+1)}
	l.units = blob.Take[uint16](&data, int(l.starts[Partitions].Unit)+keyUnits)
	l.heads = data
	return l
}

// Read makes the batch the words of one partition of a list.
func (b *Batch) Read(l *List, partition int) {
	heads := l.heads[l.starts[partition].Head:l.starts[partition+1].Head]
	b.keys, b.counts = slices.Grow(b.keys[:0], len(heads))[:len(heads)], slices.Grow(b.counts[:0], len(heads))[:len(heads)]
	b.long = b.long[:0]
	at, key := int(l.starts[partition].Unit), uint64(0)
	for i := 0; i < len(heads); i++ {
		var n int
		n, at, key = readShort(b.keys[i:], b.counts[i:], heads[i:], l.units, at, key)
		if i += n; i < len(heads) {
			length := int(l.units[at+1]) | int(l.units[at+2])<<16
			b.set(i, l.units[at+3:][:length])
			b.counts[i] = l.units[at]
			at += 3 + length
		}
	}
}

// readShort reads the words up to the first long one, with no branch that depends on them. key is the word before.
//
//go:noinline
func readShort(keys []uint64, counts []uint16, heads []byte, units []uint16, at int, key uint64) (int, int, uint64) {
	keys, counts = keys[:len(heads)], counts[:len(heads)]
	for i, head := range heads {
		if head == longHead {
			return i, at, key
		}
		isLarge, shared := (int(head>>3)-1)>>63, uint64(head>>2&1) // isLarge is -1 or 0
		counts[i] = uint16(head>>3) | units[at]&uint16(isLarge)
		at -= isLarge
		key = (load(units[at:at+keyUnits])<<(shared<<4&63) | uint64(uint16(key))&-shared) & unitMasks[head&3+1]
		keys[i] = key
		at += int(head&3) + 1 - int(shared)
	}
	return len(heads), at, key
}

// Sum returns the sum of the words' counts.
func (b *Batch) Sum() (sum int64) {
	if len(b.counts) == 0 {
		return int64(len(b.keys))
	}
	for _, count := range b.counts {
		sum += int64(count)
	}
	return sum
}
