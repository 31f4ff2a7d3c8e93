// Package output prints rows as an aligned table, TSV, CSV, JSON Lines or a workbook. In
// each, a corpus's text stays text: it cannot break a row, run as a formula, or
// control the terminal.
package output

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"
)

// A Table prints rows, one cell at a time. It keeps the first error for [Table.Close].
//
//	t.Text(word).Int(count).End()
type Table struct {
	// Total is the number of rows in the whole result, if the caller knows it.
	Total int64
	// CountAll asks for the rows past the limit too, when Total is not known.
	CountAll bool
	// Colour lets an aligned table show its matches in colour.
	Colour bool
	// Page, if it is set, drops the rows outside it.
	Page *Page

	w         io.Writer
	format    Format
	cells     cellWriter
	hasHeader bool // the header has been added
	limit     int64
	rows      int64
	column    int
	buf       []byte
	rowAt     int    // where the current row starts in buf
	right     []bool // the columns that are aligned to the right
	aligner   *aligner
	workbook  *workbook
	err       error
}

// A Page is some consecutive rows of a table.
type Page struct {
	Offset, Rows int64
	More         bool // whether a row followed them
}

const flushBytes = 64 << 10

// NewTable starts a table. Rows past limit are dropped; 0 is no limit.
func NewTable(w io.Writer, format Format, limit int, columns ...string) *Table {
	t := &Table{w: w, format: format, limit: int64(limit), right: make([]bool, len(columns))}
	switch format {
	case JSON:
		t.cells, t.buf, t.rowAt = jsonCells(columns, "}"), []byte("["), 1
		return t
	case JSONL:
		t.cells = jsonCells(columns, "}\n")
		return t
	case TSV:
		t.cells = delimitedCells(len(columns), "\t", appendTSV)
	case CSV:
		t.cells = delimitedCells(len(columns), ",", appendCSV)
		t.buf = []byte("\uFEFF") // without it, Excel reads the system's code page
	case XLSX:
		t.workbook = newWorkbook(w, len(columns))
		t.w, t.cells = t.workbook, workbookCells(len(columns), t.appendWorkbookText)
	default:
		t.cells = delimitedCells(len(columns), "\t", appendLine)
		t.aligner = &aligner{make([]int, len(columns)), t.right}
	}
	for _, name := range columns {
		t.Text(name)
	}
	t.buf, t.column = append(t.buf, t.cells.rowEnd...), 0
	t.rowAt, t.hasHeader = len(t.buf), true
	return t
}

// AlignRight aligns a column of text to the right, as numbers are.
func (t *Table) AlignRight(column int) { t.right[column] = true }

func (t *Table) next() {
	t.buf = append(t.buf, t.cells.keys[t.column]...)
	t.column++
}

// Text adds a cell of text.
func (t *Table) Text(s string) *Table {
	t.next()
	t.buf = t.cells.appendText(t.buf, s)
	return t
}

func (t *Table) appendWorkbookText(dst []byte, s string) []byte {
	column, style := t.column-1, byte(plainStyle)
	if !t.hasHeader {
		style = headerStyle
	} else if t.right[column] {
		style = rightStyle
	}
	t.err = cmp.Or(t.err, checkCell(s))
	return t.workbook.appendText(dst, column, s, style)
}

// startNumber and endNumber go around the digits of a cell.
func (t *Table) startNumber() {
	t.AlignRight(t.column)
	t.next()
	t.buf = append(t.buf, t.cells.numberStart...)
}

func (t *Table) endNumber() *Table {
	t.buf = append(t.buf, t.cells.numberEnd...)
	return t
}

// Cells are escaped and then padded by width, so a match passes through both
// between two marks of no width, which become colours on the way out.
const matchStart, matchEnd = "\uFFF9", "\uFFFB"

// Match adds a cell of text that stands out.
func (t *Table) Match(s string) *Table {
	if t.Colour {
		s = matchStart + s + matchEnd
	}
	return t.Text(s)
}

// Int adds a whole number.
func (t *Table) Int(n int64) *Table {
	t.startNumber()
	t.buf = strconv.AppendInt(t.buf, n, 10)
	return t.endNumber()
}

