package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"judou/index"
	"judou/internal/char"
	"judou/internal/units"
	"judou/query/pattern"
	"judou/query/scope"
	"judou/query/tagged"
)

// This file matches <…> and \y. Each distinct list of tags in a pattern is a test, which
// becomes a filter over a segment's words when it is first needed there.

// A tagTest passes the words that fit any of its options.
type tagTest []tagOption

// A tagOption asks for one of some tags, or for none of them. Without a set, any word fits.
type tagOption struct {
	set *tagged.TagSet
	not bool
}

// prepareWords reads and checks the tags of a pattern's words, and returns the text that has words.
func (c *compiler) prepareWords(s *Searcher) (*scope.Scope, error) {
	c.sets, c.testOf = map[string]*tagged.TagSet{}, map[string]int{}
	var wanted []string
	for _, w := range c.words {
		if !w.NotTags {
			wanted = append(wanted, w.Tags...)
		}
	}
	withWords, err := scopeFor(s.Scope, wanted)
	if errors.Is(err, tagged.ErrNoWords) && len(wanted) > 0 { // other entities make the error one that lists them
		withWords, err = scopeFor(s.Scope, []string{"*"})
	}
	if err != nil {
		return nil, err
	}
	for _, w := range c.words {
		key := fmt.Sprintf("%q", w.Tags)
		if len(w.Tags) == 0 || c.sets[key] != nil {
			continue
		}
		if c.sets[key], err = tagged.ParseTags(w.Tags); err != nil {
			return nil, err
		}
		if err := c.sets[key].Check(withWords); err != nil {
			return nil, err
		}
	}
	if left := s.Scope.Count - withWords.Count; left > 0 {
		s.note(tagged.LeftOut(left, s.Scope.Count))
	}
	note, err := tagged.Note(withWords)
	s.note(note)
	return withWords, err
}

// scopeFor returns the documents that have words, or that mark entities with these tags.
func scopeFor(s *scope.Scope, tags []string) (*scope.Scope, error) {
	if len(tags) == 0 {
		return tagged.Scope(s, nil)
	}
	entities, err := tagged.ParseTags(tags)
	if err != nil {
		return nil, err
	}
	return tagged.Scope(s, entities)
}

// test returns the number of the test that passes the tags of any of some words.
func (c *compiler) test(words ...pattern.Word) int {
	var test tagTest
	key := ""
	for _, w := range words {
		tags := fmt.Sprintf("%q", w.Tags)
		test, key = append(test, tagOption{c.sets[tags], w.NotTags}), fmt.Sprint(key, tags, w.NotTags)
	}
	if _, known := c.testOf[key]; !known {
		c.testOf[key], c.tests = len(c.tests), append(c.tests, test)
	}
	return c.testOf[key]
}

// segmentWords are those of the segment that a machine is in.
type segmentWords struct {
	*tagged.Words
	tests []*segmentTest // each is nil until needed
}

func (w segmentWords) stored() *index.Words { return w.Words.Words }

// A segmentTest is the words and the entities of a segment that pass a test.
type segmentTest struct {
	*index.TagFilter
	byStart, byEnd []index.Mark
}

// openWords reports whether m.words is ready. If not, m.err says why.
func (m *machine) openWords() bool {
	if m.words.Words == nil && m.err == nil {
		var words *index.Words
		words, m.err = m.reader.Words(m.snapshot.Layer(index.WordLayer).Table(m.number))
		if m.err == nil {
			m.words = segmentWords{tagged.WithClasses(words), make([]*segmentTest, len(m.tests))}
		}
	}
	return m.err == nil
}

// test returns nil after a failure.
func (m *machine) test(number int) *segmentTest {
	if !m.openWords() {
		return nil
	}
	if m.words.tests[number] == nil {
		m.words.tests[number], m.err = m.openTest(m.tests[number])
	}
	if m.err != nil {
		return nil
	}
	return m.words.tests[number]
}

