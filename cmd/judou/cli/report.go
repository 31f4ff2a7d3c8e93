package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"judou"
	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/query/iws"
	"judou/query/recall"
	"judou/store"
)

func reportCommand(c *console.Console) *cobra.Command {
	var req judou.ReportRequest
	files := ingest.Request{Stdin: c.In}
	cmd := &cobra.Command{
		Use:   "report [PATH...]",
		Short: "Carry out the natural annotation study on a corpus",
		Long: `Carry out the study of Rao, Xiu and Xun (their Tables 1 to 6) on the store, or on
PATHs through a temporary one. With --format, the tables become one set of rows.`,
		Example: "  judou report testdata/sample\n  judou report --lexicon dict.txt",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			c.Reads(append(paths, req.Lexicon)...)
			var report *judou.Report
			if files.Paths = paths; len(paths) == 0 {
				err = c.View(cmd.Context(), func(snapshot *store.Snapshot) error {
					report, err = judou.ReportOn(cmd.Context(), snapshot, req)
					return err
				})
			} else {
				bar := c.Progress("reading")
				files.Progress = bar.Update
				var summary ingest.Summary
				report, summary, err = judou.ReportFiles(cmd.Context(), files, req)
				if bar.Close(); err == nil {
					noteSummary(c, summary)
				}
			}
			if err != nil {
				return err
			}
			if format := c.ChosenFormat(); format != "" && format != output.Aligned {
				return printReportRows(c, report)
			}
			return c.Text(func(w io.Writer) error { return printReport(w, report) })
		},
	}
	flags := cmd.Flags()
	files.Options = ingestFlags(flags)
	console.InFlag(flags, &req.In)
	console.RankingFlags(flags, &req.Ranking)
	flags.StringVar(&req.Lexicon, "lexicon", "", "a lexicon's `NAME`, or a word list (default: the store's only one, or one derived from tagged text)")
	return cmd
}

// A recallTable is one of the report's tables of recall.
type recallTable struct {
	id, title string
	text      string // "all", or "unseen" for the text that the lexicon did not come from
	bySize    bool
	rows      []recall.Row
}

func recallTables(r *judou.Report) (tables []recallTable) {
	if r.Whole == nil {
		return nil
	}
	const classes, without = "Punctuation, digits and Latin letters as SIs, by corpus size", ", without the lexicon's source"
	tables = []recallTable{{"Figure 1a", "Punctuation alone as SIs, by corpus size", "all", true, r.Whole.PunctGrowth}}
	if r.Unseen == nil {
		tables = append(tables, recallTable{"Table 3", classes, "all", true, r.Whole.Growth})
	} else {
		tables = append(tables, recallTable{"Figure 1b", classes, "all", true, r.Whole.Growth},
			recallTable{"Table 3", classes + without, "unseen", true, r.Unseen.Growth})
	}
	tables = append(tables,
		recallTable{"Table 4", "The difference that the first IIW makes: " + cmp.Or(r.FirstIIW, "there is none"), "all", false, r.Whole.FirstIIW},
		recallTable{"Table 5", "The top N IIWs added", "all", false, r.Whole.ByTop})
	if r.Unseen != nil {
		tables = append(tables, recallTable{"Table 6", "The top N IIWs added" + without, "unseen", false, r.Unseen.ByTop})
	}
	return tables
}

// closingRemark says why some tables are missing, if any are.
func closingRemark(r *judou.Report) string {
	switch {
	case r.Whole == nil:
		return "No Tables 3 to 6: " + r.NoRecall + "."
	case r.Unseen != nil:
		return ""
	case r.SourceDocuments == 0:
		return "Table 6 would equal Table 5: none of this text is known to be the lexicon's source."
	}
	return "No Table 6: the lexicon came from all of this text, so none is left to measure without it."
}

