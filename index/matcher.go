package index

import (
	"math/bits"
	"slices"
)

// A matcher is a trie of a lexicon's words, kept in one hash table of edges.
// A node is the slot of the edge that leads to it. The nodes for a first unit
// take no slot: they are numbered from firstUnitNode.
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
		node := firstUnitNode | uint32(word[0])
		for i, u := range word[1:] {
			parent := node
			node = m.slot(parent, u)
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

// slot returns where the edge is, or the free slot where it would go.
func (m *matcher) slot(parent uint32, u uint16) uint32 {
	i := uint32((uint64(parent)<<16 | uint64(u)) * goldenRatio >> m.shift)
	for e := &m.edges[i]; e.state != 0 && (e.parent != parent || e.unit != u); e = &m.edges[i] {
		i = (i + 1) & uint32(len(m.edges)-1)
	}
	return i
}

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
	fine    [1 << sieveBits]uint8 // pairBit by a word of two units, tripleBit by the first three
}

const (
	sieveBits          = 17
	pairBit, tripleBit = 1, 2
	sieveBlock         = 2048
)

func coarseHash(x uint64) uint32 { return uint32(x) * 0x9E3779B1 >> (32 - sieveBits) }
func fineHash(x uint64) uint64   { return x * goldenRatio >> (64 - sieveBits) }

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
			s.coarse[coarseHash(x)] = 0xFF
			s.fine[fineHash(x)] |= pairBit
		default:
			x := triple(word)
			s.coarse[coarseHash(x)] |= 1 << (word[2] & 7)
			s.fine[fineHash(x)] |= tripleBit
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
	var candidates [sieveBlock]uint16
	last := len(lines) - 2 // the last place for a word, and the only one with no third unit
	for base := 1; base < last; base += sieveBlock {
		block := lines[base:min(len(lines), base+sieveBlock+2)]
		n := s.siftFine(block, candidates[:s.siftCoarse(block, &candidates)])
		for _, offset := range candidates[:n] {
			s.walk(lines, base+int(offset), visit)
		}
	}
	if last > 0 {
		s.walk(lines, last, visit)
	}
}

func (s *Sieve) siftCoarse(block []uint16, candidates *[sieveBlock]uint16) (n int) {
	pair := uint32(block[0]) | uint32(block[1])<<16
	for i, third := range block[2:] {
		candidates[n&(sieveBlock-1)] = uint16(i)
		n += int(uint32(s.coarse[coarseHash(uint64(pair))]|s.single[uint16(pair)]) >> (third & 7) & 1)
		pair = pair>>16 | uint32(third)<<16
	}
	return n
}

func (s *Sieve) siftFine(block, candidates []uint16) (n int) {
	for _, offset := range candidates {
		x := triple(block[offset:])
		passed := s.fine[fineHash(x&0xFFFFFFFF)]&pairBit | s.fine[fineHash(x)]&tripleBit | s.single[uint16(x)]
		candidates[n] = offset
		n += int((uint32(passed) + 0xFF) >> 8)
	}
	return n
}

func (s *Sieve) walk(lines []uint16, start int, visit func(word, start, end int)) {
	m, first := s.matcher, lines[start]
	if s.single[first] != 0 {
		visit(int(m.single[first]-1), start, start+1)
	}
	node := firstUnitNode | uint32(first)
	for at := start + 1; ; at++ { // the final "\n" is in no word, and ends the walk
		node = m.slot(node, lines[at])
		e := &m.edges[node]
		if e.word != 0 && s.wanted.Has(int(e.word-1)) {
			visit(int(e.word-1), start, at+1)
		}
		if e.state != inner {
			return
		}
	}
}
