package index

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
)

const (
	sieveBits  = 18
	sieveBlock = 64
	sieveBatch = 32 * sieveBlock // positions
)

// A Sieve finds the occurrences of some words of a lexicon. A hashed filter drops most
// positions where no wanted word starts. The rest walk the trie side by side, one edge in each
// round, so that no load waits for another and no branch depends on the text. The fewer and
// rarer the words, the nearer a scan comes to the speed of reading the text.
// A Sieve is safe for concurrent use.
type Sieve struct {
	matcher *matcher
	wanted  WordSet               // of 1 + each word, as the matcher numbers them
	single  [1 << 16]uint8        // isSingle for a wanted word of one unit
	pairs   [1 << sieveBits]uint8 // the other flags, by the hash of two units
}

// The flags of a position in a text. [Sieve.sift] relies on their order.
const (
	isPair       = 1 << iota // its two units may be a wanted word
	isFirstPair              // they may be the first and second of a longer one
	isSecondPair             // they may be the second and third
	isSingle
)

// pairOf joins the first two units of a text.
func pairOf(text []uint16) uint32 { return uint32(text[0]) | uint32(text[1])<<16 }

func pairHash(pair uint32) uint32 { return pair * 0x9E3779B1 >> (32 - sieveBits) }

// Sieve returns a sieve for the wanted words. It costs a step for each of them and,
// unless they are the smaller half, the first call builds the trie of the whole lexicon.
func (l *Lexicon) Sieve(wanted WordSet) *Sieve {
	s, count := &Sieve{wanted: make(WordSet, len(wanted)+1)}, 0
	for w := range wanted.All() {
		s.wanted.Add(w + 1)
		count++
		switch word := l.Units(w); len(word) {
		case 1:
			s.single[word[0]] = isSingle
		case 2:
			s.pairs[pairHash(pairOf(word))] |= isPair
		default:
			s.pairs[pairHash(pairOf(word))] |= isFirstPair
			s.pairs[pairHash(pairOf(word[1:]))] |= isSecondPair
		}
	}
	if count < l.Len()/2 {
		s.matcher = newMatcher(l, wanted)
	} else {
		s.matcher = l.matcher()
	}
	return s
}

// An occurrence is that of a word, at a position counted from the start of its batch.
type occurrence struct {
	word       uint32
	start, end uint16
}

// A walk has matched a batch from start up to at, which leads to a node. Its next edge may be in a slot.
type walk struct {
	node, slot uint32
	start, at  uint16
}

type sieveScratch struct {
	walks         [sieveBatch]walk
	words         [sieveBlock]uint32
	found, sorted []occurrence
	starts        [sieveBatch + 1]uint32
}

var sieveScratchPool = sync.Pool{New: func() any { return new(sieveScratch) }}

// Scan calls visit for every occurrence lines[start:end] of a wanted word, by
// rising start and then by rising end. lines has the form of [Segment.Lines].
func (s *Sieve) Scan(lines []uint16, visit func(word, start, end int)) {
	work := sieveScratchPool.Get().(*sieveScratch)
	defer sieveScratchPool.Put(work)
	for base := 1; base < len(lines); base += sieveBatch {
		s.find(work, lines[base:])
		for _, o := range work.byStart(min(sieveBatch, len(lines)-base)) {
			visit(int(o.word), base+int(o.start), base+int(o.end))
		}
	}
}

// byStart returns what was found among some positions, in a stable order.
func (work *sieveScratch) byStart(positions int) []occurrence {
	if len(work.found) < positions/64 {
		slices.SortStableFunc(work.found, func(a, b occurrence) int { return int(a.start) - int(b.start) })
		return work.found
	}
	starts := work.starts[:positions+1]
	clear(starts)
	for _, o := range work.found {
		starts[o.start]++
	}
	var sum uint32
	for i, n := range starts {
		starts[i], sum = sum, sum+n
	}
	sorted := slices.Grow(work.sorted[:0], len(work.found))[:len(work.found)]
	for _, o := range work.found {
		sorted[starts[o.start]] = o
		starts[o.start]++
	}
	work.sorted = sorted
	return sorted
}

