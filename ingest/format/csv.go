package format

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"judou/ingest/format/delimited"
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
		if seen++; seen == 4 {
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
	s := t.survey()
	r, err := in.newRecords(s, true)
	if err != nil {
		return err
	}
	if t.title > 0 {
		in.account.Note(in.Problem(t.title, "what stands above the header at line %d is left out", t.header))
	}
	paths := make([][]byte, len(t.names)) // nil for the columns that are not selected
	for i, name := range t.names {
		if r.wants([]byte(name)) {
			paths[i] = []byte(name)
		}
	}
	last := len(paths) - 1
	rows := delimited.NewReader(in, t.separator, maxLine)
	for rows.Next() {
		cells := rows.Cells
		if rows.Line <= t.header {
			continue
		}
		for len(cells) > len(paths) && isBlank(cells[len(cells)-1]) && r.textIndex(paths[last]) < 0 {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > len(paths) {
			if r.textIndex(paths[last]) < 0 {
				return in.Errorf(rows.Line, "the row has %d cells, not %d; put quotes around a cell that holds %q", len(cells), len(paths), t.separator)
			}
			// In the last column, an unquoted separator can only be text.
			cells = append(cells[:last], bytes.Join(cells[last:], []byte(t.separator)))
		}
		r.begin(rows.Line)
		line := rows.Line
		for i, cell := range cells {
			if paths[i] != nil {
				if err := r.add(paths[i], bytes.Trim(cell, " "), line); err != nil {
					return err
				}
			}
			line += bytes.Count(cell, newline)
		}
		if err := r.deliver(&r.current); err != nil {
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
