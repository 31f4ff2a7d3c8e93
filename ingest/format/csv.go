package format

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"judou/ingest/format/delimited"
	"judou/internal/char"
)

func isTSV(in *input) bool { return in.tableSeparator() == "\t" }

func isCSV(in *input) bool {
	separator := in.tableSeparator()
	return separator != "" && separator != "\t"
}

// tableSeparator returns "" unless the text is a table by its name, or beyond
// doubt by its content.
func (in *input) tableSeparator() string {
	extension := in.extension()
	named := extension == "csv" || extension == "tsv"
	if !named && in.options.Field == "" && !startsLikeTable(in.unread) {
		return ""
	}
	t := in.findTable(in.sample(), 200)
	if named && len(t.names) > 0 {
		return t.separator
	}
	if t.separator == "|" && t.header > 0 && isNumber(t.names[0]) { // a table in Markdown
		return ""
	}
	if len(t.names) < 2 || t.fitting() < len(t.rows)*9/10 || t.fitting() == 0 {
		return ""
	}
	s := t.survey()
	if t.header > 0 && s.hasHan() && (slices.ContainsFunc(t.names, in.namesText) || isIdentifier(strings.Join(t.names, ""))) ||
		t.header == 0 && (isNumber(in.options.Field) || t.separator == "\t" && t.isLabelledText(s)) {
		return t.separator
	}
	return ""
}

// startsLikeTable is the quick test: one of the first lines has an ASCII separator.
func startsLikeTable(text []byte) bool {
	seen := 0
	for line := range filledLines(head(text, 2<<10)) {
		for _, separator := range separators {
			if bytes.IndexByte(line[:min(len(line), 200)], separator[0]) >= 0 {
				return true
			}
		}
		seen++
		if seen == 4 {
			break
		}
	}
	return false
}

// isLabelledText reports whether rows without a header are sentences in one
// column, with numbers or labels in the others.
func (t table) isLabelledText(s *survey) bool {
	ranked := s.byHan()
	for _, row := range t.rows {
		if slices.Contains(row.Cells, "") { // tabs that indent
			return false
		}
	}
	return len(t.rows) >= 5 && s.han[ranked[0]] >= 6*len(t.rows) && s.han[ranked[1]] == 0
}

func readTable(in *input) error {
	t := in.findTable(head(in.unread, recordSampleSize-1), 500)
	if len(t.names) == 0 {
		return nil
	}
	r, err := in.newTableReader(t, true)
	if err != nil {
		return err
	}
	rows := delimited.NewReader(in, t.separator, maxLine)
	for rows.Next() {
		if err := r.row(rows.Cells, rows.Line); err != nil {
			return err
		}
	}
	if errors.Is(rows.Err(), delimited.ErrTooLong) {
		return in.tooLong(rows.Line, "row")
	} else if rows.Err() != nil {
		return rows.Err()
	}
	return r.finish()
}

// A tableReader makes a record of each row.
type tableReader struct {
	*records
	table table
	paths [][]byte // nil for the columns that are not selected
}

func (in *input) newTableReader(t table, inSource bool) (*tableReader, error) {
	r, err := in.newRecords(t.survey(), inSource)
	if err != nil {
		return nil, err
	}
	if t.title > 0 {
		in.account.Note(in.Problem(t.title, "what stands above the header at line %d is left out", t.header))
	}
	paths := make([][]byte, len(t.names))
	for i, name := range t.names {
		if r.wants([]byte(name)) {
			paths[i] = []byte(name)
		}
	}
	return &tableReader{r, t, paths}, nil
}

