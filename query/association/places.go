package association

import (
	"math/bits"
	"slices"

	"judou/index"
	"judou/internal/char"
	"judou/internal/units"
	"judou/query/search"
	"judou/store"
)

// A word counts in a window only if all of it fits, so a long word has fewer
// chances than a character: five characters have two places for a word of four.
// Its expected count must therefore come from places too, in the windows and in the
// whole text alike. A run of n characters between two edges has n − length + 1
// places, or none. The edges are breaks, the ends of windows, and hits.

// runs[n] is the number of runs of n characters. The last also counts all longer ones.
type runs [index.MaxWordLength + 1]int64

func (r *runs) add(chars int) { r[min(chars, len(r)-1)]++ }

// lostPlaces returns, for each length of word, how many fewer places than characters the runs have.
func lostPlaces(all []runs) (lost runs) {
	var longer int64 // runs with length − 1 characters or more
	for n := len(lost) - 1; n >= 1; n-- {
		for i := range all {
			longer += all[i][n]
		}
		if n+1 < len(lost) {
			lost[n+1] = longer
		}
	}
	for length := 1; length < len(lost); length++ {
		lost[length] += lost[length-1]
	}
	return lost
}

// breaksIn returns the kinds of break that a store holds.
func breaksIn(snapshot *store.Snapshot) (breaks []rune, err error) {
	tally, err := snapshot.Tally()
	for c := range char.Breaks() {
		if tally.Freq.Of(c) > 0 {
			breaks = append(breaks, c)
		}
	}
	return breaks, err
}

// addText adds the runs of some lines.
func (r *runs) addText(lines []uint16) {
	start := 0
	for i, u := range lines {
		if !units.IsSurrogate(u) && char.ClassOf(rune(u)) == char.Break {
			r.add(units.Count(lines[start:i]))
			start = i + 1
		}
	}
}

// addSearched adds the runs of the text that was searched for some hits. It reads
// only bitmaps. edges is scratch memory, which it returns.
func (r *runs) addSearched(segment *index.Segment, length int, breaks []rune, hits *search.Hits, edges []uint64) ([]uint64, error) {
	edges = slices.Grow(edges[:0], length/64+1)[:length/64+1]
	clear(edges)
	for _, c := range breaks {
		postings, err := segment.Postings(c)
		if err != nil {
			return nil, err
		}
		postings.SetBits(edges)
	}
	for i, start := range hits.Starts {
		for pos := int(start); pos < hits.End(i); pos++ {
			edges[pos>>6] |= 1 << (pos & 63)
		}
	}
	astral, err := segment.Astral()
	for _, st := range hits.Searched {
		start := st.Start
		for i := st.Start >> 6; i <= (st.End-1)>>6; i++ {
			for x := edges[i]; x != 0; x &= x - 1 {
				end := i<<6 + bits.TrailingZeros64(x)
				if end < start || end >= st.End {
					continue
				}
				chars := end - start
				for ; len(astral) > 0 && int(astral[0]) < end; astral = astral[1:] {
					if int(astral[0]) >= start {
						chars--
					}
				}
				r.add(chars)
				start = end + 1
			}
		}
	}
	return edges, err
}
