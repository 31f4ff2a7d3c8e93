package index

import (
	"math/bits"
	"slices"

	"judou/internal/blob"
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