func (m *machine) openTest(test tagTest) (*segmentTest, error) {
	w := m.words.Words
	filter, err := w.Filter(func(tag int) bool {
		return slices.ContainsFunc(test, func(o tagOption) bool { return o.set == nil || o.set.Has(w, tag) != o.not })
	})
	if err != nil {
		return nil, err
	}
	t := &segmentTest{TagFilter: filter}
	if found, err := m.reader.HasEntities(); !found {
		return t, err
	}
	entities, err := m.segment.Entities(0, index.NoPosition)
	if err != nil {
		return nil, err
	}
	names, err := m.segment.Tags()
	if err != nil {
		return nil, err
	}
	passes := make([]bool, len(names))
	for i, name := range names {
		passes[i] = slices.ContainsFunc(test, func(o tagOption) bool { return o.set != nil && !o.not && o.set.HasName(name) })
	}
	for _, e := range entities {
		if passes[e.Tag] {
			t.byStart = append(t.byStart, e)
		}
	}
	t.byEnd = slices.SortedFunc(slices.Values(t.byStart), func(a, b index.Mark) int { return cmp.Compare(a.End, b.End) })
	return t, nil
}

func (c *compiler) wordStep(word pattern.Word, next step) step {
	var content step
	if word.Node != nil {
		content = c.spanning(word.Node)
	}
	try := func(m *machine, pos, after int) int {
		if !m.spend() || content != nil && m.spans(content, pos, after) == word.NotNode {
			return noMatch
		}
		return next(m, after)
	}
	number := c.test(word)
	return func(m *machine, pos int) int {
		if !m.openWords() {
			return noMatch
		}
		w, at := m.words.Words, m.base+pos
		if len(word.Tags) == 0 && !w.GapsHoldText() && char.ClassOf(units.At(m.text, pos)) != char.Break { // then no tag need be read
			if !w.IsEdge(at) {
				return noMatch
			}
			return try(m, pos, w.NextEdge(at)-m.base)
		}
		t, end := m.test(number), noMatch
		if t == nil {
			return noMatch
		}
		if w.IsEdge(at) && t.Has(w.Rank(at)) {
			end = try(m, pos, w.NextEdge(at)-m.base)
		}
		i := sort.Search(len(t.byStart), func(i int) bool { return int(t.byStart[i].Start) >= at })
		for ; end == noMatch && i < len(t.byStart) && int(t.byStart[i].Start) == at; i++ {
			end = try(m, pos, int(t.byStart[i].End)-m.base)
		}
		return end
	}
}

// behindWordsStep is [behindStep] for words in a row, whose widths have no bound. It
// steps back over one word after another, and so tries only where the first could start.
func (c *compiler) behindWordsStep(spanning step, words []pattern.Word) step {
	tests := make([]int, len(words))
	for i, w := range words {
		tests[i] = c.test(w)
	}
	var back func(m *machine, left, at, end int) bool
	back = func(m *machine, left, at, end int) bool {
		if left == 0 {
			return m.spans(spanning, at-m.base, end)
		}
		t := m.test(tests[left-1])
		if t == nil || !m.spend() {
			return false
		}
		if w := m.words; w.IsEdge(at) && t.Has(w.Rank(at)-1) && back(m, left-1, w.PreviousEdge(at), end) {
			return true
		}
		i := sort.Search(len(t.byEnd), func(i int) bool { return int(t.byEnd[i].End) >= at })
		for ; i < len(t.byEnd) && int(t.byEnd[i].End) == at; i++ {
			if back(m, left-1, int(t.byEnd[i].Start), end) {
				return true
			}
		}
		return false
	}
	return func(m *machine, pos int) int {
		if !back(m, len(tests), m.base+pos, pos) {
			return noMatch
		}
		return pos
	}
}

// flatten lists what a node matches one after another, with the rounds that a repeat must make written out.
func flatten(node pattern.Node) (nodes []pattern.Node) {
	switch n := node.(type) {
	case pattern.Group:
		return flatten(n.Node)
	case pattern.Sequence:
		for _, child := range n {
			nodes = append(nodes, flatten(child)...)
		}
		return nodes
	case pattern.Repeat:
		if n.Min == 0 || isOneChar(n.Node) {
			break
		}
		nodes = slices.Repeat(flatten(n.Node), n.Min)
		if n.Max != n.Min {
			nodes = append(nodes, pattern.Repeat{Node: n.Node, Max: max(pattern.Unbounded, n.Max-n.Min)})
		}
		return nodes
	}
	return []pattern.Node{node}
}

// onlyWords returns the words that a node matches in a row, or nil if it matches anything else.
func onlyWords(node pattern.Node) (words []pattern.Word) {
	for _, n := range flatten(node) {
		word, isWord := n.(pattern.Word)
		if !isWord {
			return nil
		}
		words = append(words, word)
	}
	return words
}
