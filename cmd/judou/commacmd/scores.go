package commacmd

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/comma"
)

func printEvaluation(c *console.Console, e *comma.Evaluation, confusion bool) error {
	if noteCensus(c, e.Census); slices.ContainsFunc(e.Settings, func(s comma.Scores) bool { return s.Setting == string(comma.Joint) }) {
		c.Note("joint uses alpha %v", e.Alpha)
	}
	switch {
	case confusion:
		return c.Table(confusionColumns(), func(t *output.Table) error { return addConfusion(t, e.Settings) })
	case c.TableFormat() == output.Aligned:
		return c.Write(func(w io.Writer) error { return writeReport(w, e) })
	}
	columns := []string{
		"class", "support", "precision", "recall", "f1", "accuracy", "low", "high",
		"gain", "gain_low", "gain_high", "failed", "non_finite", "setting",
	}
	return c.Table(columns, func(t *output.Table) (err error) {
		for _, s := range e.Settings {
			for class := range comma.Class(comma.NumClasses) {
				of := s.Of(class)
				t.Text(class.String()).Int(int64(of.Support)).Float(of.Precision).Float(of.Recall).Float(of.F1)
				err = errors.Join(err, addEstimate(addEstimate(t, nil), nil).None().None().Text(s.Setting).End())
			}
			census := e.Census
			if s.Setting == string(comma.GoldTrees) {
				census = comma.Census{}
			}
			addEstimate(addEstimate(t.Text("overall").Int(int64(s.Commas())).None().None().None(), &s.Accuracy), s.Gain)
			err = errors.Join(err, t.Int(int64(census.Failed)).Int(int64(census.NonFinite)).Text(s.Setting).End())
		}
		return err
	})
}

func addEstimate(t *output.Table, e *comma.Estimate) *output.Table {
	if e == nil {
		return t.None().None().None()
	}
	return t.Float(e.Value).Float(e.Low).Float(e.High)
}

func confusionColumns() []string {
	columns := []string{"setting", "class"}
	for class := range comma.Class(comma.NumClasses) {
		columns = append(columns, class.String())
	}
	return append(columns, "missed")
}

func addConfusion(t *output.Table, settings []comma.Scores) error {
	for _, s := range settings {
		for class, row := range s.Confusion {
			t.Text(s.Setting).Text(comma.Class(class).String())
			for _, n := range row {
				t.Int(int64(n))
			}
			if err := t.End(); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeReport writes, for a person, the paper's Table 4, the intervals, and the last setting's confusion matrix.
func writeReport(w io.Writer, e *comma.Evaluation) error {
	if err := errors.Join(writeAligned(w, "", table4(e.Settings), 1), writeAligned(w, "\n", intervals(e.Settings), 4)); err != nil {
		return err
	}
	if _, err := io.WriteString(w, "\nGold classes in rows, guesses in columns:\n"); err != nil {
		return err
	}
	t := output.NewTable(w, output.Aligned, 0, confusionColumns()...)
	return errors.Join(addConfusion(t, e.Settings[len(e.Settings)-1:]), t.Flush())
}

func percent(rate float64) string { return fmt.Sprintf("%.2f", 100*rate) }

func table4(settings []comma.Scores) [][]string {
	names, header, overall := []string{"", ""}, []string{"", "commas"}, []string{"overall", fmt.Sprint(settings[0].Commas())}
	for _, s := range settings {
		names, header = append(names, "", s.Setting, ""), append(header, "P", "R", "F")
		overall = append(overall, "", percent(s.Accuracy.Value), "")
	}
	rows := [][]string{names, header}
	for class := range comma.Class(comma.NumClasses) {
		row := []string{class.String(), fmt.Sprint(settings[0].Of(class).Support)}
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

// writeAligned writes a table after a lead-in, with the columns from firstNumber on aligned to the right.
func writeAligned(w io.Writer, lead string, rows [][]string, firstNumber int) error {
	_, err := io.WriteString(w, lead)
	t := output.NewTable(w, output.Aligned, 0, rows[0]...)
	for column := firstNumber; column < len(rows[0]); column++ {
		t.AlignRight(column)
	}
	for _, row := range rows[1:] {
		for _, cell := range row {
			t.Text(cell)
		}
		err = errors.Join(err, t.End())
	}
	return errors.Join(err, t.Flush())
}
