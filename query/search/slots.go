package search

import (
	"slices"

	"judou/index"
	"judou/internal/message"
	"judou/query/internal/wordscan"
	"judou/query/pattern"
)

// A slot is the group of a pattern that [Freq] counts. A search finds the hits as usual. Each is
// then matched once more, by steps that leave the group's place in the machine when they succeed.

// compileSlot returns that matcher.
func (p *program) compileSlot(group int) (step, error) {
	for node := range pattern.Walk(p.tree) {
		if g, isGroup := node.(pattern.Group); isGroup && g.Number == group {
			c := *p.compiler
			c.slot, c.stateful = group, true
			match := c.step(p.tree, accept)
			p.tests = c.tests
			return match, nil
		}
	}
	return nil, message.BadRequest("{param group} %d: the pattern %s has no such pair of parentheses", group, p.text)
}

// slotStep is like [openStep] and [closeStep], but keeps what the group matched.
func (c *compiler) slotStep(g pattern.Group, next step) step {
	inner := c.groupStep(g, restoring(func(m *machine, pos int) int {
		m.slot.start, m.slot.end = m.slot.opened, pos
		return next(m, pos)
	}))
	return restoring(func(m *machine, pos int) int {
		m.slot.opened = pos
		return inner(m, pos)
	})
}

// restoring forgets what a failed step put in the slot.
func restoring(match step) step {
	return func(m *machine, pos int) int {
		before := m.slot
		end := match(m, pos)
		if end == noMatch {
			m.slot = before
		}
		return end
	}
}

// slotsOf returns the places of a group in some hits, where it takes a character.
func (f *finder) slotsOf(hits *Hits, match step) (*Hits, error) {
	slots := &Hits{Segment: hits.Segment}
	return slots, f.eachSlot(hits, match, func(_, start, end int) { slots.Add(start, end) })
}

func (f *finder) eachSlot(hits *Hits, match step, visit func(hit, start, end int)) error {
	if err := f.expect(len(hits.Starts)); err != nil {
		return err
	}
	for i, start := range hits.Starts {
		pos, err := f.windowOn(int(start))
		if err != nil {
			return err
		}
		f.slot = capture{}
		if match(&f.machine, pos) != noMatch && f.slot.start < f.slot.end {
			visit(i, f.base+f.slot.start, f.base+f.slot.end)
		}
	}
	return f.failure(nil)
}

// tagStarts returns the characters that the tags of a text start with.
func tagStarts(text *wordscan.Text) (index.Counts, error) {
	var starts index.Counter
	for _, st := range text.Stretches {
		s, err := text.Segment(st.Segment)
		if err != nil {
			return nil, err
		}
		for _, tag := range s.Tags {
			starts.Add([]rune(tag.Name + wordscan.NoTag)[0], int64(tag.Count))
		}
	}
	return starts.Counts(), nil
}

// eachTags visits, for each hit, the tags of the words that it touches.
func eachTags(text *wordscan.Text, hits *Hits, visit func(tags []uint16)) error {
	s, err := text.Segment(hits.Segment)
	var p wordscan.Passage
	var tags []uint16
	for i := 0; i < len(hits.Starts) && err == nil; i++ {
		err = p.Read(s, s.PreviousEdge(int(hits.Starts[i])+1), hits.End(i), true)
		if tags = p.AppendTags(tags[:0], p.Marks); len(tags) > 0 {
			visit(tags)
		}
	}
	return err
}

// appendTagged is like AppendWritten, with a tag and a space after each word that ends in the range.
func (s *segmentView) appendTagged(dst []byte, from, to int) ([]byte, error) {
	marks, err := s.words.AppendMarks(nil, s.words.PreviousEdge(from+1), to)
	marks = slices.DeleteFunc(marks, func(m index.Mark) bool { return int(m.End) > to })
	for i := 0; i < len(marks) && err == nil; i++ {
		m := marks[i]
		dst, err = s.AppendWritten(dst, from, int(m.End))
		if tag := s.words.Tags[m.Tag].Name; tag != "" {
			dst = append(append(dst, '/'), tag...)
		}
		from = int(m.End)
		if from < to && (i+1 == len(marks) || marks[i+1].Start == m.End) {
			dst = append(dst, ' ')
		}
	}
	if err != nil {
		return nil, err
	}
	return s.AppendWritten(dst, from, to)
}

// wholeWords widens a range until it cuts no word.
func (s *segmentView) wholeWords(from, to int) (int, int, error) {
	marks, err := s.words.AppendMarks(nil, s.words.PreviousEdge(from+1), to)
	if len(marks) > 0 {
		from, to = min(from, int(marks[0].Start)), max(to, int(marks[len(marks)-1].End))
	}
	return from, to, err
}
