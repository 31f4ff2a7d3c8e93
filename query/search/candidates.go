package search

import (
	"encoding/binary"
	"slices"

	"judou/index"
	"judou/internal/blob"
)

// drive returns the starts that satisfy a clue, in the memory of starts.
func (f *finder) drive(c *clue, starts []uint32) ([]uint32, error) {
	starts = starts[:0]
	all, total, err := f.reader.Postings(c.chars...)
	if total == 0 {
		return starts, err
	}
	for _, postings := range all {
		starts = postings.AppendTo(starts)
	}
	if len(all) == 1 && c.offset.min == c.offset.max {
		if shift := uint32(c.offset.min); shift > 0 {
			for i := range starts {
				starts[i] -= min(shift, starts[i]) // 0 is in no stretch
			}
		}
		return starts, nil
	}
	f.bits = f.bits.cleared(f.reader.Len())
	for _, pos := range starts {
		f.bits.setRange(int(pos)-c.offset.max, int(pos)-c.offset.min)
	}
	return f.bits.appendTo(starts[:0]), nil
}

// filter keeps the starts that satisfy a clue.
func (f *finder) filter(c *clue, starts []uint32) ([]uint32, error) {
	if len(c.chars) == 1 && c.offset.min == c.offset.max {
		return f.reader.Keep(starts, c.chars[0], c.offset.min)
	}
	all, total, err := f.reader.Postings(c.chars...)
	if total == 0 {
		return starts[:0], err
	}
	// A search costs about as much as setting 32 bits, or clearing 2,048.
	if c.offset.max == far || 32*len(starts)*len(all) < total+f.reader.Len()/64 {
		return f.filterBySearch(all, c.offset, starts)
	}
	f.bits = f.bits.cleared(f.reader.Len() + c.offset.min)
	for _, postings := range all {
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

func (f *finder) filterBySearch(all []index.Postings, offset extent, starts []uint32) (kept []uint32, err error) {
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
			for _, postings := range all {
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
	astral, err := f.reader.Astral()
	if err == nil {
		err = f.showAll()
	}
	if err != nil {
		return nil, err
	}
	f.bits = f.bits.cleared(f.reader.Len())
	text, done := blob.Raw(f.text), 0
	for ; done+e.second+64 <= len(f.text); done += 64 {
		f.bits[done/64] = equalUnits((*[128]byte)(text[2*(done+e.first):]), (*[128]byte)(text[2*(done+e.second):]))
	}
	f.bits.setRange(done, f.reader.Len()-1)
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
