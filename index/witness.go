package index

import "judou/internal/blob"

// Whether an occurrence of a word is a piece of a split depends only on the word
// and on the characters to its left and right. Such a pair is a witness, and a
// word's distinct witnesses answer for any set of SI characters.
//
// All witnesses would outweigh the text. But once a word is seen between two
// default SIs, no other occurrence can add anything under the default classes:
// the word is settled. A segment keeps that one witness, and other segments may
// skip the word altogether. Both mark it incomplete. What remains is the rare
// words, with few witnesses each. A query trusts every witness that it finds,
// and scans the text only for an incomplete word that is still in doubt, so
// skipping can cost time but never changes an answer.

// The sections of a table of witnesses.
const (
	sectionIncomplete  = iota // WordSet
	sectionSteps              // []uint8
	sectionPairs              // []Pair
	sectionWide               // []Witness
	sectionSettled            // []uint32, the words that this segment settles
	sectionSmallCounts        // []countStep
	sectionLargeCounts        // []largeCount
)

// A Witness is a word with the characters on either side of one occurrence.
type Witness struct {
	Word        uint32
	Left, Right rune
}

// A Pair is the neighbours of a witness in its short form.
type Pair struct{ Left, Right uint16 }

// Filler is the unit in a [Pair] that only carries a step, and is no witness.
const Filler = 0xD800

// Witnesses are those of one lexicon in one segment.
type Witnesses struct {
	// Incomplete holds the words that may have more witnesses than are listed.
	Incomplete WordSet
	// Pairs[i] belongs to the word whose number is the sum of Steps[:i+1].
	Steps []uint8
	Pairs []Pair
	// Wide holds the witnesses with a neighbour beyond the basic plane, and
	// those of words that start or end with a character that can form a run.
	Wide []Witness
}

// OpenWitnesses reads a table in place.
func OpenWitnesses(b *blob.Blob) (t Witnesses, err error) {
	if t.Incomplete, err = blob.All[uint64](b, sectionIncomplete); err != nil {
		return t, err
	}
	if t.Steps, err = blob.All[uint8](b, sectionSteps); err != nil {
		return t, err
	}
	if t.Pairs, err = blob.All[Pair](b, sectionPairs); err != nil {
		return t, err
	}
	t.Wide, err = blob.All[Witness](b, sectionWide)
	return t, err
}

// OpenSettled reads only which words a table settles, and which it leaves incomplete.
func OpenSettled(b *blob.Blob) (settled []uint32, incomplete WordSet, err error) {
	if settled, err = blob.All[uint32](b, sectionSettled); err == nil {
		incomplete, err = blob.All[uint64](b, sectionIncomplete)
	}
	return settled, incomplete, err
}
