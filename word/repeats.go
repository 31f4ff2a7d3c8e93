package word

import (
	"context"
	"math/bits"
)

// This file finds the strings that recur in raw text, and the statistics that adapt.go weighs.

// A gram counts the occurrences of one string.
type gram struct {
	at, count      int32 // where it first occurs, and how often
	prefix, suffix int32 // the grams that lack its last symbol and its first
	// For the left and right sides: how often a symbol of a word is there, and how many
	// pairs of occurrences have the same one.
	joined [2]int32
	same   [2]int64
}

// findRepeats returns the strings of text that may be words, and all common pairs.
// It counts each length in turn, and only where both shorter strings repeat.
func findRepeats(ctx context.Context, text []symbol) (repeats []repeat, err error) {
	grams := make([][]gram, longestRepeat+2) // by length; gram 0 is none
	grams[1] = make([]gram, 1<<16)
	ids := make([]int32, len(text)+1)
	for i, s := range text {
		if s.kind < kindMark {
			ids[i] = int32(s.code)
			grams[1][s.code].count++
		}
	}
	index := map[uint64]int32{}
	for n := 2; n < len(grams); n++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(index)
		shorter, list := grams[n-1], []gram{{}}
		for i := range text {
			prefix, suffix := ids[i], ids[i+1]
			ids[i] = 0
			if prefix == 0 && suffix == 0 {
				continue
			}
			shorter[prefix].joined[1] += int32(bit(i+n-1 < len(text) && text[i+n-1].kind < kindMark))
			shorter[suffix].joined[0] += int32(bit(text[i].kind < kindMark))
			if shorter[prefix].count < 2 || shorter[suffix].count < 2 {
				continue
			}
			id := index[uint64(prefix)<<32|uint64(suffix)]
			if id == 0 {
				id = int32(len(list))
				index[uint64(prefix)<<32|uint64(suffix)] = id
				list = append(list, gram{at: int32(i), prefix: prefix, suffix: suffix})
			}
			ids[i] = id
			list[id].count++
		}
		for _, g := range list {
			pairs := int64(g.count) * int64(g.count-1)
			shorter[g.prefix].same[1] += pairs
			shorter[g.suffix].same[0] += pairs
		}
		grams[n] = list
	}
	for n := 2; n <= longestRepeat; n++ {
		for _, g := range grams[n] {
			if g.count >= fewestRepeats && (n == 2 || min(g.variety(0), g.variety(1)) > 1) {
				repeats = append(repeats, repeat{text[g.at:][:n], g.statistics(grams[:n], int64(len(text)))})
			}
		}
	}
	return repeats, nil
}

// level returns the number of limits that a/b, in sixteenths, reaches.
func level(a, b int64, limits ...int64) (n uint8) {
	for _, limit := range limits {
		n += uint8(bit(a*16 >= b*limit))
	}
	return n
}

// variety says, from 0 to 7, how unlikely two occurrences are to have the same
// neighbour on one side. Marks all count as different.
func (g *gram) variety(side int) uint8 {
	return level(int64(g.count)*int64(g.count-1)+2, g.same[side]+2, 18, 26, 40, 64, 128, 256, 640)
}

// statistics describes a gram by pairs of measures from 0 to 7.
func (g *gram) statistics(shorter [][]gram, total int64) [statistics]uint8 {
	n, count := len(shorter), int64(g.count)
	// heads and tails hold the counts of its starts and ends, by length.
	var heads, tails [longestRepeat]int64
	head, tail := g, g
	for length := n - 1; length > 0; length-- {
		head, tail = &shorter[length][head.prefix], &shorter[length][tail.suffix]
		heads[length], tails[length] = int64(head.count), int64(tail.count)
	}
	chance := int64(0)
	for length := 1; length < n; length++ {
		chance = max(chance, heads[length]*tails[n-length])
	}
	var (
		information = level(count*total, chance, 16, 48, 128, 400, 1200, 4000, 16000)
		often       = level(count, 16, 4, 6, 10, 20, 50, 150, 500)
		rate        = uint8(min(max(bits.Len64(uint64(count<<20/total))-4, 0), 7))
		left, right = g.variety(0), g.variety(1)
	)
	share := func(part, whole int64) uint8 { return level(part*16, whole, 1, 4, 12, 32, 64, 128, 220) }
	return [...]uint8{
		left<<3 | often,
		right<<3 | often,
		min(left, right)<<3 | information,
		share(count, heads[n-1])<<3 | share(count, tails[n-1]),
		share(count-int64(g.joined[0]), count)<<3 | share(count-int64(g.joined[1]), count),
		min(left, right)<<3 | rate,
	}
}
