package index

import (
	"math"

	"judou/internal/blob"
)

// A table of witnesses also says how often each word occurs in its segment, so
// that an association score needs no scan for a word's overall frequency.

// A countStep moves on by some words, and gives the count of the one that it reaches.
type countStep struct{ Step, Count uint8 }

// A largeCount is one that a countStep cannot hold.
type largeCount struct{ Word, Count uint32 }

// packCounts returns the two sections. The first is never empty, unlike in format version 1.
func packCounts(counts []uint32) [][]byte {
	small, large, at := []countStep{{}}, []largeCount{}, 0
	for w, n := range counts {
		if n > math.MaxUint8 {
			large = append(large, largeCount{uint32(w), n})
		} else if n > 0 {
			for ; w-at > math.MaxUint8; at += math.MaxUint8 {
				small = append(small, countStep{Step: math.MaxUint8})
			}
			small, at = append(small, countStep{uint8(w - at), uint8(n)}), w
		}
	}
	return [][]byte{blob.Raw(small), blob.Raw(large)}
}

// HasWordCounts reports whether a table of witnesses has the counts of its words.
func HasWordCounts(table *blob.Blob) (bool, error) {
	size, err := table.SectionSize(sectionSmallCounts)
	return size > 0, err
}

// AddWordCounts adds how often each word occurs in a table's segment to totals.
func AddWordCounts(totals []int64, table *blob.Blob) error {
	small, err := blob.All[countStep](table, sectionSmallCounts)
	if err != nil {
		return err
	}
	w := 0
	for _, c := range small {
		w += int(c.Step)
		totals[w] += int64(c.Count)
	}
	large, err := blob.All[largeCount](table, sectionLargeCounts)
	for _, c := range large {
		totals[c.Word] += int64(c.Count)
	}
	return err
}
