package comma

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"judou/internal/message"
)

// overrides are a person's corrections to the rules' labels.
type overrides struct {
	file       string
	bySentence map[int][]override
}

type override struct {
	line, token int
	class       Class
}

var overrideColumns = [...]string{"sentence", "token", "class"}

// An overrideRow holds the cells of overrideColumns.
type overrideRow [len(overrideColumns)]string

func (t Treebank) readOverrides() (*overrides, error) {
	o := &overrides{file: t.Labels, bySentence: map[int][]override{}}
	if t.Labels == "" {
		return o, nil
	}
	in := t.Input
	in.Encoding = "" // the labels' encoding need not be that of the trees
	return o, in.withText(t.Labels, func(text io.Reader, _ string) error { return o.read(text) })
}

func (o *overrides) read(text io.Reader) error {
	var split func(line string) (overrideRow, error)
	lines := bufio.NewScanner(text)
	for number := 1; lines.Scan(); number++ {
		line := lines.Text()
		if start := strings.Trim(line, " \t,;\"\u00a0\u3000\uFEFF"); start == "" || strings.HasPrefix(start, "# ") {
			continue
		} else if start[0] == '{' {
			split = splitJSON
		} else if header := splitterFor(line); header != nil {
			split = header
			continue
		}
		if split == nil { // a title
			continue
		}
		row, err := split(line)
		if err == nil {
			err = o.add(row, number)
		}
		if err != nil {
			return message.Errorf("%s:%d: %v", o.file, number, err) // not %w: a bad class in a file is no bad request
		}
	}
	if err := lines.Err(); err != nil || split != nil {
		return err
	}
	return message.Errorf("%s: found no header with the columns sentence, token and class; start from what \"{op comma label}\" writes", o.file)
}

// splitterFor returns a reader for the rows under a header, or nil if the line is no header.
func splitterFor(header string) func(string) (overrideRow, error) {
	if !strings.Contains(strings.ToLower(header), "token") {
		return nil
	}
	for _, separator := range "\t,;| " {
		names, _ := splitCells(strings.ToLower(header), separator)
		var columns [len(overrideColumns)]int
		for i, name := range overrideColumns {
			columns[i] = slices.Index(names, name)
		}
		if slices.Contains(columns[:], -1) {
			continue
		}
		return func(line string) (row overrideRow, err error) {
			cells, err := splitCells(line, separator)
			for i, column := range columns {
				if column < len(cells) {
					row[i] = cells[column]
				}
			}
			return row, err
		}
	}
	return nil
}

func splitCells(line string, separator rune) ([]string, error) {
	if separator == ' ' {
		return strings.Fields(line), nil
	}
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
	cells, err := r.Read()
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

func splitJSON(line string) (overrideRow, error) {
	var fields struct {
		Sentence, Token json.Number
		Class           string
	}
	err := json.Unmarshal([]byte(line), &fields)
	return overrideRow{string(fields.Sentence), string(fields.Token), fields.Class}, err
}

func (o *overrides) add(row overrideRow, line int) error {
	var numbers [2]int
	for i := range numbers {
		n, err := strconv.ParseFloat(row[i], 64) // a spreadsheet may have turned 12 into 12.0
		if err != nil || n < 0 || n > math.MaxInt32 || n != math.Trunc(n) {
			return message.Errorf("%s is %.20q; it must be a whole number, from 0", overrideColumns[i], row[i])
		}
		numbers[i] = int(n)
	}
	class, err := ParseClass(row[2])
	if err != nil {
		return err
	}
	sentence, token := numbers[0], numbers[1]
	for _, earlier := range o.bySentence[sentence] {
		if earlier.token == token && earlier.class != class {
			return message.Errorf("this comma is %s here but %s on line %d; keep one", class, earlier.class, earlier.line)
		}
	}
	o.bySentence[sentence] = append(o.bySentence[sentence], override{line, token, class})
	return nil
}

func (o *overrides) apply(sentence int, commas []Comma) error {
	for _, fix := range o.bySentence[sentence] {
		i, found := slices.BinarySearchFunc(commas, fix.token, func(c Comma, token int) int { return c.Token - token })
		if !found {
			return message.Errorf("%s:%d: token %d of sentence %d is not a comma; both count from 0, and the trees must be those that were labelled", o.file, fix.line, fix.token, sentence)
		}
		commas[i].Class = fix.class
	}
	return nil
}

func (o *overrides) checkWithin(sentences int) error {
	for _, sentence := range slices.Sorted(maps.Keys(o.bySentence)) {
		if sentence >= sentences {
			return message.Errorf("%s:%d: there is no sentence %d; the treebank has %d, counted from 0", o.file, o.bySentence[sentence][0].line, sentence, sentences)
		}
	}
	return nil
}
