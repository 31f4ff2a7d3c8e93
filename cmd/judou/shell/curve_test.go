package shell

import (
	"math/rand/v2"
	"strings"
	"testing"

	"judou/query/recall"
)

func TestTheCurveFitsAndMarksTheCurrentN(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		size, width := 1+r.IntN(1<<r.IntN(20)), 26+r.IntN(150)
		rows, ever := make([]recall.Row, 2+r.IntN(1<<r.IntN(12))), 0
		for n := range rows {
			recalled := r.IntN(size + 1)
			ever = max(ever, recalled)
			rows[n] = recall.Row{Top: n, Size: size, Recalled: recalled, Cumulative: ever}
		}
		current := r.IntN(len(rows))
		drawing := drawCurve(rows, current, width)
		lines := strings.Split(drawing, "\n")
		mark, stars := strings.Index(lines[plotHeight], "^"), 0
		for y, line := range lines {
			if len(line) > width || y < plotHeight && (mark < 0 || len(line) <= mark || line[mark] == ' ') {
				t.Fatalf("top %d in %d columns:\n%s", current, width, drawing)
			}
			if y < plotHeight {
				stars += strings.Count(line, "*")
			}
		}
		if stars != len(lines[plotHeight])-plotMargin {
			t.Fatalf("want a point in each column:\n%s", drawing)
		}
	}
}
