package wordlist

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

// A table is the layout of a list in columns. A missing column is -1.
type table struct {
	separator        string
	firstLine        int  // rows above it are a title and a header
	header           int  // its line, or 0
	own              bool // the header is one that judou writes, so cells are escaped
	word, freq, tags int
	doubtful         bool // the counts could have been another column
	width            int  // the cells in a row: the header's, or else the fewest in any row with a count
}

var (
	wordNames = strings.Fields("word words term terms token text entry phrase lemma keyword simplified chinese hanzi " +
		"词 词语 词汇 词条 单词 词组 词目 关键词 詞 詞語 詞彙 詞條 單詞 詞目 關鍵詞 ci idiom 成语 成語 生词 生詞 汉字 漢字 简体 headword type")
	totalNames = strings.Fields("total sum 合计 总计 合計 總計")
	tagNames   = strings.Fields("tags tag pos nature flag 词性 詞性 词类 詞類 词性种类")
)

func columnNamed(names, cells []string) int {
	for _, name := range names {
		if i := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) }); i >= 0 {
			return i
		}
	}
	return -1
}

func (l *list) hasExtension(extension string) bool {
	return strings.Contains(strings.ToLower(l.Name)+".", "."+extension+".")
}

// findTable returns nil for a list that is not in columns.
func (l *list) findTable() *table {
	declared := l.Format != "" || l.hasExtension("csv") || l.hasExtension("tsv")
	separators := []string{"\t", ",", ";", "|", "，", " "}
	if l.Format == "xlsx" {
		separators = separators[:1]
	}
	for _, separator := range separators {
		if t := numberedTable(l.rows(separator, 200), separator); t != nil {
			return t
		}
		if t := namedTable(l.rows(separator, 10), separator, 2); t != nil {
			return t
		}
	}
	for _, separator := range separators {
		if rows := l.rows(separator, 200); areColumns(rows, separator, declared) {
			return unnamedTable(rows, separator)
		}
	}
	if !declared {
		return nil
	}
	separator := "\t"
	if l.Format == "csv" || l.Format == "" && l.hasExtension("csv") {
		separator = ","
	}
	if t := namedTable(l.rows(separator, 1), separator, 1); t != nil {
		return t
	}
	return unnamedTable(l.rows(separator, 200), separator)
}

func (l *list) rows(separator string, n int) []delimited.Row {
	rows := delimited.Sample(l.sample, separator, n)
	for i := range rows {
		rows[i].Cells = squeeze(rows[i].Cells, separator)
	}
	return slices.DeleteFunc(rows, func(row delimited.Row) bool { return isComment(row.Cells[0]) })
}