// find sets work.found to the occurrences that start in the first batch of a text, which ends with "\n".
// Those of one start are in order, and so are those of one word. It returns how many are of several units.
func (s *Sieve) find(work *sieveScratch, text []uint16) (longer int) {
	found := slices.Grow(work.found[:0], sieveBatch)[:sieveBatch]
	var padded [sieveBlock + 2]uint16
	var singles, n int
	for base := 0; base < min(sieveBatch, len(text)-1); base += sieveBlock {
		block, valid := &padded, ^uint64(0)
		if rest := text[base:]; len(rest) >= len(padded) {
			block = (*[sieveBlock + 2]uint16)(rest)
		} else {
			copy(padded[:], rest)
			valid >>= sieveBlock - min(sieveBlock, len(rest)-1)
		}
		short, long := s.sift(block)
		singles += s.matcher.listSingles(found[singles:], block, base, short&valid)
		n += s.matcher.startWalks(work.walks[n:], block, base, long&valid)
	}
	for found = found[:singles]; n > 0; {
		walks := work.walks[:n]
		n = 0
		for some := range slices.Chunk(walks, sieveBlock) {
			going, ended := s.step(some, &work.words, text)
			for ; ended != 0; ended &= ended - 1 {
				i := bits.TrailingZeros64(ended) & (sieveBlock - 1)
				found = append(found, occurrence{work.words[i] - 1, some[i].start, some[i].at})
			}
			for ; going != 0; going, n = going&(going-1), n+1 {
				walks[n] = some[bits.TrailingZeros64(going)]
			}
		}
	}
	work.found = found
	return len(found) - singles
}

// sift returns a bit for each position where a word of one unit stands, and for each where a longer one may start.
// A list of positions would be slower: each store's address would wait for the load before it.
func (s *Sieve) sift(block *[sieveBlock + 2]uint16) (short, long uint64) {
	var flags [sieveBlock + 1]uint8
	for i := 0; i <= sieveBlock-4; i += 4 {
		u, f := (*[5]uint16)(block[i:i+5]), (*[4]uint8)(flags[i:i+4])
		f[0] = s.flagsOf(pairOf(u[0:]))
		f[1] = s.flagsOf(pairOf(u[1:]))
		f[2] = s.flagsOf(pairOf(u[2:]))
		f[3] = s.flagsOf(pairOf(u[3:]))
	}
	flags[sieveBlock] = s.flagsOf(pairOf(block[sieveBlock:]))
	for i := sieveBlock - 8; i >= 0; i -= 8 {
		here, next := binary.LittleEndian.Uint64(flags[i:i+8]), binary.LittleEndian.Uint64(flags[i+1:i+9])
		short, long = short<<8|lowBits(here/isSingle), long<<8|lowBits(here|(here/isFirstPair)&(next/isSecondPair))
	}
	return short, long
}

func (s *Sieve) flagsOf(pair uint32) uint8 { return s.pairs[pairHash(pair)] | s.single[uint16(pair)] }

// lowBits gathers the lowest bit of each of eight bytes.
func lowBits(x uint64) uint64 { return x & 0x0101010101010101 * 0x0102040810204080 >> 56 }

func (m *matcher) listSingles(found []occurrence, block *[sieveBlock + 2]uint16, base int, positions uint64) (n int) {
	for ; positions != 0; positions, n = positions&(positions-1), n+1 {
		i := bits.TrailingZeros64(positions) & (sieveBlock - 1)
		found[n] = occurrence{m.single[block[i]] - 1, uint16(base + i), uint16(base + i + 1)}
	}
	return n
}

func (m *matcher) startWalks(walks []walk, block *[sieveBlock + 2]uint16, base int, positions uint64) (n int) {
	for ; positions != 0; positions, n = positions&(positions-1), n+1 {
		i := bits.TrailingZeros64(positions) & (sieveBlock - 1)
		node := firstUnitNode | uint32(block[i])
		walks[n] = walk{node, m.firstSlot(node, block[i+1]), uint16(base + i), uint16(base + i + 1)}
	}
	return n
}

