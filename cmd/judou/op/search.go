package op

import (
	"iter"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/query/association"
	"judou/query/pattern"
	"judou/query/search"
	"judou/store"
)

const patternHelp = `Put a pattern in single quotes. Its hits overlap, and never cross a line.

  .  [的地得]  A|B     any character; one of these; either
  把$10给  把$[2-5]给  a gap within a sentence
  因为#10所以          the same, in either order
  洗*澡                a gap within a clause
  A(?!B)  (?<!A)B      not followed by; not preceded by
  @A@A@B@B  @V一@V     repeated characters
  \d  \p{han}  \b      a digit; a Han character; an SI boundary
  <打/VV>  </NOUN>     a word with a tag or a class; see "judou help tag"
  [word="把"][pos="NN"]  CQL; --syntax bcc reads BCC's queries`

// noteNoHits says what to type instead, if a pattern holds a common slip.
func noteNoHits(c *Call, options search.Options, text string) {
	if advice := pattern.Advice(text); advice != nil && !options.Literal && (options.Syntax == "" || options.Syntax == pattern.Native) {
		c.Note("%v", advice)
	}
}

func (c *Call) noteAll(notes []error) {
	for _, note := range notes {
		c.Note("%v", note)
	}
}

var _ = Add(&Op{
	Name: "count", Define: count, HTTP: Quick,
	Summary: "Count the hits of patterns, or of a word list",
	Help:    "Any SI flag adds the column adjunction: the hits that are whole pieces of that split.\n\n" + patternHelp,
	Example: "judou count 中国 '把$10给' --per collection\njudou count 孙悟空 --top 100\njudou count --file words.txt -o counts.csv",
})

func count(p *Params) Run {
	var req search.CountRequest
	var lists []string
	var reader wordlist.Options
	p.Arg(&req.Patterns, "pattern", "a pattern").Optional()
	siNames := SearchParams(p, &req.Options)
	PerParam(p, &req.Per)
	p.Add(&req.Adjunction, "adjunction", "also count the hits that are whole pieces between SIs")
	p.Add(&lists, "file", "count each word of this `LIST`, as a plain string; - is standard input").Input()
	wordListParams(p, &reader)
	return func(c *Call) (err error) {
		if len(req.Patterns)+len(lists) == 0 {
			return message.BadRequest("count needs a pattern, or {param file}")
		}
		req.Adjunction = req.Adjunction || p.Given(siNames...)
		if req.Words, err = readWords(c, lists, reader); err != nil {
			return err
		}
		return c.View(func(snapshot *store.Snapshot) error { return printCounts(c, snapshot, req) })
	}
}

func readWords(c *Call, paths []string, options wordlist.Options) (words []string, err error) {
	add := func(e wordlist.Entry) { words = append(words, e.Word) }
	for _, path := range paths {
		var account wordlist.Account
		if path == "-" {
			account, err = wordlist.Read(c.Ctx, c.In, "standard input", options, add)
		} else {
			account, err = wordlist.ReadFile(c.Ctx, path, options, add)
		}
		if err != nil {
			return nil, err
		}
		noteWordList(c, account, 1)
	}
	return words, nil
}

func printCounts(c *Call, snapshot *store.Snapshot, req search.CountRequest) error {
	counts, err := search.Count(c.Ctx, snapshot, req)
	if err != nil {
		return err
	}
	c.NoteEvidence(counts.Evidence)
	c.noteAll(counts.Notes)
	c.NoteMismatch(counts.Mismatch)
	for _, pattern := range req.Patterns {
		if !slices.ContainsFunc(counts.Rows, func(r search.CountRow) bool { return r.Count > 0 && r.Query == pattern }) {
			noteNoHits(c, req.Options, pattern)
		}
	}
	columns := Columns("query count documents per_million" + columnIf(req.Adjunction, "adjunction") + columnIf(req.Per != "", "chars"))
	return List(c, withGroup(req.Per, columns), counts.Rows, func(t *output.Table, r search.CountRow) {
		groupCell(t, req.Per, r.Group).Text(r.Query).Int(r.Count).Int(r.Documents).Float(r.PerMillion())
		if req.Adjunction {
			t.Int(r.Adjunction)
		}
		if req.Per != "" {
			t.Int(r.Chars)
		}
	})
}

var _ = Add(&Op{
	Name: "kwic", Define: kwic, HTTP: Quick,
	Summary: "Show the hits of a pattern in their context, as written",
	Help:    patternHelp,
	Example: "judou kwic '把$10给' --sort right\njudou kwic 的 --sample 200 --context sentence -o sample.csv",
})

func kwic(p *Params) Run {
	var req search.KWICRequest
	p.Arg(&req.Pattern, "pattern", "a pattern")
	SearchParams(p, &req.Options)
	contextParams(p, &req.Context)
	p.Add(&req.Sort, "sort", "order the lines by the text on one `SIDE`: left, right or match").Suggest("left", "right", "match")
	p.Add(&req.Sample, "sample", "keep `N` hits, drawn at random")
	SeedParam(p, &req.Seed)
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		req.Limit = c.Limit
		concordance, err := search.KWIC(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		c.NoteEvidence(concordance.Evidence)
		c.noteAll(concordance.Notes)
		if concordance.Hits == 0 {
			noteNoHits(c, req.Options, req.Pattern)
		} else if concordance.Lines < concordance.Hits {
			c.Note("a sample of %d from %d hits, with seed %d", concordance.Lines, concordance.Hits, req.Seed)
		}
		return Stream(c, Columns(lineColumns), concordance.Lines, concordance.All(c.Ctx), lineCells(c))
	})
}

