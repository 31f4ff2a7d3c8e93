// Package delimited splits CSV and TSV into cells. Its API is not promised.
//
// Corpora are full of quotation marks that no CSV writer escaped. encoding/csv
// either refuses them or lets one swallow the rows that follow. Here a quote
// opens a cell only if it closes as RFC 4180 says, and is text otherwise.
package delimited

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// ErrTooLong is the error for a row past the Reader's limit.
var ErrTooLong = errors.New("row too long")

// A Reader reads rows from text with "\n" line ends. It passes over rows whose
// cells are all blank.
type Reader struct {
	// Literal makes every quote text.
	Literal bool
	// Cells is the current row. It is valid until the next call to Next.
	Cells [][]byte
	// Line is where the current row starts, from 1.
	Line int

	source         io.Reader
	separator      []byte
	limit          int
	buffer, unread []byte
	nextLine       int
	err            error
}

// NewReader returns a Reader of rows of at most limit bytes.
func NewReader(r io.Reader, separator string, limit int) *Reader {
	return &Reader{source: r, separator: []byte(separator), limit: limit, nextLine: 1}
}

// Row is a row of a sample.
type Row struct {
	Cells []string // trimmed
	Line  int
}

// Sample returns up to n rows from the start of a file.
func Sample(text []byte, separator string, n int) []Row {
	r := &Reader{separator: []byte(separator), unread: text, nextLine: 1, err: io.EOF}
	var rows []Row
	for len(rows) < n && r.Next() {
		row := Row{Line: r.Line}
		for _, cell := range r.Cells {
			row.Cells = append(row.Cells, string(bytes.TrimSpace(cell)))
		}
		rows = append(rows, row)
	}
	return rows
}

// Width returns the commonest number of cells, and how many rows have it.
func Width(rows []Row) (cells, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.Cells)
		counts[n]++
		if counts[n] > count || counts[n] == count && n > cells {
			cells, count = n, counts[n]
		}
	}
	return cells, count
}

// Next moves to the next row. It returns false at the end, or after an error.
func (r *Reader) Next() bool {
	for r.Err() == nil && (len(r.unread) > 0 || r.err == nil) {
		r.Line = r.nextLine
		size, whole := r.split()
		if !whole {
			r.fill()
			continue
		}
		r.nextLine += bytes.Count(r.unread[:size], []byte{'\n'})
		r.unread = r.unread[size:]
		if slices.ContainsFunc(r.Cells, func(cell []byte) bool { return len(bytes.TrimSpace(cell)) > 0 }) {
			return true
		}
	}
	return false
}

// Err returns the error that stopped Next, if it was not the end of the text.
func (r *Reader) Err() error {
	if r.err == nil || errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// fill at least doubles what is unread, so that a long row is split few times.
func (r *Reader) fill() {
	if len(r.unread) > r.limit {
		r.err = ErrTooLong
		return
	}
	size := min(max(2*len(r.unread), 64<<10), r.limit+1)
	r.buffer = append(slices.Grow(r.buffer[:0], size), r.unread...)
	for len(r.buffer) < size && r.err == nil {
		var n int
		n, r.err = r.source.Read(r.buffer[len(r.buffer):size])
		r.buffer = r.buffer[:len(r.buffer)+n]
	}
	r.unread = r.buffer
}

// split sets Cells to the first unread row, if all of it has been read.
func (r *Reader) split() (size int, whole bool) {
	r.Cells = r.Cells[:0]
	text, lineEnd := r.unread, -1
	for at := 0; ; at += len(r.separator) {
		cell, end, needsMore := r.quoted(text[at:])
		if needsMore {
			return 0, false
		}
		at += end
		if at > lineEnd {
			lineEnd = at + bytes.IndexByte(text[at:], '\n')
			if lineEnd < at {
				lineEnd = len(text)
				if r.err == nil {
					return 0, false
				}
			}
		}
		if end == 0 {
			cell, _, _ = bytes.Cut(text[at:lineEnd], r.separator)
			at += len(cell)
		}
		r.Cells = append(r.Cells, cell)
		if at == lineEnd {
			return min(at+1, len(text)), true
		}
	}
}

// quoted returns the quoted cell that text starts with and its end, or 0.
func (r *Reader) quoted(text []byte) (cell []byte, end int, needsMore bool) {
	start := len(text) - len(bytes.TrimLeft(text, " ")) + 1
	if r.Literal || start > len(text) || text[start-1] != '"' {
		return nil, 0, false
	}
	doubled := false
	for end = start; ; end++ {
		i := bytes.IndexByte(text[end:], '"')
		if i < 0 {
			return nil, 0, r.err == nil && !r.spansRows(text)
		}
		end += i + 1
		if end == len(text) || text[end] != '"' {
			break
		}
		doubled = true
	}
	cell = text[start : end-1]
	rest := bytes.TrimLeft(text[end:], " ")
	if len(rest) < len(r.separator) && r.err == nil {
		return nil, 0, true
	}
	if len(rest) > 0 && rest[0] != '\n' && !bytes.HasPrefix(rest, r.separator) || r.spansRows(cell) {
		return nil, 0, false
	}
	if doubled {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, len(text) - len(rest), false
}

// spansRows reports whether a quoted stretch of TSV looks like several rows.
// Much TSV is written with no quoting at all.
func (r *Reader) spansRows(cell []byte) bool {
	_, later, _ := bytes.Cut(cell, []byte{'\n'})
	return r.separator[0] == '\t' && bytes.IndexByte(later, '\t') >= 0
}
