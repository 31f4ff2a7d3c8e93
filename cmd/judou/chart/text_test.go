package chart_test

import (
	"strings"
	"testing"

	"judou/cmd/judou/chart"
)

func TestTextFitsAndHidesNoPeak(t *testing.T) {
	line := chart.Series{Name: "茶"}
	for x := range 500 {
		line.Points = append(line.Points, chart.Point{X: float64(x), Y: map[int]float64{333: 100}[x]})
	}
	for _, width := range []int{30, 80} {
		rows := strings.Split(chart.Lines{Series: []chart.Series{line}}.Text(width), "\n")
		if top := rows[1]; !strings.HasPrefix(top, "   100 |") || strings.Count(top, "*") != 1 {
			t.Errorf("the top row is %q", top)
		}
		for _, row := range rows {
			if len(row) >= width {
				t.Errorf("%q is wider than %d", row, width)
			}
		}
	}
	if empty := (chart.Lines{X: chart.Axis{Whole: true, Names: []string{}}}).Text(40); !strings.Contains(empty, "+--") {
		t.Errorf("an empty chart is %q", empty)
	}
}
