package index

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"judou/internal/blob"
	"judou/internal/char"
	"judou/internal/units"
)

// A WitnessFinder holds what finding witnesses needs to know of a lexicon.
type WitnessFinder struct {
	lexicon *Lexicon // with the other spellings
	words   int      // without them
	holdsSI WordSet  // holds a default SI
	longer  WordSet  // of more than one unit
	hashes  [1 << shortHashBits / 64]uint64
}

// NewWitnessFinder prepares for some words, and all their spellings.
func NewWitnessFinder(spellings *Spellings) *WitnessFinder {
	l := spellings.Lexicon
	f := &WitnessFinder{lexicon: l, words: spellings.Words.Len(), holdsSI: NewWordSet(l), longer: NewWordSet(l)}
	for w := range l.Len() {
		word := l.Units(w)
		WordSet(f.hashes[:]).Add(shortHash(word))
		if len(word) > 1 {
			f.longer.Add(w)
		}
		for i := 0; i < len(word); i += units.Width(units.At(word, i)) {
			if char.ClassOf(units.At(word, i)) != char.Other {
				f.holdsSI.Add(w)
			}
		}
	}
	return f
}

// A narrowWitness is one whose neighbours are a Pair.
type narrowWitness struct {
	word uint32
	Pair
}

const recentBits = 14

type scratch struct {
	pruner
	sieve        sieveScratch
	settlements  []Settlement
	counts, ends []uint32
	found        []narrowWitness
	pairs        []Pair // by word, up to its place in ends
	wide         []Witness
	lists        [2 * Skipped]listWriter // the short and the long ones of each tier
	recent       [1 << recentBits]struct {
		word uint32 // + 1
		Pair
	}
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }

// Find returns the table of a segment, given at least the settling witnesses that [WitnessFinder.Enclosed] finds
// there, and the tier of each word.
// It tells settle of each further settling witness, and changes the tier of its word to the one returned.
func (f *WitnessFinder) Find(s *Segment, known []Witness, tiers []Tier, settle func(Witness) Tier) (*blob.Blob, error) {
	freq, err := s.Freq()
	if err != nil {
		return nil, err
	}
	lines, err := s.AllLines()
	if err != nil {
		return nil, err
	}
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	wanted := NewWordSet(f.lexicon)
	for w, tier := range tiers {
		wanted[w>>6] |= (uint64(tier) - uint64(Skipped)) >> 63 << (w & 63) // with no branch to mispredict
	}
	f.scan(work, lines, wanted)
	settling := f.settling(work)
	for _, x := range settling {
		tiers[x.Word] = settle(x)
	}
	for _, c := range freq { // the scan passes over most words of one unit
		if single := f.lexicon.matcher().single; c.Char <= 0xFFFF && single[c.Char] != 0 {
			work.counts[single[c.Char]-1] = uint32(c.N)
		}
	}
	return f.pack(work, slices.Concat(known, settling), tiers)
}

// scan fills in the counts, and the witnesses of the wanted words.
func (f *WitnessFinder) scan(work *scratch, lines []uint16, wanted WordSet) {
	work.counts, work.found, work.wide = zeroed(work.counts, f.lexicon.Len()), work.found[:0], work.wide[:0]
	sought, longer, compactAt := slices.Clone(wanted), 0, 1<<22
	sought.AddAll(f.longer)
	sieve := f.lexicon.Sieve(sought)
	for base := 1; base < len(lines); base += sieveBatch {
		longer += sieve.find(&work.sieve, lines[base:])
		work.record(lines, base, wanted)
		// Only a huge line gets here. When it does must not depend on what is wanted, or verifying would keep other repeats.
		if base+longer > compactAt {
			work.compact()
			compactAt += max(1<<22, compactAt/4)
		}
	}
	work.group()
}

// record takes in what the sieve found in the batch at base.
func (work *scratch) record(lines []uint16, base int, wanted WordSet) {
	counts, found, text := work.counts, work.found, lines[base-1:]
	for _, o := range work.sieve.found {
		counts[o.word]++
	}
	for some := range slices.Chunk(work.sieve.found, 64) {
		var kept uint64
		for i, o := range some { // with no branch to mispredict
			kept |= wanted[o.word>>6] >> (o.word & 63) & 1 << (i & 63)
		}
		for ; kept != 0; kept &= kept - 1 {
			o := some[bits.TrailingZeros64(kept)]
			if pair := (Pair{text[o.start], text[o.end+1]}); !units.IsSurrogate(pair.Left) && !units.IsSurrogate(pair.Right) {
				found = append(found, narrowWitness{o.word, pair})
			} else {
				work.wide = append(work.wide, Witness{o.word, units.Before(lines, base+int(o.start)), units.At(lines, base+int(o.end))})
			}
		}
	}
	work.found = found
}

