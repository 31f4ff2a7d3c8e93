package web

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"judou/cmd/judou/chart"
	"judou/cmd/judou/console"
	"judou/cmd/judou/output"
	"judou/cmd/judou/searchcmd"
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

func (l *language) addFlag(flags *pflag.FlagSet) {
	*l = "en"
	flags.Func("lang", "", func(s string) error {
		if *l = language(s); s != "en" && s != "zh" {
			return message.BadRequest("use en or zh")
		}
		return nil
	})
}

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

func topChartCommand(c *call) *cobra.Command  { return (&curves{}).command(c) }
func sizeChartCommand(c *call) *cobra.Command { return (&curves{bySize: true}).command(c) }

func (v *curves) command(c *call) *cobra.Command {
	cmd := c.question("set chars top category size count rate", func(ctx context.Context, snapshot *store.Snapshot, t *output.Table) error {
		count, lines, err := v.frame()
		if err != nil {
			return err
		}
		sets := []recall.Request{v.set}
		if v.hasBase() {
			sets = append(sets, v.base())
		}
		for i, req := range sets {
			name := [...]string{"A", "B"}[i]
			rows, err := v.rowsOf(ctx, snapshot, req, name == "B")
			if err != nil {
				return err
			}
			for _, r := range rows {
				lines.Y.Max = max(lines.Y.Max, r.Rate(count(r)))
			}
			lines.Series = append(lines.Series, v.series(rows, req.Top, count, name)...)
			err = output.AddRows(t, rows, func(r recall.Row) {
				t.Text(name).Int(r.Chars).Int(int64(r.Top)).Text(r.Category).Int(int64(r.Size)).Int(int64(count(r))).Float(r.Rate(count(r)))
			})
			if err != nil {
				return err
			}
		}
		c.extra["svg"] = lines.SVG()
		mismatch, err := recall.CompareScripts(ctx, snapshot, v.set)
		if mismatch != nil {
			c.Note("%v", mismatch)
		}
		return err
	})
	v.addFlags(cmd.Flags())
	v.addFlag(cmd.Flags())
	cmd.Flags().IntVar(&v.reach, "reach", defaultReach, "")
	cmd.Flags().StringVar(&v.measure, "measure", "recalled", "")
	return whole(cmd)
}

// frame returns the measure, and a chart with no lines yet.
func (v *curves) frame() (count func(recall.Row) int, lines chart.Lines, err error) {
	if v.reach < 1 || v.reach > maxReach || min(v.set.Top, v.baseSet.Top) < 0 || max(v.set.Top, v.baseSet.Top) > v.reach {
		return nil, lines, message.BadRequest("reach is 1 to %d, and top is 0 to the reach", maxReach)
	}
	lines = chart.Lines{Y: chart.Axis{Percent: true}, Width: chartWidth, Height: chartHeight}
	switch v.measure {
	case "recalled":
		count, lines.Y.Title = func(r recall.Row) int { return r.Recalled }, v.say("Recall", "召回率")
	case "cumulative":
		count, lines.Y.Title = func(r recall.Row) int { return r.Cumulative }, v.say("Cumulative recall", "累计召回率")
	case "one_side":
		count, lines.Y.Title = func(r recall.Row) int { return r.OneSide }, v.say("One-side recall", "单侧召回率")
	default:
		return nil, lines, message.BadRequest("measure=%s: use recalled, cumulative or one_side", v.measure)
	}
	lines.X = chart.Axis{Title: v.say("Top N IIWs added", "加入的强独立词数 N"), Log: true, Whole: true}
	if v.bySize {
		lines.X = chart.Axis{Title: v.say("Corpus size, in characters", "语料规模（字）"), Whole: true, Myriads: v.language == "zh"}
	}
	lines.Title = lines.Y.Title + " / " + lines.X.Title
	return count, lines, nil
}

func (v *curves) rowsOf(ctx context.Context, snapshot *store.Snapshot, req recall.Request, isBase bool) ([]recall.Row, error) {
	if v.bySize {
		req.Growth = sizeSteps
	}
	if !v.bySize || !isBase { // no slider moves the base
		for n := range v.reach + 1 {
			req.Tops = append(req.Tops, n)
		}
	}
	result, err := recall.Measure(ctx, snapshot, req)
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

// countChartCommand draws how densely each group of documents holds a pattern.
func countChartCommand(c *call) *cobra.Command {
	var req search.CountRequest
	var l language
	cmd := c.question("group count documents per_million chars", func(ctx context.Context, snapshot *store.Snapshot, t *output.Table) error {
		if req.Patterns = c.args; len(c.args) != 1 {
			return message.BadRequest("a chart takes one pattern")
		}
		counts, err := search.Count(ctx, snapshot, req)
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
		c.extra["svg"], c.extra["count"], c.extra["documents"], c.extra["groups"] = bars.SVG(), hits, documents, len(rows)
		return output.AddRows(t, rows, func(r search.CountRow) {
			t.Text(r.Group).Int(r.Count).Int(r.Documents).Float(r.PerMillion()).Int(r.Chars)
		})
	})
	searchcmd.OptionFlags(cmd.Flags(), &req.Options)
	console.PerFlag(cmd.Flags(), &req.Per)
	req.Per = "collection"
	l.addFlag(cmd.Flags())
	return cmd
}
