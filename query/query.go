// Package query holds the read-only questions about a snapshot. This package
// says what a store holds; each sub-package answers one kind of question:
//
//	scope        which documents a question is about
//	iws          how the characters rank as segmentation indicators
//	si           where a set of segmentation indicators cuts
//	split        the pieces that it leaves
//	recall       how much of a lexicon those pieces are
//	optimize     the set with the highest recall
//	words        the words that a corpus holds
//	pattern      the syntax of a search
//	search       counts and concordances
//	association  collocates and keywords
//	frequency    lists of words and n-grams
//	sketch       collocates by grammatical relation
//	trend        counts through time, and new words
//	commas       the stored commas
//	export       the documents, as text again
package query

import (
	"judou/query/scope"
	"judou/store"
)

// Stats describes a store, or a part of it.
type Stats struct {
	Documents int
	Chars     int64 // without breaks
	Tokens    int64 // in segmented documents
	Bytes     int64 // of the store's whole file
}

// StatsOf describes the documents that the patterns select or, with none, the
// whole store, which takes no more than its manifest.
func StatsOf(snapshot *store.Snapshot, in []string) (Stats, error) {
	s, err := scope.New(snapshot, in)
	if err != nil {
		return Stats{}, err
	}
	return Stats{s.Count, s.Size.Chars, s.Size.Tokens, snapshot.FileSize()}, nil
}
