package search

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"judou/comma/sentence"
	"judou/index"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/internal/units"
	"judou/query/tagged"
	"judou/store"
)

// Widths of context, in characters on each side.
const (
	DefaultWidth = 15
	MaxWidth     = 10_000
)

// A Hit is the text from Start up to End, on one line of a snapshot's segment.
type Hit struct{ Segment, Start, End int }

// A Context says how much text to show around a hit. It never leaves the hit's line.
type Context struct {
	// Width is the number of characters on each side. 0 is DefaultWidth, and -1 is none.
	Width int
	// Sentence shows the whole sentences that the hit touches, whatever the Width.
	Sentence bool
	// Tags shows whole words, as word/TAG with spaces between, where the text has them.
	Tags bool
}

// A Line is one row of a concordance. Its text is as written, and outlives the snapshot.
type Line struct {
	Document           string
	Line, Column       int // of the match in the source, from 1
	Left, Match, Right string
}

// A Concordancer turns hits into lines, in any order. A line costs little more
// than its own text. It is not safe for concurrent use.
type Concordancer struct {
	snapshot *store.Snapshot
	context  Context
	segments []*segmentView
	buf      []byte
}

type segmentView struct {
	*index.Segment
	*index.Locator
	parts     *index.PartTable
	words     *tagged.Words  // only for [Context.Tags]
	sentences map[int][]span // by the start of their line
}

type span struct{ start, end uint32 }

// NewConcordancer returns a concordancer for the hits of a snapshot.
func NewConcordancer(snapshot *store.Snapshot, context Context) (*Concordancer, error) {
	if context.Width < -1 || context.Width > MaxWidth {
		return nil, message.BadRequest("{param width} %d: use 0 to %d characters", context.Width, MaxWidth)
	}
	context.Width = max(0, cmp.Or(context.Width, DefaultWidth))
	return (&Concordancer{snapshot: snapshot, context: context}).clone(), nil
}

// clone returns a concordancer with the same settings, for another goroutine.
func (c *Concordancer) clone() *Concordancer {
	return &Concordancer{snapshot: c.snapshot, context: c.context, segments: make([]*segmentView, len(c.snapshot.Segments()))}
}

func (c *Concordancer) segment(i int) (*segmentView, error) {
	if c.segments[i] != nil {
		return c.segments[i], nil
	}
	s := &segmentView{Segment: c.snapshot.Segments()[i], sentences: map[int][]span{}}
	var errs [3]error
	s.Locator, errs[0] = s.Segment.Locator()
	s.parts, errs[1] = s.PartTable()
	if c.context.Tags {
		s.words, errs[2] = tagged.Open(c.snapshot, i)
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	c.segments[i] = s
	return s, nil
}

// Line returns the concordance line of a hit.
func (c *Concordancer) Line(hit Hit) (line Line, err error) {
	err = parallel.Guard(func() (err error) {
		line, err = c.line(hit)
		return err
	})
	return line, err
}

func (c *Concordancer) line(hit Hit) (Line, error) {
	s, err := c.segment(hit.Segment)
	if err != nil {
		return Line{}, err
	}
	var from, to int
	if c.context.Sentence {
		from, to, err = s.sentencesAround(hit)
	} else {
		from, to, err = s.charsAround(hit, c.context.Width)
	}
	write := s.AppendWritten
	if c.context.Tags && err == nil {
		write = s.appendTagged
		from, to, err = s.wholeWords(from, to)
	}
	if err != nil {
		return Line{}, err
	}
	bounds := [...]int{from, hit.Start, hit.End, to}
	var ends [3]int
	c.buf = c.buf[:0]
	for i := range ends {
		if c.buf, err = write(c.buf, bounds[i], bounds[i+1]); err != nil {
			return Line{}, err
		}
		ends[i] = len(c.buf)
	}
	c.buf = append(c.buf, s.parts.Name(s.parts.At(hit.Start))...)
	text := string(c.buf)
	line := Line{Document: text[ends[2]:], Left: text[:ends[0]], Match: text[ends[0]:ends[1]], Right: text[ends[1]:ends[2]]}
	line.Line, line.Column = s.Locate(hit.Start)
	return line, nil
}

func (c *Concordancer) row(hit Hit, keys []string) (row Row, err error) {
	row.Line, err = c.line(hit)
	for i := 0; i < len(keys) && err == nil; i++ {
		parts := c.segments[hit.Segment].parts
		row.Meta = append(row.Meta, strings.Clone(store.Value(parts, parts.At(hit.Start), keys[i])))
	}
	return row, err
}

func (s *segmentView) charsAround(hit Hit, width int) (from, to int, err error) {
	first, last := s.Line(hit.Start)
	first, last = max(first, hit.Start-2*width), min(last, hit.End+2*width)
	text, err := s.Text(first, last)
	if err != nil {
		return 0, 0, err
	}
	from, to = Widen(text, hit.Start-first, hit.End-first, width, width)
	return first + from, first + to, nil
}

// Widen adds up to left and right characters to text[start:end], within its line.
// text must hold twice as many units on each side, or end with the line.
func Widen(text []uint16, start, end, left, right int) (from, to int) {
	for ; left > 0 && start > 0 && text[start-1] != '\n'; left-- {
		start--
		if units.IsTrail(text[start]) {
			start--
		}
	}
	for ; right > 0 && end < len(text) && text[end] != '\n'; right-- {
		end++
		if units.IsSurrogate(text[end-1]) {
			end++
		}
	}
	return start, end
}

func (s *segmentView) sentencesAround(hit Hit) (from, to int, err error) {
	first, last := s.Line(hit.Start)
	spans, known := s.sentences[first]
	if !known {
		text, err := s.Text(first, last)
		if err != nil {
			return 0, 0, err
		}
		line, pos, done := units.String(text), first, 0
		advance := func(offset int) uint32 {
			for _, r := range line[done:offset] {
				pos += units.Width(r)
			}
			done = offset
			return uint32(pos)
		}
		for one := range sentence.All(line) {
			spans = append(spans, span{advance(one.Start), advance(one.End)})
		}
		s.sentences[first] = spans
	}
	from, to = hit.Start, hit.End
	for i := sort.Search(len(spans), func(i int) bool { return int(spans[i].end) > hit.Start }); i < len(spans) && int(spans[i].start) < hit.End; i++ {
		from, to = min(from, int(spans[i].start)), max(to, int(spans[i].end))
	}
	return from, to, nil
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
