package search

import (
	"encoding/binary"
	"slices"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/units"
)

// open loads the bitmaps of a clue, and returns their number of positions.
func (f *finder) open(c *clue) (total int, err error) {
	f.recycle()
	f.postings = f.postings[:0]
	for _, r := range c.chars {
		postings, err := f.segment.Postings(r)
		if err != nil {
			return 0, err
		}
		if n := postings.Len(); n > 0 {
			f.postings, total = append(f.postings, postings), total+n
		}
	}
	return total, nil
}

// drive returns the starts that satisfy a clue, in the memory of starts.
func (f *finder) drive(c *clue, starts []uint32) ([]uint32, error) {
	total, err := f.open(c)
	if starts = starts[:0]; total == 0 {
		return starts, err
	}
	for _, postings := range f.postings {
		starts = postings.AppendTo(starts)
	}
	if len(f.postings) == 1 && c.offset.min == c.offset.max {
		if shift := uint32(c.offset.min); shift > 0 {
			for i := range starts {
				starts[i] -= min(shift, starts[i]) // 0 is in no stretch
			}
		}
		return starts, nil
	}
	f.bits = f.bits.cleared(f.length)
	for _, pos := range starts {
		f.bits.setRange(int(pos)-c.offset.max, int(pos)-c.offset.min)
	}
	return f.bits.appendTo(starts[:0]), nil
}

// filter keeps the starts that satisfy a clue.
func (f *finder) filter(c *clue, starts []uint32) ([]uint32, error) {
	if len(c.chars) == 1 && units.Width(c.chars[0]) == 1 && c.offset.min == c.offset.max && f.mapped.Busy() {
		return f.filterByText(uint16(c.chars[0]), c.offset.min, starts)
	}
	total, err := f.open(c)
	if total == 0 {
		return starts[:0], err
	}
	if len(f.postings) == 1 && c.offset.min == c.offset.max {
		return f.postings[0].Keep(starts, c.offset.min, &f.container), nil
	}
	// A search costs about as much as setting 32 bits, or clearing 2,048.
	if c.offset.max == far || 32*len(starts)*len(f.postings) < total+f.length/64 {
		return f.filterBySearch(c.offset, starts)
	}
	f.bits = f.bits.cleared(f.length + c.offset.min)
	for _, postings := range f.postings {
		postings.SetBits(f.bits)
	}
	set, n := f.bits, 0
	if c.offset.min != c.offset.max {
		return slices.DeleteFunc(starts, func(start uint32) bool { return !set.anyIn(int(start)+c.offset.min, int(start)+c.offset.max) }), nil
	}
	for _, start := range starts {
		pos := start + uint32(c.offset.min)
		starts[n] = start
		n += int(set[pos>>6] >> (pos & 63) & 1)
	}
	return starts[:n], nil
}

// filterByText has no branch, so its loads do not wait for one another.
func (f *finder) filterByText(u uint16, offset int, starts []uint32) ([]uint32, error) {
	if err := f.showAll(); err != nil {
		return nil, err
	}
	text, n := f.text, 0
	for _, start := range starts {
		starts[n] = start
		n += int((uint32(text[min(int(start)+offset, len(text)-1)]^u) - 1) >> 31)
	}
	return starts[:n], nil
}

func (f *finder) filterBySearch(offset extent, starts []uint32) (kept []uint32, err error) {
	var lineEnds index.Postings
	if offset.max == far {
		if lineEnds, err = f.segment.Postings('\n'); err != nil {
			return nil, err
		}
	}
	kept, next := starts[:0], -1
	for _, start := range starts {
		if first := int(start) + offset.min; next < first {
			next = index.NoPosition
			for _, postings := range f.postings {
				next = min(next, postings.Next(first))
			}
		}
		if next == index.NoPosition {
			break
		}
		if offset.max < far && next <= int(start)+offset.max || offset.max == far && next < lineEnds.Next(int(start)) {
			kept = append(kept, start)
		}
	}
	return kept, nil
}

// echoes returns the starts that may satisfy an echo. It compares four units at a
// time, as if each were a character, and then adds the starts where that is not so.
func (f *finder) echoes(e echo, starts []uint32) ([]uint32, error) {
	astral, err := f.segment.Astral()
	if err == nil {
		err = f.showAll()
	}
	if err != nil {
		return nil, err
	}
	f.bits = f.bits.cleared(f.length)
	text, done := blob.Raw(f.text), 0
	for ; done+e.second+64 <= f.length; done += 64 {
		f.bits[done/64] = equalUnits((*[128]byte)(text[2*(done+e.first):]), (*[128]byte)(text[2*(done+e.second):]))
	}
	f.bits.setRange(done, f.length-1)
	for _, pos := range astral {
		f.bits.setRange(int(pos)-e.second, int(pos))
	}
	return f.bits.appendTo(starts[:0]), nil
}

// equalUnits returns a bit for each of 64 units that a and b share.
func equalUnits(a, b *[128]byte) uint64 {
	// Multiplying by gather moves the top bit of each unit into the top four bits.
	const low, gather = 0x7FFF7FFF7FFF7FFF, 1<<45 | 1<<30 | 1<<15 | 1
	var equal uint64
	for i := 0; i <= 128-16; i += 16 {
		x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:])
		y := binary.LittleEndian.Uint64(a[i+8:]) ^ binary.LittleEndian.Uint64(b[i+8:])
		equal = equal>>8 | ^(x&low+low|x|low)*gather>>60<<56 | ^(y&low+low|y|low)*gather>>60<<60
	}
	return equal
}
