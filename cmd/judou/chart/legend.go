package chart

import "slices"

const (
	swatchWidth = 30
	legendGap   = 16
)

// A legend is a grid of the series' names.
type legend struct {
	series []Series
	left   float64
	widths []float64 // of the columns
}

// newLegend takes the fewest rows that fit between left and right, and fills them evenly.
func newLegend(series []Series, left, right float64) legend {
	l := legend{series: slices.DeleteFunc(slices.Clone(series), func(s Series) bool { return s.Name == "" }), left: left}
	for i := range l.series {
		l.series[i].Name = fit(l.series[i].Name, right-left-swatchWidth-margin)
	}
	for rows, n := 1, len(l.series); rows <= n; rows++ {
		l.widths = make([]float64, (n+rows-1)/rows)
		total := -float64(legendGap)
		for i, s := range l.series {
			column := &l.widths[i%len(l.widths)]
			more := max(0, swatchWidth+margin+textWidth(s.Name)+legendGap-*column)
			*column, total = *column+more, total+more
		}
		if total <= right-left {
			break
		}
	}
	return l
}

func (l legend) height() float64 {
	if len(l.series) == 0 {
		return 0
	}
	return float64((len(l.series)+len(l.widths)-1)/len(l.widths)*lineHeight + margin/2)
}

func (l legend) draw(c *canvas, top float64) {
	x, y := l.left, top-lineHeight/2
	for i, s := range l.series {
		if i%len(l.widths) == 0 {
			x, y = l.left, y+lineHeight
		}
		s.draw(c, []Point{{x, y}, {x + swatchWidth, y}}, []Point{{x + swatchWidth/2, y}})
		c.text(x+swatchWidth+margin/2, y, "start", s.Name)
		x += l.widths[i%len(l.widths)]
	}
}
