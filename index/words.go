package index

// The words of a segment cut its text into cells. A cell is a word, or a gap: all that
// lies between two words. One bit for each position says where a cell starts, and each
// cell has the number of a tag, which is 0 for a gap. "\n他 说话\n" is
//
//	position  0    1    2    3    4    5    6
//	text      \n   他        说   话   \n
//	edges     1    1    1    1    0    1    1     the last bit ends the last cell
//	cell      0    1    2    3         4
//	tag       0    PN   0    VV        0
//
// The numbers of the tags are stored by bit, in planes: one bitmap over the cells for their
// top bit, one for the next, and so on. A few operations thus test 64 cells for any set
// of tags. The tags of a common class share top bits that no other has, so a search
// for nouns and verbs reads only two planes of six.
//
// docs/store-format.md gives the bytes.

import (
	"cmp"
	"math/bits"
	"slices"

	"judou/internal/blob"
)

// WordLayer names the layer of a store that holds the tables of [Words].
const WordLayer = "words"

// The sections of a table of words.
const (
	wordsPending  = iota // []uint32, the parts that no model has seen
	wordsTags            // []tagRecord, by number
	wordsTagNames        // their names, end to end
	wordsRanks           // []uint32, the number of edges before each block of rankWords
	wordsEdges           // []uint64
	wordsCounts          // a wordcount.List
	wordsPlanes          // []uint64, and likewise each further plane
)

const rankWords = 4

// An Origin says where a word and its tag came from.
type Origin uint8

// The origins.
const (
	NoWord       Origin = iota // a gap, or a number that is not in use
	Gold                       // the source gave the word, and its tag if it has one
	PredictedTag               // the source gave the word, and a model its tag
	Predicted                  // a model gave both
)

// A Tag is what the words that have one number share.
type Tag struct {
	Name   string // "" if they are not tagged
	Origin Origin
	Count  int // of cells
}

type tagRecord struct {
	Count, NameEnd uint32
	Origin         Origin
	Class          uint8
	HoldsText      uint16 // of tag 0: 1 if some gap starts with anything but a break
}

// Words are all the words of a segment, gold or predicted, read in place. They are safe
// for concurrent use, and live as long as the segment's bytes.
type Words struct {
	// Tags is by number. One name may have several numbers, with different origins.
	Tags []Tag

	table   *blob.Blob
	records []tagRecord
	edges   []uint64
	ranks   []uint32
	planes  []lazy[[]uint64]
}

// Words returns the segment's words. table is that of [WordLayer]. If it is nil, they
// are the gold words alone, which the first call takes a pass over.
func (s *Segment) Words(table *blob.Blob) (w *Words, err error) {
	if table == nil {
		if table, err = s.goldWords.get(s.packGoldWords); err != nil {
			return nil, err
		}
	}
	w = &Words{table: table}
	w.Tags, err = WordTags(table)
	w.planes = make([]lazy[[]uint64], bits.Len(uint(max(1, len(w.Tags))-1)))
	return w, cmp.Or(err, blob.Load(&w.records, table, wordsTags), blob.Load(&w.ranks, table, wordsRanks), blob.Load(&w.edges, table, wordsEdges))
}

// WordTags returns the [Words.Tags] of a table, and reads no more of it.
func WordTags(table *blob.Blob) ([]Tag, error) {
	var records []tagRecord
	var text []byte
	if err := cmp.Or(blob.Load(&records, table, wordsTags), blob.Load(&text, table, wordsTagNames)); err != nil {
		return nil, err
	}
	tags, names, start := make([]Tag, len(records)), string(text), uint32(0)
	for i, r := range records {
		tags[i], start = Tag{names[start:r.NameEnd], r.Origin, int(r.Count)}, r.NameEnd
	}
	return tags, nil
}

// PendingWords returns the parts, ascending, that have only their gold words in a table.
func PendingWords(table *blob.Blob) ([]uint32, error) { return blob.All[uint32](table, wordsPending) }

// GapsHoldText reports whether some gap starts with anything but a break. If none does,
// a character tells a word from a gap, with no need of the tags.
func (w *Words) GapsHoldText() bool { return w.records[0].HoldsText != 0 }

// Edges returns a bit for each position at which a cell starts, and for the end of the text. It is read-only.
func (w *Words) Edges() []uint64 { return w.edges }

// IsEdge reports whether a cell starts at pos. Apart from the two ends of the segment,
// those are the places where a word starts or ends.
func (w *Words) IsEdge(pos int) bool { return w.edges[pos>>6]>>(pos&63)&1 != 0 }

// NextEdge returns the end of the cell that holds pos.
func (w *Words) NextEdge(pos int) int {
	i := pos >> 6
	x := w.edges[i] & (^uint64(1) << (pos & 63))
	for x == 0 {
		i++
		x = w.edges[i]
	}
	return i<<6 + bits.TrailingZeros64(x)
}

// PreviousEdge returns the start of the cell that holds pos-1.
func (w *Words) PreviousEdge(pos int) int {
	i := pos >> 6
	x := w.edges[i] & (1<<(pos&63) - 1)
	for x == 0 {
		i--
		x = w.edges[i]
	}
	return i<<6 + bits.Len64(x) - 1
}

