package index

import (
	"slices"
	"sync"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/units"
)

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

const recentBits = 13

type scratch struct {
	recent [1 << recentBits]Witness // drops most repeats before they cost a sort
	open   []Witness
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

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
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	recent := &work.recent
	clear(recent[:])
	recent[0].Left = -1 // or it would pass for word 0 between two NULs
	d.open = work.open[:0]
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
		slot := &recent[(uint64(w)<<42^uint64(witness.Left)<<21^uint64(witness.Right))*goldenRatio>>(64-recentBits)]
		if *slot == witness {
			return
		}
		*slot = witness
		if d.open = append(d.open, witness); len(d.open) == compactAt { // only a huge line gets here
			d.open = distinct(d.open, f.lexicon.Len())
			compactAt = max(compactAt, 2*len(d.open))
		}
	})
	work.open = d.open
	d.open = slices.Clone(without(d.open, settled))
	return d, nil
}

func without(witnesses []Witness, words WordSet) []Witness {
	kept := witnesses[:0]
	for _, x := range witnesses {
		if !words.Has(int(x.Word)) {
			kept = append(kept, x)
		}
	}
	return kept
}

// Settled returns the words that the segment settles, in no order.
func (d *WitnessDraft) Settled() []uint32 {
	words := make([]uint32, len(d.settling))
	for i, x := range d.settling {
		words[i] = x.Word
	}
	return words
}

// Bytes returns about how much memory the draft holds.
func (d *WitnessDraft) Bytes() int { return 12*(cap(d.open)+cap(d.settling)) + 8*len(d.skipped) }

// Skip gives up the witnesses of words that other segments settle.
func (d *WitnessDraft) Skip(words WordSet) {
	d.skipped.AddAll(words)
	if d.open = without(d.open, words); len(d.open) < cap(d.open)/2 {
		d.open = slices.Clone(d.open)
	}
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
