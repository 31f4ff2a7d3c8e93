package search

import (
	"cmp"

	"judou/index"
	"judou/query/si"
)

// A pattern may take this many steps for each unit of a segment, and a few more.
// One that needs more is refused, so time is linear in the text.
const (
	stepsPerUnit = 200
	spareSteps   = 4 << 20
	maxRounds    = 10_000 // of a repeated group, each of which takes stack
)

// With a candidate in this many units, it is cheaper to match in the whole text than to find their lines.
const denseCandidates = 1024

// A machine is one worker's state while it matches. Its text is a window on a
// segment, in the form of [index.Segment.Lines], and positions count from there.
type machine struct {
	reader  *index.Reader
	segment *index.Segment
	cutter  *si.Cutter
	err     error

	text  []uint16
	base  int
	edges si.Edges // empty until needed
	marks *marks   // likewise

	fuel, rounds int
	wantedEnd    int
	memos        []memo
	variables    [26]rune
	bound        []rune
	captures     [10]capture
}

type marks struct {
	tokens, entities []index.Mark
	tags             []string
}

func (m *machine) begin(segment *index.Segment) error {
	err := m.reader.Open(segment)
	m.segment, m.text, m.fuel = segment, nil, stepsPerUnit*m.reader.Len()+spareSteps
	return err
}

func (m *machine) show(text []uint16, base int) {
	m.text, m.base, m.edges, m.marks = text, base, m.edges[:0], nil
	clear(m.memos)
}

// showAll puts the whole segment in the window.
func (m *machine) showAll() error {
	text, err := m.reader.All()
	if len(text) != len(m.text) {
		m.show(text, 0)
	}
	return err
}

// expect prepares for matching at n places. It must come before [machine.reach].
func (m *machine) expect(n int) error {
	if n*denseCandidates > m.reader.Len() {
		return m.showAll()
	}
	if len(m.text) != m.reader.Len() {
		m.text = nil // the reader may have reused its memory
	}
	m.reader.Expect(n)
	return nil
}

// reach brings the line of a segment's position into the window, and returns its position there.
func (m *machine) reach(pos int) (int, error) {
	if m.base < pos && pos < m.base+len(m.text) {
		return pos - m.base, nil
	}
	line, base, err := m.reader.Line(pos)
	m.show(line, base)
	return pos - base, err
}

func (m *machine) spend() bool {
	m.fuel--
	return m.fuel > 0
}

func (m *machine) deeper(again step, pos int) int {
	if m.rounds == maxRounds {
		m.fuel = 0
		return noMatch
	}
	m.rounds++
	end := again(m, pos)
	m.rounds--
	return end
}

// spans reports whether a matcher from [compiler.spanning] matches exactly text[from:to].
func (m *machine) spans(spanning step, from, to int) bool {
	outer := m.wantedEnd
	m.wantedEnd = to
	end := spanning(m, from)
	m.wantedEnd = outer
	return end != noMatch
}

func (m *machine) siEdges() si.Edges {
	if len(m.edges) == 0 {
		m.edges = m.cutter.Edges(m.edges, m.text)
	}
	return m.edges
}

func (m *machine) words() *marks {
	if m.marks == nil {
		var w marks
		var errs [3]error
		w.tokens, errs[0] = m.segment.Tokens(m.base, m.base+len(m.text))
		w.entities, errs[1] = m.segment.Entities(m.base, m.base+len(m.text))
		w.tags, errs[2] = m.segment.Tags()
		if m.err = cmp.Or(m.err, cmp.Or(errs[:]...)); m.err != nil {
			w = marks{}
		}
		m.marks = &w
	}
	return m.marks
}
