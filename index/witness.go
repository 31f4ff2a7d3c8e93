package index

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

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

// A Pair is the neighbours of a witness in its short form. A pair of surrogates is
// no witness: it only carries a step that is too long for one byte.
type Pair struct{ Left, Right uint16 }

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
	err = cmp.Or(blob.Load(&t.Incomplete, b, sectionIncomplete), blob.Load(&t.Steps, b, sectionSteps),
		blob.Load(&t.Pairs, b, sectionPairs), blob.Load(&t.Wide, b, sectionWide))
	return t, err
}

// OpenSettled reads only which words a table settles, and which it leaves incomplete.
func OpenSettled(b *blob.Blob) (settled []uint32, incomplete WordSet, err error) {
	err = cmp.Or(blob.Load(&settled, b, sectionSettled), blob.Load(&incomplete, b, sectionIncomplete))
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
	holdsSI  WordSet // holds a default SI
	cut      WordSet // never a piece under the default classes
	longer   WordSet // of more than one unit
	hashes   [1 << shortHashBits / 64]uint64
}

// NewWitnessFinder prepares for the words of l.
func NewWitnessFinder(l *Lexicon) *WitnessFinder {
	f := &WitnessFinder{lexicon: l, runEdged: NewWordSet(l), holdsSI: NewWordSet(l), cut: NewWordSet(l), longer: NewWordSet(l)}
	for w := range l.Len() {
		word := l.Units(w)
		WordSet(f.hashes[:]).Add(shortHash(word))
		if len(word) > 1 {
			f.longer.Add(w)
		}
		if char.RunOf(units.At(word, 0)) != char.NoRun || char.RunOf(units.Before(word, len(word))) != char.NoRun {
			f.runEdged.Add(w)
		}
		for i := 0; i < len(word); i += units.Width(units.At(word, i)) {
			if char.ClassOf(units.At(word, i)) != char.Other {
				f.holdsSI.Add(w)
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
	pending, compactAt := work.witnesses[:0], 1<<21
	counts := append(work.counts[:0], make([]uint32, f.lexicon.Len())...)
	sought, unsettled := slices.Clone(wanted), slices.Clone(wanted)
	sought.AddAll(f.longer)
	f.lexicon.Sieve(sought).Scan(lines, func(w, start, end int) {
		counts[w]++
		if !unsettled.Has(w) {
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
		*slot, pending = witness, append(pending, witness)
		if len(pending) == compactAt { // only a huge line gets here
			pending = distinct(pending, f.lexicon.Len())
			compactAt = max(compactAt, 2*len(pending))
		}
	})
	pending = slices.DeleteFunc(pending, func(x Witness) bool { return settled.Has(int(x.Word)) })
	work.witnesses = distinct(append(pending, settling...), f.lexicon.Len())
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
	if !f.holdsSI.Has(w) {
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
			t.Steps, t.Pairs = append(t.Steps, 0xFF), append(t.Pairs, Pair{0xD800, 0xD800})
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

const shortHashBits = 20

// shortHash hashes the length and three units of a text, to rule out most that are no word.
func shortHash(text []uint16) int {
	n := len(text)
	return int((uint64(text[0]) | uint64(text[n/2])<<16 | uint64(text[n-1])<<32 | uint64(n)<<48) * goldenRatio >> (64 - shortHashBits))
}

// Enclosed returns the words that stand in s between two default SIs, and hold
// none. This cheap first pass finds nearly all the words that [WitnessFinder.Find]
// would settle, several times as fast.
func (f *WitnessFinder) Enclosed(s *Segment) ([]uint32, error) {
	lines, err := s.AllLines()
	if err != nil {
		return nil, err
	}
	var words []uint32
	m, found, start := f.lexicon.matcher(), NewWordSet(f.lexicon), 0
	for base := 0; base < len(lines); base += 64 {
		var indicators uint64
		for i, u := range lines[base:min(len(lines), base+64)] {
			indicators |= (uint64(char.ClassOf(rune(u))) + 0xFF) >> 8 << (i & 63)
		}
		for ; indicators != 0; indicators &= indicators - 1 {
			end := base + bits.TrailingZeros64(indicators)
			if piece := lines[start:end]; len(piece) > 0 && WordSet(f.hashes[:]).Has(shortHash(piece)) {
				if w := m.find(piece); w >= 0 && !found.Has(w) && !f.holdsSI.Has(w) {
					found.Add(w)
					words = append(words, uint32(w))
				}
			}
			start = end + 1
		}
	}
	return words, nil
}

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