func (r *tableReader) row(cells [][]byte, line int) error {
	if line <= r.table.header {
		return nil
	}
	last := len(r.paths) - 1
	for len(cells) > len(r.paths) && isBlank(cells[len(cells)-1]) && r.textIndex(r.paths[last]) < 0 {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > len(r.paths) {
		if r.textIndex(r.paths[last]) < 0 {
			return r.Errorf(line, "the row has %d cells, not %d; put quotes around a cell that holds %q", len(cells), len(r.paths), r.table.separator)
		}
		// In the last column, an unquoted separator can only be text.
		cells = append(cells[:last], bytes.Join(cells[last:], []byte(r.table.separator)))
	}
	r.begin(line)
	for i, cell := range cells {
		if r.paths[i] != nil {
			if err := r.add(r.paths[i], bytes.Trim(cell, " "), line); err != nil {
				return err
			}
		}
		line += bit(r.inSource) * bytes.Count(cell, newline)
	}
	return r.deliver(&r.current)
}

// A table is the layout of a CSV or TSV file, or of a sheet.
type table struct {
	separator string
	names     []string // of the columns; numbers from 1 if there is no header
	header    int      // its line, or 0
	title     int      // the line of a title above it, or 0
	rows      []delimited.Row
}

var separators = []string{"\t", ",", ";", "|"}

// findTable returns the likeliest layout of a sample.
func (in *input) findTable(sample []byte, rows int) table {
	var best table
	score := -1
	for _, separator := range separators {
		if separator != "\t" && separator != "," && !bytes.Contains(sample, []byte(separator)) {
			continue
		}
		t := in.layOut(delimited.Sample(sample, separator, rows), separator)
		if s := in.score(t); s > score {
			best, score = t, s
		}
	}
	return best
}

// score ranks layouts: a header that names the text, then any header, then more
// rows that fit, then the separator that the format's name stands for.
func (in *input) score(t table) int {
	s := 0
	if len(t.names) > 1 {
		s = 2 * t.fitting()
	}
	if t.header > 0 && slices.ContainsFunc(t.names, in.namesText) {
		s += 1 << 20
	} else if t.header > 0 && len(t.names) > 1 && 2*t.fitting() >= len(t.rows) {
		s += 1 << 19
	}
	if (t.separator == "\t") == (cmp.Or(in.format, in.extension()) == "tsv") {
		s++
	}
	return s
}

func (t table) fitting() (n int) {
	for _, row := range t.rows {
		if len(row.Cells) == len(t.names) {
			n++
		}
	}
	return n
}

func (in *input) namesText(cell string) bool {
	field, _, _ := strings.Cut(in.options.Field, ",")
	return isTextName(cell) && !strings.Contains(cell, ".") || cell != "" && !isNumber(cell) && strings.EqualFold(cell, field)
}

func isNumber(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789.-+:/ ") == ""
}

func (in *input) layOut(rows []delimited.Row, separator string) table {
	t := table{separator: separator, rows: rows}
	width, _ := delimited.Width(rows)
	first := rows[:min(len(rows), 10)]
	// The first row that is more than a title.
	start := slices.IndexFunc(first, func(row delimited.Row) bool {
		return len(row.Cells) >= width && (width == 1 || strings.Join(row.Cells[1:], "") != "")
	})
	header := slices.IndexFunc(first, func(row delimited.Row) bool {
		return slices.ContainsFunc(row.Cells, in.namesText) && couldBeNames(row.Cells)
	})
	if header > start+2 && slices.ContainsFunc(rows[header].Cells, char.HasHan) {
		header = -1 // a row whose text happens to be 内容
	}
	if header < 0 && start >= 0 && isHeader(rows[start].Cells, rows[start+1:]) {
		header = start
	}
	if header >= 0 {
		t.header, t.names, t.rows = rows[header].Line, slices.Clone(rows[header].Cells), rows[header+1:]
		if header > 0 {
			t.title = rows[0].Line
		}
	} else {
		t.names = make([]string, width)
	}
	for i, name := range t.names {
		if name == "" || slices.Contains(t.names[:min(i, maxSurveyed)], name) {
			t.names[i] = strconv.Itoa(i + 1)
		}
	}
	return t
}

func couldBeNames(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return len(cell) > 40 || isNumber(cell) || strings.ContainsAny(cell, "\t;") || strings.ContainsFunc(cell, isProseMark)
	})
}

// isProseMark leaves out ASCII stops, which a column's name may have.
func isProseMark(r rune) bool { return char.Comma.Has(r) || r > '~' && char.Stop.Has(r) }

func isIdentifier(cell string) bool {
	return !strings.ContainsFunc(cell, func(r rune) bool { return r > 'z' })
}

// isHeader reports whether a row that names no text field is a header all the
// same: it has a name over a column of numbers, or ASCII over one of Chinese, or
// nothing but a few characters over a column of sentences.
func isHeader(cells []string, below []delimited.Row) bool {
	if !couldBeNames(cells) || len(below) == 0 {
		return false
	}
	for i, cell := range cells {
		numbers, chinese, sentences := 0, 0, 0
		for _, row := range below {
			if i < len(row.Cells) {
				han := countHan([]byte(row.Cells[i]))
				numbers += bit(isNumber(row.Cells[i]))
				chinese += bit(han > 0)
				sentences += bit(han > 6)
			}
		}
		most := len(below) * 9 / 10
		if cell != "" && (numbers > most || isIdentifier(cell) && chinese > len(below)/2 ||
			len(cells) > 1 && len(cell) <= 12 && sentences == len(below)) {
			return true
		}
	}
	return false
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (t table) survey() *survey {
	s := &survey{}
	for i, name := range t.names[:min(len(t.names), maxSurveyed)] {
		path := []byte(name)
		s.add(path, nil)
		for _, row := range t.rows {
			if i < len(row.Cells) {
				s.add(path, []byte(row.Cells[i]))
				s.keep(path, []byte(row.Cells[i]))
			}
		}
	}
	// A few short, recurring values, such as 体育 and 财经, are metadata, and no candidate for the text.
	for rank, name := range s.byHan() {
		if rank > 0 && s.han[name] > 0 && t.isLabelColumn(slices.Index(t.names, name)) {
			s.han[name], s.labels = 0, append(s.labels, name)
		}
	}
	return s
}

func (t table) isLabelColumn(i int) bool {
	values := map[string]bool{}
	for _, row := range t.rows {
		if i < len(row.Cells) {
			values[row.Cells[i]] = true
			if len(row.Cells[i]) > 24 {
				return false
			}
		}
	}
	return len(values)*2 <= len(t.rows)
}
