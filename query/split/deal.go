package split

import (
	"context"
	"math/bits"
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/parallel"
	"judou/internal/tuning"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
)

// A chunk is a sequence of records: a piece's length in one unit, and then the
// piece. For a piece too long for that, the chunk is the piece after a zero.
// Short pieces are copied and read 8 units at a time, so a chunk has that much slack.
const (
	chunkUnits = 4 << 10
	slack      = 8
	slabChunks = 512
)

// dealt holds the pieces of a split, by partition.
type dealt struct {
	partitionOf [1 << 16]uint16 // by a piece's first unit
	firstUnits  [][]uint16      // of each partition
	dealers     []*dealer
}

// A dealer is one worker's share.
type dealer struct {
	partitionOf *[1 << 16]uint16
	singles     [1 << 16]int64 // pieces of one unit are counted at once
	open        [][]uint16     // the chunk being filled, for each partition
	full        [][][]uint16
	spilled     [][]extent
	edges       si.Edges
	slab        []uint16
	room        int64 // bytes of the budget that are left
	spill       *spill
	err         error
}

func deal(ctx context.Context, s *scope.Scope, cutter *si.Cutter, budget int64, spill *spill) (*dealt, error) {
	d := &dealt{dealers: make([]*dealer, parallel.Workers(len(s.Stretches)))}
	budget /= int64(len(d.dealers))
	partitions := min(s.Size.Chars/int64(tuning.PartitionChars), budget/(4*chunkUnits), 4096)
	if err := d.divide(s, cutter, max(1, partitions)); err != nil {
		return nil, err
	}
	n := len(d.firstUnits)
	for i := range d.dealers {
		d.dealers[i] = &dealer{
			partitionOf: &d.partitionOf, open: make([][]uint16, n), full: make([][][]uint16, n), spilled: make([][]extent, n),
			room: budget - int64(n)*2*chunkUnits, spill: spill,
		}
	}
	return d, parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		lines, err := s.Lines(s.Stretches[i])
		if err != nil {
			return err
		}
		w := d.dealers[worker]
		w.edges = cutter.Edges(w.edges, lines)
		w.deal(lines)
		return w.err
	})
}

// divide cuts the code points into ranges that start about equally many pieces.
func (d *dealt) divide(s *scope.Scope, cutter *si.Cutter, partitions int64) error {
	tally, err := s.Snapshot.Tally()
	if err != nil {
		return err
	}
	weight := func(r rune, freq int64) int64 {
		if cutter.Level(r) != si.Never && char.RunOf(r) == char.NoRun {
			return 0
		}
		return freq
	}
	var total int64
	for _, c := range tally.Freq {
		total += weight(c.Char, c.N)
	}
	var current []uint16
	var sum int64
	for _, c := range tally.Freq {
		if char.ClassOf(c.Char) == char.Break {
			continue
		}
		first := uint16(c.Char)
		if c.Char > 0xFFFF {
			first = uint16(0xD800 + (c.Char-0x10000)>>10)
		}
		if len(current) == 0 || current[len(current)-1] != first {
			if sum > total/partitions {
				d.firstUnits, current, sum = append(d.firstUnits, current), nil, 0
			}
			current, d.partitionOf[first] = append(current, first), uint16(len(d.firstUnits))
		}
		sum += weight(c.Char, c.N)
	}
	d.firstUnits = append(d.firstUnits, current)
	return nil
}

func (w *dealer) deal(lines []uint16) {
	edges, open := w.edges, w.open
	for i, edge := range edges {
		if i == 0 {
			edge &^= 1
		}
		var next uint64
		if i+1 < len(edges) {
			next = edges[i+1]
		}
		single := edge & (edge>>1 | next<<63)
		for rest := single; rest != 0; rest &= rest - 1 {
			w.singles[lines[i*64+bits.TrailingZeros64(rest)]]++
		}
		for rest := edge &^ single; rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros64(rest)
			start := i*64 + bit
			n := bits.TrailingZeros64(edge>>1>>bit|next<<(63-bit)) + 1
			partition := w.partitionOf[lines[start]]
			chunk := open[partition]
			at := len(chunk)
			if n > slack || start+slack > len(lines) || at+1+2*slack > cap(chunk) {
				w.dealSlowly(lines, start)
				continue
			}
			chunk = chunk[:at+1+slack]
			chunk[at] = uint16(n)
			*(*[slack]uint16)(chunk[at+1:]) = [slack]uint16(lines[start:])
			open[partition] = open[partition][:at+1+n]
		}
	}
}

func (w *dealer) dealSlowly(lines []uint16, start int) {
	if start == len(lines)-1 {
		return // the final "\n"
	}
	end := start + 1
	for !w.edges.Has(end) {
		end++
	}
	piece, partition := lines[start:end], w.partitionOf[lines[start]]
	if 1+len(piece)+2*slack > chunkUnits {
		w.retire(partition, append(append(make([]uint16, 0, 1+len(piece)+slack), 0), piece...))
		return
	}
	chunk := w.open[partition]
	if len(chunk)+1+len(piece)+2*slack > cap(chunk) {
		if len(chunk) == 0 || w.retire(partition, chunk) {
			chunk = w.newChunk()
		}
		chunk = chunk[:0]
	}
	w.open[partition] = append(append(chunk, uint16(len(piece))), piece...)
}

// retire sets a chunk aside, and reports whether it stayed in memory.
func (w *dealer) retire(partition uint16, chunk []uint16) bool {
	if size := int64(2 * cap(chunk)); size <= w.room {
		w.room -= size
		w.full[partition] = append(w.full[partition], chunk)
		return true
	}
	at, err := w.spill.write(blob.Raw(chunk))
	if w.spilled[partition] = append(w.spilled[partition], at); err != nil {
		w.err = err
	}
	return false
}

func (w *dealer) newChunk() []uint16 {
	if len(w.slab) == 0 {
		w.slab = make([]uint16, chunkUnits*min(slabChunks, len(w.open)))
	}
	chunk := w.slab[:0:chunkUnits]
	w.slab = w.slab[chunkUnits:]
	return chunk
}

// eachChunk visits the chunks of a partition until visit returns false.
func (d *dealt) eachChunk(partition int, buf *[]uint16, visit func(chunk []uint16) bool) error {
	for _, w := range d.dealers {
		for _, chunk := range append(slices.Clip(w.full[partition]), w.open[partition]) {
			if !visit(chunk) {
				return nil
			}
		}
		for _, at := range w.spilled[partition] {
			*buf = slices.Grow((*buf)[:0], int(at.size/2)+slack)[:at.size/2]
			if err := w.spill.read(blob.Raw(*buf), at); err != nil || !visit(*buf) {
				return err
			}
		}
	}
	return nil
}

// single returns the count of the piece that is the one unit u.
func (d *dealt) single(u uint16) (n int64) {
	if units.IsSurrogate(u) {
		return 0
	}
	for _, w := range d.dealers {
		n += w.singles[u]
	}
	return n
}
