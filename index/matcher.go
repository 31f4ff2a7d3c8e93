package index

import "math/bits"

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
