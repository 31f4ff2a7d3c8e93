package index

import (
	"math/bits"
	"slices"
)

const (
	sieveBits  = 18
	sieveBlock = 64
)

// A Sieve finds the occurrences of some words of a lexicon. Two rounds of
// hashed filters, neither of which branches, drop nearly all positions where no
// wanted word starts, and only the rest walk the trie. The fewer and rarer the
// words, the nearer a scan comes to the speed of reading the text.
// A Sieve is safe for concurrent use.
type Sieve struct {
	matcher *matcher
	wanted  WordSet
	single  [1 << 16]uint8        // 0xFF for a wanted word of one unit
	coarse  [1 << sieveBits]uint8 // by the first two units: a bit for each class of third unit
	fine    [1 << sieveBits]uint8 // a bit for each word of two units, and for the first three of each longer one
}

func coarseHash(x uint32) uint32 { return x * 0x9E3779B1 >> (32 - sieveBits) }

func fineHash(x uint64) (index, bit uint64) {
	hash := x * goldenRatio >> (64 - sieveBits - 3)
	return hash >> 3, hash & 7
}

func (s *Sieve) addFine(x uint64) {
	index, bit := fineHash(x)
	s.fine[index] |= 1 << bit
}

func (s *Sieve) fineBit(x uint64) uint64 {
	index, bit := fineHash(x)
	return uint64(s.fine[index]) >> bit & 1
}

// Sieve returns a sieve for the wanted words. It costs a step for each of them,
// and the first call builds the lexicon's trie.
func (l *Lexicon) Sieve(wanted WordSet) *Sieve {
	s := &Sieve{matcher: l.matcher(), wanted: slices.Clone(wanted)}
	for w := range wanted.All() {
		switch word := l.Units(w); len(word) {
		case 1:
			s.single[word[0]] = 0xFF
		case 2:
			x := uint64(word[0]) | uint64(word[1])<<16
			s.coarse[coarseHash(uint32(x))] = 0xFF
			s.addFine(x)
		default:
			x := triple(word)
			s.coarse[coarseHash(uint32(x))] |= 1 << (word[2] & 7)
			s.addFine(x)
		}
	}
	return s
}

func triple(text []uint16) uint64 {
	return uint64(text[0]) | uint64(text[1])<<16 | uint64(text[2])<<32
}

// Scan calls visit for every occurrence lines[start:end] of a wanted word, by
// rising start and then by rising end. lines has the form of [Segment.Lines].
func (s *Sieve) Scan(lines []uint16, visit func(word, start, end int)) {
	var padded [sieveBlock + 3]uint16
	for base := 1; base < len(lines); base += sieveBlock {
		block, valid := &padded, ^uint64(0)
		if rest := lines[base:]; len(rest) >= len(padded) {
			block = (*[sieveBlock + 3]uint16)(rest)
		} else {
			copy(padded[:], rest)
			valid >>= sieveBlock - min(sieveBlock, len(rest)-1)
		}
		singles, longer := s.siftFine(block, s.siftCoarse(block)&valid)
		for passed := singles | longer; passed != 0; passed &= passed - 1 {
			start := base + bits.TrailingZeros64(passed)
			if singles&passed&-passed != 0 {
				visit(int(s.matcher.single[lines[start]]-1), start, start+1)
			}
			if longer&passed&-passed != 0 {
				s.walk(lines, start, visit)
			}
		}
	}
}

// siftCoarse returns a bit for each position that passes. A list of positions
// would be slower: each store's address would wait for the load before it.
func (s *Sieve) siftCoarse(block *[sieveBlock + 3]uint16) (passed uint64) {
	for i := 0; i < sieveBlock; i += 4 {
		u := (*[6]uint16)(block[i:])
		four := s.coarseBit(u[0], uint32(u[0])|uint32(u[1])<<16, u[2]) | s.coarseBit(u[1], uint32(u[1])|uint32(u[2])<<16, u[3])<<1 |
			s.coarseBit(u[2], uint32(u[2])|uint32(u[3])<<16, u[4])<<2 | s.coarseBit(u[3], uint32(u[3])|uint32(u[4])<<16, u[5])<<3
		passed = passed>>4 | uint64(four)<<60
	}
	return passed
}

func (s *Sieve) coarseBit(first uint16, pair uint32, third uint16) uint32 {
	return uint32(s.coarse[coarseHash(pair)]|s.single[first]) >> (third & 7) & 1
}

