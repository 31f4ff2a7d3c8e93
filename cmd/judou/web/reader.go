package web

import (
	"cmp"
	"context"
	"sort"
	"unicode/utf8"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/index"
	"judou/internal/message"
	"judou/internal/units"
	"judou/query/scope"
	"judou/store"
)

// sheetUnits is about the length of one page of a document.
const sheetUnits = 8000

// A sheet is one page of a document. It lies within one part.
type sheet struct {
	place  store.Place
	number int // within the part
}

// readDocument gives a page of a document's lines: the one asked for, or else the one that holds a line and column.
func readDocument(p *op.Params) op.Run {
	var name string
	var page, line, column int
	p.Arg(&name, "doc", "a document")
	p.Add(&page, "page", "")
	p.Add(&line, "line", "")
	p.Add(&column, "column", "")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		r, err := newReader(snapshot, name)
		if err != nil {
			return err
		}
		if page < 0 || page > len(r.sheets) {
			return message.BadRequest("this document's pages are 1 to %d", len(r.sheets))
		}
		hitSheet, hit := -1, 0
		if line > 0 {
			if hitSheet, hit, err = r.find(c.Ctx, line, max(1, column)); err != nil {
				return err
			}
		}
		page = cmp.Or(page, hitSheet+1, 1)
		if page != hitSheet+1 {
			hit = -1
		}
		c.Fields["page"], c.Fields["pages"], c.Fields["chars"], c.Fields["meta"] = page, len(r.sheets), r.Size.Chars, r.Meta
		return c.Table(op.Columns("line text at"), func(t *output.Table) error { return r.addLines(t, r.sheets[page-1], hit) })
	})
}

type reader struct {
	*store.Document
	segments []*index.Segment
	locators map[int]*index.Locator // by segment
	sheets   []sheet
}

func newReader(snapshot *store.Snapshot, name string) (*reader, error) {
	only, err := store.Where(nil, "doc=="+name)
	if err != nil {
		return nil, err
	}
	text, err := scope.New(snapshot, only)
	if err != nil {
		return nil, err
	}
	documents, err := text.Documents()
	if err != nil {
		return nil, err
	}
	r := &reader{Document: documents[0], segments: snapshot.Segments(), locators: map[int]*index.Locator{}}
	for _, place := range r.Places {
		if r.locators[place.Segment] == nil {
			if r.locators[place.Segment], err = r.segments[place.Segment].Locator(); err != nil {
				return nil, err
			}
		}
		for number := range max(1, (place.End-place.Start+sheetUnits/2)/sheetUnits) {
			r.sheets = append(r.sheets, sheet{place, number})
		}
	}
	return r, nil
}

// start returns where a sheet starts: with a line, unless that is very long.
func (r *reader) start(s sheet) (int, error) {
	pos := s.place.Start + s.number*sheetUnits
	if s.number == 0 {
		return pos, nil
	} else if pos+sheetUnits/2 > s.place.End {
		return s.place.End, nil
	}
	if start, _ := r.locators[s.place.Segment].Line(pos); pos-start < sheetUnits/2 {
		return start, nil
	}
	text, err := r.segments[s.place.Segment].Text(pos, pos+1)
	if err == nil && units.IsTrail(text[0]) {
		pos--
	}
	return pos, err
}

func (r *reader) bounds(s sheet) (start, end int, err error) {
	if start, err = r.start(s); err == nil {
		end, err = r.start(sheet{s.place, s.number + 1})
	}
	return start, end, err
}

// find returns the sheet and the position of a place in the source, or -1 for a sheet if there is no such place.
func (r *reader) find(ctx context.Context, line, column int) (number, pos int, err error) {
	compare := func(s sheet, pos int) int {
		l, c := r.locators[s.place.Segment].Locate(pos)
		return cmp.Or(l-line, c-column)
	}
	// Text is nearly always in the order of its source. The fields of a record need not be.
	for _, inOrder := range []bool{true, false} {
		for number, s := range r.sheets {
			start, end, err := r.bounds(s)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return 0, 0, err
			}
			if inOrder {
				start += sort.Search(end-start, func(i int) bool { return compare(s, start+i) >= 0 })
				end = min(end, start+1)
			}
			for pos := start; pos < end; pos++ {
				if compare(s, pos) == 0 {
					return number, pos, nil
				}
			}
		}
	}
	return -1, 0, nil
}

// addLines adds a sheet's lines. The one that holds the position hit says how many characters stand before it.
func (r *reader) addLines(t *output.Table, s sheet, hit int) error {
	segment, locator := r.segments[s.place.Segment], r.locators[s.place.Segment]
	start, end, err := r.bounds(s)
	for from := start; from < end && err == nil; {
		_, to := locator.Line(from)
		to = min(to, end)
		var text, before []byte
		if text, err = segment.AppendWritten(nil, from, to); err != nil {
			break
		}
		line, _ := locator.Locate(from)
		t.Int(int64(line)).Text(string(text))
		if from <= hit && hit < to {
			before, err = segment.AppendWritten(nil, from, hit)
			t.Int(int64(utf8.RuneCount(before))).End()
		} else {
			t.None(1).End()
		}
		from = to + 1
	}
	return err
}
