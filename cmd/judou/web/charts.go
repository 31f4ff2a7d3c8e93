package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"judou/cmd/judou/chart"
	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/recall"
	"judou/query/search"
	"judou/store"
)

const (
	defaultReach, maxReach  = 500, 2000
	sizeSteps               = 6
	maxBars                 = 30
	chartWidth, chartHeight = 440, 236
)

// A language picks the words of a chart.
type language string

func languageParam(p *op.Params, l *language) { p.Add(l, "lang", "").OneOf("en", "zh") }

func (l language) say(english, chinese string) string {
	if l == "zh" {
		return chinese
	}
	return english
}

// curves draws recall for one or two SI sets. Its rows hold every N up to the
// reach, so that a page can follow a slider without asking again.
type curves struct {
	pair
	language
	reach   int
	measure string
	bySize  bool
}

func chartByTop(p *op.Params) op.Run  { return (&curves{}).define(p) }
func chartBySize(p *op.Params) op.Run { return (&curves{bySize: true}).define(p) }

func (v *curves) define(p *op.Params) op.Run {
	v.reach, v.measure = defaultReach, "recalled"
	v.declare(p)
	languageParam(p, &v.language)
	p.Add(&v.reach, "reach", "")
	p.Add(&v.measure, "measure", "").OneOf("recalled", "cumulative", "one_side")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		if v.reach < 1 || v.reach > maxReach || min(v.set.Top, v.baseSet.Top) < 0 || max(v.set.Top, v.baseSet.Top) > v.reach {
			return message.BadRequest("reach is 1 to %d, and top is 0 to the reach", maxReach)
		}
		mismatch, err := recall.CompareScripts(c.Ctx, snapshot, v.set)
		if err != nil {
			return err
		}
		c.NoteMismatch(mismatch)
		sets := []recall.Request{v.set}
		if p.Given(v.baseNames...) {
			sets = append(sets, v.base())
		}
		return c.Table(op.Columns("set chars top category size count rate"), func(t *output.Table) error {
			count, lines := v.frame()
			for i, req := range sets {
				name := [...]string{"A", "B"}[i]
				rows, err := v.rowsOf(c, snapshot, req, name == "B")
				if err != nil {
					return err
				}
				for _, r := range rows {
					lines.Y.Max = max(lines.Y.Max, r.Rate(count(r)))
					t.Text(name).Int(r.Chars).Int(int64(r.Top)).Text(r.Category).Int(int64(r.Size)).Int(int64(count(r))).Float(r.Rate(count(r))).End()
				}
				lines.Series = append(lines.Series, v.series(rows, req.Top, count, name)...)
			}
			c.Fields["svg"] = lines.SVG()
			return nil
		})
	})
}

// frame returns the measure, and a chart with no lines yet.
func (v *curves) frame() (count func(recall.Row) int, lines chart.Lines) {
	lines = chart.Lines{Y: chart.Axis{Percent: true}, Width: chartWidth, Height: chartHeight}
	switch v.measure {
	case "recalled":
		count, lines.Y.Title = func(r recall.Row) int { return r.Recalled }, v.say("Recall", "召回率")
	case "cumulative":
		count, lines.Y.Title = func(r recall.Row) int { return r.Cumulative }, v.say("Cumulative recall", "累计召回率")
	case "one_side":
		count, lines.Y.Title = func(r recall.Row) int { return r.OneSide }, v.say("One-side recall", "单侧召回率")
	}
	lines.X = chart.Axis{Title: v.say("Top N IIWs added", "加入的强独立词数 N"), Log: true, Whole: true}
	if v.bySize {
		lines.X = chart.Axis{Title: v.say("Corpus size, in characters", "语料规模（字）"), Whole: true, Myriads: v.language == "zh"}
	}
	lines.Title = lines.Y.Title + " / " + lines.X.Title
	return count, lines
}

func (v *curves) rowsOf(c *op.Call, snapshot *store.Snapshot, req recall.Request, isBase bool) ([]recall.Row, error) {
	if v.bySize {
		req.Growth = sizeSteps
	}
	if !v.bySize || !isBase { // no slider moves the base
		for n := range v.reach + 1 {
			req.Tops = append(req.Tops, n)
		}
	}
	result, err := recall.Measure(c.Ctx, snapshot, req)
	return result.Rows, err
}

// series returns a line for each category, in the order of the rows. Those of the set B are dashed.
func (v *curves) series(rows []recall.Row, top int, count func(recall.Row) int, set string) (series []chart.Series) {
	for pen, category := range [...][3]string{{"total", "All words", "全部词"}, {"name", "Names", "人名"}, {"place", "Places", "地名"}, {"org", "Organisations", "机构名"}} {
		line := chart.Series{Name: v.say(category[1], category[2]), Pen: pen + 1, Dashed: set == "B"}
		if line.Dashed && pen == 0 {
			line.Name = "B"
		} else if line.Dashed {
			line.Name = ""
		}
		for _, r := range rows {
			if r.Category != category[0] || v.bySize && r.Top != top {
				continue
			}
			point := chart.Point{X: float64(r.Top), Y: r.Rate(count(r))}
			if v.bySize {
				point.X = float64(r.Chars)
			}
			line.Points = append(line.Points, point)
		}
		if line.Points != nil {
			series = append(series, line)
		}
	}
	return series
}

// chartOfCounts draws how densely each group of documents holds a pattern.
func chartOfCounts(p *op.Params) op.Run {
	req := search.CountRequest{Patterns: []string{""}, Per: "collection"}
	var l language
	p.Arg(&req.Patterns[0], "pattern", "a pattern")
	op.SearchParams(p, &req.Options)
	op.PerParam(p, &req.Per)
	languageParam(p, &l)
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		counts, err := search.Count(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		var hits, documents int64
		for _, r := range counts.Rows {
			hits, documents = hits+r.Count, documents+r.Documents
		}
		rows := slices.DeleteFunc(counts.Rows, func(r search.CountRow) bool { return r.Chars == 0 })
		if len(rows) > maxBars { // otherwise their own order, as of years, says more
			slices.SortStableFunc(rows, func(a, b search.CountRow) int { return cmp.Compare(b.PerMillion(), a.PerMillion()) })
		}
		title := l.say("Hits per million characters", "每百万字命中数")
		bars := chart.Bars{Title: title, X: chart.Axis{Title: title, Myriads: l == "zh"}, Width: 360}
		for _, r := range rows[:min(len(rows), maxBars)] {
			if r.Count == 0 && len(rows) > maxBars {
				break
			}
			label := cmp.Or(r.Group, "—")
			if req.Per == "doc" { // a long label loses its end, which is what tells documents apart
				label = path.Base(label)
			}
			bars.Bars = append(bars.Bars, chart.Bar{Label: label, Value: r.PerMillion(), Text: fmt.Sprintf("%.1f", r.PerMillion())})
		}
		c.Fields["svg"], c.Fields["count"], c.Fields["documents"], c.Fields["groups"] = bars.SVG(), hits, documents, len(rows)
		return op.List(c, op.Columns("group count documents per_million chars"), rows, func(t *output.Table, r search.CountRow) {
			t.Text(r.Group).Int(r.Count).Int(r.Documents).Float(r.PerMillion()).Int(r.Chars)
		})
	})
}
