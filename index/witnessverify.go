package index

import (
	"cmp"
	"slices"

	"judou/internal/blob"
)

// WitnessVerifier checks the terms of some spellings, and returns a function that checks a stored
// table's checksums, and the table and the spellings against the text of a segment. Of a table of
// format 1 or 2, queries read only the counts, and so only those are compared.
func WitnessVerifier(spellings *Spellings) (func(*Segment, *blob.Blob) error, error) {
	witnesses, others := NewWitnessFinder(spellings), newSpellingFinder(spellings)
	isSpelled := len(spellings.Terms) > 0
	if isSpelled && !others.termsAreRight() {
		return nil, blob.Damaged("%v does not match the text", spellings.Words.blob.ID())
	}
	return func(s *Segment, table *blob.Blob) error {
		lines, err := s.AllLines()
		if err = cmp.Or(err, table.Check()); err != nil {
			return err
		}
		rebuilt, err := witnesses.rebuild(s, table)
		if err == nil && (!sameWitnesses(table, rebuilt) || isSpelled && others.scan(lines)) {
			err = blob.Damaged("%v does not match the text", table.ID())
		}
		return err
	}, nil
}

// rebuild makes a table again, with each word in the same tier.
func (f *WitnessFinder) rebuild(s *Segment, table *blob.Blob) (*blob.Blob, error) {
	before, after := slices.Repeat([]Tier{Skipped}, f.lexicon.Len()), slices.Repeat([]Tier{Skipped}, f.lexicon.Len())
	t, err := OpenWitnesses(table)
	if t != nil {
		var skipped WordSet
		skipped, err = t.Skipped()
		all := AllWords(f.lexicon)
		for w := range after {
			after[w] = Unsettled
		}
		for tier, words := range [...]WordSet{Fragile: t.Deferred, Skipped: skipped} {
			for w := range all.Shared(words).All() {
				after[w] = Tier(tier)
			}
		}
		err = cmp.Or(err, t.Each(Local, all, func(x Witness) { after[x.Word] = Local }))
		copy(before, after)
		err = cmp.Or(err, t.Each(Settling, f.holdsSI, func(x Witness) { before[x.Word] = Unsettled }))
	}
	if err != nil {
		return nil, err
	}
	enclosed, err := f.Enclosed(s)
	if err != nil {
		return nil, err
	}
	return f.Find(s, enclosed, before, func(x Witness) Tier { return after[x.Word] })
}

// sameWitnesses compares two checked tables, whose reading cannot fail.
func sameWitnesses(stored, rebuilt *blob.Blob) bool {
	if t, _ := OpenWitnesses(stored); t != nil {
		return stored.Equal(rebuilt)
	}
	var unread []int
	counted, _ := HasWordCounts(stored)
	for i := range sectionTiers + sectionsInTier*int(Skipped) {
		if !counted || i != sectionSmallCounts && i != sectionLargeCounts {
			unread = append(unread, i)
		}
	}
	return stored.Equal(rebuilt, unread...)
}
