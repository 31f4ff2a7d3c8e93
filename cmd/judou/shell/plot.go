package shell

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"judou/query/recall"
)

// The plot is ASCII: the characters for drawing are two columns wide in many Chinese terminals.
const (
	plotHeight = 16
	plotMargin = len("100.0% |")
)

// An axis gives each N a column. It is logarithmic, since the first few IIWs do the most.
type axis struct{ last, columns int }

func (a axis) column(n int) int {
	return int(math.Round(math.Log1p(float64(n)) / math.Log1p(float64(a.last)) * float64(a.columns-1)))
}

// at returns the N of a column, with a fraction if it lies between two.
func (a axis) at(column int) float64 {
	return min(float64(a.last), math.Expm1(float64(column)/float64(a.columns-1)*math.Log1p(float64(a.last))))
}

// drawCurve draws the rows for N = 0, 1 and so on, of which there are at least two.
func drawCurve(rows []recall.Row, current, width int) string {
	x := axis{len(rows) - 1, max(2, min(width, 120)-plotMargin-1)}
	peak := slices.MaxFunc(rows, func(a, b recall.Row) int { return a.Recalled - b.Recalled })
	low := slices.MinFunc(rows, func(a, b recall.Row) int { return a.Recalled - b.Recalled }).Recalled
	high := max(rows[x.last].Cumulative, low+1)
	if high > peak.Size {
		low, high = 0, peak.Size
	}
	grid := make([][]byte, plotHeight) // from the bottom up
	for y := range grid {
		grid[y] = bytes.Repeat([]byte{' '}, x.columns)
		if current <= x.last {
			grid[y][x.column(current)] = ':'
		}
	}
	plot := func(mark byte, words func(recall.Row) int) {
		for column := range x.columns {
			n := x.at(column)
			if current <= x.last && column == x.column(current) {
				n = float64(current)
			}
			whole, part := math.Modf(n)
			value := (1-part)*float64(words(rows[int(whole)])) + part*float64(words(rows[int(math.Ceil(n))]))
			grid[int(math.Round((value-float64(low))/float64(high-low)*(plotHeight-1)))][column] = mark
		}
	}
	plot('o', func(r recall.Row) int { return r.Cumulative })
	plot('*', func(r recall.Row) int { return r.Recalled })

	var b strings.Builder
	for y, line := range slices.Backward(grid) {
		label := ""
		if y%3 == 0 {
			label = fmt.Sprintf("%.1f%%", 100*(float64(low)+float64((high-low)*y)/(plotHeight-1))/float64(peak.Size))
		}
		fmt.Fprintf(&b, "%6s |%s\n", label, bytes.TrimRight(line, " "))
	}
	rule, labels := x.ticks(current)
	fmt.Fprintf(&b, "%*s%s\n%*s%s\n", plotMargin, "+", rule, plotMargin, "", labels)
	legend := [][]string{{"* recalled", "o cumulative"}}
	if current <= x.last {
		at := rows[current]
		legend = append(legend, []string{fmt.Sprintf("^ top %d:", current), percent(at, at.Recalled) + " recalled,", percent(at, at.Cumulative) + " cumulative"})
	}
	for _, parts := range append(legend, []string{fmt.Sprintf("  peak at top %d:", peak.Top), percent(peak, peak.Recalled)}) {
		b.WriteString(wrap(parts, width))
	}
	return b.String()
}

// ticks returns the axis and the numbers under it. Where two would touch, the earlier of these wins:
// the current N, the ends, the powers of ten, and the rest.
func (a axis) ticks(current int) (rule, labels []byte) {
	rule, labels = bytes.Repeat([]byte{'-'}, a.columns), bytes.Repeat([]byte{' '}, a.columns)
	wanted := []int{current, 0, a.last}
	for _, first := range []int{1, 5, 2} {
		for n := first; n < a.last; n *= 10 {
			wanted = append(wanted, n)
		}
	}
	for _, n := range wanted {
		text := strconv.Itoa(n)
		if n > a.last || len(text) > a.columns {
			continue
		}
		start := min(max(0, a.column(n)-len(text)/2), a.columns-len(text))
		if len(bytes.TrimSpace(labels[max(0, start-1):min(a.columns, start+len(text)+1)])) == 0 {
			copy(labels[start:], text)
			rule[a.column(n)] = '+'
			if n == current {
				rule[a.column(n)] = '^'
			}
		}
	}
	return rule, bytes.TrimRight(labels, " ")
}

// wrap joins ASCII parts into lines of up to width columns.
func wrap(parts []string, width int) string {
	text, line := "", parts[0]
	for _, part := range parts[1:] {
		if len(line)+2+len(part) > width {
			text, line = text+line+"\n", ""
		}
		line += "  " + part
	}
	return text + line + "\n"
}
