// Package report lays out the natural annotation study for a reader: as text, or as a page with figures.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"judou"
	"judou/query/iws"
	"judou/query/recall"
)

type tableKind int

const (
	ranking  tableKind = iota // of characters
	bySize                    // recall, by corpus size
	firstIIW                  // recall at N = 0 and 1, and the gain
	byTop                     // recall and cumulative recall, by N
)

// A Table is one of the report's tables, for every form that it is printed in.
type Table struct {
	ID, title string
	kind      tableKind
	figure    string       // the figure that plots it, if any
	Study     *judou.Study // that rows come from
	Ranks     []iws.Row    // of a ranking
	Rows      []recall.Row // of any other kind
}

// Tables returns the tables in the paper's order.
func Tables(r *judou.Report) []Table {
	tables := []Table{
		{ID: "Table 1", title: fmt.Sprintf("Characters by IWP (%d have an IWP of 1)", r.PerfectIWP), Ranks: r.ByIWP},
		{ID: "Table 2", title: "Characters by IWS", Ranks: r.ByIWS},
	}
	if r.Whole == nil {
		return tables
	}
	add := func(id, figure, title string, kind tableKind, study *judou.Study, rows []recall.Row) {
		if study == r.Unseen {
			title += ", without the lexicon's source"
		}
		tables = append(tables, Table{ID: id, title: title, kind: kind, figure: figure, Study: study, Rows: rows})
	}
	const classes, top = "Punctuation, digits and Latin letters as SIs, by corpus size", "The top N IIWs added"
	add("Figure 1a", "Figure 1a", "Punctuation alone as SIs, by corpus size", bySize, r.Whole, r.Whole.PunctGrowth)
	if r.Unseen != nil {
		add("Figure 1b", "Figure 1b", classes, bySize, r.Whole, r.Whole.Growth)
	}
	enlarged := cmp.Or(r.Unseen, r.Whole)
	add("Table 3", "Figure 2", classes, bySize, enlarged, enlarged.Growth)
	add("Table 4", "", "The difference that the first IIW makes: "+cmp.Or(r.FirstIIW, "there is none"), firstIIW, r.Whole, r.Whole.FirstIIW)
	add("Table 5", "Figure 3a", top, byTop, r.Whole, r.Whole.ByTop)
	if r.Unseen != nil {
		add("Table 6", "Figure 3b", top, byTop, r.Unseen, r.Unseen.ByTop)
	}
	return tables
}

// ClosingRemark says why some tables are missing, if any are.
func ClosingRemark(r *judou.Report) string {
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

// scriptWarning says that the figures of recall mean little, if the lexicon is in the other script than the text.
// It stands in the report itself, which outlives the command's notes.
func scriptWarning(r *judou.Report) string {
	if r.Mismatch == nil {
		return ""
	}
	return fmt.Sprintf("The lexicon is in %s characters and the text in %s ones. "+
		"Words were matched as written, so recall is far lower than with both scripts matched together.", r.Mismatch.Lexicon, r.Mismatch.Text)
}

func describeCorpus(r *judou.Report, number func(int64) string) string {
	count := func(n int64, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return number(n) + " " + noun
	}
	return count(int64(r.Documents), "document") + ", " + count(r.Size.Chars, "character") + ", " + count(r.Size.Tokens, "token")
}

func describeEvidence(r *judou.Report) string {
	return r.Evidence + " (" + iws.DescribeEvidence(r.Evidence) + ")"
}

// describeLexicon names the lexicon, and gives the size of each category.
func describeLexicon(r *judou.Report, number func(int64) string) string {
	text, separator := cmp.Or(r.Lexicon, "derived from the tagged text"), " ("
	for _, row := range categoriesOf(r.Whole.Curve) {
		text, separator = text+separator+row.Category+" "+number(int64(row.Size)), ", "
	}
	return text + ")"
}

// categoriesOf returns the first row of each category.
func categoriesOf(rows []recall.Row) []recall.Row {
	n := min(1, len(rows))
	for n < len(rows) && rows[n].Category != rows[0].Category {
		n++
	}
	return rows[:n]
}

// A rate is a share of a category's words.
type rate float64

const (
	rateDecimals     = 4
	cumulativePrefix = "cumulative "
)

// grid lays the table out for a reader. A cell is a string, an int64, a float64 or a rate.
func (table Table) grid() (columns []string, lines [][]any) {
	if table.kind == ranking {
		for i, r := range table.Ranks {
			lines = append(lines, []any{int64(i + 1), string(r.Char), r.Class, r.Freq, r.IWP, r.IWS})
		}
		return []string{"rank", "char", "class", "freq", "iwp", "iws"}, lines
	}
	categories := categoriesOf(table.Rows)
	columns = []string{"top"}
	if table.kind == bySize {
		columns[0] = "chars"
	}
	for _, row := range categories {
		columns = append(columns, row.Category)
	}
	for i := 0; i < len(categories) && table.kind == byTop; i++ {
		columns = append(columns, cumulativePrefix+categories[i].Category)
	}
	for rows := range slices.Chunk(table.Rows, max(1, len(categories))) {
		line := []any{table.step(rows[0])}
		for _, row := range rows {
			line = append(line, rate(row.Rate(row.Recalled)))
		}
		for i := 0; i < len(rows) && table.kind == byTop; i++ {
			line = append(line, rate(rows[i].Rate(rows[i].Cumulative)))
		}
		lines = append(lines, line)
	}
	if table.kind == firstIIW {
		gain := []any{"gain"}
		for i, row := range table.Rows[len(categories):] {
			gain = append(gain, rate(row.Rate(row.Recalled-categories[i].Recalled)))
		}
		lines = append(lines, gain)
	}
	return columns, lines
}

// step returns what varies from line to line: the size of the corpus, or N.
func (table Table) step(row recall.Row) int64 {
	if table.kind == bySize {
		return row.Chars
	}
	return int64(row.Top)
}
