package reportcmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"judou"
	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/studycmd"
)

// printText prints the tables one after another, to be read.
func printText(w io.Writer, r *judou.Report) (err error) {
	plain := func(n int64) string { return fmt.Sprint(n) }
	fmt.Fprintf(w, "Corpus: %s\nWord evidence: %s\n", describeCorpus(r, plain), describeEvidence(r))
	if r.Whole != nil {
		fmt.Fprintf(w, "Lexicon: %s\n", describeLexicon(r, plain))
	}
	for _, table := range tablesOf(r) {
		fmt.Fprintf(w, "\n%s. %s\n", table.id, table.title)
		columns, lines := table.grid()
		t := output.NewTable(w, output.Aligned, 0, columns...)
		for _, line := range lines {
			for _, cell := range line {
				addCell(t, cell)
			}
			err = cmp.Or(err, t.End())
		}
		err = cmp.Or(err, t.Flush())
	}
	if remark := closingRemark(r); remark != "" {
		fmt.Fprintf(w, "\n%s\n", remark)
	}
	return err
}

func addCell(t *output.Table, cell any) {
	switch cell := cell.(type) {
	case string:
		t.Text(cell)
	case int64:
		t.Int(cell)
	case float64:
		t.Float(cell)
	case rate:
		t.Rounded(float64(cell), rateDecimals)
	}
}

// printRows prints the tables as one set of rows, with every field.
func printRows(c *console.Console, r *judou.Report) error {
	c.NoteEvidence(r.Evidence)
	if remark := closingRemark(r); remark != "" {
		c.Note("%s", remark)
	}
	return c.Table(slices.Concat([]string{"table", "text"}, studycmd.IWSColumns, studycmd.RecallColumns), func(t *output.Table) (err error) {
		skip := func(columns []string) *output.Table {
			for range columns {
				t.None()
			}
			return t
		}
		for _, table := range tablesOf(r) {
			text := "all"
			if table.study != nil && table.study == r.Unseen {
				text = "unseen"
			}
			for i, row := range table.ranks {
				studycmd.IWSCells(t.Text(table.id).Text(text), i+1, row)
				err = cmp.Or(err, skip(studycmd.RecallColumns).End())
			}
			for _, row := range table.rows {
				t.Text(table.id).Text(text)
				err = cmp.Or(err, studycmd.RecallRow(skip(studycmd.IWSColumns), row))
			}
		}
		return err
	})
}
