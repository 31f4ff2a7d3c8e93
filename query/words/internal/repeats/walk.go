package repeats

import (
	"math"
	"slices"
	"sync"
)

// A walker finds the repeats of one bucket at a time.
type walker struct {
	table       *Table
	minCount    uint32
	records     []record
	order, idle []uint32
	left, right tally
	children    []uint32 // a stack of the sizes of groups
	pairCounts  []uint32
	found       []Repeat
}

// A tally counts symbols, and is cleared in time proportional to those seen.
type tally struct {
	counts *[1 << 16]uint32
	seen   []uint16
}

func (t *tally) count(records []record, ids []uint32, column int) {
	if t.counts == nil {
		t.counts, t.seen = new([1 << 16]uint32), make([]uint16, 1<<16)
	}
	counts, seen, n := t.counts, (*[1 << 16]uint16)(t.seen[:1<<16]), 0
	for _, id := range ids {
		s := records[id].symbols[column]
		c := counts[s]
		seen[uint16(n)], counts[s] = s, c+1
		n += int((uint64(c) - 1) >> 63)
	}
	t.seen = seen[:n]
}

func (t *tally) clear() {
	for _, s := range t.seen {
		t.counts[s] = 0
	}
}

// walk returns the repeats of a bucket, which last until the next call.
func (w *walker) walk(records []record) []Repeat {
	n := len(records)
	w.records, w.found, w.minCount = records, w.found[:0], uint32(min(w.table.minCount.Load(), math.MaxUint32))
	w.order, w.idle = slices.Grow(w.order[:0], n)[:n], slices.Grow(w.idle[:0], n)[:n]
	for i := range w.order {
		w.order[i] = uint32(i)
	}
	if n > 0 {
		w.visit(w.order, w.idle, 0)
	}
	return w.found
}

// uniform reports whether the records have one and the same symbol in a column.
func (w *walker) uniform(ids []uint32, column int) bool {
	first := w.records[ids[0]].symbols[column]
	for _, id := range ids[1:] {
		if w.records[id].symbols[column] != first {
			return false
		}
	}
	return first >= firstSymbol
}

// visit handles the records that share their first length symbols. spare is as long as ids.
func (w *walker) visit(ids, spare []uint32, length int) {
	if w.uniform(ids, 0) {
		return // this string and every longer one is the end of something else
	}
	for ; w.uniform(ids, length+1); length++ {
		if length == MaxLength {
			return
		}
	}
	w.right.count(w.records, ids, length+1)
	if length >= 2 {
		w.report(ids, length)
	}
	// Counts become places in spare. The records of no child are all written to one place after the rest.
	const dropped = 1 << 31
	counts, mine, kept := w.right.counts, len(w.children), uint32(0)
	for _, s := range w.right.seen {
		if n := counts[s]; n >= w.minCount && s >= firstSymbol && length < MaxLength {
			w.children, counts[s], kept = append(w.children, n), kept, kept+n
		} else {
			counts[s] = dropped
		}
	}
	if kept > 0 {
		records := w.records
		for _, id := range ids {
			s := records[id].symbols[length+1]
			at := counts[s]
			spare[min(at, kept)], counts[s] = id, at+1
		}
	}
	w.right.clear()
	for i, end := mine, len(w.children); i < end; i++ {
		n := w.children[i]
		w.visit(spare[:n], ids[:n], length+1)
		spare, ids = spare[n:], ids[n:]
	}
	w.children = w.children[:mine]
}

func (w *walker) report(ids []uint32, length int) {
	t, first := w.table, &w.records[ids[0]]
	r := Repeat{Length: uint8(length), Count: uint32(len(ids)), Position: first.position >> 1}
	copy(r.Key[:], first.symbols[1:1+length])
	var adjunction, alone uint32
	var neighbourIWP float64
	last := first.position
	for _, id := range ids {
		symbols := &w.records[id].symbols
		before, after := symbols[0], symbols[length+1]
		adjunction += uint32(t.isSI[before] & t.isSI[after])
		r.AfterNumber += w.records[id].position&1 | uint32(t.isNumeral[before])
		if position := w.records[id].position; position != last && position-last < t.near {
			r.Soon++
		}
		last = w.records[id].position
		alone += (uint32(before|after) - 1) >> 31
		neighbourIWP += float64(t.iwp[before] * t.iwp[after])
	}
	r.Adjunction, r.Alone, r.NeighbourIWP = adjunction, alone, float32(neighbourIWP/float64(len(ids)))
	w.left.count(w.records, ids, 0)
	r.Left = w.side(&w.left, len(ids), r.Key[0], r.Key[1], true)
	r.Right = w.side(&w.right, len(ids), r.Key[length-1], r.Key[length-2], false)
	w.left.clear()
	w.found = append(w.found, r)
}

// side sums up the neighbours of a repeat's outer symbol, next to which is inner.
func (w *walker) side(neighbours *tally, total int, outer, inner uint16, isLeft bool) Side {
	t := w.table
	inOrder := func(outside, inside uint16) (a, b uint16) {
		if isLeft {
			return outside, inside
		}
		return inside, outside
	}
	// Most of these loads miss the cache. In a loop of their own, they need not wait for one another.
	pairCounts := slices.Grow(w.pairCounts[:0], len(neighbours.seen))[:len(neighbours.seen)]
	for i, symbol := range neighbours.seen {
		pairCounts[i] = t.pairs.count(inOrder(symbol, outer))
	}
	w.pairCounts = pairCounts
	_, own := t.Association(inOrder(outer, inner))
	var s Side
	var weighted float32
	var top uint32
	logs := smallLogs()
	for i, symbol := range neighbours.seen {
		count := neighbours.counts[symbol]
		n := float32(count)
		s.IWP += n * t.iwp[symbol]
		if symbol < firstSymbol {
			continue
		}
		if count < uint32(len(logs)) {
			weighted += n * logs[count]
		} else {
			weighted += n * float32(math.Log2(float64(count)))
		}
		a, b := inOrder(symbol, outer)
		strength, exclusivity := t.associationOf(a, b, pairCounts[i])
		s.Variety, s.Strength, s.Competition, top = s.Variety+1, s.Strength+n*strength, s.Competition+n*exclusivity/(exclusivity+own), max(top, count)
	}
	n := float32(total)
	s.Entropy = max(0, float32(math.Log2(float64(total)))-weighted/n)
	s.Top, s.Edges, s.IWP, s.Strength, s.Competition = float32(top)/n, float32(neighbours.counts[edge])/n, s.IWP/n, s.Strength/n, s.Competition/n
	return s
}

var smallLogs = sync.OnceValue(func() *[1024]float32 {
	var logs [1024]float32
	for n := 1; n < len(logs); n++ {
		logs[n] = float32(math.Log2(float64(n)))
	}
	return &logs
})
