package format

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"judou/ingest/format/delimited"
	"judou/internal/char"
	"judou/internal/source"
)

// A workbook lists its sheets, whose cells hold a number, a string, or the index of
// a string that they share. A date is a number in a style that shows it as one.

// A Sheet (not promised) passes each row that is not blank to a function, with its number.
type Sheet func(row func(cells [][]byte, number int) error) error

// EachSheet (not promised) passes on the visible sheets of a workbook.
func EachSheet(ctx context.Context, z *source.Zip, do func(name string, rows Sheet) error) error {
	j := &job{ctx: ctx}
	main, root, err := j.mainPart(z)
	if err != nil || root != "workbook" {
		return cmp.Or(err, z.Refuse("a book or a document", "save it as text"))
	}
	b, err := j.openWorkbook(z, main)
	for i := 0; err == nil && i < len(b.sheets); i++ {
		err = do(b.sheets[i].name, b.rows(b.sheets[i].part))
	}
	return err
}

// readXLSX reads each sheet as a table of records.
func (j *job) readXLSX(z *source.Zip, main string) error {
	b, err := j.openWorkbook(z, main)
	if err != nil {
		return err
	}
	var passed []Problem
	before := j.out.documents
	for _, sheet := range b.sheets {
		in := &input{job: j, Place: z.Place, format: "xlsx"}
		if len(b.sheets) > 1 {
			in.Name, in.Member = in.Name+"#"+sheet.name, in.Member+"#"+sheet.name
		}
		unfit, err := in.readSheet(b.rows(sheet.part))
		if err != nil {
			return err
		}
		if unfit != nil {
			passed = append(passed, Problem{File: in.Name, Err: source.Reason(unfit)})
		}
	}
	if j.out.documents == before && len(passed) > 0 {
		return passed[0]
	}
	for _, p := range passed {
		j.account.Skip(p)
	}
	return nil
}

// readSheet returns as unfit why a sheet has no text to read, as one of figures has none.
func (in *input) readSheet(rows Sheet) (unfit, err error) {
	var sample []delimited.Row
	size, width := 0, 0
	err = rows(func(cells [][]byte, number int) error {
		row := delimited.Row{Line: number}
		for _, cell := range cells {
			row.Cells, size = append(row.Cells, string(bytes.TrimSpace(cell))), size+len(cell)+1
		}
		sample, width = append(sample, row), max(width, len(cells))
		if len(sample) == 500 || size > recordSampleSize && len(sample) > 10 {
			return errEnough
		}
		return nil
	})
	if err != nil && err != errEnough || len(sample) == 0 { //nolint:errorlint // it is never wrapped
		return nil, err
	}
	for i := range sample {
		sample[i].Cells = append(sample[i].Cells, make([]string, width-len(sample[i].Cells))...)
	}
	t, unfit := in.newTableReader(in.layOut(sample, ""), false)
	if unfit != nil {
		return unfit, nil
	}
	for _, field := range t.selection.text {
		if _, has := t.survey.han[field]; !has {
			return t.lacks(field), nil
		}
	}
	err = rows(func(cells [][]byte, number int) error {
		for len(cells) < width {
			cells = append(cells, nil)
		}
		if char.HasHan(bytes.Join(cells[width:], nil)) {
			if err := in.leaveOut(number, "text stands to the right of the table"); err != nil {
				return err
			}
		}
		return t.row(cells[:width], number)
	})
	if err != nil {
		return nil, err
	}
	return nil, t.finish()
}

type workbook struct {
	*job
	zip    *source.Zip
	sheets []sheetPart
	epoch  time.Time
	isDate []bool // for each style

	shared     []byte
	sharedEnds []uint32
	given      int64 // bytes in the rows so far, to which shared strings expand
}

type sheetPart struct{ name, part string }