// squeeze lets a run of spaces separate cells as one space does.
func squeeze(cells []string, separator string) []string {
	if separator != " " {
		return cells
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
}

// namedTable finds a header of at least width cells that names the words.
func namedTable(rows []delimited.Row, separator string, width int) *table {
	for i, row := range rows {
		t := &table{separator: separator, firstLine: row.Line + 1, header: row.Line, width: len(row.Cells),
			word: columnNamed(wordNames, row.Cells), freq: freqColumn(row.Cells), tags: columnNamed(tagNames, row.Cells)}
		// A column called type may as well say what kind of word each is.
		isKind := strings.EqualFold(cellAt(row.Cells, t.word), "type") && i+1 < len(rows) && slices.IndexFunc(rows[i+1].Cells, char.HasHan) > t.word
		if t.word < 0 || isKind || len(row.Cells) < width || slices.ContainsFunc(row.Cells, isCount) {
			continue
		}
		// 词语 may be an entry, with its tag or its reading beside it.
		filled := count(row.Cells, func(cell string) bool { return cell != "" })
		overNumbers := i+1 < len(rows) && filled > 1 && (separator != " " || i == 0 && filled > 2) && slices.ContainsFunc(rows[i+1].Cells, isCount)
		if t.freq >= 0 || t.tags >= 0 || overNumbers || i == 0 && separator != " " && (!char.HasHan(row.Cells[t.word]) || count(row.Cells, char.HasHan) == filled) {
			t.own = t.word == 0 && row.Cells[0] == "word" && (t.tags == 1 && t.freq == 2 || t.freq == 1 && slices.Contains(row.Cells, "score"))
			return t
		}
	}
	return nil
}

// numberedTable finds the header that pandas writes, where columns without a name are numbered from 0: ",word,0" or "0,1".
func numberedTable(rows []delimited.Row, separator string) *table {
	if len(rows) < 2 || len(rows[0].Cells) < 2 || separator == " " || !slices.ContainsFunc(rows[1].Cells, char.HasHan) {
		return nil
	}
	numbered := 0
	for _, cell := range rows[0].Cells {
		if cell == strconv.Itoa(numbered) {
			numbered++
		} else if cell != "" && cell != "index" && (char.HasHan(cell) && rows[0].Cells[0] != "" || columnNamed(wordNames, []string{cell}) < 0) {
			return nil
		}
	}
	if numbered == 0 {
		return nil
	}
	t := unnamedTable(rows[1:], separator)
	t.header, t.firstLine, t.width = rows[0].Line, rows[0].Line+1, len(rows[0].Cells)
	return t
}

// areColumns tells a table from a list whose words hold the separator.
func areColumns(rows []delimited.Row, separator string, declared bool) bool {
	hasPairs := func(row delimited.Row) bool { return len(parseHanLP(strings.Join(row.Cells, " ")).Tags) > 1 }
	if separator == "\t" && slices.ContainsFunc(rows, hasPairs) {
		return false
	}
	split := count(rows, func(row delimited.Row) bool {
		cells := row.Cells
		switch {
		case len(cells) < 2:
			return false
		case separator == "\t":
			return cells[0] != ""
		case separator == " ": // a count or a rank before the word, or both after it
			word := slices.IndexFunc(cells, char.HasHan)
			return word > 0 && count(cells[:word], isCount) == word && count(cells, char.HasHan) == 1 ||
				word == 0 && len(cells) > 2 && count(cells, isCount) == len(cells)-1 && len(cells[2]) != 3 && len(rows) > 2
		}
		chinese := count(cells, char.HasHan)
		spaced := strings.Contains(cells[len(cells)-1], " ") && count(cells, isCount) == 0 // 甲,b 3 n
		return declared && separator != "，" || chinese > 0 && !spaced && (chinese < len(cells) || len(rows) >= 5 && separator != "，")
	})
	return 2*split > len(rows) || separator == "\t" && split > 0 && 2*split == len(rows)
}

// unnamedTable tells the columns by what they hold.
func unnamedTable(rows []delimited.Row, separator string) *table {
	t := &table{separator: separator, freq: -1, tags: -1}
	width := 0
	for _, row := range rows {
		width = max(width, min(len(row.Cells), 100))
	}
	columns := make([][]string, width)
	for _, row := range rows {
		for i, cell := range row.Cells[:min(len(row.Cells), width)] {
			if cell != "" {
				columns[i] = append(columns[i], cell)
			}
		}
	}
	t.word = max(0, slices.IndexFunc(columns, func(cells []string) bool { return 2*count(cells, char.HasHan) > len(rows) }))
	t.freq, t.doubtful = guessFreq(columns, t.word)
	for i, cells := range columns {
		if t.tags < 0 && i != t.word && i != t.freq && len(cells) > 0 && 4*count(cells, isShortTag) >= max(1, 3*len(cells)-1) {
			t.tags = i
		}
	}
	if t.freq < 0 { // then numbers that are no counts must still be reported
		t.freq = slices.IndexFunc(columns, func(cells []string) bool { return 2*count(cells, isBadCount) > len(cells) })
		if t.freq <= t.word {
			t.freq = -1
		}
	}
	t.width = width
	for _, row := range rows {
		if cellAt(row.Cells, t.freq) != "" {
			t.width = min(t.width, len(row.Cells))
		}
	}
	// A title is a lone cell that stands apart from rows that all have counts.
	if len(rows) > 2 && t.freq >= 0 && strings.Join(rows[0].Cells[1:], "") == "" && len(columns[t.freq]) == len(rows)-1 &&
		rows[1].Line-rows[0].Line > rows[2].Line-rows[1].Line {
		t.firstLine = rows[1].Line
	}
	// A first row with words over numbers is a header under other names.
	numbers := slices.IndexFunc(columns, func(cells []string) bool { return len(cells) > 0 && 2*count(cells, isCount) >= len(cells) })
	for _, row := range rows[:min(len(rows), 5)] {
		cell := cmp.Or(cellAt(row.Cells, t.freq), cellAt(row.Cells, numbers))
		if count(row.Cells, func(cell string) bool { return cell != "" }) == 1 && t.word > 0 { // a title
			t.firstLine = row.Line + 1
			continue
		}
		if cell != "" && !strings.ContainsAny(cell, digits) && (char.HasHan(cell) || !char.HasHan(cellAt(row.Cells, t.word))) {
			t.header, t.firstLine, t.freq, t.width = row.Line, row.Line+1, freqColumn(row.Cells), len(row.Cells)
		}
		if cell != "" {
			break
		}
	}
	return t
}

func cellAt(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i]
}

