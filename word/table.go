package word

import (
	"cmp"
	"slices"
)

// A key stands for a string of symbols. The model keeps no strings: about one
// unknown string in ten thousand shares a key with a known one, and takes its
// weights. That costs less accuracy than the strings would cost space and time.
type key uint32

// then returns the key of the string with one more symbol. The empty string's key is 0.
func (k key) then(code uint16) key {
	return key((uint64(k)<<16 | uint64(code) + 1<<48) * 0x9E3779B97F4A7C15 >> 32)
}

func keyOf(symbols []symbol) (k key) {
	for _, s := range symbols {
		k = k.then(s.code)
	}
	return k
}

// An entry holds what the model knows of a word, a character or a pair of
// characters. All its features were summed beforehand into four weights.
type entry struct {
	key     key
	weights [4]int8
	traits  traits
}

// The weights of an entry, wherever its string occurs.
const (
	cutBefore = iota // for a cut before it
	cutInside        // for each cut inside it
	cutAfter         // for a cut after it
	asWord           // for taking it as one word
)

// traits are fields of bits that describe an entry.
type traits uint32

// A field is the place of one trait: its shift times 256, plus its width.
type field uint16

const (
	partField      field = 0<<8 | 5   // its part of speech in a dictionary, or 0
	lengthField    field = 5<<8 | 3   // its length in symbols, up to 7
	frequencyField field = 8<<8 | 3   // how common dictionaries say it is
	knownField     field = 11<<8 | 1  // a dictionary or the training text has it as a word
	trainedField   field = 12<<8 | 1  // the gold text has it as a word
	clusterField   field = 13<<8 | 8  // its group of words with like meanings, or 0
	choicesField   field = 21<<8 | 11 // its list of possible tags
)

func (f field) max() uint32 { return 1<<(f&255) - 1 }

func (t traits) get(f field) uint32 { return uint32(t) >> (f >> 8) & f.max() }

func (t *traits) set(f field, value uint32) {
	*t = *t&^traits(f.max()<<(f>>8)) | traits(min(value, f.max())<<(f>>8))
}

// maxWord is the most symbols that an entry can have.
const maxWord = 16

// A table finds an entry by a perfect hash: keys fall into small buckets, and each
// bucket's pilot was chosen to send its keys to slots that no other key has. So a
// search is two loads and no loop.
type table struct {
	pilots   []uint16
	entries  []entry // entry 0 is empty, and stands for every unknown string
	prefixes *prefixSet
}

// A prefixSet tells which strings of two symbols or more may start a longer entry.
type prefixSet [1 << 15]uint64

func (p *prefixSet) has(k key) bool { return p[k>>17]>>(k&63)&1 != 0 }

// add notes the prefixes of a string.
func (p *prefixSet) add(symbols []symbol) {
	var k key
	for i := range len(symbols) - 1 {
		k = k.then(symbols[i].code)
		if i > 0 {
			p[k>>17] |= 1 << (k & 63)
		}
	}
}

// scale maps a hash to a number below n.
func scale(hash uint32, n int) uint32 { return uint32(uint64(hash) * uint64(n) >> 32) }

func (t *table) slot(k key, pilot uint16) uint32 {
	return 1 + scale((uint32(k)^uint32(pilot)*0x85EBCA6B)*0x9E3779B1, len(t.entries)-1)
}

// find returns the index of a key's entry, or 0.
func (t *table) find(k key) uint32 {
	i := t.slot(k, t.pilots[scale(uint32(k), len(t.pilots))])
	return i & -bit(t.entries[i].key == k)
}

// A lookup is a key, and then the index of its entry.
type lookup struct {
	key   key
	index uint32
}

// findAll is find for many keys. Each step has a short loop of its own, so that its
// cache misses overlap.
func (t *table) findAll(lookups []lookup) {
	local := *t
	for i, s := range lookups {
		lookups[i].index = local.slot(s.key, local.pilots[scale(uint32(s.key), len(local.pilots))])
	}
	for i, s := range lookups {
		lookups[i].index &= -bit(local.entries[s.index].key == s.key)
	}
}

// newTable makes a table of entries. Of two with one key it keeps the first.
func newTable(entries []entry, prefixes *prefixSet) table {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.key == 0 })
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.key == b.key })
	for spare := len(entries)/64 + 8; ; spare *= 2 {
		t := table{make([]uint16, len(entries)/4+spare/8), make([]entry, len(entries)+spare), prefixes}
		if t.place(entries) {
			return t
		}
	}
}

// place puts entries, which are sorted by key, in their slots. Large buckets go
// first, while there is room.
func (t *table) place(entries []entry) bool {
	bucketOf := func(e entry) uint32 { return scale(uint32(e.key), len(t.pilots)) }
	var buckets [][]entry
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && bucketOf(entries[n]) == bucketOf(entries[0]) {
			n++
		}
		buckets, entries = append(buckets, entries[:n]), entries[n:]
	}
	slices.SortStableFunc(buckets, func(a, b []entry) int { return len(b) - len(a) })
	taken := make([]bool, len(t.entries))
	fits := func(bucket []entry, pilot uint16) bool {
		for i, e := range bucket {
			if taken[t.slot(e.key, pilot)] {
				for _, placed := range bucket[:i] {
					taken[t.slot(placed.key, pilot)] = false
				}
				return false
			}
			taken[t.slot(e.key, pilot)] = true
		}
		return true
	}
	for _, bucket := range buckets {
		pilot := uint16(0)
		for !fits(bucket, pilot) {
			pilot++
			if pilot == 0 {
				return false
			}
		}
		t.pilots[bucketOf(bucket[0])] = pilot
		for _, e := range bucket {
			t.entries[t.slot(e.key, pilot)] = e
		}
	}
	return true
}