func (j *job) openWorkbook(z *source.Zip, main string) (*workbook, error) {
	b := &workbook{job: j, zip: z, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	links, err := j.relationships(z, main)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	err = j.eachElement(z, main, func(name string, t tag, _ []byte) {
		switch sheet := (sheetPart{t.attribute("name"), links.byID[t.attribute("id")]}); {
		case name == "workbookPr" && (t.attribute("date1904") == "1" || t.attribute("date1904") == "true"):
			b.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		case name != "sheet" || !t.opens || seen["#"+sheet.name] || seen[strings.ToLower(sheet.part)]:
		case strings.HasSuffix(strings.ToLower(t.attribute("state")), "hidden"):
			j.account.Skip(z.Problem(0, "the sheet %q is hidden", sheet.name))
		default:
			b.sheets, seen["#"+sheet.name], seen[strings.ToLower(sheet.part)] = append(b.sheets, sheet), true, true
		}
	})
	if part := links.byKind["styles"]; err == nil && z.Has(part) {
		err = b.readStyles(part)
	}
	if part := links.byKind["sharedStrings"]; err == nil && part != "" {
		err = j.readPart(z, part, "xlsx", func(in *input) error { return in.scanXML(&sheetReader{book: b, in: in}, false) })
	}
	return b, err
}

// literals are the parts of a number format that say nothing of dates.
var literals = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.|(?i:general)`) })

func (b *workbook) readStyles(part string) error {
	custom, inCells := map[int]bool{}, false
	return b.eachElement(b.zip, part, func(name string, t tag, _ []byte) {
		id := wholeNumber(t.attributeBytes("numFmtId"))
		switch {
		case name == "numFmt" && t.opens:
			custom[id] = strings.ContainsAny(literals().ReplaceAllString(t.attribute("formatCode"), ""), "ydYD")
		case name == "cellXfs":
			inCells = !t.closes
		case name == "xf" && t.opens && inCells: // those from 27 on are East Asian
			b.isDate = append(b.isDate, custom[id] || id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 54 || id == 57 || id == 58)
		}
	})
}

func (b *workbook) rows(part string) Sheet {
	return func(row func(cells [][]byte, number int) error) error {
		return b.readPart(b.zip, part, "xlsx", func(in *input) error { return in.scanXML(&sheetReader{book: b, in: in, row: row}, false) })
	}
}

// A sheetReader reads a sheet, or with no function for rows, the shared strings.
type sheetReader struct {
	book *workbook
	in   *input
	row  func(cells [][]byte, number int) error

	number, column, style int
	kind                  byte // the first letter of the cell's type; 0 for a number
	inValue, inReading    bool
	text                  []byte // of the row's cells
	start                 int    // of the open one
	cells                 [][]byte
}

const maxColumns = 1 << 14

func (s *sheetReader) tag(t tag, _ int) (bool, error) {
	switch b := s.book; string(localName(t.name)) {
	case "v", "t":
		s.inValue = !t.closes
	case "rPh":
		s.inReading = !t.closes
	case "si":
		if t.closes && s.row == nil {
			b.shared, s.text = append(b.shared, unescapeCell(s.text)...), s.text[:0]
			b.sharedEnds = append(b.sharedEnds, uint32(len(b.shared)))
			if len(b.shared)+4*len(b.sharedEnds) > maxLine {
				return true, s.in.Errorf(0, "the workbook's strings pass the limit of %d MiB; save it as CSV", maxLine>>20)
			}
		}
	case "c":
		if t.opens {
			s.beginCell(t)
		}
		if t.closes {
			return true, s.endCell()
		}
	case "row":
		if t.opens {
			s.number, s.column = max(s.number+1, wholeNumber(t.attributeBytes("r"))), -1
			s.text, s.cells, s.start = s.text[:0], s.cells[:0], 0
		}
		if t.closes && len(s.cells) > 0 && s.row != nil {
			cells := s.cells
			s.cells = s.cells[:0]
			return true, s.row(cells, s.number)
		}
	}
	return true, nil
}

func (s *sheetReader) beginCell(t tag) {
	s.column, s.style, s.kind, s.start = s.column+1, 0, 0, len(s.text)
	for name, value := range t.eachAttribute() {
		switch string(name) {
		case "r":
			s.column = -1
			for i := 0; i < min(len(value), 4) && isLetter(value[i]); i++ {
				s.column = 26*(s.column+1) + int(value[i]|0x20-'a')
			}
		case "s":
			s.style = wholeNumber(value)
		case "t":
			if string(value) == "str" {
				s.kind = 'i'
			} else if len(value) > 0 && value[0] != 'n' {
				s.kind = value[0]
			}
		}
	}
}

func (s *sheetReader) endCell() error {
	b, value := s.book, s.text[s.start:]
	s.start = len(s.text)
	switch {
	case len(value) == 0 || s.kind == 'e':
		return nil
	case s.kind == 's':
		i := wholeNumber(bytes.TrimSpace(value))
		if i < 0 || i >= len(b.sharedEnds) {
			return s.in.Errorf(s.number, "a cell refers to a string that the workbook lacks")
		}
		value = b.shared[:b.sharedEnds[i]:b.sharedEnds[i]]
		if i > 0 {
			value = value[b.sharedEnds[i-1]:]
		}
	case s.kind == 0 && s.style >= 0 && s.style < len(b.isDate) && b.isDate[s.style]:
		value = b.date(value)
	default:
		value = unescapeCell(value)
	}
	if isBlank(value) {
		return nil
	}
	if s.column < len(s.cells) || s.column >= maxColumns {
		return s.in.Errorf(s.number, "the cells of the row are out of order")
	}
	b.given += int64(len(value) + 8*(s.column-len(s.cells)))
	s.cells = append(append(s.cells, make([][]byte, s.column-len(s.cells))...), value)
	return b.zip.CheckSize(b.given)
}

func (b *workbook) date(serial []byte) []byte {
	days, err := strconv.ParseFloat(string(serial), 64)
	if err != nil || !(days >= 1 && days < 3e6) {
		return serial
	}
	const day = 24 * 60 * 60
	at := time.Unix(b.epoch.Unix()+int64(math.Round(days*day)), 0).UTC()
	return bytes.TrimSuffix(at.AppendFormat(nil, time.DateTime), []byte(" 00:00:00"))
}

func (s *sheetReader) characters(text []byte, _ int) error {
	if s.inValue && !s.inReading {
		s.text = append(s.text, text...)
	}
	if len(s.text) > maxLine {
		return s.in.tooLong(s.number, "row")
	}
	return nil
}

var cellEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`) })

// unescapeCell decodes the _x000D_ that stands for a control character.
func unescapeCell(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return cellEscape().ReplaceAllFunc(text, func(escape []byte) []byte {
		code, _ := strconv.ParseUint(string(escape[2:6]), 16, 16)
		return []byte(string(rune(code)))
	})
}
