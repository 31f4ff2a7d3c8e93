package index

import (
	"cmp"
	"context"
	"slices"

	"judou/internal/blob"
	"judou/internal/parallel"
)

// A summary merges the Settling and Unsettled tiers of many tables, without the witnesses that are
// repeated or implied. A question that takes in all their segments reads it in their place.

// The sections of a summary.
const (
	sectionSummarized      = iota // []blob.ID, of the tables
	sectionSummaryDeferred        // WordSet
	sectionSummaryWide            // []Witness
	sectionSummaryRanges          // for each, []listStep and then []Pair
)

// SummaryRanges is into how many ranges a summary divides the words, so that cores can share it.
// No two ranges meet in one number of a [WordSet].
const SummaryRanges = 8

// A Summary is read in place. It is complete only while [FullStop] is an SI.
type Summary struct {
	Tables []blob.ID
	// Deferred and Wide unite those of the tables.
	Deferred WordSet
	Wide     []Witness

	blob *blob.Blob
}

// OpenSummary returns nil if there is none.
func OpenSummary(b *blob.Blob) (*Summary, error) {
	if b == nil {
		return nil, nil
	}
	s := &Summary{blob: b}
	return s, cmp.Or(blob.Load(&s.Tables, b, sectionSummarized), blob.Load(&s.Deferred, b, sectionSummaryDeferred), blob.Load(&s.Wide, b, sectionSummaryWide))
}

// Read is like [Witnesses.Read], for one range.
func (s *Summary) Read(number int, wanted WordSet, visit func(lists []List, pairs []Pair)) error {
	return readLists(s.blob, sectionSummaryRanges+2*number, wanted, visit)
}

// Summarize returns the summary of some tables. It stays the same when more spellings are numbered.
func Summarize(ctx context.Context, spellings *Spellings, tables []*Witnesses) (*blob.Blob, error) {
	var ids []blob.ID
	var wide []Witness
	deferred := NewWordSet(spellings.Lexicon)
	for _, t := range tables {
		ids, wide = append(ids, t.table.ID()), append(wide, t.Wide...)
		deferred.AddAll(t.Deferred)
	}
	slices.SortFunc(wide, compareWitnesses)
	sections := append([][]byte{blob.Raw(ids), blob.Raw(deferred.trimmed()), blob.Raw(slices.Compact(wide))}, make([][]byte, 2*SummaryRanges)...)

	size := len(NewWordSet(spellings.Words))
	err := parallel.Each(ctx, SummaryRanges, func(_, i int) error {
		words := AllWords(spellings.Lexicon)
		if i < SummaryRanges-1 {
			words = words[:size*(i+1)/SummaryRanges]
		}
		clear(words[:size*i/SummaryRanges])
		merged, err := mergeLists(tables, words)
		sections[sectionSummaryRanges+2*i], sections[sectionSummaryRanges+2*i+1] = blob.Raw(merged.steps), blob.Raw(merged.pairs)
		return err
	})
	if err != nil {
		return nil, err
	}
	return blob.Pack(blob.Witnesses, sections...)
}

func mergeLists(tables []*Witnesses, words WordSet) (merged listWriter, err error) {
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	work.counts, work.found, work.wide = zeroed(work.counts, 64*len(words)), work.found[:0], nil
	gather := func(lists []List, pairs []Pair) {
		found := work.found
		for _, list := range lists {
			for _, p := range pairs[list.Start:list.End] {
				found = append(found, narrowWitness{list.Word, p})
			}
		}
		work.found = found
	}
	for _, t := range tables {
		if err := cmp.Or(t.Read(Settling, words, gather), t.Read(Unsettled, words, gather)); err != nil {
			return merged, err
		}
	}
	work.group()
	for w := range words.All() {
		merged.add(w, work.prune(work.pairsOf(w))...)
	}
	return merged, nil
}