// KeepCells keeps, in place, the positions at which a cell starts. Unless width is 0, it must have that width.
func (w *Words) KeepCells(starts []uint32, width int) []uint32 {
	if width >= 64 {
		return slices.DeleteFunc(starts, func(s uint32) bool { return !w.IsEdge(int(s)) || w.NextEdge(int(s)) != int(s)+width })
	}
	mask, want, n := uint64(2)<<width-1, uint64(1)<<width|1, 0
	for _, start := range starts { // with no branch to mispredict
		i, shift := int(start>>6), start&63
		x := w.edges[i]>>shift | w.edges[min(i+1, len(w.edges)-1)]<<1<<(63-shift)
		starts[n] = start
		n += bits.TrailingZeros64(x&mask^want) >> 6
	}
	return starts[:n]
}

// Rank returns the number of cells that start before pos. At an edge, that is the number of its cell.
func (w *Words) Rank(pos int) int {
	i := pos >> 6
	block, whole := (*[rankWords]uint64)(w.edges[i&^(rankWords-1):]), i%rankWords
	n := int(w.ranks[i/rankWords]) + bits.OnesCount64(w.edges[i]&(1<<(pos&63)-1))
	for j, x := range block[:rankWords-1] {
		n += bits.OnesCount64(x) & ((j - whole) >> 63)
	}
	return n
}

// Cells returns their number. The first and the last are gaps.
func (w *Words) Cells() int { return int(w.ranks[len(w.ranks)-1]) - 1 }

// AppendEdges appends where some cells start. It is given a bit for each cell.
func (w *Words) AppendEdges(dst []uint32, cells []uint64) []uint32 {
	i, before := 0, 0 // the word of edges that the last cell was in, and the edges before it
	for block, x := range cells {
		for ; x != 0; x &= x - 1 {
			cell := block<<6 + bits.TrailingZeros64(x)
			for n := bits.OnesCount64(w.edges[i]); before+n <= cell; n = bits.OnesCount64(w.edges[i]) {
				i, before = i+1, before+n
			}
			dst = append(dst, uint32(i<<6+nthBit(w.edges[i], cell-before)))
		}
	}
	return dst
}

const eachByte = 0x0101010101010101

// nthBit returns the place of the bit of x that has n others below it, with no branch.
func nthBit(x uint64, n int) int {
	sums := x - x>>1&(0x55*eachByte)
	sums = sums&(0x33*eachByte) + sums>>2&(0x33*eachByte)
	sums = (sums + sums>>4) & (0x0F * eachByte) * eachByte // byte i counts the bits of bytes 0 to i
	shift := 8 * bytesUpTo(sums, n)
	return shift + bytesUpTo(spread(uint8(x>>shift))*eachByte, n-int(uint8(sums<<8>>shift)))
}

// bytesUpTo returns how many bytes of x are at most n. All are below 128.
func bytesUpTo(x uint64, n int) int {
	return bits.OnesCount64((uint64(n|0x80)*eachByte - x) & (0x80 * eachByte))
}

// spread moves bit i of b to the bottom of byte i.
func spread(b uint8) uint64 {
	return (uint64(b)*eachByte&0x8040201008040201 + 0x7F*eachByte) >> 7 & eachByte
}

// AppendMarks appends the words that start from one position up to another. The Tag of each
// is a number in [Words.Tags]. It reads only that range of the planes. For a scan, some
// thousands of positions at a time keep the marks in the cache.
func (w *Words) AppendMarks(dst []Mark, from, to int) ([]Mark, error) {
	first, end := w.Rank(from), w.Rank(to)
	if first >= end {
		return dst, nil
	}
	var room [8][]byte
	planes := room[:0]
	for k := range w.planes {
		plane, err := blob.Slice[byte](w.table, wordsPlanes+k, first/8, (end+7)/8)
		if err != nil {
			return nil, err
		}
		planes = append(planes, plane)
	}
	if !w.IsEdge(from) {
		from = w.NextEdge(from)
	}
	n := len(dst)
	dst = slices.Grow(dst, end-first)[:n+end-first]
	i, start := from>>6, uint32(from)
	x := w.edges[i] & (^uint64(1) << (from & 63))
	var tags [8]uint32
	for cell := first; cell < end; cell++ {
		if cell&7 == 0 || cell == first {
			readTags(&tags, planes, cell/8-first/8)
		}
		for x == 0 {
			i++
			x = w.edges[i]
		}
		next, tag := uint32(i<<6+bits.TrailingZeros64(x)), tags[cell&7]
		dst[n], start, x = Mark{start, next, tag}, next, x&(x-1)
		n += int(-tag >> 31) // a gap is written over
	}
	return dst[:n], nil
}

// readTags gathers the numbers of eight cells from one byte of each plane.
func readTags(tags *[8]uint32, planes [][]byte, at int) {
	*tags = [8]uint32{}
	for len(planes) > 0 {
		n, x := min(8, len(planes)), uint64(0)
		for _, plane := range planes[:n] {
			x = x<<1 | spread(plane[at])
		}
		for i := range tags {
			tags[i], x = tags[i]<<(n&15)|uint32(uint8(x)), x>>8
		}
		planes = planes[n:]
	}
}
