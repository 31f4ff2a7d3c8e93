package chart

import (
	"cmp"
	"math"
)

// A Bar is one labelled value. One that is not finite gets no bar.
type Bar struct {
	Label string
	Value float64
	Text  string // what stands after the bar; by default, the value
	Pen   int    // picks a colour, as for a [Series]; 0 is blue
	Pale  bool   // for a value that rests on little
}

// Bars is a horizontal bar chart. Its height follows from the number of bars.
type Bars struct {
	// Title and Description are for screen readers, and are not drawn.
	Title, Description string
	X                  Axis
	Bars               []Bar
	Notes              []string // are drawn under the chart
	Width              int      // 560 by default
}

// SVG draws the chart. The root element has the data attributes of [Lines.SVG],
// but for those of y. Each bar is a g element with data-bar, its index, and with
// its whole label as a title, since a long one is cut.
func (b Bars) SVG() string {
	const pitch, thickness, blue = 22, 14, 2
	width := float64(max(cmp.Or(b.Width, defaultWidth), 200))
	values, texts := make([]float64, len(b.Bars)), make([]string, len(b.Bars))
	var labelRoom, textRoom float64
	for i, bar := range b.Bars {
		texts[i] = bar.Text
		if b.X.shows(bar.Value) {
			values[i], texts[i] = bar.Value, cmp.Or(bar.Text, b.X.label(bar.Value, 4))
		}
		labelRoom, textRoom = max(labelRoom, textWidth(bar.Label)), max(textRoom, textWidth(texts[i]))
	}
	labelRoom, textRoom = math.Ceil(min(labelRoom, 0.35*width)), math.Ceil(min(textRoom, 0.35*width))
	x := newScale(b.X, values)
	xLabel := textWidth(x.label(x.max, 3))
	x.start, x.end = labelRoom+2*margin, width-2*margin-max(textRoom, margin)
	top, bottom := float64(margin), float64(margin+pitch*len(b.Bars))
	height, notes := bottom+margin+lineHeight+titleRoom(b.X), wrap(b.Notes, width-2*margin)

	var c canvas
	c.open(width, height+float64(len(notes)*lineHeight), b.Title, b.Description,
		"left", x.start, "right", x.end, "top", top, "bottom", bottom,
		"x-min", exact(x.min), "x-max", exact(x.max), "x-scale", x.kind())
	for _, tick := range x.ticks(xLabel+1.5*lineHeight, false) {
		c.line(x.at(tick), top, x.at(tick), bottom, gridColour)
		c.text(x.at(tick), bottom+0.7*lineHeight, "middle", x.tickLabel(tick))
	}
	c.text(width/2, bottom+1.7*lineHeight, "middle", fit(x.Title, width-2*margin))
	for i, bar := range b.Bars {
		y, from, to := top+pitch*(float64(i)+0.5), x.at(min(values[i], 0)), x.at(max(values[i], 0))
		opacity := 1.0
		if bar.Pale {
			opacity = 0.35
		}
		c.printf(`<g data-bar="%v"><title>%v: %v</title><rect x="%v" y="%v" width="%v" height="%v" fill="%v" opacity="%v"/>`,
			i, bar.Label, texts[i], from, y-thickness/2, to-from, thickness, penOf(cmp.Or(bar.Pen, blue)).colour, opacity)
		if x.cuts(values[i]) {
			c.printf(`<path d="M%v %vl-8 -5v10z" fill="%v"/>`, to, y, textColour)
		}
		c.text(x.start-margin, y, "end", fitBothEnds(bar.Label, labelRoom))
		c.text(to+margin/2, y, "start", fit(texts[i], textRoom))
		c.printf("</g>\n")
	}
	c.line(x.at(0), top, x.at(0), bottom, axisColour)
	c.notes(height, notes)
	return c.close()
}