func (s *Sieve) siftFine(block *[sieveBlock + 3]uint16, candidates uint64) (singles, longer uint64) {
	var triples uint64
	for ; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates) & (sieveBlock - 1)
		x := triple(block[i:])
		singles |= uint64(s.single[uint16(x)]&1) << i
		three := s.fineBit(x)
		longer, triples = longer|(s.fineBit(x&0xFFFFFFFF)|three)<<i, triples|three<<i
	}
	s.matcher.fetch(block, longer, triples)
	return singles, longer
}

func (s *Sieve) walk(lines []uint16, start int, visit func(word, start, end int)) {
	m, node := s.matcher, firstUnitNode|uint32(lines[start])
	hash := extend(0, lines[start])
	for at := start + 1; ; at++ { // the final "\n" is in no word, and ends the walk
		hash = extend(hash, lines[at])
		node = m.slot(node, lines[at], hash)
		e := &m.edges[node]
		if e.word != 0 && s.wanted.Has(int(e.word-1)) {
			visit(int(e.word-1), start, at+1)
		}
		if e.state != inner {
			return
		}
	}
}

// fetch loads the first edges of some walks. These loads do not wait for one
// another, as they would inside the walks.
//
//go:noinline
func (m *matcher) fetch(block *[sieveBlock + 3]uint16, pairs, triples uint64) (unused uint16) {
	for ; pairs != 0; pairs &= pairs - 1 {
		u := block[bits.TrailingZeros64(pairs)&(sieveBlock-1):]
		unused += m.edges[extend(extend(0, u[0]), u[1])>>(m.shift&63)].state
	}
	for ; triples != 0; triples &= triples - 1 {
		u := block[bits.TrailingZeros64(triples)&(sieveBlock-1):]
		unused += m.edges[extend(extend(extend(0, u[0]), u[1]), u[2])>>(m.shift&63)].state
	}
	return unused
}

// A matcher is a trie of a lexicon's words, kept in one hash table of edges.
// A node is the slot of the edge that leads to it. The nodes for a first unit
// take no slot: they are numbered from firstUnitNode. An edge is hashed by the
// text so far, not by its parent, so that its slot can be fetched ahead.
type matcher struct {
	edges  []edge
	shift  uint
	single *[1 << 16]int32 // 1 + the word of one unit
}

type edge struct {
	parent uint32
	unit   uint16
	state  uint16 // 0 for a free slot, else leaf or inner
	word   int32  // 1 + the word that ends here
}

const (
	firstUnitNode = 1 << 31
	leaf, inner   = 1, 2
	goldenRatio   = 0x9E3779B97F4A7C15
)

func newMatcher(l *Lexicon) *matcher {
	// The words are sorted, so each adds the units that it does not share with the one before.
	nodes := 1
	var previous []uint16
	for w := range l.Len() {
		word, shared := l.Units(w), 0
		for shared < min(len(word), len(previous)) && word[shared] == previous[shared] {
			shared++
		}
		nodes += len(word) - max(1, shared)
		previous = word
	}
	size := bits.Len(uint(nodes + nodes/2))
	m := &matcher{edges: make([]edge, 1<<size), shift: uint(64 - size), single: new([1 << 16]int32)}
	for w := range l.Len() {
		word := l.Units(w)
		if len(word) == 1 {
			m.single[word[0]] = int32(w + 1)
			continue
		}
		node, hash := firstUnitNode|uint32(word[0]), extend(0, word[0])
		for i, u := range word[1:] {
			parent := node
			hash = extend(hash, u)
			node = m.slot(parent, u, hash)
			e := &m.edges[node]
			e.parent, e.unit = parent, u
			if i == len(word)-2 {
				e.state, e.word = max(e.state, leaf), int32(w+1)
			} else {
				e.state = inner
			}
		}
	}
	return m
}

func extend(hash uint64, u uint16) uint64 {
	return (bits.RotateLeft64(hash, 23) ^ uint64(u)) * goldenRatio
}

// slot returns where the edge is, or the free slot where it would go.
func (m *matcher) slot(parent uint32, u uint16, hash uint64) uint32 {
	i := uint32(hash >> (m.shift & 63))
	for e := &m.edges[i]; e.state != 0 && (e.parent != parent || e.unit != u); e = &m.edges[i] {
		i = (i + 1) & uint32(len(m.edges)-1)
	}
	return i
}

// find returns the number of a word, or -1.
func (m *matcher) find(word []uint16) int {
	node, e := firstUnitNode|uint32(word[0]), edge{state: inner, word: m.single[word[0]]}
	hash := extend(0, word[0])
	for _, u := range word[1:] {
		if e.state != inner {
			return -1
		}
		hash = extend(hash, u)
		node = m.slot(node, u, hash)
		e = m.edges[node]
	}
	return int(e.word) - 1
}
