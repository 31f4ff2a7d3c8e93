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
	longer   WordSet // of more than one unit
	outlines [1 << outlineBits / 64]uint64
}

// NewWitnessFinder prepares for the words of l.
func NewWitnessFinder(l *Lexicon) *WitnessFinder {
	f := &WitnessFinder{lexicon: l, runEdged: NewWordSet(l), unusual: NewWordSet(l), cut: NewWordSet(l), longer: NewWordSet(l)}
	for w := range l.Len() {
		word := l.Units(w)
		WordSet(f.outlines[:]).Add(outline(word))
		if len(word) > 1 {
			f.longer.Add(w)
		}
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

const recentBits = 13

type scratch struct {
	recent    [1 << recentBits]Witness // drops most repeats before they cost a sort
	witnesses []Witness
	counts    []uint32
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// Find returns the stored form of the witnesses in s. Words that are not wanted
// are only counted. It also returns the words that s settles.
func (f *WitnessFinder) Find(s *Segment, wanted WordSet) (table *blob.Blob, settled WordSet, err error) {
	sections, settled, err := f.find(s, wanted)
	if err == nil {
		table, err = blob.Pack(blob.Witnesses, sections...)
	}
	return table, settled, err
}

func (f *WitnessFinder) find(s *Segment, wanted WordSet) (sections [][]byte, settled WordSet, err error) {
	freq, err := s.Freq()
	if err != nil {
		return nil, nil, err
	}
	lines, err := s.AllLines()
	if err != nil {
		return nil, nil, err
	}
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	clear(work.recent[:])
	work.recent[0].Left = -1 // or it would pass for word 0 between two NULs
	settled = NewWordSet(f.lexicon)
	var settling []Witness
	open, compactAt := work.witnesses[:0], 1<<21
	counts := append(work.counts[:0], make([]uint32, f.lexicon.Len())...)
	sought, unsettled := slices.Clone(wanted), slices.Clone(wanted)
	sought.AddAll(f.longer)
	f.lexicon.Sieve(sought).Scan(lines, func(w, start, end int) {
		if counts[w]++; !unsettled.Has(w) {
			return
		}
		witness := Witness{uint32(w), units.Before(lines, start), units.At(lines, end)}
		if f.settles(witness) {
			settled.Add(w)
			unsettled.Remove(w)
			settling = append(settling, witness)
			return
		}
		slot := &work.recent[(uint64(w)<<42^uint64(witness.Left)<<21^uint64(witness.Right))*goldenRatio>>(64-recentBits)]
		if *slot == witness {
			return
		}
		if *slot, open = witness, append(open, witness); len(open) == compactAt { // only a huge line gets here
			open = distinct(open, f.lexicon.Len())
			compactAt = max(compactAt, 2*len(open))
		}
	})
	open = slices.DeleteFunc(open, func(x Witness) bool { return settled.Has(int(x.Word)) })
	work.witnesses = distinct(append(open, settling...), f.lexicon.Len())
	for _, c := range freq { // the scan passes over most words of one unit
		if single := f.lexicon.matcher().single; c.Char <= 0xFFFF && single[c.Char] != 0 {
			counts[single[c.Char]-1] = uint32(c.N)
		}
	}
	work.counts = counts
	return append(f.pack(work.witnesses, wanted, settled), packCounts(counts)...), settled, nil
}

func (f *WitnessFinder) settles(x Witness) bool {
	w := int(x.Word)
	if !f.unusual.Has(w) {
		return char.ClassOf(x.Left) != char.Other && char.ClassOf(x.Right) != char.Other
	}
	word := f.lexicon.Units(w)
	return f.cut.Has(w) || defaultEdge(x.Left, units.At(word, 0)) && defaultEdge(units.Before(word, len(word)), x.Right)
}

func (f *WitnessFinder) pack(witnesses []Witness, wanted, settled WordSet) [][]byte {
	t := Witnesses{Incomplete: AllWords(f.lexicon), Steps: make([]uint8, 0, len(witnesses)), Pairs: make([]Pair, 0, len(witnesses))}
	t.Incomplete.RemoveAll(wanted)
	t.Incomplete.AddAll(settled)
	var at uint32
	for _, x := range witnesses {
		if max(x.Left, x.Right) > 0xFFFF || f.runEdged.Has(int(x.Word)) {
			t.Wide = append(t.Wide, x)
			continue
		}
		for ; x.Word-at > 0xFF; at += 0xFF {
			t.Steps, t.Pairs = append(t.Steps, 0xFF), append(t.Pairs, Pair{Filler, Filler})
		}
		t.Steps, t.Pairs = append(t.Steps, uint8(x.Word-at)), append(t.Pairs, Pair{uint16(x.Left), uint16(x.Right)})
		at = x.Word
	}
	var words []uint32
	for w := range settled.All() {
		words = append(words, uint32(w))
	}
	return [][]byte{blob.Raw(t.Incomplete), t.Steps, blob.Raw(t.Pairs), blob.Raw(t.Wide), blob.Raw(words)}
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
	wanted.RemoveAll(incomplete)
	for _, w := range settled {
		wanted.Add(int(w))
	}
	sections, _, err := f.find(s, wanted)
	if err != nil {
		return err
	}
	if counted, _ := HasWordCounts(table); !counted { // the table has been checked, so this cannot fail
		sections = sections[:sectionSmallCounts]
	}
	rebuilt, err := blob.Pack(blob.Witnesses, sections...)
	if err == nil && !rebuilt.Equal(table) {
		err = blob.Damaged("%v does not match the text", table.ID())
	}
	return err
}
