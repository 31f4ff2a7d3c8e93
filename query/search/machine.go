package search

import (
	"judou/index"
	"judou/query/si"
	"judou/store"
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
	reader   *index.Reader
	snapshot *store.Snapshot
	cutter   *si.Cutter
	tests    []tagTest
	err      error

	number  int
	segment *index.Segment
	words   segmentWords // empty until needed

	text  []uint16
	base  int
	whole bool     // whether the window is on all the text
	edges si.Edges // empty until needed

	stepsLeft, rounds int
	wantedEnd         int
	memos             []memo
	variables         [26]rune
	bound             []rune
	captures          [10]capture
	slot              capture
}

func (m *machine) begin(segment int) error {
	m.number, m.segment, m.words, m.text, m.whole = segment, m.snapshot.Segments()[segment], segmentWords{}, nil, false
	err := m.reader.Open(m.segment)
	m.stepsLeft = stepsPerUnit*m.reader.Len() + spareSteps
	return err
}

func (m *machine) setWindow(text []uint16, base int) {
	m.text, m.base, m.edges = text, base, m.edges[:0]
	clear(m.memos)
}

// windowOnAll puts the whole segment in the window.
func (m *machine) windowOnAll() error {
	if m.whole {
		return nil
	}
	text, err := m.reader.All()
	m.setWindow(text, 0)
	m.whole = err == nil
	return err
}

// expect prepares for matching at n places. It must come before [machine.windowOn].
func (m *machine) expect(n int) error {
	if n*denseCandidates > m.reader.Len() {
		return m.windowOnAll()
	}
	if !m.whole {
		m.text = nil // the reader may have reused its memory
	}
	m.reader.Expect(n)
	return nil
}

// windowOn brings the line of a segment's position into the window, and returns its position there.
func (m *machine) windowOn(pos int) (int, error) {
	if m.base < pos && pos < m.base+len(m.text) {
		return pos - m.base, nil
	}
	line, base, err := m.reader.Line(pos)
	m.setWindow(line, base)
	return pos - base, err
}

func (m *machine) spend() bool {
	m.stepsLeft--
	return m.stepsLeft > 0
}

func (m *machine) recurse(again step, pos int) int {
	if m.rounds == maxRounds {
		m.stepsLeft = 0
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
