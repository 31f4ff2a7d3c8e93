package index

import (
	"maps"
	"slices"
	"sync"

	"judou/internal/units"
)

// An inverter makes the position bitmaps of a text. A counting sort groups the
// positions by character, already ascending, and each group is written straight
// in roaring's portable format. Going through roaring's AddMany instead would
// more than double the time of an ingest.
type inverter struct {
	chars   []rune
	counts  []uint32
	ends    []uint32 // in bytes
	bitmaps []uint16

	next      *[1 << 16]uint32
	positions []uint32
	cuts      []int
}

// inverters are shared, since their scratch is larger than a builder, and needed only briefly.
var inverters = sync.Pool{New: func() any { return new(inverter) }}

const (
	roaringCookie  = 12346 // the portable format without run containers
	maxArraySize   = 4096  // a fuller container is a bit set
	bitsetUnits    = 4096
	containerShift = 16
)

func (v *inverter) invert(text []uint16) {
	if v.next == nil {
		v.next = new([1 << 16]uint32)
	}
	next := v.next
	clear(next[:])
	for _, u := range text {
		next[u]++
	}
	var sum uint32
	for u, n := range next {
		next[u], sum = sum, sum+n
	}
	v.positions = slices.Grow(v.positions[:0], len(text))[:len(text)]
	positions := v.positions
	for pos, u := range text {
		positions[next[u]] = uint32(pos)
		next[u]++
	}

	v.chars, v.counts, v.ends = v.chars[:0], v.counts[:0], append(v.ends[:0], 0)
	v.bitmaps = slices.Grow(v.bitmaps[:0], len(text)+len(text)/4)
	astral := map[rune][]uint32{}
	var from uint32
	for u, to := range next {
		group := positions[from:to]
		from = to
		switch {
		case len(group) == 0 || units.IsTrail(uint16(u)):
		case units.IsSurrogate(uint16(u)):
			for _, pos := range group {
				r := units.At(text, int(pos))
				astral[r] = append(astral[r], pos)
			}
		default:
			v.appendBitmap(rune(u), group)
		}
	}
	for _, r := range slices.Sorted(maps.Keys(astral)) {
		v.appendBitmap(r, astral[r])
	}
}

func (v *inverter) appendBitmap(r rune, positions []uint32) {
	// Find where each container starts, without a branch: most are tiny.
	cuts := slices.Grow(v.cuts[:0], int(positions[len(positions)-1]>>containerShift)+3)
	cuts = cuts[:cap(cuts)]
	containers, key := 0, ^uint32(0)
	for i, pos := range positions {
		cuts[containers] = i
		step := 0
		if pos>>containerShift != key {
			step = 1
		}
		containers += step
		key = pos >> containerShift
	}
	cuts[containers] = len(positions)
	v.cuts = cuts

	start, header := len(v.bitmaps), 4+4*containers
	v.bitmaps = slices.Grow(v.bitmaps, header+len(positions))
	out := v.bitmaps[start : start+header+len(positions)]
	out[0], out[1], out[2], out[3] = roaringCookie, 0, uint16(containers), uint16(containers>>16)
	at := header
	for c := range containers {
		group := positions[cuts[c]:cuts[c+1]]
		out[4+2*c], out[5+2*c] = uint16(group[0]>>containerShift), uint16(len(group)-1)
		out[4+2*containers+2*c], out[5+2*containers+2*c] = uint16(2*at), uint16(2*at>>16)
		if len(group) <= maxArraySize {
			array := out[at:][:len(group)]
			for i, pos := range group {
				array[i] = uint16(pos)
			}
			at += len(group)
			continue
		}
		bitset := out[at:][:bitsetUnits]
		clear(bitset)
		for _, pos := range group {
			bitset[uint16(pos)>>4] |= 1 << (pos & 15)
		}
		at += bitsetUnits
	}
	v.bitmaps = v.bitmaps[:start+at]
	v.chars = append(v.chars, r)
	v.counts = append(v.counts, uint32(len(positions)))
	v.ends = append(v.ends, uint32(2*len(v.bitmaps)))
}
