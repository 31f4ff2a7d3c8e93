package op

import (
	"strings"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/association"
	"judou/query/search"
	"judou/store"
)

var _ = Add(&Op{
	Name: "collocates", Define: perGroup(collocates), HTTP: Quick,
	Summary: "Rank the words or characters that stand near a pattern",
	Help:    patternHelp,
	Example: "judou collocates 茶\njudou collocates 提高 --left 0 --right 8 --tag NOUN --score logdice",
})

func collocates(p *Params) Run {
	var req association.CollocatesRequest
	p.Arg(&req.Pattern, "pattern", "a pattern")
	SearchParams(p, &req.Options)
	window := windowParams(p)
	return scoring(p, &req.Scoring, "ll, mi, t, logdice, logratio", func(c *Call, snapshot *store.Snapshot) (association.Result, error) {
		w, err := window()
		if err != nil {
			return association.Result{}, err
		}
		req.Left, req.Right = w.Left, w.Right
		return association.Collocates(c.Ctx, snapshot, req)
	})
}

var _ = Add(&Op{
	Name: "keywords", Define: perGroup(keywords), HTTP: Quick,
	Summary: "Rank the words or characters that are typical of some documents",
	Usage:   "--in A [--against B]",
	Example: "judou keywords --in laws --against news\njudou keywords --in year=2020 --lexicon jieba --score logratio",
})

func keywords(p *Params) Run {
	req := association.KeywordsRequest{Totals: new(association.Totals)} // for the groups of per
	InParam(p, &req.In)
	p.Add(&req.Against, "against", "compare with the documents of this `PATTERN`; repeatable (default: all the others)").From(collections)
	anyScriptParam(p, &req.AnyScript)
	return scoring(p, &req.Scoring, "ll, logratio, mi, t", func(c *Call, snapshot *store.Snapshot) (association.Result, error) {
		return association.Keywords(c.Ctx, snapshot, req)
	})
}

// scoring declares the parameters and the rows that collocates and keywords share.
func scoring(p *Params, s *association.Scoring, measures string, rank func(*Call, *store.Snapshot) (association.Result, error)) Run {
	s.Measure, s.MinCount = association.LogLikelihood, association.DefaultMinCount
	p.Add(&s.Lexicon, "lexicon", "count only the words of this lexicon `NAME`").From(lexicons)
	unitParams(p, &s.Unit, &s.Tags)
	p.Add(&s.Measure, "score", "rank by this `MEASURE`: "+measures).Suggest(strings.Split(measures, ", ")...)
	p.Add(&s.MinCount, "min-count", "keep what occurs at least `N` times")
	p.Add(&s.Punctuation, "punct", "keep punctuation")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		if s.MinCount == 0 {
			s.MinCount = 1 // to the library, 0 is the default
		}
		s.Limit = c.Limit
		defer LimitMemory(association.Memory * 7 / 8)() // the collector overshoots when a table doubles
		result, err := rank(c, snapshot)
		if err != nil {
			return err
		}
		c.NoteEvidence(result.Evidence)
		c.noteAll(result.Notes)
		c.NoteMismatch(result.Mismatch)
		if len(result.Rows) == 0 && s.MinCount > 1 {
			c.noteRoutine("nothing occurs %d times or more; {param min-count} 1 keeps everything", s.MinCount)
		}
		return listFirst(c, Columns("text count score expected elsewhere"), result.Distinct, result.Rows, func(t *output.Table, r association.Row) {
			t.Text(r.Text).Int(r.Count).Float(r.Score).Float(r.Expected()).Int(r.OtherCount)
		})
	})
}

// windowParams declares window, left and right, and returns what reads them.
func windowParams(p *Params) func() (search.Window, error) {
	var w search.Window
	both := search.DefaultWindow
	p.Add(&both, "window", "look `N` words or characters to each side")
	p.Add(&w.Left, "left", "look `N` to the left (default: the window)")
	p.Add(&w.Right, "right", "look `N` to the right (default: the window)")
	return func() (search.Window, error) {
		if !p.Given("left") {
			w.Left = both
		}
		if !p.Given("right") {
			w.Right = both
		}
		if w == (search.Window{}) {
			return w, message.BadRequest("the window is empty on both sides")
		}
		return w, nil
	}
}

func unitParams(p *Params, unit *string, tags *[]string) {
	p.Add(unit, "unit", "count by this `UNIT`: word or char (default: word, if all the text has words)").OneOf("word", "char")
	tagParam(p, tags)
}

func tagParam(p *Params, tags *[]string) {
	p.Add(tags, "tag", "keep the words with one of these `TAGS` or classes, such as NOUN,VV").Commas()
}
