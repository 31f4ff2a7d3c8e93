package search

import (
	"cmp"
	"slices"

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

// A machine is one worker's state while it matches. Its text is a window on a
// segment, in the form of [index.Segment.Lines], and positions count from there.
type machine struct {
	mapped, segment *index.Segment // the same, but that segment may be borrowed
	borrower        *index.Borrower
	length          int // of the segment
	cutter          *si.Cutter
	err             error

	text  []uint16
	base  int
	whole bool     // whether text is all of the mapped segment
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

func (m *machine) begin(segment *index.Segment, length int, borrow bool) {
	m.mapped, m.segment, m.length, m.text, m.base, m.whole = segment, segment, length, nil, 0, false
	if m.fuel = stepsPerUnit*length + spareSteps; borrow {
		m.segment = m.borrower.Borrow(segment)
	}
}

// recycle ends the life of all that was borrowed, the window included.
func (m *machine) recycle() {
	if m.borrower.Recycle(); !m.whole {
		m.text = nil
	}
}

func (m *machine) show(text []uint16, base int) {
	m.text, m.base, m.edges, m.marks = text, base, m.edges[:0], nil
	clear(m.memos)
}

// showAll puts the whole segment in the window.
func (m *machine) showAll() error {
	if m.whole {
		return nil
	}
	text, err := m.mapped.AllLines()
	m.show(text, 0)
	m.whole = err == nil
	return err
}

// expect prepares for visits to n places. For many, the map is cheaper than
// copies, and for still more, so is checking all the text at once.
func (m *machine) expect(n int) error {
	if n*8192 > m.length {
		m.segment = m.mapped
	}
	if n*1024 > m.length {
		return m.showAll()
	}
	return nil
}

// span returns some of the segment's text, which is good until the next call.
func (m *machine) span(from, to int) ([]uint16, error) {
	if m.whole {
		return m.text[from:to], nil
	}
	m.recycle()
	return m.segment.Text(from, to)
}

// reach brings the line of a segment's position into the window, and returns its position there.
func (m *machine) reach(pos int) (int, error) {
	if m.base < pos && pos < m.base+len(m.text) {
		return pos - m.base, nil
	}
	return m.move(pos)
}

func (m *machine) move(pos int) (int, error) {
	m.recycle()
	m.whole = false
	for radius := 128; ; radius *= 4 {
		from := max(0, pos-radius)
		text, err := m.segment.Text(from, min(m.length, pos+radius))
		if err != nil {
			return 0, err
		}
		first, ahead := pos-from-1, slices.Index(text[pos-from:], '\n')
		for first >= 0 && text[first] != '\n' {
			first--
		}
		if first >= 0 && ahead >= 0 {
			m.show(text[first:pos-from+ahead+1], from+first)
			return pos - m.base, nil
		}
	}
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
