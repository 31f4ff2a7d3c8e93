package counting

import (
	"math/bits"
	"slices"

	"judou/internal/blob"
	"judou/internal/units"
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

// A Writer takes the pieces that one worker finds.
type Writer struct {
	partitionOf *[1 << 16]uint16
	singles     *[1 << 16]int64 // pieces of one unit are counted at once
	open        [][]uint16      // the chunk being filled, for each partition
	full        [][][]uint16
	spilled     [][]extent
	slab        []uint16
	room        int64 // bytes of the budget that are left
	spill       *spill
	err         error
}

// Err returns the first failure of the temporary file.
func (w *Writer) Err() error { return w.err }

// AddSplit adds every piece of some lines.
func (w *Writer) AddSplit(lines []uint16, edges si.Edges) {
	open, singles := w.open, w.singles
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
			singles[lines[i*64+bits.TrailingZeros64(rest)]]++
		}
		for rest := edge &^ single; rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros64(rest)
			start := i*64 + bit
			n := bits.TrailingZeros64(edge>>1>>bit|next<<(63-bit)) + 1
			partition := w.partitionOf[lines[start]]
			chunk := open[partition]
			at := len(chunk)
			if n > slack || start+slack > len(lines) || at+1+2*slack > cap(chunk) {
				w.addFrom(lines, edges, start)
				continue
			}
			chunk = chunk[:at+1+slack]
			chunk[at] = uint16(n)
			*(*[slack]uint16)(chunk[at+1:]) = [slack]uint16(lines[start:])
			open[partition] = open[partition][:at+1+n]
		}
	}
}

func (w *Writer) addFrom(lines []uint16, edges si.Edges, start int) {
	if start == len(lines)-1 {
		return // the final "\n"
	}
	end := start + 1
	for !edges.Has(end) {
		end++
	}
	w.Add(lines[start:end])
}

// Add adds one piece, which is not empty and holds no "\n".
func (w *Writer) Add(piece []uint16) {
	if len(piece) == 1 {
		w.singles[piece[0]]++
		return
	}
	partition := w.partitionOf[piece[0]]
	if chunk := w.open[partition]; len(piece) <= slack && cap(piece) >= slack && len(chunk)+1+2*slack <= cap(chunk) {
		at := len(chunk)
		chunk = chunk[:at+1+slack]
		chunk[at] = uint16(len(piece))
		*(*[slack]uint16)(chunk[at+1:]) = [slack]uint16(piece[:slack])
		w.open[partition] = w.open[partition][:at+1+len(piece)]
		return
	}
	if 1+len(piece)+2*slack > chunkUnits {
		w.setAside(partition, append(append(make([]uint16, 0, 1+len(piece)+slack), 0), piece...))
		return
	}
	chunk := w.open[partition]
	if len(chunk)+1+len(piece)+2*slack > cap(chunk) {
		if len(chunk) == 0 || w.setAside(partition, chunk) {
			chunk = w.newChunk()
		}
		chunk = chunk[:0]
	}
	w.open[partition] = append(append(chunk, uint16(len(piece))), piece...)
}

// setAside sets a chunk aside, and reports whether it stayed in memory.
func (w *Writer) setAside(partition uint16, chunk []uint16) bool {
	if size := int64(2 * cap(chunk)); size <= w.room {
		w.room -= size
		w.full[partition] = append(w.full[partition], chunk)
		return true
	}
	at, err := w.spill.write(blob.Raw(chunk))
	w.spilled[partition] = append(w.spilled[partition], at)
	if err != nil {
		w.err = err
	}
	return false
}

func (w *Writer) newChunk() []uint16 {
	if len(w.slab) == 0 {
		w.slab = make([]uint16, chunkUnits*min(slabChunks, len(w.open)))
	}
	chunk := w.slab[:0:chunkUnits]
	w.slab = w.slab[chunkUnits:]
	return chunk
}

// eachChunk visits the chunks of a partition until visit returns false.
func (c *Counter) eachChunk(partition int, buf *[]uint16, visit func(chunk []uint16) bool) error {
	for _, w := range c.Writers {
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
func (c *Counter) single(u uint16) (n int64) {
	if units.IsSurrogate(u) {
		return 0
	}
	for _, w := range c.Writers {
		n += w.singles[u]
	}
	return n
}
