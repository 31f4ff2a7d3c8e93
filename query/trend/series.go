// Package trend follows a corpus through time: the rates of patterns in each
// period, and the words that are new in it.
package trend

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judou/internal/message"
	"judou/query/search"
	"judou/store"
)

// DefaultPer is the period of a request that names none.
const DefaultPer = "year"

// A Request asks how often some patterns occur in each period.
type Request struct {
	search.Options
	Patterns []string
	// Per is "year", "month", "day", or any key of [store.Value].
	Per string
}

// A Series is the counts of one pattern, with a row for each period.
type Series []search.CountRow

// A Result has a series for each pattern. Periods are in order, and those of the
// calendar have no gaps: one with no text has a row of zeros.
type Result struct {
	Periods  []string
	Series   []Series
	Undated  int64  // the characters that were left out, since they belong to no period
	Evidence string // the word evidence behind the top N, if any
	Notes    []error
}

// Count answers a request, at the cost of [search.Count].
func Count(ctx context.Context, snapshot *store.Snapshot, req Request) (result Result, err error) {
	per := cmp.Or(req.Per, DefaultPer)
	counts, err := search.Count(ctx, snapshot, search.CountRequest{Options: req.Options, Patterns: req.Patterns, Per: per})
	if err != nil {
		return result, err
	}
	type key struct{ period, query string }
	rows := make(map[key]search.CountRow, len(counts.Rows))
	for _, row := range counts.Rows {
		if row.Group == "" {
			result.Undated = max(result.Undated, row.Chars)
			continue
		}
		rows[key{row.Group, row.Query}] = row
		result.Periods = append(result.Periods, row.Group)
	}
	result.Periods, result.Evidence, result.Notes = fillCalendar(slices.Compact(result.Periods), per), counts.Evidence, counts.Notes
	if len(result.Periods)*len(req.Patterns) > search.MaxRows {
		return Result{}, message.BadRequest("the patterns and periods make more than %d rows; ask for fewer", search.MaxRows)
	}
	for _, query := range req.Patterns {
		series := make(Series, len(result.Periods))
		for i, period := range result.Periods {
			series[i] = cmp.Or(rows[key{period, query}], search.CountRow{Group: period, Query: query})
		}
		result.Series = append(result.Series, series)
	}
	return result, nil
}

// fillCalendar adds the missing periods. Values that metadata wrote in another way stay as they are.
func fillCalendar(periods []string, per string) (filled []string) {
	fields := store.PeriodFields(per)
	if fields == 0 || len(periods) == 0 {
		return periods
	}
	layout := time.DateOnly[:1+3*fields]
	var step [3]int
	step[fields-1] = 1
	var next time.Time
	for i, period := range periods {
		date, err := time.Parse(layout, period)
		if err != nil {
			return periods
		}
		for ; i > 0 && next.Before(date); next = next.AddDate(step[0], step[1], step[2]) {
			filled = append(filled, next.Format(layout))
		}
		filled, next = append(filled, period), date.AddDate(step[0], step[1], step[2])
	}
	return filled
}
