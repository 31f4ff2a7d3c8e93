package search

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"judou/index"
	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A TermCount is the frequency of a term of a [Vocabulary].
type TermCount struct {
	Count, Adjunction int64
	Documents         int32
	lastJob           int32 // 1 + the last in which a worker saw it
}

// Count returns the frequency of each term in a scope, from one scan on all
// cores. With a cutter, it also gives their adjunction frequencies.
func (v *Vocabulary) Count(ctx context.Context, s *scope.Scope, cutter *si.Cutter) ([]TermCount, error) {
	documents, err := s.Documents()
	if err != nil {
		return nil, err
	}
	// A job is a document, unless that is so long that the cores should share it.
	const placesInJob = 8
	type job struct {
		places []store.Place
		seen   []atomic.Uint64 // a bit for each term, shared by the jobs of one document
	}
	var jobs []job
	for _, d := range documents {
		var seen []atomic.Uint64
		if len(d.Places) > placesInJob {
			seen = make([]atomic.Uint64, v.Terms()/64+1)
		}
		for places := range slices.Chunk(d.Places, placesInJob) {
			jobs = append(jobs, job{places, seen})
		}
	}
	workers := make([]struct {
		counts  []TermCount
		scanner *Scanner
		edges   si.Edges
	}, parallel.Workers(len(jobs)))
	for i := range workers {
		workers[i].counts, workers[i].scanner = make([]TermCount, v.Terms()), v.Scanner()
	}
	err = parallel.Each(ctx, len(jobs), func(worker, i int) error {
		w, seen, number := &workers[worker], jobs[i].seen, int32(i+1)
		for _, place := range jobs[i].places {
			lines, err := s.Lines(scope.Stretch{Segment: place.Segment, Start: place.Start, End: place.End})
			if err != nil {
				return err
			}
			if cutter != nil {
				w.edges = cutter.Edges(w.edges, lines)
			}
			counts := w.counts
			w.scanner.Scan(lines, func(term, start, end int) {
				c := &counts[term]
				if c.Count++; cutter != nil && isPiece(w.edges, lines, start, end) {
					c.Adjunction++
				}
				first := -((c.lastJob - number) >> 31) // 1 or 0, with no branch to mispredict: a worker's jobs ascend
				if bit := uint64(1) << (term & 63); seen != nil && first == 1 && seen[term/64].Or(bit)&bit != 0 {
					first = 0
				}
				c.Documents, c.lastJob = c.Documents+first, number
			})
		}
		return nil
	})
	total := workers[0].counts
	for _, w := range workers[1:] {
		for term, c := range w.counts {
			sum := &total[term]
			*sum = TermCount{Count: sum.Count + c.Count, Adjunction: sum.Adjunction + c.Adjunction, Documents: sum.Documents + c.Documents}
		}
	}
	return total, err
}

// Frequencies is like [Vocabulary.Count] for the counts alone, of a vocabulary made
// from a stored lexicon. It scans only where the stored counts do not answer: in
// part of a segment, or if the words are respelled.
func (v *Vocabulary) Frequencies(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon) ([]int64, error) {
	totals := make([][]int64, parallel.Workers(len(s.Stretches)))
	scanners := make([]*Scanner, len(totals))
	for i := range totals {
		totals[i], scanners[i] = make([]int64, v.Terms()), v.Scanner()
	}
	err := parallel.Each(ctx, len(s.Stretches), func(worker, i int) error {
		st, counts := s.Stretches[i], totals[worker]
		table, err := lexicon.WordCounts(st.Segment)
		if err != nil {
			return err
		}
		if table != nil && v.terms == lexicon.Lexicon && s.IsSegment(st) {
			return index.AddWordCounts(counts, table)
		}
		lines, err := s.Lines(st)
		scanners[worker].Scan(lines, func(term, _, _ int) { counts[term]++ })
		return err
	})
	for _, counts := range totals[1:] {
		for term, n := range counts {
			totals[0][term] += n
		}
	}
	return totals[0], err
}

// countWords appends a row for each distinct word to the rows of each group.
func (s *Searcher) countWords(ctx context.Context, req CountRequest, groups []scope.Group, rows [][]CountRow) (*Mismatch, error) {
	lexicon, order, err := lexiconOf(req.Words)
	if err != nil {
		return nil, err
	}
	vocabulary, err := NewVocabulary(lexicon, req.AnyScript)
	if err != nil {
		return nil, err
	}
	cutter := s.cutter
	if !req.Adjunction {
		cutter = nil
	}
	for g, group := range groups {
		counts, err := vocabulary.Count(ctx, group.Scope, cutter)
		if err != nil {
			return nil, err
		}
		rows[g] = slices.Grow(rows[g], len(order))
		for _, w := range order {
			c := counts[vocabulary.TermOf(w)]
			rows[g] = append(rows[g], CountRow{group.Value, lexicon.Word(w), c.Count, int64(c.Documents), c.Adjunction, group.Size.Chars})
		}
	}
	if req.AnyScript {
		return nil, nil
	}
	return CompareScripts(ctx, s.Scope, lexicon)
}

// lexiconOf also returns the numbers of the words, in the order in which they first stand.
func lexiconOf(words []string) (lexicon *index.Lexicon, order []int, err error) {
	var builder index.LexiconBuilder
	var taken []string
	for _, word := range words {
		word = strings.TrimFunc(char.FoldString(word), func(r rune) bool { return char.ClassOf(r) == char.Break })
		if word == "" {
			continue
		}
		if strings.Contains(word, "\n") || !builder.Add(word, 0) {
			return nil, nil, message.BadRequest("the word %.20q: a word is one line of at most %d characters", word, index.MaxWordLength)
		}
		taken = append(taken, word)
	}
	if lexicon, err = builder.Finish(); err != nil {
		return nil, nil, err
	}
	left := index.AllWords(lexicon)
	for _, word := range taken {
		if w, _ := lexicon.Find(units.Fold(word)); left.Has(w) {
			left.Remove(w)
			order = append(order, w)
		}
	}
	return lexicon, order, nil
}
