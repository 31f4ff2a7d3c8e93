package report

import (
	"fmt"
	"io"

	"judou"
	"judou/cmd/judou/output"
)

// WriteText prints the tables one after another, to be read.
func WriteText(w io.Writer, r *judou.Report) error {
	plain := func(n int64) string { return fmt.Sprint(n) }
	fmt.Fprintf(w, "Corpus: %s\nWord evidence: %s\n", describeCorpus(r, plain), describeEvidence(r))
	if r.Whole != nil {
		fmt.Fprintf(w, "Lexicon: %s\n", describeLexicon(r, plain))
	}
	if warning := scriptWarning(r); warning != "" {
		fmt.Fprintf(w, "Warning: %s\n", warning)
	}
	for _, table := range Tables(r) {
		fmt.Fprintf(w, "\n%s. %s\n", table.ID, table.title)
		columns, lines := table.grid()
		t := output.NewTable(w, output.Aligned, 0, columns...)
		for _, line := range lines {
			for _, cell := range line {
				addCell(t, cell)
			}
			t.End()
		}
		if err := t.Close(); err != nil {
			return err
		}
	}
	if remark := ClosingRemark(r); remark != "" {
		fmt.Fprintf(w, "\n%s\n", remark)
	}
	return nil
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