func (t *table) format(l *list) string {
	switch {
	case t.separator != "\t":
		return "csv"
	case t.header == 0 && t.word == 0 && t.freq == 1 && bytes.Count(l.sample, []byte("\t")) <= bytes.Count(l.sample, []byte("\n"))+1:
		return "thuocl"
	}
	return "tsv"
}

func readTable(l *list) error {
	t := l.findTable()
	t.own = t.own && l.Format != "xlsx"
	rows := delimited.NewReader(l.text, t.separator, maxLine)
	rows.Literal = t.own && t.separator == "\t" && !bytes.Contains(l.sample, []byte(`"word"`+"\t\""))
	var cells []string
	var sum int64
	var doubted bool
	if t.doubtful && t.header == 0 && t.freq < 0 {
		l.noteNumbering()
	} else if t.doubtful && t.header == 0 && t.separator != "," {
		l.note(0, "of its columns of numbers, column %d is taken for the counts. A header would settle it", t.freq+1)
	}
	for rows.Next() {
		cells = cells[:0]
		for _, cell := range rows.Cells {
			cells = append(cells, strings.TrimSpace(string(cell)))
		}
		cells = squeeze(cells, t.separator)
		doubtful := t.header == 0 && t.splitsThousands(cells)
		cells = t.joinThousands(cells)
		if doubtful && !doubted {
			doubted = true
			l.note(rows.Line, "a comma may separate thousands or cells; the count is taken to be %s. A header would settle it", cells[t.freq])
		}
		word := t.unescape(cellAt(cells, t.word))
		switch {
		case rows.Line == t.header || !t.own && isComment(cells[0]):
		case rows.Line < t.firstLine:
			l.skip(rows.Line, "the line stands above the table")
		case word == "":
			l.skip(rows.Line, "the row has no word")
		case len(cells) == 1 && t.header == 0 && t.separator == "\t" && l.Format != "xlsx": // typed with spaces instead
			l.emit(l.dropBadCount(parseJieba(word, false), rows.Line))
		default:
			freq := l.freq(cellAt(cells, t.freq), rows.Line)
			if freq == sum && sum > 0 && l.Words > 1 && columnNamed(totalNames, []string{word}) == 0 {
				l.skip(rows.Line, "the row is the total of those above")
				continue
			}
			sum += freq
			l.emit(Entry{word, splitTags(t.unescape(cellAt(cells, t.tags))), freq})
		}
	}
	if errors.Is(rows.Err(), delimited.ErrTooLong) {
		return l.tooLong(rows.Line)
	}
	return rows.Err()
}

// splitsThousands reports whether the count and the next cell could be one number, as in 石桥,1,200.
func (t *table) splitsThousands(cells []string) bool {
	head, _, _ := strings.Cut(cellAt(cells, t.freq), ",")
	next := cellAt(cells, t.freq+1)
	return t.separator == "," && len(head) <= 3 && consistsOf(head, digits) && head[0] != '0' && len(next) == 3 && consistsOf(next, digits)
}

// joinThousands mends a row that has too many cells because its count holds commas.
func (t *table) joinThousands(cells []string) []string {
	for len(cells) > t.width && t.splitsThousands(cells) {
		cells = slices.Replace(cells, t.freq, t.freq+2, cells[t.freq]+","+cells[t.freq+1])
	}
	return cells
}

// unescape undoes what judou's TSV does for quotes and control characters, and its CSV
// for cells that a spreadsheet would run.
func (t *table) unescape(cell string) string {
	if !t.own {
		return cell
	}
	if t.separator != "\t" {
		if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte("=+-@'\t\n", cell[1]) >= 0 {
			return cell[1:]
		}
		return cell
	}
	// Only a cell that holds a quote is quoted. So "a", as 0.1.0 wrote it, is a word with its quotes.
	if last := len(cell) - 1; last > 2 && cell[0] == '"' && cell[last] == '"' && strings.Contains(cell[1:last], `""`) {
		cell = strings.ReplaceAll(cell[1:last], `""`, `"`)
	}
	var plain strings.Builder
	for {
		i := strings.IndexByte(cell, '\\')
		if i < 0 {
			return plain.String() + cell
		}
		r, _, rest, err := strconv.UnquoteChar(cell[i:], 0)
		if err != nil {
			r, rest = '\\', cell[i+1:]
		}
		plain.WriteString(cell[:i])
		plain.WriteRune(r)
		cell = rest
	}
}
