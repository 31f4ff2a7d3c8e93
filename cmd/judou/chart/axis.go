package chart

import (
	"math"
	"slices"
	"strconv"
)

// An Axis says how to show one dimension. It always includes 0.
type Axis struct {
	Title string
	// Log places values by log(1+x), which suits counts from 0 to thousands. It leaves out negative values.
	Log bool
	// Percent shows 0.25 as 25%.
	Percent bool
	// Whole keeps the ticks on whole numbers.
	Whole bool
	// Myriads shortens large numbers with 万 and 亿, in place of k, M and G.
	Myriads bool
	// Max makes the axis reach at least this far, so that several charts can share a scale.
	Max float64
	// Ceiling, unless it is 0, ends the scale of values. One above it is drawn at the end, with an arrow.
	Ceiling float64
	// Names label the values 0, 1, 2 and so on, in place of numbers. They need Whole.
	Names []string
}

// shows reports whether the axis has a place for a value.
func (a Axis) shows(v float64) bool { return math.Abs(v) < 1e300 && (v >= 0 || !a.Log) }

// label writes a value with at most this many significant digits.
func (a Axis) label(v float64, digits int) string {
	if a.Names != nil {
		if v < 0 || int(v) >= len(a.Names) {
			return ""
		}
		return a.Names[int(v)]
	}
	type unit struct {
		size float64
		name string
	}
	units := []unit{{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}
	if a.Myriads {
		units = []unit{{1e12, "万亿"}, {1e8, "亿"}, {1e4, "万"}}
	}
	round := func(v float64) float64 {
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
		return v
	}
	suffix := ""
	v = round(v)
	if a.Percent {
		v, suffix = round(v*100), "%"
	} else if i := slices.IndexFunc(units, func(u unit) bool { return math.Abs(v) >= u.size }); i >= 0 {
		v, suffix = round(v/units[i].size), units[i].name
	}
	if size := math.Abs(v); size != 0 && size < 1e-4 || size >= 1e6 {
		return strconv.FormatFloat(v, 'e', -1, 64) + suffix
	}
	return strconv.FormatFloat(v, 'f', -1, 64) + suffix
}

// A scale maps values from min to max onto the coordinates from start to end.
type scale struct {
	Axis
	min, max   float64
	start, end float64
}

func newScale(axis Axis, values []float64) scale {
	s := scale{Axis: axis}
	for _, v := range append(values, axis.Max) {
		if axis.shows(v) {
			s.min, s.max = min(s.min, v), max(s.max, v)
		}
	}
	if axis.Ceiling > 0 {
		s.max = min(s.max, axis.Ceiling)
	}
	if span := s.max - s.min; span < 1e-300 || axis.Whole && span < 1 {
		s.max = 1
	}
	return s
}

func (s scale) kind() string {
	if s.Log {
		return "log1p"
	}
	return "linear"
}

// cuts reports whether a value lies past the end of the scale.
func (s scale) cuts(v float64) bool { return s.Ceiling > 0 && v > max(s.max, s.Ceiling) }

// at returns a value's coordinate.
func (s scale) at(v float64) float64 {
	if s.cuts(v) {
		return s.end
	}
	share := (v - s.min) / (s.max - s.min)
	if s.Log {
		share = math.Log1p(v) / math.Log1p(s.max)
	}
	return s.start + share*(s.end-s.start)
}

// step returns the least of 1, 2, 5, 10, 20… times a power of ten that keeps ticks room apart.
func (s scale) step(room float64) float64 {
	least := (s.max - s.min) * min(1, room/math.Abs(s.end-s.start))
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= least {
			step = multiple * power
		}
	}
	if s.Whole {
		return max(step, 1)
	}
	return step
}

// tolerance keeps a rounding error from adding or dropping a tick.
const tolerance = 1e-9

// ticks returns round values at least room apart. If widen is set, it moves
// the ends of a linear scale out to the nearest of them.
func (s *scale) ticks(room float64, widen bool) (ticks []float64) {
	if s.Log {
		return s.logTicks(room)
	}
	step := s.step(room)
	if widen {
		s.min, s.max = math.Floor(s.min/step+tolerance)*step, math.Ceil(s.max/step-tolerance)*step
	}
	for i := int(math.Ceil(s.min/step - tolerance)); float64(i) <= s.max/step+tolerance; i++ {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}

// logTicks takes the powers of ten first, and then their multiples where they fit.
func (s scale) logTicks(room float64) []float64 {
	ticks := []float64{0}
	for _, multiple := range []float64{1, 5, 2} {
		for v := multiple; v <= s.max; v *= 10 {
			if !slices.ContainsFunc(ticks, func(tick float64) bool { return math.Abs(s.at(tick)-s.at(v)) < room }) {
				ticks = append(ticks, v)
			}
		}
	}
	slices.Sort(ticks)
	return ticks
}

func (s scale) tickLabel(v float64) string { return s.label(v, 6) }

// exact writes a value for a data attribute.
func exact(v float64) string { return strconv.FormatFloat(v, 'g', 12, 64) }
