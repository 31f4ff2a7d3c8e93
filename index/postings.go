package index

import (
	"maps"
	"math/bits"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/internal/blob"
	"judou/internal/units"
)

// Postings are the positions of one character, read straight from the bitmap
// that the inverter wrote. A search opens hundreds of them, and this takes no
// allocation. The zero value is empty.
//
//	units  0-1 cookie, 2-3 number of containers, then for each container its key
//	       and size - 1, then for each its offset in bytes, then the containers
type Postings struct {
	data       []uint16
	containers int
}

// Postings returns the positions of a folded character.
func (s *Segment) Postings(r rune) (Postings, error) {
	data, err := s.bitmapOf(r)
	return postingsOf(data), err
}

func postingsOf(bitmap []byte) (p Postings) {
	if len(bitmap) > 0 {
		p.data = blob.View[uint16](bitmap)
		p.containers = p.uint32At(2)
	}
	return p
}

func (s *Segment) bitmapOf(r rune) ([]byte, error) {
	chars, err := blob.All[rune](s.blob, sectionChars)
	i, found := slices.BinarySearch(chars, r)
	if !found {
		return nil, err
	}
	ends, err := blob.Slice[uint32](s.blob, sectionBitmapEnds, i, i+2)
	if err != nil {
		return nil, err
	}
	return blob.Slice[byte](s.blob, sectionBitmaps, int(ends[0]), int(ends[1]))
}

func (p Postings) uint32At(i int) int { return int(p.data[i]) | int(p.data[i+1])<<16 }
func (p Postings) base(c int) int     { return int(p.data[4+2*c]) << containerShift }
func (p Postings) size(c int) int     { return int(p.data[5+2*c]) + 1 }

// container returns the low halves of positions or, if there are many, their bit set.
func (p Postings) container(c int) (content []uint16, isBitset bool) {
	at, size := p.uint32At(4+2*p.containers+2*c)/2, p.size(c)
	return p.data[at : at+min(size, bitsetUnits)], size > maxArraySize
}

// Len returns the number of positions.
func (p Postings) Len() (n int) {
	for c := range p.containers {
		n += p.size(c)
	}
	return n
}

// AppendTo appends the positions in ascending order.
func (p Postings) AppendTo(dst []uint32) []uint32 {
	dst = slices.Grow(dst, p.Len())
	for c := range p.containers {
		content, isBitset := p.container(c)
		base, out := uint32(p.base(c)), dst[len(dst):len(dst)+p.size(c)]
		dst = dst[:len(dst)+len(out)]
		if !isBitset {
			for i, low := range content[:len(out)] {
				out[i] = base | uint32(low)
			}
			continue
		}
		for i, n := 0, 0; i < len(content); i += 4 {
			for x := bitsetWord(content, i); x != 0; x &= x - 1 {
				out[n] = base + uint32(16*i+bits.TrailingZeros64(x))
				n++
			}
		}
	}
	return dst
}

func bitsetWord(content []uint16, i int) uint64 {
	u := content[i : i+4]
	return uint64(u[0]) | uint64(u[1])<<16 | uint64(u[2])<<32 | uint64(u[3])<<48
}

// SetBits sets the bit of each position in a set that covers the segment.
func (p Postings) SetBits(set []uint64) {
	for c := range p.containers {
		content, isBitset := p.container(c)
		words := set[p.base(c)/64:]
		if isBitset {
			for i := range min(len(words), bitsetUnits/4) {
				words[i] |= bitsetWord(content, 4*i)
			}
			continue
		}
		for _, low := range content {
			words[low>>6] |= 1 << (low & 63)
		}
	}
}

// containerBits has a bit for each position of a container.
type containerBits [1 << containerShift / 64]uint64

