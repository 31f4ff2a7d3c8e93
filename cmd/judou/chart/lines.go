package chart

import (
	"cmp"
	"math"
	"slices"
)

// A Point is one value of a series. One that is not finite is left out.
type Point struct{ X, Y float64 }

// A Series is one line.
type Series struct {
	Name   string  // for the legend, which leaves out a series without one
	Points []Point // by rising X
	// Pen picks a colour and a marker, from 1, so that series which belong
	// together can share them. 0 is the series' own place in the chart.
	Pen int
	// Dashed draws a dashed line, with hollow markers.
	Dashed bool
}

// Lines is a line chart.
type Lines struct {
	// Title and Description are for screen readers, and are not drawn.
	Title, Description string
	X, Y               Axis
	Series             []Series
	Notes              []string // are drawn under the legend
	// Width and Height default to 560 and 320. The legend and the notes add to the height.
	Width, Height int
}

// SVG draws the chart. So that a page can put a cursor on it, the root element
// gives the plot area in the units of its viewBox, as data-left, data-right,
// data-top and data-bottom; the values at those edges, as data-x-min,
// data-x-max, data-y-min and data-y-max; and data-x-scale and data-y-scale,
// which are "linear" or "log1p". Each series is a g element with data-series,
// its index, and data-colour.
func (l Lines) SVG() string {
	width, height := float64(max(cmp.Or(l.Width, defaultWidth), 200)), float64(max(cmp.Or(l.Height, 320), 120))
	var xs, ys []float64
	l.Series = slices.Clone(l.Series)
	for i := range l.Series {
		s := &l.Series[i]
		s.Pen = cmp.Or(s.Pen, i+1)
		s.Points = l.shown(s.Points)
		for _, p := range s.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}

	x, y := newScale(l.X, xs), newScale(l.Y, ys)
	y.start, y.end = height-margin-lineHeight-titleRoom(l.X), 1.5*margin
	yTicks := y.ticks(1.6*lineHeight, true)
	for _, tick := range yTicks {
		x.start = max(x.start, math.Ceil(textWidth(y.tickLabel(tick))))
	}
	xLabel := textWidth(x.label(x.max, 3))
	x.start, x.end = x.start+2*margin+titleRoom(l.Y), width-margin-math.Ceil(xLabel/2)
	room := xLabel + 1.5*lineHeight
	if x.Log {
		room = xLabel + margin
	}
	xTicks := x.ticks(room, false)
	legend := newLegend(l.Series, x.start, width-margin)
	notes := wrap(l.Notes, width-2*margin)

	var c canvas
	c.open(width, height+legend.height()+float64(len(notes)*lineHeight), l.Title, l.Description,
		"left", x.start, "right", x.end, "top", y.end, "bottom", y.start,
		"x-min", exact(x.min), "x-max", exact(x.max), "x-scale", x.kind(),
		"y-min", exact(y.min), "y-max", exact(y.max), "y-scale", y.kind())
	drawAxes(&c, x, y, xTicks, yTicks)
	for i, s := range slices.Backward(l.Series) { // the first lies on top
		placed := make([]Point, len(s.Points))
		var within []Point // a marker at the edge would pass for a value
		for i, p := range s.Points {
			placed[i] = Point{x.at(p.X), y.at(p.Y)}
			if !y.cuts(p.Y) {
				within = append(within, placed[i])
			}
		}
		c.printf(`<g data-series="%v" data-colour="%v">`, i, penOf(s.Pen).colour)
		s.draw(&c, placed, marked(within))
		for i, p := range s.Points {
			if y.cuts(p.Y) {
				c.printf(`<path d="M%v %vl-4 7h8z" fill="%v"><title>%v</title></path>`, placed[i].X, placed[i].Y-8, textColour, y.label(p.Y, 4))
			}
		}
		c.printf("</g>\n")
	}
	legend.draw(&c, height)
	c.notes(height+legend.height(), notes)
	return c.close()
}

func (l Lines) shown(points []Point) []Point {
	return slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return !l.X.shows(p.X) || !l.Y.shows(p.Y) })
}

func titleRoom(a Axis) float64 {
	if a.Title == "" {
		return 0
	}
	return lineHeight
}

func drawAxes(c *canvas, x, y scale, xTicks, yTicks []float64) {
	const tickLength = 4
	for _, tick := range yTicks {
		c.line(x.start, y.at(tick), x.end, y.at(tick), gridColour)
		c.text(x.start-margin, y.at(tick), "end", y.tickLabel(tick))
	}
	for _, tick := range xTicks {
		c.line(x.at(tick), y.start, x.at(tick), y.start+tickLength, axisColour)
		c.text(x.at(tick), y.start+tickLength+lineHeight/2, "middle", x.tickLabel(tick))
	}
	c.line(x.start, y.start, x.end, y.start, axisColour)
	c.line(x.start, y.start, x.start, y.end, axisColour)
	c.text((x.start+x.end)/2, y.start+tickLength+1.5*lineHeight, "middle", fit(x.Title, x.end-x.start))
	if y.Title != "" {
		c.printf(`<g transform="rotate(-90)">`)
		c.text(-(y.start+y.end)/2, lineHeight/2, "middle", fit(y.Title, y.start))
		c.printf("</g>\n")
	}
}

// marked returns the points that get a marker: all of a short series, and a few of a long one.
func marked(placed []Point) (marks []Point) {
	const short, apart = 20, 48
	for _, p := range placed {
		if len(placed) <= short || len(marks) == 0 || math.Abs(p.X-marks[len(marks)-1].X) >= apart {
			marks = append(marks, p)
		}
	}
	return marks
}

// draw writes the series' line through coordinates, and its markers.
func (s Series) draw(c *canvas, line, marks []Point) {
	if len(line) == 0 {
		return
	}
	pen := penOf(s.Pen)
	dashes, fill := "none", pen.colour
	if s.Dashed {
		dashes, fill = "5 3", "#ffffff"
	}
	c.printf(`<path fill="none" stroke="%v" stroke-width="1.7" stroke-linejoin="round" stroke-dasharray="%v" d="M%v %v`, pen.colour, dashes, line[0].X, line[0].Y)
	for i, last := 1, line[0]; i < len(line); i++ {
		// Steps too small to see would only make the file large.
		if p := line[i]; i == len(line)-1 || math.Hypot(p.X-last.X, p.Y-last.Y) >= 0.5 {
			c.printf("L%v %v", p.X, p.Y)
			last = p
		}
	}
	c.printf(`"/><path fill="%v" stroke="%v" stroke-width="1.2" d="`, fill, pen.colour)
	for _, p := range marks {
		c.printf("M%v %v%v", p.X, p.Y, pen.marker)
	}
	c.printf(`"/>`)
}