// step takes up to 64 walks over an edge, or on to the next slot if another edge is in the way. It returns a
// bit for each that goes on, and for each that has ended a word. The final "\n" is in no word, and ends them all.
func (s *Sieve) step(walks []walk, words *[sieveBlock]uint32, text []uint16) (going, ended uint64) {
	m := s.matcher
	m.fetch(walks)
	for i := len(walks) - 1; i >= 0; i-- {
		w := &walks[i]
		e := &m.edges[w.slot]
		words[i&(sieveBlock-1)] = e.word
		hit := isZero(e.parent ^ w.node | uint32(e.unit^text[w.at]))
		next, following := w.slot+1, text[w.at+uint16(hit)]
		ended = ended<<1 | s.wanted[e.word>>6]>>(e.word&63)&uint64(hit)
		going = going<<1 | uint64(hit&(uint32(e.children)>>(following&15))|isZero(hit|isZero(e.parent)))
		w.node, w.slot, w.at = w.node^(w.node^next)&-hit, next^(next^m.firstSlot(next, following))&-hit, w.at+uint16(hit)
	}
	return going, ended
}

// fetch loads the edges that some walks need. In so short a loop, many loads are under way at once.
//
//go:noinline
func (m *matcher) fetch(walks []walk) (unused uint32) {
	edges := m.edges
	for i := range walks {
		unused += edges[walks[i].slot].parent
	}
	return unused
}

func isZero(x uint32) uint32 { return uint32((uint64(x) - 1) >> 63) }

// A matcher is a trie of a lexicon's words, kept in one hash table of edges. A node is 1 + the slot of the
// edge that leads to it. The nodes for a first unit take no slot: they are numbered from firstUnitNode.
type matcher struct {
	edges  []edge           // the last is free, so no search for a slot wraps around
	slots  uint32           // in which such a search starts
	single *[1 << 16]uint32 // 1 + the word of one unit
}

type edge struct {
	parent   uint32 // 0 for a free slot
	unit     uint16
	children uint16 // a bit for each class of unit that can follow
	word     uint32 // 1 + the word that ends here
}

const (
	firstUnitNode = 1 << 31
	goldenRatio   = 0x9E3779B97F4A7C15
)

func newMatcher(l *Lexicon, words WordSet) *matcher {
	// Each word adds at most the units that it does not share with the one before.
	nodes := 1
	var previous []uint16
	for w := range words.All() {
		word, shared := l.Units(w), 0
		for shared < min(len(word), len(previous)) && word[shared] == previous[shared] {
			shared++
		}
		nodes += len(word) - max(1, shared)
		previous = word
	}
	m := &matcher{edges: make([]edge, 2*nodes+1, 2*nodes+64), slots: uint32(2 * nodes), single: new([1 << 16]uint32)}
	for w := range words.All() {
		word := l.Units(w)
		if len(word) == 1 {
			m.single[word[0]] = uint32(w + 1)
			continue
		}
		node := firstUnitNode | uint32(word[0])
		for i := 1; i < len(word); i++ {
			slot := m.slot(node, word[i])
			if int(slot) == len(m.edges)-1 {
				m.edges = append(m.edges, edge{})
			}
			e := &m.edges[slot]
			e.parent, e.unit, node = node, word[i], slot+1
			if i == len(word)-1 {
				e.word = uint32(w + 1)
			} else {
				e.children |= 1 << (word[i+1] & 15)
			}
		}
	}
	return m
}

func (m *matcher) firstSlot(parent uint32, u uint16) uint32 {
	return uint32((uint64(parent)<<16 | uint64(u)) * goldenRatio >> 32 * uint64(m.slots) >> 32)
}

// slot returns where the edge is, or the free slot where it would go.
func (m *matcher) slot(parent uint32, u uint16) uint32 {
	i := m.firstSlot(parent, u)
	for e := &m.edges[i]; e.parent != 0 && (e.parent != parent || e.unit != u); e = &m.edges[i] {
		i++
	}
	return i
}

// find returns the number of a word, or -1.
func (m *matcher) find(word []uint16) int {
	node, number := firstUnitNode|uint32(word[0]), m.single[word[0]]
	for _, u := range word[1:] {
		slot := m.slot(node, u)
		if m.edges[slot].parent == 0 {
			return -1
		}
		node, number = slot+1, m.edges[slot].word
	}
	return int(number) - 1
}
