package sketch

import (
	"slices"

	"judou/store"
)

// EachPair visits the pairs of the built-in grammar in a store of one segment, by their positions.
func EachPair(snapshot *store.Snapshot, visit func(relation string, from, to [2]int)) error {
	g, err := ParseGrammar("", DefaultGrammar)
	if err != nil {
		return err
	}
	s, err := newSketcher(snapshot, Request{Grammar: g})
	if err != nil {
		return err
	}
	var m matcher
	if m.Segment, err = s.text.Segment(0); err != nil {
		return err
	}
	m.findTags(g)
	for from := 1; from < len(m.Text) && err == nil; {
		to := from + slices.Index(m.Text[from:], '\n')
		m.marks, err = m.AppendMarks(m.marks[:0], from, to)
		for i, a := range m.marks {
			m.word, m.stepsLeft = i, 1<<20
			for relation, name := range g.relations {
				for _, j := range m.find(g.rules[relation]) {
					visit(name, [2]int{int(a.Start), int(a.End)}, [2]int{int(m.marks[j].Start), int(m.marks[j].End)})
				}
			}
		}
		from = to + 1
	}
	return err
}
