// Package output prints rows as an aligned table, TSV, CSV or JSON Lines. In
// each, a corpus's text stays text: it cannot break a row, run as a formula, or
// control the terminal.
package output

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"
)

// A Format is a way to print rows.
type Format string

// The formats.
const (
	Aligned Format = "table"
	TSV     Format = "tsv"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
	JSON    Format = "json" // one array, for the API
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

	w       io.Writer
	format  Format
	isJSON  bool
	keys    []string // what precedes each cell
	limit   int64
	rows    int64
	column  int
	buf     []byte
	rowAt   int // where the current row starts in buf
	aligner *aligner
	err     error
}

// A Page is some consecutive rows of a table.
type Page struct {
	Offset, Rows int64
	More         bool // whether a row followed them
}

const flushBytes = 64 << 10

// NewTable starts a table. Rows past limit are dropped; 0 is no limit.
func NewTable(w io.Writer, format Format, limit int, columns ...string) *Table {
	t := &Table{w: w, format: format, isJSON: format == JSON || format == JSONL, limit: int64(limit), keys: make([]string, len(columns))}
	for i, name := range columns {
		switch {
		case t.isJSON && i == 0:
			t.keys[i] = "{" + string(appendJSON(nil, name)) + ":"
		case t.isJSON:
			t.keys[i] = "," + string(appendJSON(nil, name)) + ":"
		case i > 0 && format == CSV:
			t.keys[i] = ","
		case i > 0:
			t.keys[i] = "\t"
		}
	}
	switch format {
	case JSON:
		t.buf, t.rowAt = []byte("["), 1
		return t
	case JSONL:
		return t
	case CSV:
		t.buf = append(t.buf, "\uFEFF"...) // without it, Excel reads the system's code page
	case Aligned:
		t.aligner = newAligner(len(columns))
	}
	for _, name := range columns {
		t.Text(name)
	}
	t.buf, t.column = append(t.buf, '\n'), 0
	t.rowAt = len(t.buf)
	return t
}

// AlignRight aligns a column of text to the right, as numbers are.
func (t *Table) AlignRight(column int) {
	if t.aligner != nil {
		t.aligner.right[column] = true
	}
}

func (t *Table) next() {
	t.buf = append(t.buf, t.keys[t.column]...)
	t.column++
}

// Text adds a cell of text.
func (t *Table) Text(s string) *Table {
	t.next()
	switch t.format {
	case JSON, JSONL:
		t.buf = appendJSON(t.buf, s)
	case CSV:
		t.buf = appendCSV(t.buf, s)
	default:
		t.buf = appendEscaped(t.buf, s, t.format == TSV)
	}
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
	t.AlignRight(t.column)
	t.next()
	t.buf = strconv.AppendInt(t.buf, n, 10)
	return t
}

// Float adds a number: rounded in an aligned table, and otherwise exact.
func (t *Table) Float(x float64) *Table {
	t.AlignRight(t.column)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return t.None(1)
	}
	t.next()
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
	return t
}

// Rounded adds a number with this many decimals.
func (t *Table) Rounded(x float64, decimals int) *Table {
	t.AlignRight(t.column)
	t.next()
	t.buf = strconv.AppendFloat(t.buf, x, 'f', decimals, 64)
	return t
}

// List adds several strings: an array in JSON, and otherwise joined by commas.
func (t *Table) List(items []string) *Table {
	if !t.isJSON {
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
		if t.isJSON {
			t.buf = append(t.buf, "null"...)
		}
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
	case t.format == JSON:
		t.buf = append(t.buf, '}')
		if t.keys[0][0] != ',' { // every later row follows one
			t.keys[0] = "," + t.keys[0]
		}
	case t.format == JSONL:
		t.buf = append(t.buf, "}\n"...)
	default:
		t.buf = append(t.buf, '\n')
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
	return t.Flush()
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
