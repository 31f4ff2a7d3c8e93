// Package sketch lists a word's collocates by grammatical relation, which patterns of tags stand in for.
package sketch

import (
	"cmp"
	"context"
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/internal/wordcount"
	"judou/query/association"
	"judou/query/internal/wordscan"
	"judou/query/scope"
	"judou/query/search"
	"judou/store"
)

// DefaultMinCount keeps out the pairs that one mistake of a tagger can make.
const DefaultMinCount = 2

// A Request asks for the sketch of a word.
type Request struct {
	In []string // patterns that select documents
	// Word may be cut as several, if it has three characters or more.
	Word string
	// Versus is a second word, to contrast it with.
	Versus string
	// Tags keeps the occurrences of those words that have one of these tags or classes.
	Tags     []string
	Grammar  *Grammar // nil for DefaultGrammar
	MinCount int64    // that a collocate must reach with one of the words; 0 is DefaultMinCount
	Top      int      // the most rows for each relation, or with Versus for each of its ends; 0 is all
}

// A Row is one collocate in one relation.
type Row struct {
	Relation, Collocate string
	// Score is logDice: 14 + log₂(2 × Count / (the word's pairs in the relation + the collocate's frequency)).
	// With a Count of 0 it is 0.
	Count, VersusCount int64
	Score, VersusScore float64
	// Example is the pair's first occurrence, as written: with the first word, if there is one.
	Example string

	first place
}

// A Result has its rows by relation, in the grammar's order, and then by falling score. With
// Versus they go by the difference of the scores, from the first word's collocates to the second's.
type Result struct {
	Rows             []Row
	Hits, VersusHits int64 // of the words themselves
	Notes            []error
}

// A place is the text of a pair, with its rank in the order of the documents.
type place struct {
	rank int32 // of its part
	search.Hit
}

func (p place) before(other place) bool {
	return cmp.Or(int(p.rank-other.rank), p.Start-other.Start, p.End-other.End) < 0
}

// pairs are a word's collocates in one relation.
type pairs struct {
	wordcount.Vocabulary
	first []place
	total int64
}

func (p *pairs) add(word []uint16, count int64, at place) {
	p.total += count
	if id := p.Add(word, count); id == len(p.first) {
		p.first = append(p.first, at)
	} else if at.before(p.first[id]) {
		p.first[id] = at
	}
}

// Of answers a request. It reads the lines that hold the word, and the frequencies of their words.
func Of(ctx context.Context, snapshot *store.Snapshot, req Request) (result Result, err error) {
	if req.MinCount < 0 || req.Top < 0 {
		return result, message.BadRequest("{param min-count} and {param collocates} cannot be negative")
	}
	if req.Grammar, err = orBuiltIn(req.Grammar); err != nil {
		return result, err
	}
	req.MinCount = cmp.Or(req.MinCount, DefaultMinCount)
	s, err := newSketcher(snapshot, req)
	if err != nil {
		return result, err
	}
	own, hits, err := s.collect(ctx, req.Word)
	other := make([]pairs, len(own))
	if err == nil && req.Versus != "" {
		other, result.VersusHits, err = s.collect(ctx, req.Versus)
	}
	if err != nil {
		return result, err
	}
	result.Hits, result.Notes = hits, s.text.Notes
	var collocates wordcount.Vocabulary
	for i := range own {
		for _, p := range []*pairs{&own[i], &other[i]} {
			for id, count := range p.Counts {
				if count >= s.MinCount {
					collocates.Add(p.Word(id), 0)
				}
			}
		}
	}
	if collocates.Counts, _, err = s.text.WithAnyTag().Frequencies(ctx, &collocates); err != nil {
		return result, err
	}
	for i, relation := range req.Grammar.relations {
		result.Rows = append(result.Rows, s.rank(relation, &own[i], &other[i], &collocates)...)
	}
	return result, addExamples(snapshot, result.Rows)
}

type sketcher struct {
	Request
	searcher *search.Searcher
	text     *wordscan.Text
	ranks    [][]int32 // by segment and part
}