// keep keeps, in place, the ascending starts that have a position at an offset from them.
func (p Postings) keep(starts []uint32, offset int, scratch *containerBits) []uint32 {
	kept, rest := 0, starts
	for c := 0; c < p.containers && len(rest) > 0; c++ {
		base := p.base(c) - offset
		for len(rest) > 0 && int(rest[0]) < base {
			rest = rest[1:]
		}
		content, isBitset := p.container(c)
		const searchCost = 24 // in bits that could be set instead
		if few := len(content) / searchCost; !isBitset && (few >= len(rest) || int(rest[few])-base >= 1<<containerShift) {
			for ; len(rest) > 0 && int(rest[0])-base < 1<<containerShift; rest = rest[1:] {
				if i := lowerBound(content, int(rest[0])-base); i < len(content) && int(content[i]) == int(rest[0])-base {
					starts[kept] = rest[0]
					kept++
				}
			}
			continue
		}
		if isBitset {
			copy(blob.Raw(scratch[:]), blob.Raw(content))
		} else {
			clear(scratch[:])
			for _, low := range content {
				scratch[low>>6] |= 1 << (low & 63)
			}
		}
		i := 0
		for ; i < len(rest) && int(rest[i])-base < 1<<containerShift; i++ {
			low := uint16(int(rest[i]) - base)
			starts[kept] = rest[i]
			kept += int(scratch[low>>6] >> (low & 63) & 1)
		}
		rest = rest[i:]
	}
	return starts[:kept]
}

// NoPosition is greater than any position.
const NoPosition = 1<<31 - 1

// Next returns the first position from pos on, or [NoPosition].
func (p Postings) Next(pos int) int {
	// Keys ascend from 0, so the container is at its key or before.
	c := min(pos>>containerShift, p.containers)
	for c > 0 && p.base(c-1)>>containerShift >= pos>>containerShift {
		c--
	}
	for ; c < p.containers; c++ {
		content, isBitset := p.container(c)
		low := max(0, pos-p.base(c))
		if !isBitset {
			if i := lowerBound(content, low); i < len(content) {
				return p.base(c) + int(content[i])
			}
			continue
		}
		for i, skip := low>>4, low&15; i < len(content); i, skip = i+1, 0 {
			if x := content[i] >> skip << skip; x != 0 {
				return p.base(c) + 16*i + bits.TrailingZeros16(x)
			}
		}
	}
	return NoPosition
}

// Rank returns the number of positions before pos.
func (p Postings) Rank(pos int) (n int) {
	c := 0
	for ; c < p.containers && p.base(c)+1<<containerShift <= pos; c++ {
		n += p.size(c)
	}
	if c == p.containers || p.base(c) >= pos {
		return n
	}
	content, isBitset := p.container(c)
	low := pos - p.base(c)
	if !isBitset {
		return n + lowerBound(content, low)
	}
	for i := range low / 64 {
		n += bits.OnesCount64(bitsetWord(content, 4*i))
	}
	return n + bits.OnesCount64(bitsetWord(content, low/64*4)&(1<<(low%64)-1))
}

// previous returns the last position before pos, or -1.
func (p Postings) previous(pos int) int {
	for c := min(pos>>containerShift, p.containers-1); c >= 0; c-- {
		content, isBitset := p.container(c)
		low := min(pos-p.base(c), 1<<containerShift)
		if !isBitset {
			if i := lowerBound(content, low); i > 0 {
				return p.base(c) + int(content[i-1])
			}
			continue
		}
		for low--; low >= 0; low-- {
			if content[low>>4]>>(low&15)&1 != 0 {
				return p.base(c) + low
			}
		}
	}
	return -1
}

// lowerBound returns how many of a container's values are less than target. The
// values are spread about evenly, so a guess lands within a cache line or two,
// where a binary search would wait for several.
func lowerBound(sorted []uint16, target int) int {
	from := min(len(sorted), max(0, target)*len(sorted)>>containerShift)
	to := from
	for step := 16; from > 0 && int(sorted[from-1]) >= target; step *= 2 {
		from, to = max(0, from-step), from
	}
	for step := 16; to < len(sorted) && int(sorted[to]) < target; step *= 2 {
		from, to = to, min(len(sorted), to+step)
	}
	for n := to - from + 1; n > 1; n -= n / 2 { // no branch to mispredict
		from += n / 2 & ((int(sorted[from+n/2-1]) - target) >> 31)
	}
	return from
}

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
