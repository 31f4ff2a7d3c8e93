package sketch

import (
	"judou/index"
	"judou/query/search"
	"judou/store"
)

// EachPair visits the pairs of a grammar in a store of one segment, by their positions.
func EachPair(snapshot *store.Snapshot, g *Grammar, visit func(relation string, from, to [2]int)) error {
	s, err := newSketcher(snapshot, Request{Grammar: g})
	if err != nil {
		return err
	}
	segment, err := s.text.Segment(0)
	if err != nil {
		return err
	}
	words, err := segment.AppendMarks(nil, 0, snapshot.Info(0).Len)
	if err != nil {
		return err
	}
	var hits search.Hits
	for _, w := range words {
		hits.Add(int(w.Start), int(w.End))
	}
	var m matcher
	span := func(w index.Mark) [2]int { return [2]int{int(w.Start), int(w.End)} }
	_, err = m.eachPair(g, s.text, &hits, func(relation int, collocate index.Mark, _ search.Hit) {
		visit(g.relations[relation], span(m.Marks[m.word]), span(collocate))
	})
	return err
}