func newSketcher(snapshot *store.Snapshot, req Request) (s *sketcher, err error) {
	s = &sketcher{Request: req, ranks: make([][]int32, len(snapshot.Segments()))}
	if s.searcher, err = search.New(snapshot, search.Options{In: req.In, Literal: true}); err != nil {
		return nil, err
	}
	if s.text, err = wordscan.Open(s.searcher.Scope, req.Tags); err != nil {
		return nil, err
	}
	s.searcher.Scope = s.text.Scope
	return s, s.rankParts(s.text.Scope)
}

// rankParts numbers the parts in the order of the documents.
func (s *sketcher) rankParts(selected *scope.Scope) error {
	spans, err := selected.Spans()
	if err != nil {
		return err
	}
	ordered, err := selected.Snapshot.InOrder(spans)
	if err != nil {
		return err
	}
	return parallel.Guard(func() error {
		var rank int32
		for parts, span := range ordered {
			if s.ranks[span.Segment] == nil {
				s.ranks[span.Segment] = make([]int32, parts.Len())
			}
			for part := span.From; part < span.To; part++ {
				s.ranks[span.Segment][part] = rank
				rank++
			}
		}
		return nil
	})
}

// A collector is what one worker has found.
type collector struct {
	matcher
	relations []pairs
	hits      int64
}

// collect returns a word's pairs in each relation, and its number of hits.
func (s *sketcher) collect(ctx context.Context, word string) ([]pairs, int64, error) {
	workers := make([]*collector, max(1, s.searcher.Workers()))
	for i := range workers {
		workers[i] = &collector{relations: make([]pairs, len(s.Grammar.relations))}
	}
	err := s.searcher.Each(ctx, word, func(worker int, hits *search.Hits) error { return s.collectIn(workers[worker], hits) })
	all := workers[0]
	for _, w := range workers[1:] {
		all.hits += w.hits
		for r := range w.relations {
			for id, count := range w.relations[r].Counts {
				all.relations[r].add(w.relations[r].Word(id), count, w.relations[r].first[id])
			}
		}
	}
	return all.relations, all.hits, err
}

func (s *sketcher) collectIn(c *collector, hits *search.Hits) error {
	if len(hits.Starts) == 0 {
		return nil
	}
	parts, err := s.text.Snapshot.Segments()[hits.Segment].PartTable()
	if err != nil {
		return err
	}
	n, err := c.eachPair(s.Grammar, s.text, hits, func(relation int, collocate index.Mark, pair search.Hit) {
		c.relations[relation].add(c.Word(collocate), 1, place{s.ranks[hits.Segment][parts.At(pair.Start)], pair})
	})
	c.hits += n
	return err
}

func (s *sketcher) rank(relation string, own, other *pairs, frequencies *wordcount.Vocabulary) (rows []Row) {
	for _, p := range []*pairs{own, other} {
		for id := range p.Len() {
			word := p.Word(id)
			row := Row{Relation: relation, Count: own.CountOf(word), VersusCount: other.CountOf(word), first: p.first[id]}
			if p == other && row.Count > 0 || max(row.Count, row.VersusCount) < s.MinCount {
				continue
			}
			row.Collocate, row.Score = units.String(word), logDice(row.Count, own.total, frequencies.CountOf(word))
			if s.Versus != "" {
				row.VersusScore = logDice(row.VersusCount, other.total, frequencies.CountOf(word))
			}
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Score-b.VersusScore, a.Score-a.VersusScore), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Collocate, b.Collocate))
	})
	switch {
	case s.Top > 0 && s.Versus == "":
		return rows[:min(len(rows), s.Top)]
	case s.Top > 0 && len(rows)/2 >= s.Top:
		return slices.Delete(rows, s.Top, len(rows)-s.Top)
	}
	return rows
}

func logDice(count, pairs, frequency int64) float64 {
	if count == 0 {
		return 0
	}
	return association.Table{Count: count, OtherCount: frequency - count, Nodes: pairs}.Score(association.LogDice)
}

func addExamples(snapshot *store.Snapshot, rows []Row) error {
	const width = 8
	concordancer, err := search.NewConcordancer(snapshot, search.Context{Width: width})
	for i := 0; i < len(rows) && err == nil; i++ {
		var line search.Line
		line, err = concordancer.Line(rows[i].first.Hit)
		rows[i].Example = line.Left + line.Match + line.Right
	}
	return err
}
