package op

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"judou/cmd/judou/chart"
	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/search"
	"judou/query/trend"
	"judou/query/words"
	"judou/store"
)

var _ = Add(&Op{
	Name: "trend", Define: followTrend, HTTP: Heavy, Formats: []string{"svg", "chart"},
	Summary: "Follow patterns through time, or list each period's new words",
	Help:    "Dates come from paths and from the metadata key date. A terminal gets a chart too;\n--format also takes svg and chart.\n\n" + patternHelp,
	Example: "judou trend 互联网 人工智能 --in news\njudou trend 疫情 --per month --where 'date>=2019' -o trend.svg\njudou trend --new --in news --each 20",
})

func followTrend(p *Params) Run {
	req := trend.Request{Per: trend.DefaultPer}
	var fresh trend.NewRequest
	var listNew bool
	var each int
	p.Arg(&req.Patterns, "pattern", "a pattern").Optional()
	SearchParams(p, &req.Options)
	PerParam(p, &req.Per)
	p.Add(&listNew, "new", "list the words that are new in each period, most striking first")
	eachParam(p, &each)
	p.Add(&fresh.Exclude, "exclude", "leave out the new words that this `LEXICON` has; repeatable").From(lexicons)
	p.Add(&fresh.MinCount, "min-count", "keep the new words that occur at least `N` times in their period (default: 3)")
	memoryParam(p, &fresh.Memory, "while finding new words")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		switch {
		case listNew == (len(req.Patterns) > 0):
			return message.BadRequest("trend needs either patterns or {param new}")
		case !listNew && p.Given("each", "exclude", "min-count"):
			return message.BadRequest("{param each}, {param exclude} and {param min-count} need {param new}")
		case !listNew:
			return printTrend(c, snapshot, req)
		case c.Format == "svg" || c.Format == "chart":
			return message.BadRequest("{param new} gives a list, and no chart")
		case each < 0 || fresh.MinCount < 0:
			return message.BadRequest("{param each} and {param min-count} cannot be negative")
		case c.ToTerminal() && !p.Given("each") && !c.Shared.Given("limit"):
			each, c.Limit = 10, 0
			defer c.Note("the first %d of each period; {param each} 0 prints them all", each)
		}
		fresh.In, fresh.Per = req.In, req.Per
		return printNewWords(c, snapshot, fresh, each)
	})
}

func printTrend(c *Call, snapshot *store.Snapshot, req trend.Request) error {
	result, err := trend.Count(c.Ctx, snapshot, req)
	if err != nil {
		return err
	}
	c.NoteEvidence(result.Evidence)
	c.noteAll(result.Notes)
	for i, series := range result.Series {
		if !slices.ContainsFunc(series, func(r search.CountRow) bool { return r.Count > 0 }) {
			noteNoHits(c, snapshot, req.Options, req.Patterns[i])
		}
	}
	if result.Undated > 0 {
		var key any = req.Per
		if store.PeriodFields(req.Per) > 0 { // any other key is the user's own word
			key = message.Phrase(req.Per)
		}
		c.Note("left out %s with no %s", message.Count(result.Undated, "character"), key)
	}
	switch {
	case c.Format == "svg":
		return c.Write(func(w io.Writer) error {
			_, err := io.WriteString(w, trendChart(req, result).SVG())
			return err
		})
	case c.Format == "chart" || c.Format == "" && c.ToTerminal():
		err := c.Text(func(w *output.Text) error { return w.Line(trendChart(req, result).Text(c.Width())) })
		if err != nil || c.Format == "chart" {
			return err
		}
	}
	return c.Table(Columns("query period count per_million chars"), func(t *output.Table) error {
		t.Total = int64(len(result.Series) * len(result.Periods))
		for _, series := range result.Series {
			for _, r := range series {
				if !t.Text(r.Query).Text(r.Group).Int(r.Count).Float(r.PerMillion()).Int(r.Chars).End() {
					return nil
				}
			}
		}
		return nil
	})
}

func trendChart(req trend.Request, result trend.Result) chart.Lines {
	lines := chart.Trend(result)
	lines.Title, lines.Width, lines.X.Title, lines.Y.Title = strings.Join(req.Patterns, ", "), 720, req.Per, "hits per million characters"
	return lines
}

func printNewWords(c *Call, snapshot *store.Snapshot, req trend.NewRequest, each int) error {
	req.Memory = cmp.Or(req.Memory, c.Memory, words.DefaultMemory)
	defer LimitMemory(req.Memory)()
	return c.Table(Columns("period word count before score example"), func(t *output.Table) error {
		for period, err := range trend.New(c.Ctx, snapshot, req) {
			if err != nil {
				return err
			}
			for _, w := range period.Words[:min(len(period.Words), cmp.Or(each, len(period.Words)))] {
				if !t.Text(period.Name).Text(w.Text).Int(w.Count).Int(w.Before).Rounded(w.Score, 2).Text(w.Example).End() {
					return nil
				}
			}
		}
		if t.Len() == 0 {
			c.Note("no word is new; that takes two periods or more, and a word that is %d times commoner in one than before it", words.Particular)
		}
		return nil
	})
}
