package report

import (
	"fmt"
	"slices"

	"judou/cmd/judou/chart"
	"judou/query/recall"
)

// plotted returns the rows that the table's figure shows.
func (table Table) plotted() []recall.Row {
	if table.kind == byTop {
		return table.Study.Curve
	}
	return table.Rows
}

// highestRate returns the top of the scale that the figures of one kind share, so that they compare by eye.
func highestRate(tables []Table, kind tableKind) (highest float64) {
	for _, table := range tables {
		if table.kind == kind {
			for _, row := range table.plotted() {
				highest = max(highest, row.Rate(row.Cumulative))
			}
		}
	}
	return highest
}

// chart draws the table's figure.
func (table Table) chart(highest float64) chart.Lines {
	figure := chart.Lines{
		Title: table.title, Description: table.finding(), Width: 440, Height: 250,
		X: chart.Axis{Title: "Corpus size (characters)", Whole: true},
		Y: chart.Axis{Title: "Recall", Percent: true, Max: highest},
	}
	rows := table.plotted()
	var cumulative []chart.Series
	for _, first := range categoriesOf(rows) {
		pen := 1 + slices.Index([]string{"total", "name", "place", "org"}, first.Category)
		solid, dashed := chart.Series{Name: first.Category, Pen: pen}, chart.Series{Name: cumulativePrefix + first.Category, Pen: pen, Dashed: true}
		for _, row := range rows {
			if x := float64(table.step(row)); row.Category == first.Category {
				solid.Points = append(solid.Points, chart.Point{X: x, Y: row.Rate(row.Recalled)})
				dashed.Points = append(dashed.Points, chart.Point{X: x, Y: row.Rate(row.Cumulative)})
			}
		}
		figure.Series, cumulative = append(figure.Series, solid), append(cumulative, dashed)
	}
	if table.kind == byTop {
		figure.X, figure.Width, figure.Height = chart.Axis{Title: "N, the number of IIWs added (log scale)", Log: true}, 720, 300
		figure.Series = append(figure.Series, cumulative...)
	}
	return figure
}

// finding says what the figure shows of the whole lexicon.
func (table Table) finding() string {
	total := slices.DeleteFunc(slices.Clone(table.plotted()), func(row recall.Row) bool { return row.Category != "total" })
	if len(total) == 0 {
		return ""
	}
	percent := func(words int) string { return fmt.Sprintf("%.1f%%", 100*total[0].Rate(words)) }
	last := total[len(total)-1]
	if table.kind == bySize {
		return fmt.Sprintf("Total recall reaches %s at %s characters.", percent(last.Recalled), grouped(last.Chars))
	}
	peak := slices.MaxFunc(total, func(a, b recall.Row) int { return a.Recalled - b.Recalled })
	return fmt.Sprintf("Total recall is highest at N = %d, with %s; cumulative recall reaches %s at N = %d.",
		peak.Top, percent(peak.Recalled), percent(last.Cumulative), last.Top)
}
