package index

import (
	"maps"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/internal/blob"
	"judou/internal/units"
)

// An inverter makes the position bitmaps of a text. One pass finds the size of
// every container, which fixes its place in roaring's portable format, and a
// second puts each position straight there. Going through roaring's AddMany
// instead would more than double the time of an ingest.
type inverter struct {
	chars   []rune
	counts  []uint32
	ends    []uint32 // in bytes
	bitmaps []uint16

	next       *[1 << 16]uint32
	layouts    *[1 << 16]layout
	scratch    *[keyUnits]uint16
	containers []container // by key
	leads      []uint32    // the positions of the characters of two units
	keyEnds    []int       // where those of each key end
}

// A container is the positions of one unit among 65,536.
type container struct {
	unit uint16
	size uint32
}

// A layout is the place of one unit's bitmap, in units.
type layout struct {
	start, end uint32 // the end so far
	containers uint16
	written    uint16
	count      uint32
}

// inverters are shared, since their scratch is large, and needed only briefly.
var inverters = sync.Pool{New: func() any { return new(inverter) }}

const (
	roaringCookie  = 12346 // the portable format without run containers
	maxArraySize   = 4096  // a fuller container is a bit set
	bitsetUnits    = 4096
	containerShift = 16
	keyUnits       = 1 << containerShift
)

func (v *inverter) invert(text []uint16) {
	if v.next == nil {
		v.next, v.layouts, v.scratch = new([1 << 16]uint32), new([1 << 16]layout), new([keyUnits]uint16)
	}
	v.measure(text)
	size := v.layOut()
	v.leads = v.leads[:0]
	v.bitmaps = slices.Grow(v.bitmaps[:0], size)[:size]
	first := 0
	for key, end := range v.keyEnds {
		v.fill(key, text[key*keyUnits:min(len(text), (key+1)*keyUnits)], v.containers[first:end])
		first = end
	}
	v.addAstral(text)
}

// measure lists the containers, and leaves each unit's totals in its layout.
func (v *inverter) measure(text []uint16) {
	sizes := v.next
	clear(sizes[:])
	clear(v.layouts[:])
	v.containers, v.keyEnds = v.containers[:0], v.keyEnds[:0]
	for stretch := range slices.Chunk(text, keyUnits) {
		first := len(v.containers)
		found, n := slices.Grow(v.containers, len(stretch)+1)[:first+len(stretch)+1], first
		for _, u := range stretch {
			found[n].unit = u
			n += int((sizes[u] - 1) >> 31) // only if it is new, and with no branch
			sizes[u]++
		}
		v.containers, v.keyEnds = found[:n], append(v.keyEnds, n)
		for i := first; i < n; i++ {
			c, l := &found[i], &v.layouts[found[i].unit]
			c.size, sizes[c.unit] = sizes[c.unit], 0
			l.containers, l.count, l.end = l.containers+1, l.count+c.size, l.end+min(c.size, bitsetUnits)
		}
	}
}

// layOut gives each character of one unit its place, and returns their size in units.
func (v *inverter) layOut() (size int) {
	v.chars, v.counts, v.ends = v.chars[:0], v.counts[:0], append(v.ends[:0], 0)
	for u := range v.layouts {
		l := &v.layouts[u]
		if l.count == 0 || units.IsSurrogate(uint16(u)) {
			continue
		}
		header, content := 4+4*int(l.containers), int(l.end)
		l.start, l.end = uint32(size), uint32(size+header)
		size += header + content
		v.add(rune(u), l.count, size)
	}
	return size
}

func (v *inverter) add(r rune, count uint32, end int) {
	v.chars, v.counts, v.ends = append(v.chars, r), append(v.counts, count), append(v.ends, uint32(2*end))
}

// fill writes the containers of one key. It first sorts their positions in scratch, which stays in the cache.
func (v *inverter) fill(key int, text []uint16, containers []container) {
	out, next, scratch := v.bitmaps, v.next, v.scratch
	var at uint32
	for _, c := range containers {
		next[c.unit], at = at, at+c.size
	}
	for low, u := range text {
		at := next[u]
		scratch[uint16(at)], next[u] = uint16(low), at+1
	}
	rest := scratch[:]
	for _, c := range containers {
		lows := rest[:c.size]
		if rest = rest[c.size:]; units.IsSurrogate(c.unit) {
			for i := 0; i < len(lows) && !units.IsTrail(c.unit); i++ {
				v.leads = append(v.leads, uint32(key*keyUnits+int(lows[i])))
			}
			continue
		}
		l := &v.layouts[c.unit]
		header, offset, content := out[l.start:], 2*(l.end-l.start), out[l.end:][:min(c.size, bitsetUnits)]
		if l.written == 0 {
			header[0], header[1], header[2], header[3] = roaringCookie, 0, l.containers, 0
		}
		keys, offsets := header[4+2*int(l.written):], header[4+2*int(l.containers)+2*int(l.written):]
		keys[0], keys[1], offsets[0], offsets[1] = uint16(key), uint16(c.size-1), uint16(offset), uint16(offset>>16)
		l.written, l.end = l.written+1, l.end+uint32(len(content))
		if c.size <= maxArraySize {
			copy(content, lows)
			continue
		}
		clear(content)
		for _, low := range lows {
			content[low>>4] |= 1 << (low & 15)
		}
	}
}

// addAstral appends the bitmaps of the characters of two units, which are few.
func (v *inverter) addAstral(text []uint16) {
	astral := map[rune][]uint32{}
	for _, pos := range v.leads {
		r := units.At(text, int(pos))
		astral[r] = append(astral[r], pos)
	}
	for _, r := range slices.Sorted(maps.Keys(astral)) {
		v.bitmaps = appendBitmap(v.bitmaps, astral[r])
		v.add(r, uint32(len(astral[r])), len(v.bitmaps))
	}
}

func appendBitmap(dst []uint16, positions []uint32) []uint16 {
	bitmap, _ := roaring.BitmapOf(positions...).ToBytes() // it writes to memory, which cannot fail
	return append(dst, blob.View[uint16](bitmap)...)
}