const lineColumns = "doc line column left match right"

// lineCells returns what fills the columns of a concordance line.
func lineCells(c *Call) func(*output.Table, search.Line) {
	colour := c.ToTerminal() && c.tableFormat() == output.Aligned && output.EnableColour(c.Out)
	return func(t *output.Table, line search.Line) {
		const left = 3
		t.Colour = colour
		t.AlignRight(left)
		t.Text(line.Document).Int(int64(line.Line)).Int(int64(line.Column)).Text(line.Left).Match(line.Match).Text(line.Right)
	}
}

var _ = Add(&Op{
	Name: "freq", Define: perGroup(freq), HTTP: Heavy,
	Summary: "List what a pattern matches, by falling count",
	Help:    patternHelp,
	Example: "judou freq '@A@A@B@B' --in novels\njudou freq '越.越.' --min-count 5",
})

func freq(p *Params) Run {
	var req search.FreqRequest
	p.Arg(&req.Pattern, "pattern", "a pattern")
	SearchParams(p, &req.Options)
	p.Add(&req.MinCount, "min-count", "keep the forms that occur at least `N` times")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		req.Limit = c.Limit
		defer LimitMemory(search.FreqMemory)()
		forms, err := search.Freq(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		defer forms.Close()
		c.NoteEvidence(forms.Evidence)
		c.noteAll(forms.Notes)
		if forms.Distinct == 0 && req.MinCount <= 1 {
			noteNoHits(c, req.Options, req.Pattern)
		}
		return printTextCounts(c, forms.Distinct, forms.All)
	})
}

type textCount = struct {
	Text  string
	Count int64
}

func printTextCounts[R ~textCount](c *Call, total int64, rows iter.Seq2[R, error]) error {
	return Stream(c, Columns("text count"), total, rows, func(t *output.Table, r R) { t.Text(textCount(r).Text).Int(textCount(r).Count) })
}

var _ = Add(&Op{
	Name: "collocates", Define: perGroup(collocates), HTTP: Quick,
	Summary: "Rank the characters or words that stand near a pattern",
	Help:    patternHelp,
	Example: "judou collocates 茶\njudou collocates 提高 --left 0 --right 8 --lexicon jieba --score logdice",
})

func collocates(p *Params) Run {
	var req association.CollocatesRequest
	window := association.DefaultWindow
	p.Arg(&req.Pattern, "pattern", "a pattern")
	SearchParams(p, &req.Options)
	p.Add(&window, "window", "look `N` characters to each side")
	p.Add(&req.Left, "left", "look `N` characters to the left (default: the window)")
	p.Add(&req.Right, "right", "look `N` characters to the right (default: the window)")
	return scoring(p, &req.Scoring, "ll, mi, t, logdice, logratio", func(c *Call, snapshot *store.Snapshot) (association.Result, error) {
		if !p.Given("left") {
			req.Left = window
		}
		if !p.Given("right") {
			req.Right = window
		}
		if req.Left == 0 && req.Right == 0 {
			return association.Result{}, message.BadRequest("the window is empty on both sides")
		}
		return association.Collocates(c.Ctx, snapshot, req)
	})
}

var _ = Add(&Op{
	Name: "keywords", Define: perGroup(keywords), HTTP: Quick,
	Summary: "Rank the characters or words that are typical of some documents",
	Usage:   "--in A [--against B]",
	Example: "judou keywords --in laws --against news\njudou keywords --in year=2020 --lexicon jieba --score logratio",
})

func keywords(p *Params) Run {
	var req association.KeywordsRequest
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
	p.Add(&s.Lexicon, "lexicon", "count the words of this lexicon `NAME`, and not characters").From(lexicons)
	p.Add(&s.Measure, "score", "rank by this `MEASURE`: "+measures).Suggest(strings.Split(measures, ", ")...)
	p.Add(&s.MinCount, "min-count", "keep what occurs at least `N` times")
	p.Add(&s.Punctuation, "punct", "keep punctuation")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		if s.MinCount == 0 {
			s.MinCount = 1 // to the library, 0 is the default
		}
		result, err := rank(c, snapshot)
		if err != nil {
			return err
		}
		c.NoteEvidence(result.Evidence)
		c.NoteMismatch(result.Mismatch)
		if len(result.Rows) == 0 && s.MinCount > 1 {
			c.Note("nothing occurs %d times or more; {param min-count} 1 keeps everything", s.MinCount)
		}
		return List(c, Columns("text count score expected elsewhere"), result.Rows, func(t *output.Table, r association.Row) {
			t.Text(r.Text).Int(r.Count).Float(r.Score).Float(r.Expected()).Int(r.OtherCount)
		})
	})
}