func printReport(w io.Writer, r *judou.Report) error {
	fmt.Fprintf(w, "Corpus: %s, %s, %s\n", console.Plural(r.Documents, "document"), console.Plural(r.Size.Chars, "character"), console.Plural(r.Size.Tokens, "token"))
	fmt.Fprintf(w, "Word evidence: %s (%s)\n", r.Evidence, iws.DescribeEvidence(r.Evidence))
	if r.Whole != nil {
		fmt.Fprintf(w, "Lexicon: %s (", cmp.Or(r.Lexicon, "derived from the tagged text"))
		for i, row := range byFirstColumn(r.Whole.FirstIIW)[0] {
			fmt.Fprintf(w, "%s%s %d", ", "[:2*min(i, 1)], row.Category, row.Size)
		}
		fmt.Fprintln(w, ")")
	}
	var err error
	print := func(title string, columns []string, fill func(*output.Table) error) {
		fmt.Fprintf(w, "\n%s\n", title)
		t := output.NewTable(w, output.Aligned, 0, columns...)
		err = cmp.Or(err, fill(t), t.Flush())
	}
	print(fmt.Sprintf("Table 1. Characters by IWP (%d have an IWP of 1)", r.PerfectIWP), iwsColumns, func(t *output.Table) error { return iwsRows(t, r.ByIWP) })
	print("Table 2. Characters by IWS", iwsColumns, func(t *output.Table) error { return iwsRows(t, r.ByIWS) })
	for _, table := range recallTables(r) {
		lines := byFirstColumn(table.rows)
		print(table.id+". "+table.title, table.columns(lines[0]), func(t *output.Table) error { return table.fill(t, lines) })
	}
	if remark := closingRemark(r); remark != "" {
		fmt.Fprintf(w, "\n%s\n", remark)
	}
	return err
}

// byFirstColumn groups rows into lines, with one row for each category.
func byFirstColumn(rows []recall.Row) [][]recall.Row {
	n := 1
	for n < len(rows) && rows[n].Category != rows[0].Category {
		n++
	}
	return slices.Collect(slices.Chunk(rows, n))
}

func (table recallTable) isCurve() bool { return !table.bySize && table.id != "Table 4" }

func (table recallTable) columns(line []recall.Row) []string {
	columns := []string{"top"}
	if table.bySize {
		columns[0] = "chars"
	}
	for _, row := range line {
		columns = append(columns, row.Category)
	}
	for i := 0; i < len(line) && table.isCurve(); i++ {
		columns = append(columns, "cumulative "+line[i].Category)
	}
	return columns
}

func (table recallTable) fill(t *output.Table, lines [][]recall.Row) error {
	rate := func(x float64) { t.Rounded(x, 4) }
	for _, line := range lines {
		if table.bySize {
			t.Int(line[0].Chars)
		} else {
			t.Int(int64(line[0].Top))
		}
		for _, row := range line {
			rate(row.Rate(row.Recalled))
		}
		for i := 0; i < len(line) && table.isCurve(); i++ {
			rate(line[i].Rate(line[i].Cumulative))
		}
		if err := t.End(); err != nil {
			return err
		}
	}
	if table.bySize || table.isCurve() {
		return nil
	}
	t.Text("gain")
	for i, row := range lines[1] {
		rate(row.Rate(row.Recalled - lines[0][i].Recalled))
	}
	return t.End()
}

func printReportRows(c *console.Console, r *judou.Report) error {
	c.NoteEvidence(r.Evidence)
	if remark := closingRemark(r); remark != "" {
		c.Note("%s", remark)
	}
	return c.Table(slices.Concat([]string{"table", "text"}, iwsColumns, recallColumns), func(t *output.Table) (err error) {
		skip := func(columns []string) *output.Table {
			for range columns {
				t.None()
			}
			return t
		}
		for i, rows := range [][]iws.Row{r.ByIWP, r.ByIWS} {
			for rank, row := range rows {
				iwsCells(t.Text(fmt.Sprint("Table ", i+1)).Text("all"), rank+1, row)
				err = cmp.Or(err, skip(recallColumns).End())
			}
		}
		for _, table := range recallTables(r) {
			for _, row := range table.rows {
				t.Text(table.id).Text(table.text)
				err = cmp.Or(err, recallRow(skip(iwsColumns), row))
			}
		}
		return err
	})
}
