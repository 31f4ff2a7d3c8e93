package chart

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Text draws the chart in ASCII, since the characters for drawing are two columns wide
// in many Chinese terminals. Every point is drawn, so a narrow chart hides no peak.
func (l Lines) Text(width int) string {
	const height, indent, marks = 12, 8, "*o+x#@"
	var xs, ys []float64
	for _, s := range l.Series {
		for _, p := range l.shown(s.Points) {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	columns := max(2, min(width, 120)-indent-1)
	x, y := newScale(l.X, xs), newScale(l.Y, ys)
	x.end, y.end = float64(columns-1), height
	yTicks := y.ticks(2, true)
	grid := make([][]byte, height+1) // from the bottom up
	for i := range grid {
		grid[i] = bytes.Repeat([]byte{' '}, columns)
	}
	legend := make([]string, len(l.Series))
	for i, s := range slices.Backward(l.Series) { // the first lies on top
		legend[i] = fmt.Sprintf("%c %s", marks[i%len(marks)], s.Name)
		var last Point
		for n, p := range l.shown(s.Points) {
			p = Point{math.Round(x.at(p.X)), y.at(p.Y)}
			for column := last.X + 1; n > 0 && column < p.X; column++ {
				cell := &grid[int(math.Round(last.Y+(p.Y-last.Y)*(column-last.X)/(p.X-last.X)))][int(column)]
				if *cell == ' ' {
					*cell = '.'
				}
			}
			grid[int(math.Round(p.Y))][int(p.X)], last = marks[i%len(marks)], p
		}
	}

	var b strings.Builder
	fmt.Fprintln(&b, l.Y.Title)
	labels := make([]string, len(grid))
	for _, tick := range yTicks {
		labels[int(math.Round(y.at(tick)))] = y.tickLabel(tick)
	}
	for i, line := range slices.Backward(grid) {
		fmt.Fprintf(&b, "%*s |%s\n", indent-2, labels[i], bytes.TrimRight(line, " "))
	}
	rule, names := bytes.Repeat([]byte{'-'}, columns), ""
	for _, tick := range x.ticks(float64(runewidth.StringWidth(x.label(x.max, 3))+2), false) {
		column, name := int(math.Round(x.at(tick))), x.tickLabel(tick)
		start := min(indent+column-runewidth.StringWidth(name)/2, indent+columns-runewidth.StringWidth(name))
		if start > runewidth.StringWidth(names) {
			rule[column], names = '+', runewidth.FillRight(names, start)+name
		}
	}
	fmt.Fprintf(&b, "%*s%s\n%s\n%*s%s\n", indent, "+", rule, names, indent, "", strings.Join(legend, "   "))
	return b.String()
}
