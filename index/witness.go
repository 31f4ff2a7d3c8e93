package index

import (
	"cmp"
	"sync"

	"judou/internal/blob"
)

// Whether an occurrence of a word is a piece of a split depends only on the word
// and on the characters to its left and right. Such a pair is a witness, and a
// word's distinct witnesses answer for any set of SI characters.
//
// All witnesses would outweigh the text. But one between two marks settles its
// word: while those marks are SIs, no other can add anything. So a table sorts
// its words into tiers by how few questions need their witnesses, and leaves out
// the last. A query trusts every witness that it finds, and goes on to the next
// tier, and at last to the text, only for the words that are still undecided.
// The tier of a word can therefore cost time, but never changes an answer.

// A Tier is a part of a table of witnesses.
type Tier uint8

// The tiers. Each word of a segment belongs to one of the last four, which holds its witnesses there.
// Local lacks those that others imply, and so is complete only while [FullStop] is an SI.
const (
	Settling  Tier = iota // the few witnesses that settle their word
	Unsettled             // words that no segment settles
	Fragile               // words that are unsettled once some one mark is left out
	Local                 // other words that this segment cannot rely on itself or its predecessors to settle
	Skipped               // the rest, whose witnesses are not stored
)

// The sections of a table of witnesses. Formats 1 and 2 had their witnesses in the first five.
const (
	sectionSmallCounts = 5 + iota // []countStep
	sectionLargeCounts            // []largeCount
	sectionSkipped                // WordSet
	sectionDeferred               // WordSet, the words from Fragile on
	sectionWide                   // []Witness
	sectionTiers                  // for each, its short lists and then its long ones: []listStep and []Pair
)

// A word with more than longestShortList witnesses is common, and soon decided. Its lists
// lie apart, so that a question about the others need not check their pages.
const (
	longestShortList = 16
	sectionsInTier   = 4
)

// A Witness is a word with the characters on either side of one occurrence.
type Witness struct {
	Word        uint32
	Left, Right rune
}

// A Pair is the neighbours of a witness, if both are in the basic plane.
type Pair struct{ Left, Right uint16 }

// A listStep moves on by some words, and gives the one that it reaches the next Count pairs.
type listStep struct{ Step, Count uint8 }

// A List says that pairs[Start:End] are witnesses of a word. A word may have several.
type List struct{ Word, Start, End uint32 }

// Witnesses are those of one lexicon in one segment, read in place.
type Witnesses struct {
	// Deferred holds the segment's words whose tier is Fragile or later.
	Deferred WordSet
	// Wide holds the witnesses with a neighbour beyond the basic plane, of every tier.
	Wide []Witness

	table *blob.Blob
}

// OpenWitnesses returns nil if there is no table, or if it is of format 1 or 2.
func OpenWitnesses(table *blob.Blob) (*Witnesses, error) {
	if table == nil {
		return nil, nil
	}
	t := &Witnesses{table: table}
	err := cmp.Or(blob.Load(&t.Deferred, table, sectionDeferred), blob.Load(&t.Wide, table, sectionWide))
	if err != nil || len(t.Deferred) == 0 {
		return nil, err
	}
	return t, nil
}

// Skipped returns the segment's words of that tier.
func (t *Witnesses) Skipped() (WordSet, error) { return blob.All[uint64](t.table, sectionSkipped) }

// Read visits the lists of the wanted words in a stored tier, some at a time. It
// touches only the pages that hold them, but for gaps of less than a page.
func (t *Witnesses) Read(tier Tier, wanted WordSet, visit func(lists []List, pairs []Pair)) error {
	section := sectionTiers + sectionsInTier*int(tier)
	return cmp.Or(readLists(t.table, section, wanted, visit), readLists(t.table, section+2, wanted, visit))
}

var listPool = sync.Pool{New: func() any { return new([256]List) }}

// readLists reads the steps in a section, and the pairs in the next.
func readLists(table *blob.Blob, section int, wanted WordSet, visit func(lists []List, pairs []Pair)) error {
	const pairsInPage = 1024
	steps, err := blob.All[listStep](table, section)
	buffer := listPool.Get().(*[256]List)
	defer listPool.Put(buffer)
	for last := (List{}); len(steps) > 0 && err == nil; {
		n := min(len(steps), len(buffer))
		lists := keepWanted(buffer, steps[:n], wanted, &last)
		steps = steps[n:]
		for len(lists) > 0 && err == nil {
			n, base := 0, lists[0].Start
			for end := base; n < len(lists) && lists[n].Start-end < pairsInPage; n++ {
				end = lists[n].End
				lists[n].Start, lists[n].End = lists[n].Start-base, end-base
			}
			var pairs []Pair
			if pairs, err = blob.Slice[Pair](table, section+1, int(base), int(base+lists[n-1].End)); err == nil {
				visit(lists[:n], pairs)
			}
			lists = lists[n:]
		}
	}
	return err
}

// keepWanted decodes the steps that follow the last list, with no branch to mispredict.
func keepWanted(buffer *[256]List, steps []listStep, wanted WordSet, last *List) []List {
	n, w, end := 0, last.Word, last.End
	for _, s := range steps {
		if w += uint32(s.Step); int(w>>6) >= len(wanted) { // none that follows is wanted
			break
		}
		buffer[uint8(n)] = List{w, end, end + uint32(s.Count)}
		end += uint32(s.Count)
		n += int(wanted[w>>6] >> (w & 63) & ((uint64(s.Count) + 0xFF) >> 8))
	}
	last.Word, last.End = w, end
	return buffer[:n]
}

// Each is like [Witnesses.Read], for one witness at a time.
func (t *Witnesses) Each(tier Tier, wanted WordSet, visit func(Witness)) error {
	return t.Read(tier, wanted, func(lists []List, pairs []Pair) {
		for _, list := range lists {
			for _, p := range pairs[list.Start:list.End] {
				visit(Witness{list.Word, rune(p.Left), rune(p.Right)})
			}
		}
	})
}

// A listWriter makes the two sections that readLists reads.
type listWriter struct {
	steps []listStep
	pairs []Pair
	word  int
}

// add appends the pairs of a word, which is no earlier than the last.
func (t *listWriter) add(w int, pairs ...Pair) {
	t.pairs = append(t.pairs, pairs...)
	for ; len(pairs) > 0 && w-t.word > 0xFF; t.word += 0xFF {
		t.steps = append(t.steps, listStep{Step: 0xFF})
	}
	for n := len(pairs); n > 0; n -= 0xFF {
		t.steps, t.word = append(t.steps, listStep{uint8(w - t.word), uint8(min(n, 0xFF))}), w
	}
}