// Float adds a number: rounded in an aligned table, and otherwise exact.
func (t *Table) Float(x float64) *Table {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		t.AlignRight(t.column)
		return t.None(1)
	}
	t.startNumber()
	switch size := math.Abs(x); {
	case t.format != Aligned && x != 0 && size < 1e-6:
		t.buf = strconv.AppendFloat(t.buf, x, 'e', -1, 64)
	case t.format != Aligned:
		t.buf = strconv.AppendFloat(t.buf, x, 'f', -1, 64)
	case x != 0 && size < 1e-4:
		t.buf = strconv.AppendFloat(t.buf, x, 'e', 2, 64)
	case size >= 10:
		t.buf = strconv.AppendFloat(t.buf, x, 'f', 2, 64)
	default:
		t.buf = strconv.AppendFloat(t.buf, x, 'f', 6, 64)
	}
	return t.endNumber()
}

// Rounded adds a number with this many decimals.
func (t *Table) Rounded(x float64, decimals int) *Table {
	t.startNumber()
	t.buf = strconv.AppendFloat(t.buf, x, 'f', decimals, 64)
	return t.endNumber()
}

// List adds several strings: an array in JSON, and otherwise joined by commas.
func (t *Table) List(items []string) *Table {
	if t.format != JSON && t.format != JSONL {
		return t.Text(strings.Join(items, ","))
	}
	t.next()
	t.buf = append(t.buf, '[')
	for i, item := range items {
		if i > 0 {
			t.buf = append(t.buf, ',')
		}
		t.buf = appendJSON(t.buf, item)
	}
	t.buf = append(t.buf, ']')
	return t
}

// None adds n empty cells, which are null in JSON.
func (t *Table) None(n int) *Table {
	for range n {
		t.next()
		t.buf = append(t.buf, t.cells.none...)
	}
	return t
}

// End ends the row, and reports whether another is wanted.
func (t *Table) End() bool {
	t.column = 0
	t.rows++
	switch {
	case t.Page != nil && t.rows > t.Page.Offset+t.Page.Rows:
		t.buf, t.Page.More = t.buf[:t.rowAt], true
	case t.Page != nil && t.rows <= t.Page.Offset, t.limit > 0 && t.rows > t.limit:
		t.buf = t.buf[:t.rowAt]
	default:
		t.buf = append(t.buf, t.cells.rowEnd...)
		if t.format == JSON && t.cells.keys[0][0] != ',' { // every later row follows one
			t.cells.keys[0] = "," + t.cells.keys[0]
		}
		if t.workbook != nil && (t.limit == 0 || t.limit > maxSheetRows) {
			t.err = cmp.Or(t.err, checkRows(t.Len()))
		}
	}
	t.rowAt = len(t.buf)
	if t.rowAt >= flushBytes {
		_ = t.Flush() // t.err keeps it
	}
	return t.err == nil && (t.limit == 0 || t.rows < t.limit || t.CountAll && t.Total == 0)
}

// Len returns the number of rows in the whole result, as far as it is known.
func (t *Table) Len() int64 { return max(t.rows, t.Total) }

// Flush writes the finished rows.
func (t *Table) Flush() error {
	rows := t.buf[:t.rowAt]
	t.buf, t.rowAt = t.buf[:0], 0
	if t.aligner != nil {
		rows = t.aligner.align(rows)
	}
	if t.Colour {
		rows = bytes.ReplaceAll(rows, []byte(matchStart), []byte("\x1b[1;31m"))
		rows = bytes.ReplaceAll(rows, []byte(matchEnd), []byte("\x1b[0m"))
	}
	if len(rows) > 0 && t.err == nil {
		_, t.err = t.w.Write(rows)
	}
	return t.err
}

// Close ends the table.
func (t *Table) Close() error {
	if t.format == JSON {
		t.buf = append(t.buf, ']')
		t.rowAt++
	}
	if err := t.Flush(); err != nil || t.workbook == nil {
		return err
	}
	return t.workbook.close()
}

// WriteGrid writes ready cells under their header, with the columns from firstNumber on aligned to the right.
func WriteGrid(w io.Writer, rows [][]string, firstNumber int) error {
	t := NewTable(w, Aligned, 0, rows[0]...)
	for column := firstNumber; column < len(rows[0]); column++ {
		t.AlignRight(column)
	}
	for _, row := range rows[1:] {
		for _, cell := range row {
			t.Text(cell)
		}
		t.End()
	}
	return t.Close()
}
