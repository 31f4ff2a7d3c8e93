package chart

import (
	"slices"

	"judou/query/search"
	"judou/query/trend"
)

// Tiny returns a test for the groups that have too little text for their rates to set a
// scale: under a tenth of the mean group, and under 100,000 characters.
func Tiny(rows []search.CountRow) func(search.CountRow) bool {
	var chars, groups int64
	for _, r := range rows {
		chars, groups = chars+r.Chars, groups+min(1, r.Chars)
	}
	least := min(chars/max(1, 10*groups), 100_000)
	return func(r search.CountRow) bool { return r.Chars < least }
}

// RateCeiling returns the [Axis.Ceiling] that keeps tiny groups from flattening the rest, or 0 if none would.
func RateCeiling(rows []search.CountRow, tiny func(search.CountRow) bool) float64 {
	const slack = 1.5
	var highest, ofTheRest float64
	for _, r := range rows {
		highest = max(highest, r.PerMillion())
		if !tiny(r) {
			ofTheRest = max(ofTheRest, r.PerMillion())
		}
	}
	if highest <= slack*ofTheRest {
		return 0
	}
	return 1.1 * ofTheRest
}

// Trend returns a line of rates for each pattern. The titles are left to the caller.
func Trend(result trend.Result) Lines {
	rows := slices.Concat(result.Series...)
	lines := Lines{
		X: Axis{Whole: true, Names: result.Periods, Max: float64(len(result.Periods) - 1)},
		Y: Axis{Ceiling: RateCeiling(rows, Tiny(rows))},
	}
	for _, series := range result.Series {
		var line Series
		for period, r := range series {
			line.Name = r.Query
			if r.Chars > 0 { // a period with no text has no rate
				line.Points = append(line.Points, Point{float64(period), r.PerMillion()})
			}
		}
		lines.Series = append(lines.Series, line)
	}
	return lines
}