// settling returns the witnesses that settle the words that hold a default SI, which Enclosed does not see.
func (f *WitnessFinder) settling(work *scratch) (settling []Witness) {
	for w := range f.holdsSI.All() {
		var settlement Settlement
		for _, p := range work.pairsOf(w) {
			if x := (Witness{uint32(w), rune(p.Left), rune(p.Right)}); !settlement.Firm() && settlement.Add(f.Settlement(x)) {
				settling = append(settling, x)
			}
		}
	}
	return settling
}

func compareWitnesses(a, b Witness) int {
	return cmp.Or(cmp.Compare(a.Word, b.Word), cmp.Compare(a.Left, b.Left), cmp.Compare(a.Right, b.Right))
}

// group sorts what was found into pairs, by word, and drops nearly all repeats.
func (work *scratch) group() {
	slices.SortFunc(work.wide, compareWitnesses)
	work.wide = slices.Compact(work.wide)

	ends, pairs := zeroed(work.ends, len(work.counts)+1), slices.Grow(work.pairs[:0], len(work.found))[:len(work.found)]
	for _, x := range work.found {
		ends[x.word+1]++
	}
	for w := range work.counts {
		ends[w+1] += ends[w]
	}
	for _, x := range work.found {
		pairs[ends[x.word]] = x.Pair
		ends[x.word]++
	}
	clear(work.recent[:])
	var from, kept uint32
	for w, to := range ends[:len(work.counts)] {
		for _, p := range pairs[from:to] {
			slot := &work.recent[(uint32(p.Left)<<16|uint32(p.Right))*0x9E3779B1>>(32-recentBits)]
			differs := slot.word ^ uint32(w+1) | uint32(slot.Left^p.Left) | uint32(slot.Right^p.Right)
			slot.word, slot.Pair, pairs[kept] = uint32(w+1), p, p
			kept += (differs | -differs) >> 31 // with no branch to mispredict
		}
		from, ends[w] = to, kept
	}
	work.ends, work.pairs = ends[:len(work.counts)], pairs
}

func (work *scratch) pairsOf(w int) []Pair {
	if w == 0 {
		return work.pairs[:work.ends[0]]
	}
	return work.pairs[work.ends[w-1]:work.ends[w]]
}

func (work *scratch) compact() {
	work.group()
	work.found = work.found[:0]
	for w := range work.ends {
		for _, p := range work.pairsOf(w) {
			work.found = append(work.found, narrowWitness{uint32(w), p})
		}
	}
}

func (work *scratch) add(tier Tier, w int, pairs ...Pair) {
	lists := &work.lists[2*tier]
	if len(pairs) > longestShortList {
		lists = &work.lists[2*tier+1]
	}
	lists.add(w, pairs...)
}

func (f *WitnessFinder) pack(work *scratch, settling []Witness, tiers []Tier) (*blob.Blob, error) {
	for i, t := range work.lists {
		work.lists[i] = listWriter{steps: t.steps[:0], pairs: t.pairs[:0]}
	}
	keys := make([]uint64, len(settling))
	for i, x := range settling {
		keys[i] = uint64(x.Word)<<32 | uint64(x.Left)<<16 | uint64(x.Right)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		work.add(Settling, int(key>>32), Pair{uint16(key >> 16), uint16(key)})
	}
	deferred, skipped := NewWordSet(f.lexicon), NewWordSet(f.lexicon)
	for w, count := range work.counts {
		if count == 0 {
			continue
		}
		tier := tiers[w]
		if tier >= Fragile {
			deferred.Add(w)
		}
		switch tier {
		case Skipped:
			skipped.Add(w)
		case Local:
			work.add(tier, w, work.prune(work.pairsOf(w))...)
		default:
			work.add(tier, w, work.pairsOf(w)...)
		}
	}
	wide := slices.DeleteFunc(work.wide, func(x Witness) bool { return skipped.Has(int(x.Word)) })
	sections := append(make([][]byte, sectionSmallCounts), packCounts(work.counts[:f.words])...)
	sections = append(sections, blob.Raw(skipped.trimmed()), blob.Raw(deferred.trimmed()), blob.Raw(wide))
	for _, t := range work.lists {
		sections = append(sections, blob.Raw(t.steps), blob.Raw(t.pairs))
	}
	return blob.Pack(blob.Witnesses, sections...)
}
