package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"judou/cmd/judou/chart"
	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/query/search"
	"judou/query/si"
	"judou/query/trend"
	"judou/store"
)

const (
	maxBars       = 30
	maxPeriodBars = 100 // more periods make a line
)

// A rateChart draws the hits per million characters in groups of documents.
type rateChart struct {
	search.Options
	language
	per   string
	width int
}

func (v *rateChart) declare(p *op.Params) {
	op.SearchParams(p, &v.Options)
	op.PerParam(p, &v.per)
	languageParam(p, &v.language)
	p.Add(&v.width, "width", "")
}

func (v *rateChart) fittedWidth() int { return max(240, min(v.width, 1600)) }

func (v *rateChart) rateTitle() string {
	return v.say("Hits per million characters", "每百万字命中数")
}

// chartOfTrend draws a line for each pattern.
func chartOfTrend(p *op.Params) op.Run {
	v := rateChart{per: trend.DefaultPer, width: 720}
	var patterns []string
	p.Arg(&patterns, "pattern", "a pattern")
	v.declare(p)
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		result, err := trend.Count(c.Ctx, snapshot, trend.Request{Options: v.Options, Patterns: patterns, Per: v.per})
		if err != nil {
			return err
		}
		for _, note := range result.Notes {
			c.Note("%v", note)
		}
		c.Fields["svg"], c.Fields["periods"], c.Fields["undated"] = v.lines(result).SVG(), append([]string{}, result.Periods...), result.Undated
		return op.List(c, op.Columns("query period count per_million chars"), slices.Concat(result.Series...), func(t *output.Table, r search.CountRow) {
			t.Text(r.Query).Text(r.Group).Int(r.Count).Float(r.PerMillion()).Int(r.Chars)
		})
	})
}

func (v *rateChart) lines(result trend.Result) chart.Lines {
	lines := chart.Trend(result)
	lines.Title, lines.Width = v.rateTitle(), v.fittedWidth()
	lines.Y.Title, lines.Y.Myriads = v.rateTitle(), v.language == "zh"
	lines.X.Title = cmp.Or(map[string]string{"year": v.say("Year", "年份"), "month": v.say("Month", "月份"), "day": v.say("Day", "日期")}[v.per], v.per)
	for i, series := range result.Series {
		lines.Series[i].Name += v.say(fmt.Sprintf(" (hits: %d)", sumOf(series).Count), fmt.Sprintf("（%d 次）", sumOf(series).Count))
	}
	if lines.Y.Ceiling > 0 {
		lines.Notes = []string{v.say("▲ A period with very little text, whose rate is off the scale.", "▲ 该时段文本很少，其频率超出刻度。")}
	}
	return lines
}

func sumOf(rows []search.CountRow) (sum search.CountRow) {
	for _, r := range rows {
		sum.Count, sum.Documents = sum.Count+r.Count, sum.Documents+r.Documents
	}
	return sum
}

// chartOfCounts draws how densely each group of documents holds a pattern.
func chartOfCounts(p *op.Params) op.Run {
	v := rateChart{per: "collection", width: 360}
	var pattern string
	p.Arg(&pattern, "pattern", "a pattern")
	v.declare(p)
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		if err := v.spellOutTop(c, snapshot); err != nil {
			return err
		}
		counts, err := search.Count(c.Ctx, snapshot, search.CountRequest{Options: v.Options, Patterns: []string{pattern}, Per: v.per})
		if err != nil {
			return err
		}
		rows := slices.DeleteFunc(counts.Rows, func(r search.CountRow) bool { return r.Chars == 0 })
		c.Fields["count"], c.Fields["documents"], c.Fields["groups"] = sumOf(rows).Count, sumOf(rows).Documents, len(rows)
		if v.isByPeriod() && len(rows) > maxPeriodBars {
			periods, err := trend.Count(c.Ctx, snapshot, trend.Request{Options: v.Options, Patterns: []string{pattern}, Per: v.per})
			if err != nil {
				return err
			}
			c.Fields["svg"], c.Fields["drawn"], c.Fields["undated"] = v.lines(periods).SVG(), len(rows), periods.Undated
		} else {
			bars := v.bars(rows)
			c.Fields["svg"], c.Fields["drawn"] = bars.SVG(), len(bars.Bars)
		}
		return op.List(c, op.Columns("group count documents per_million chars"), rows, func(t *output.Table, r search.CountRow) {
			t.Text(r.Group).Int(r.Count).Int(r.Documents).Float(r.PerMillion()).Int(r.Chars)
		})
	})
}

