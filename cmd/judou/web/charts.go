package web

import (
	"reflect"

	"judou/cmd/judou/chart"
	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/recall"
	"judou/store"
)

const (
	defaultReach, maxReach  = 500, 2000
	sizeSteps               = 6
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
	drawn   bool // only the rows of the points that are drawn
}

func chartByTop(p *op.Params) op.Run  { return (&curves{}).define(p) }
func chartBySize(p *op.Params) op.Run { return (&curves{bySize: true}).define(p) }

func (v *curves) define(p *op.Params) op.Run {
	v.reach = defaultReach
	v.declare(p)
	languageParam(p, &v.language)
	p.Add(&v.reach, "reach", "")
	p.Add(&v.drawn, "drawn", "")
	measureParam(p, &v.measure)
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		if v.reach < 1 || v.reach > maxReach || min(v.set.Top, v.baseSet.Top) < 0 || max(v.set.Top, v.baseSet.Top) > v.reach {
			return message.BadRequest("reach is 1 to %d, and top is 0 to the reach", maxReach)
		}
		mismatch, err := recall.CompareScripts(c.Ctx, snapshot, v.set)
		if err != nil {
			return err
		}
		c.NoteMismatch(mismatch)
		c.Fields["mismatch"] = mismatch != nil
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
			if len(sets) > 1 {
				lines.Notes = []string{v.setsNote()}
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
	lines.X = chart.Axis{Title: v.say("N, the word-like characters added (log scale)", "N：加入的强独立词个数（对数刻度）"), Log: true, Whole: true}
	if v.bySize {
		lines.X = chart.Axis{Title: v.say("Corpus size, in characters", "语料规模（字）"), Whole: true, Myriads: v.language == "zh"}
	}
	lines.Title = lines.Y.Title + " / " + lines.X.Title
	return count, lines
}

func (v *curves) setsNote() string {
	base := v.baseSet
	base.Top = v.set.Top
	if !v.bySize && reflect.DeepEqual(base, v.set.Set) {
		return v.say("Sets A and B differ at most in N, so they share these lines.", "集合 A 与 B 至多只有 N 不同，因此曲线重合。")
	}
	return v.say("Solid lines are set A, and dashed lines set B.", "实线为集合 A，虚线为集合 B。")
}

func (v *curves) rowsOf(c *op.Call, snapshot *store.Snapshot, req recall.Request, isBase bool) ([]recall.Row, error) {
	if v.bySize {
		req.Growth = sizeSteps
	}
	if !v.bySize || !isBase && !v.drawn { // no slider moves the base
		for n := range v.reach + 1 {
			req.Tops = append(req.Tops, n)
		}
	}
	result, err := recall.Measure(c.Ctx, snapshot, req)
	return result.Rows, err
}

// series returns a line for each category, in the order of the rows. Those of the set B are dashed.
func (v *curves) series(rows []recall.Row, top int, count func(recall.Row) int, set string) (series []chart.Series) {
	for pen, category := range [...][3]string{{"total", "All words", "全部词"}, {"name", "Personal names", "人名"}, {"place", "Places", "地名"}, {"org", "Organisations", "机构名"}} {
		line := chart.Series{Name: v.say(category[1], category[2]), Pen: pen + 1, Dashed: set == "B"}
		if line.Dashed {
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
