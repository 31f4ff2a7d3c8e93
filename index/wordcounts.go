package index

// A stored table of words also lists each distinct word with its count,
// so that the frequencies in a whole segment need no scan.

import (
	"math/bits"

	"judou/internal/blob"
	"judou/internal/wordcount"
)

// WordCounts returns the list in a table of [WordLayer], and reads no more of it. It is nil if
// the table is nil, or has pending parts.
func WordCounts(table *blob.Blob) (*wordcount.List, error) {
	if table == nil {
		return nil, nil
	}
	data, err := blob.All[byte](table, wordsCounts)
	if len(data) == 0 {
		return nil, err
	}
	return wordcount.OpenList(data), nil
}

// packCounts returns the list for the builder's words.
func (b *WordBuilder) packCounts() []byte {
	var words wordcount.Vocabulary
	start, cell := 0, -1
	for i, x := range b.edges {
		for ; x != 0; x &= x - 1 {
			end := i<<6 + bits.TrailingZeros64(x)
			if cell >= 0 && b.cells[cell] != 0 {
				words.Add(b.text[start:end], 1)
			}
			start, cell = end, cell+1
		}
	}
	return words.Pack(true)
}
