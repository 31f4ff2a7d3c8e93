package format

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"judou/ingest/format/delimited"
)

// A table is the layout of a CSV or TSV file.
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
	if header > start+2 && hasHan([]byte(strings.Join(rows[header].Cells, ""))) {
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
		return len(cell) > 40 || isNumber(cell) || strings.ContainsAny(cell, "，。！？,\t;")
	})
}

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
			}
		}
	}
	// A few short, recurring values, such as 体育 and 财经, are no candidate for the text.
	for rank, name := range s.byHan() {
		if rank > 0 && t.isLabelColumn(slices.Index(t.names, name)) {
			s.han[name] = 0
		}
	}
	return s
}

func (t table) isLabelColumn(i int) bool {
	values := map[string]bool{}
	for _, row := range t.rows {
		if i < len(row.Cells) {
			if values[row.Cells[i]] = true; len(row.Cells[i]) > 24 {
				return false
			}
		}
	}
	return len(values)*2 <= len(t.rows)
}