// spellOutTop replaces the top N by those characters, and answers with them, so that a search of one group can use the same SI set.
func (v *rateChart) spellOutTop(c *op.Call, snapshot *store.Snapshot) error {
	if v.SI.Top == 0 {
		return nil
	}
	searcher, err := search.New(snapshot, v.Options)
	if err != nil {
		return err
	}
	cutter, err := si.New(c.Ctx, searcher.Scope, v.SI)
	if err != nil {
		return err
	}
	v.SI.Top, v.SI.With = 0, v.SI.With+string(cutter.IIWs)
	c.Fields["with"] = v.SI.With
	return nil
}

func (v *rateChart) isByPeriod() bool { return store.PeriodFields(v.per) > 0 || v.per == "date" }

// bars draws the first rows. If there are too many for all to be drawn, it puts the densest first.
func (v *rateChart) bars(rows []search.CountRow) chart.Bars {
	bars := chart.Bars{Title: v.rateTitle(), Width: v.fittedWidth()}
	tiny, groups := chart.Tiny(rows), len(rows)
	if !v.isByPeriod() && groups > maxBars {
		rows = densest(rows, tiny)
		note := v.say("The densest %d of %d groups.", "共 %[2]d 组，显示频率最高的 %[1]d 组。")
		bars.Notes = append(bars.Notes, fmt.Sprintf(note, len(rows), groups))
	}
	title := v.say("Hits per million characters (and hits)", "每百万字命中数（括号内为命中次数）")
	bars.X = chart.Axis{Title: title, Myriads: v.language == "zh", Ceiling: chart.RateCeiling(rows, tiny)}
	if slices.ContainsFunc(rows, tiny) {
		bars.Notes = append(bars.Notes, v.say("A pale bar has very little text, and may run off the scale.", "浅色条的文本很少，可能超出刻度。"))
	}
	for _, r := range rows {
		label := cmp.Or(r.Group, v.say("(none)", "（无）"))
		bars.Bars = append(bars.Bars, chart.Bar{Label: label, Value: r.PerMillion(), Text: fmt.Sprintf("%.1f (%d)", r.PerMillion(), r.Count), Pale: tiny(r)})
	}
	if v.per == "doc" {
		shortenPaths(bars.Bars)
	}
	return bars
}

// densest sorts the rows by falling rate, with tiny groups after the others that have hits, and returns those to draw.
func densest(rows []search.CountRow, tiny func(search.CountRow) bool) []search.CountRow {
	tier := func(r search.CountRow) int {
		if r.Count == 0 {
			return 2
		} else if tiny(r) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(rows, func(a, b search.CountRow) int {
		return cmp.Or(tier(a)-tier(b), cmp.Compare(b.PerMillion(), a.PerMillion()))
	})
	drawn := 0
	for drawn < maxBars && rows[drawn].Count > 0 {
		drawn++
	}
	return rows[:drawn]
}

// shortenPaths keeps of each label as few of its last parts as tell it from the others, since a long label is cut.
func shortenPaths(bars []chart.Bar) {
	whole := slices.Clone(bars)
	for i, bar := range bars {
		stem := strings.TrimSuffix(bar.Label, path.Ext(bar.Label))
		sharesStem := func(other chart.Bar) bool {
			return other.Label != bar.Label && strings.HasPrefix(other.Label+".", stem+".")
		}
		if !strings.Contains(bar.Label, "#") && !slices.ContainsFunc(bars, sharesStem) { // a record's number follows the extension
			whole[i].Label = stem
		}
	}
	for i, bar := range whole {
		for at := len(bar.Label); at > 0; {
			at = max(0, strings.LastIndexByte(bar.Label[:at], '/'))
			end := bar.Label[at:]
			if !slices.ContainsFunc(whole, func(other chart.Bar) bool { return other.Label != bar.Label && strings.HasSuffix(other.Label, end) }) {
				bars[i].Label = strings.TrimPrefix(end, "/")
				break
			}
		}
	}
}
