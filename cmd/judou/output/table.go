// Package output prints rows as an aligned table, TSV, CSV or JSON Lines. In
// each, a corpus's text stays text: it cannot break a row, run as a formula, or
// control the terminal.
package output

import (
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
)

// Formats lists them all.
var Formats = []Format{Aligned, TSV, CSV, JSONL}

// A Table prints rows, one cell at a time:
//
//	err := t.Text(word).Int(count).End()
type Table struct {
	// Total is the number of rows in the whole result. A caller that stops at
	// the limit sets it; otherwise the rows are counted.
	Total int64

	w       io.Writer
	format  Format
	keys    []string // what precedes each cell
	limit   int64
	rows    int64
	column  int
	buf     []byte
	rowAt   int // where the current row starts in buf
	aligner *aligner
}

const flushBytes = 64 << 10

// NewTable starts a table. Rows past limit are dropped; 0 is no limit.
func NewTable(w io.Writer, format Format, limit int, columns ...string) *Table {
	t := &Table{w: w, format: format, limit: int64(limit), keys: make([]string, len(columns))}
	for i, name := range columns {
		switch {
		case format == JSONL && i == 0:
			t.keys[i] = "{" + string(appendJSON(nil, name)) + ":"
		case format == JSONL:
			t.keys[i] = "," + string(appendJSON(nil, name)) + ":"
		case i > 0 && format == CSV:
			t.keys[i] = ","
		case i > 0:
			t.keys[i] = "\t"
		}
	}
	switch format {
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

// Format returns the table's format.
func (t *Table) Format() Format { return t.format }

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
	case JSONL:
		t.buf = appendJSON(t.buf, s)
	case CSV:
		t.buf = appendCSV(t.buf, s)
	default:
		t.buf = appendEscaped(t.buf, s, t.format == TSV)
	}
	return t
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
		return t.None()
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
	if t.format != JSONL {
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

// None adds an empty cell, which is null in JSON.
func (t *Table) None() *Table {
	if t.next(); t.format == JSONL {
		t.buf = append(t.buf, "null"...)
	}
	return t
}

// End ends the row.
func (t *Table) End() error {
	t.column = 0
	if t.rows++; t.limit > 0 && t.rows > t.limit {
		t.buf = t.buf[:t.rowAt]
		return nil
	}
	if t.format == JSONL {
		t.buf = append(t.buf, '}')
	}
	t.buf = append(t.buf, '\n')
	if t.rowAt = len(t.buf); t.rowAt >= flushBytes {
		return t.Flush()
	}
	return nil
}

// AddRows ends each row that cells adds, up to the table's limit.
func AddRows[Row any](t *Table, rows []Row, cells func(Row)) (err error) {
	for i := 0; i < len(rows) && err == nil && !t.Full(); i++ {
		cells(rows[i])
		err = t.End()
	}
	return err
}

// Full reports whether the limit is reached.
func (t *Table) Full() bool { return t.limit > 0 && t.rows >= t.limit }

// Shown returns how many rows were printed, and how many there were.
func (t *Table) Shown() (shown, total int64) {
	if t.Full() {
		return t.limit, max(t.rows, t.Total)
	}
	return t.rows, max(t.rows, t.Total)
}

// Flush writes the finished rows. Call it after the last.
func (t *Table) Flush() error {
	rows := t.buf[:t.rowAt]
	t.buf, t.rowAt = t.buf[:0], 0
	if t.aligner != nil {
		rows = t.aligner.align(rows)
	}
	if len(rows) == 0 {
		return nil
	}
	_, err := t.w.Write(rows)
	return err
}
