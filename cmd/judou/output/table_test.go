package output

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
)

func printed(t *testing.T, format Format, limit int, cells ...string) string {
	t.Helper()
	var out strings.Builder
	table := NewTable(&out, format, limit, "text", "n")
	for i, cell := range cells {
		table.Text(cell).Int(int64(i * 100)).End()
	}
	if err := table.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachFormat(t *testing.T) {
	cells := []string{`=他说："茶,好。"`, "a\tb\\\x1b[2J", "𠮷", "dropped"}
	for format, want := range map[Format]string{
		TSV:     "text\tn\n\"=他说：\"\"茶,好。\"\"\"\t0\na\\tb\\\\\\x1b[2J\t100\n𠮷\t200\n",
		CSV:     "\uFEFFtext,n\n\"'=他说：\"\"茶,好。\"\"\",0\n\"a\tb\\\\x1b[2J\",100\n𠮷,200\n",
		JSONL:   `{"text":"=他说：\"茶,好。\"","n":0}` + "\n" + `{"text":"a\tb\\\u001b[2J","n":100}` + "\n" + `{"text":"𠮷","n":200}` + "\n",
		JSON:    `[{"text":"=他说：\"茶,好。\"","n":0},{"text":"a\tb\\\u001b[2J","n":100},{"text":"𠮷","n":200}]`,
		Aligned: "text" + strings.Repeat(" ", 16) + "n\n=他说：\"茶,好。\"    0\na\\tb\\\\x1b[2J      100\n𠮷                200\n",
	} {
		if got := printed(t, format, 3, cells...); got != want {
			t.Errorf("%s:\n got %q\nwant %q", format, got, want)
		}
	}
}

func TestAnyTextStaysOneHarmlessCell(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(1, 1)), []rune("茶𠮷é =+-@'\",;\\\t\n\r\x00\x1b\x7f\u009b\u2028\u202e\uFFFD")
	for range 2000 {
		var cell string
		for range r.IntN(6) {
			cell += string(alphabet[r.IntN(len(alphabet))])
		}
		var row struct{ Text string }
		if err := json.Unmarshal([]byte(printed(t, JSONL, 0, cell)), &row); err != nil || row.Text != cell {
			t.Fatalf("JSON turned %q into %q (%v)", cell, row.Text, err)
		}
		if tsv := printed(t, TSV, 0, cell); strings.Count(tsv, "\t") != 2 || strings.Count(tsv, "\n") != 2 {
			t.Fatalf("%q breaks its TSV row: %q", cell, tsv)
		}
		rows, err := csv.NewReader(strings.NewReader(printed(t, CSV, 0, cell))).ReadAll()
		if err != nil || len(rows) != 2 || strings.IndexAny(strings.TrimSpace(rows[1][0]), "=+-@") == 0 {
			t.Fatalf("CSV turned %q into %q (%v)", cell, rows, err)
		}
		for _, format := range []Format{Aligned, TSV, CSV, JSONL, JSON} {
			if out := printed(t, format, 0, cell); strings.ContainsFunc(out, func(c rune) bool { return unicode.IsControl(c) && c != '\t' && c != '\n' }) {
				t.Fatalf("%s lets a control character of %q through", format, cell)
			}
		}
	}
}

func TestAWorkbookRefusesWhatExcelWouldCutShort(t *testing.T) {
	for _, c := range []struct {
		cell        string
		total, most int
		want        string
	}{
		{strings.Repeat("茶", maxCellUnits), maxSheetRows, 0, ""},
		{"茶", maxSheetRows + 1, 5, ""},
		{strings.Repeat("𠮷", maxCellUnits/2+1), 1, 0, "a cell has 16384 characters"},
		{"茶", maxSheetRows + 1, 0, "a workbook holds 1048575 rows"},
	} {
		table := NewTable(io.Discard, XLSX, c.most, "text")
		table.Total = int64(c.total)
		table.Text(c.cell).End()
		if err := table.Close(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d rows with %d bytes in a cell: got %v, want %q", c.total, len(c.cell), err, c.want)
		}
	}
}
