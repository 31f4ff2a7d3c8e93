package op

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"judou/cmd/judou/output"
	"judou/comma"
)

func noteFailedParses(c *Call, n comma.ParseCounts) {
	if n.Failed > 0 || n.NonFinite > 0 {
		c.Note("sentences: %d; failed parses: %d; trees with no finite score: %d", n.Sentences, n.Failed, n.NonFinite)
	}
}

func printEvaluation(c *Call, e *comma.Evaluation, confusion bool) error {
	noteFailedParses(c, e.Parses)
	if slices.ContainsFunc(e.Settings, func(s comma.Scores) bool { return s.Setting == string(comma.Joint) }) {
		c.Note("joint uses alpha %v", e.Alpha)
	}
	switch {
	case confusion:
		return c.Table(confusionColumns(), func(t *output.Table) error {
			addConfusion(t, e.Settings)
			return nil
		})
	case c.tableFormat() == output.Aligned:
		return c.Write(func(w io.Writer) error { return writeEvaluation(w, e) })
	}
	columns := Columns("class support precision recall f1 accuracy low high gain gain_low gain_high failed non_finite setting")
	return c.Table(columns, func(t *output.Table) error {
		for _, s := range e.Settings {
			for class := range comma.Class(comma.NumClasses) {
				of := s.Of(class)
				t.Text(class.String()).Int(int64(of.Support)).Float(of.Precision).Float(of.Recall).Float(of.F1).None(8).Text(s.Setting).End()
			}
			parses := e.Parses
			if s.Setting == string(comma.GoldTrees) {
				parses = comma.ParseCounts{}
			}
			t.Text("overall").Int(int64(s.Commas())).None(3)
			estimateCells(t, &s.Accuracy)
			estimateCells(t, s.Gain)
			t.Int(int64(parses.Failed)).Int(int64(parses.NonFinite)).Text(s.Setting).End()
		}
		return nil
	})
}

func estimateCells(t *output.Table, e *comma.Estimate) {
	if e == nil {
		t.None(3)
	} else {
		t.Float(e.Value).Float(e.Low).Float(e.High)
	}
}

func classNames() (names []string) {
	for class := range comma.Class(comma.NumClasses) {
		names = append(names, class.String())
	}
	return names
}

func confusionColumns() []string {
	return slices.Concat(Columns("setting class"), classNames(), Columns("missed"))
}

func addConfusion(t *output.Table, settings []comma.Scores) {
	for _, s := range settings {
		for class, row := range s.Confusion {
			t.Text(s.Setting).Text(comma.Class(class).String())
			for _, n := range row {
				t.Int(int64(n))
			}
			t.End()
		}
	}
}

// writeEvaluation writes, for a person, the paper's Table 4, the intervals, and the last setting's confusion matrix.
func writeEvaluation(w io.Writer, e *comma.Evaluation) error {
	err := output.WriteGrid(w, table4(e.Settings), 1)
	fmt.Fprintln(w)
	err = cmp.Or(err, output.WriteGrid(w, intervals(e.Settings), 3))
	fmt.Fprintln(w, "\nGold classes in rows, guesses in columns:")
	t := output.NewTable(w, output.Aligned, 0, confusionColumns()...)
	addConfusion(t, e.Settings[len(e.Settings)-1:])
	return cmp.Or(err, t.Close())
}

func percent(rate float64) string { return fmt.Sprintf("%.2f", 100*rate) }

func table4(settings []comma.Scores) [][]string {
	names, header, overall := []string{"", ""}, []string{"", "commas"}, []string{"overall", strconv.Itoa(settings[0].Commas())}
	for _, s := range settings {
		names, header = append(names, "", s.Setting, ""), append(header, "P", "R", "F")
		overall = append(overall, "", percent(s.Accuracy.Value), "")
	}
	rows := [][]string{names, header}
	for class := range comma.Class(comma.NumClasses) {
		row := []string{class.String(), strconv.Itoa(settings[0].Of(class).Support)}
		for _, s := range settings {
			of := s.Of(class)
			row = append(row, percent(of.Precision), percent(of.Recall), percent(of.F1))
		}
		rows = append(rows, row)
	}
	return append(rows, overall)
}

func intervals(settings []comma.Scores) [][]string {
	rows := [][]string{{"setting", "accuracy (95% interval)", "gain over rules (paired)"}}
	for _, s := range settings {
		gain := ""
		if g := s.Gain; g != nil {
			gain = fmt.Sprintf("%+.2f (%+.2f to %+.2f)", 100*g.Value, 100*g.Low, 100*g.High)
		}
		a := s.Accuracy
		rows = append(rows, []string{s.Setting, fmt.Sprintf("%s (%s to %s)", percent(a.Value), percent(a.Low), percent(a.High)), gain})
	}
	return rows
}
