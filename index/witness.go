package index

import (
	"slices"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/units"
)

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
	sectionIncomplete = iota // WordSet
	sectionSteps             // []uint8
	sectionPairs             // []Pair
	sectionWide              // []Witness
	sectionSettled           // []uint32, the words that this segment settles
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

// defaultEdge reports whether the default SI classes cut between two characters.
func defaultEdge(left, right rune) bool {
	if run := char.RunOf(left); run != char.NoRun && run == char.RunOf(right) {
		return false
	}
	return char.ClassOf(left) != char.Other || char.ClassOf(right) != char.Other
}

// A WitnessFinder holds what finding witnesses needs to know of a lexicon.
type WitnessFinder struct {
	lexicon  *Lexicon
	runEdged WordSet // starts or ends with a character that can form a run
	unusual  WordSet // holds a default SI
	cut      WordSet // never a piece under the default classes
}

// NewWitnessFinder prepares for the words of l.
func NewWitnessFinder(l *Lexicon) *WitnessFinder {
	f := &WitnessFinder{l, NewWordSet(l), NewWordSet(l), NewWordSet(l)}
	for w := range l.Len() {
		word := l.Units(w)
		if char.RunOf(units.At(word, 0)) != char.NoRun || char.RunOf(units.Before(word, len(word))) != char.NoRun {
			f.runEdged.Add(w)
		}
		for i := 0; i < len(word); i += units.Width(units.At(word, i)) {
			if char.ClassOf(units.At(word, i)) != char.Other {
				f.unusual.Add(w)
			}
			if i > 0 && defaultEdge(units.Before(word, i), units.At(word, i)) {
				f.cut.Add(w)
			}
		}
	}
	return f
}

// A WitnessDraft is a table of witnesses that can still be thinned.
type WitnessDraft struct {
	finder   *WitnessFinder
	skipped  WordSet
	settling []Witness
	open     []Witness
}

// Find gathers the witnesses in s of the words that the sieve wants.
func (f *WitnessFinder) Find(s *Segment, sieve *Sieve) (*WitnessDraft, error) {
	lines, err := s.AllLines()
	if err != nil {
		return nil, err
	}
	d := &WitnessDraft{finder: f, skipped: AllWords(f.lexicon)}
	for i, x := range sieve.wanted {
		d.skipped[i] &^= x
	}
	settled := NewWordSet(f.lexicon)
	compactAt := 1 << 21
	sieve.Scan(lines, func(w, start, end int) {
		if settled.Has(w) {
			return
		}
		witness := Witness{uint32(w), units.Before(lines, start), units.At(lines, end)}
		settles := char.ClassOf(witness.Left) != char.Other && char.ClassOf(witness.Right) != char.Other
		if f.unusual.Has(w) {
			settles = f.cut.Has(w) ||
				defaultEdge(witness.Left, units.At(lines, start)) && defaultEdge(units.Before(lines, end), witness.Right)
		}
		if settles {
			settled.Add(w)
			d.settling = append(d.settling, witness)
			return
		}
		if d.open = append(d.open, witness); len(d.open) == compactAt { // only a huge line gets here
			d.open = distinct(d.open, f.lexicon.Len())
			compactAt = max(compactAt, 2*len(d.open))
		}
	})
	d.drop(settled)
	return d, nil
}

func (d *WitnessDraft) drop(words WordSet) {
	kept := slices.DeleteFunc(d.open, func(x Witness) bool { return words.Has(int(x.Word)) })
	if d.open = kept; len(kept) < cap(kept)/2 {
		d.open = slices.Clone(kept)
	}
}

// Settled returns the words that the segment settles, in no order.
func (d *WitnessDraft) Settled() []uint32 {
	words := make([]uint32, len(d.settling))
	for i, x := range d.settling {
		words[i] = x.Word
	}
	return words
}

// Skip gives up the witnesses of words that other segments settle.
func (d *WitnessDraft) Skip(words WordSet) {
	d.skipped.AddAll(words)
	d.drop(words)
}

// Pack returns the stored form of the table.
func (d *WitnessDraft) Pack() (*blob.Blob, error) {
	t := Witnesses{Incomplete: d.skipped}
	settled := d.Settled()
	slices.Sort(settled)
	for _, w := range settled {
		t.Incomplete.Add(int(w))
	}
	var at uint32
	for _, x := range distinct(append(d.open, d.settling...), d.finder.lexicon.Len()) {
		if max(x.Left, x.Right) > 0xFFFF || d.finder.runEdged.Has(int(x.Word)) {
			t.Wide = append(t.Wide, x)
			continue
		}
		for ; x.Word-at > 0xFF; at += 0xFF {
			t.Steps, t.Pairs = append(t.Steps, 0xFF), append(t.Pairs, Pair{Filler, Filler})
		}
		t.Steps, t.Pairs = append(t.Steps, uint8(x.Word-at)), append(t.Pairs, Pair{uint16(x.Left), uint16(x.Right)})
		at = x.Word
	}
	return blob.Pack(blob.Witnesses, blob.Raw(t.Incomplete), t.Steps, blob.Raw(t.Pairs), blob.Raw(t.Wide), blob.Raw(settled))
}

// distinct sorts witnesses and drops repeats, in place.
func distinct(witnesses []Witness, words int) []Witness {
	next := make([]uint32, words+1)
	for _, x := range witnesses {
		next[x.Word+1]++
	}
	for w := range words {
		next[w+1] += next[w]
	}
	pairs := make([]uint64, len(witnesses))
	for _, x := range witnesses {
		pairs[next[x.Word]] = uint64(x.Left)<<32 | uint64(x.Right)
		next[x.Word]++
	}
	witnesses = witnesses[:0]
	var from uint32
	for w, to := range next[:words] {
		if from == to {
			continue
		}
		slices.Sort(pairs[from:to])
		for _, pair := range slices.Compact(pairs[from:to]) {
			witnesses = append(witnesses, Witness{uint32(w), rune(pair >> 32), rune(uint32(pair))})
		}
		from = to
	}
	return witnesses
}

// Verify checks a stored table's checksums, and the table against the text of s.
func (f *WitnessFinder) Verify(s *Segment, table *blob.Blob) error {
	if err := table.Check(); err != nil {
		return err
	}
	settled, incomplete, err := OpenSettled(table)
	if err != nil {
		return err
	}
	wanted := AllWords(f.lexicon)
	for i, x := range incomplete {
		wanted[i] &^= x
	}
	for _, w := range settled {
		wanted.Add(int(w))
	}
	draft, err := f.Find(s, f.lexicon.Sieve(wanted))
	if err != nil {
		return err
	}
	rebuilt, err := draft.Pack()
	if err == nil && !rebuilt.Equal(table) {
		err = blob.Damaged("%v does not match the text", table.ID())
	}
	return err
}
