package sketch

import (
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/internal/wordscan"
	"judou/query/search"
)

const (
	// firstReach is how many words a matcher first reads on each side. It reads more if a rule looks further.
	firstReach = 3
	// shortestRun is the least characters of a word that may be cut as several. 才能 is not 才 and 能.
	shortestRun = 3
	stepsPerHit = 100_000
)

// A matcher is one worker's state.
type matcher struct {
	wordscan.Passage
	inSet [][]bool // by the number of a set, and then of a tag
	word  int      // the known one, among the Marks
	reach int
	short bool // a rule looked past the passage, where the line may go on

	collocate  int
	collocates []collocate
	stepsLeft  int

	lastWord   []uint16
	rulesByTag [][]rule
}

type collocate struct{ relation, word int }

// has reports whether the passage has a word i.
func (m *matcher) has(i int) bool {
	if uint(i) < uint(len(m.Marks)) {
		return true
	}
	m.short = m.short || i < 0 && m.word >= m.reach || i > 0 && len(m.Marks)-1-m.word >= m.reach
	return false
}

// eachPair visits the pairs of those hits that are wanted words, and returns the number of these. A pair
// counts once, however many rules find it.
func (m *matcher) eachPair(g *Grammar, text *wordscan.Text, hits *search.Hits, visit func(relation int, collocate index.Mark, pair search.Hit)) (words int64, err error) {
	s, err := text.Segment(hits.Segment)
	if err != nil {
		return 0, err
	}
	m.findTags(g, s)
	for i, start := range hits.Starts {
		if !s.IsEdge(int(start)) || !s.IsEdge(hits.End(i)) {
			continue
		}
		isWord, err := m.match(g, s, int(start), hits.End(i))
		if err != nil {
			return 0, err
		}
		if !isWord {
			continue
		}
		words++
		for _, c := range m.collocates {
			visit(c.relation, m.Marks[c.word], search.Hit{Segment: hits.Segment, Start: int(m.Marks[min(c.word, m.word)].Start), End: int(m.Marks[max(c.word, m.word)].End)})
		}
	}
	return words, nil
}

func (m *matcher) findTags(g *Grammar, s *wordscan.Segment) {
	m.inSet, m.rulesByTag = m.inSet[:0], make([][]rule, len(s.Tags))
	for _, set := range g.tagSets {
		in := make([]bool, len(s.Tags))
		for tag := range in {
			in[tag] = set.Has(s.Words, tag)
		}
		m.inSet = append(m.inSet, in)
	}
}

// match finds the collocates of the text from start up to end, if that is a wanted word.
func (m *matcher) match(g *Grammar, s *wordscan.Segment, start, end int) (isWord bool, err error) {
	for m.reach, m.short = firstReach, true; m.short; m.reach *= 4 {
		from, to, err := s.Around(start, end, m.reach, m.reach)
		if err == nil {
			err = m.Read(s, from, to, true)
		}
		if err != nil || !m.findWord(uint32(start), uint32(end)) {
			return false, err
		}
		m.collocates, m.short, m.stepsLeft = m.collocates[:0], false, stepsPerHit
		for _, r := range m.rulesForWord(g) {
			if r.isLocal || r.isKnown(m, m.word) {
				r.collect(m)
			}
		}
		if m.stepsLeft <= 0 {
			return false, message.BadRequest("the grammar is too costly on this text; use fewer or shorter repeats")
		}
	}
	return true, nil
}

// findWord sets m.word. If the text is a run of words, they become one, with the tag of the last.
func (m *matcher) findWord(start, end uint32) bool {
	m.word = slices.IndexFunc(m.Marks, func(w index.Mark) bool { return w.Start == start })
	last := slices.IndexFunc(m.Marks, func(w index.Mark) bool { return w.End == end })
	if m.word < 0 || last < m.word {
		return false
	}
	m.Marks[last].Start = start
	isRun := last > m.word
	m.Marks = slices.Delete(m.Marks, m.word, last)
	return m.Wanted[m.Marks[m.word].Tag] && (!isRun || units.Count(m.Word(m.Marks[m.word])) >= shortestRun)
}

// rulesForWord returns the rules that m.word may fit. They are worked out once for each of its tags.
func (m *matcher) rulesForWord(g *Grammar) []rule {
	mark := m.Marks[m.word]
	if !slices.Equal(m.Word(mark), m.lastWord) {
		m.lastWord = m.Word(mark)
		clear(m.rulesByTag)
	}
	if m.rulesByTag[mark.Tag] == nil {
		m.rulesByTag[mark.Tag] = slices.DeleteFunc(slices.Clone(g.rules), func(r rule) bool { return r.isLocal && !r.isKnown(m, m.word) })
	}
	return m.rulesByTag[mark.Tag]
}
