package op

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"judou/cmd/judou/output"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/internal/script"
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

// noteNoHits says what to type instead, if a pattern holds a common slip or is in the other script.
func noteNoHits(c *Call, snapshot *store.Snapshot, options search.Options, text string) {
	if c.group != nil { // another group may have hits
		return
	}
	if advice := pattern.Advice(text); advice != nil && !options.Literal && (options.Syntax == "" || options.Syntax == pattern.Native) {
		c.Note("%v", advice)
	} else if form := inOtherScript(c, snapshot, options, text); form != "" {
		c.Note("%s has no hits, but %s occurs; {param any-script} finds both simplified and traditional characters", text, form)
	} else if word := regexp.MustCompile(`^<(\p{Han}+)>$`).FindStringSubmatch(text); word != nil && !options.Literal && !hasHits(c, snapshot, options, text) && hasHits(c, snapshot, options, word[1]) {
		c.Note("%s has no hits as one word, but the string occurs; type %s without < and >", text, word[1])
	}
}

// hasHits serves a hint, so a failure counts as none.
func hasHits(c *Call, snapshot *store.Snapshot, options search.Options, text string) bool {
	counts, err := search.Count(c.Ctx, snapshot, search.CountRequest{Options: options, Patterns: []string{text}})
	return err == nil && slices.ContainsFunc(counts.Rows, func(r search.CountRow) bool { return r.Count > 0 })
}

// inOtherScript returns the commonest form of a pattern that has hits only in any script. It is a hint, so a failure gives none.
func inOtherScript(c *Call, snapshot *store.Snapshot, options search.Options, text string) string {
	commonest := func(anyScript bool) string {
		options.AnyScript = anyScript
		forms, err := search.Freq(c.Ctx, snapshot, search.FreqRequest{Options: options, Pattern: text, Limit: 1})
		if err != nil {
			return ""
		}
		defer forms.Close()
		for form, err := range forms.All {
			if err == nil {
				return form.Text
			}
		}
		return ""
	}
	if options.AnyScript || !strings.ContainsFunc(text, func(r rune) bool { return script.Families()[r] != nil }) || commonest(false) != "" {
		return ""
	}
	return commonest(true)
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
			noteNoHits(c, snapshot, req.Options, pattern)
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
	Name: "kwic", Define: perGroup(kwic), HTTP: Quick,
	Summary: "Show the hits of a pattern in their context, as written",
	Help:    patternHelp,
	Example: "judou kwic '把$10给' --sort right\njudou kwic 的 --sample 200 --context sentence -o sample.csv",
})

func kwic(p *Params) Run {
	var req search.KWICRequest
	var keys []string
	p.Arg(&req.Pattern, "pattern", "a pattern")
	SearchParams(p, &req.Options)
	contextParams(p, &req.Context)
	p.Add(&req.Sort, "sort", "the `ORDER` of the lines: by the text at left, right or match, or good for the best examples first").Suggest("left", "right", "match", "good")
	p.Add(&req.Tags, "tags", "show the words and their tags")
	p.Add(&keys, "meta", "add a column for each of these `KEYS`, such as date").Commas().From(MetadataKeys)
	p.Add(&req.Sample, "sample", "keep `N` hits, drawn at random")
	SeedParam(p, &req.Seed)
	concord := behindCountParams(p, &req)
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		if c.group != nil {
			req.Meta = slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
				has, err := c.group.group.HasValue(key)
				return err == nil && !has // which is no error, since another group may have it
			})
		} else {
			req.Meta = keys
		}
		req.Limit, req.Sentence = c.Limit, req.Sentence || req.Sort == search.ByGood && !p.Given("context", "width")
		concordance, err := concord(c, snapshot)
		if err != nil {
			return err
		}
		c.NoteEvidence(concordance.Evidence)
		c.noteAll(concordance.Notes)
		if concordance.Hits == 0 {
			noteNoHits(c, snapshot, req.Options, req.Pattern)
		} else if concordance.Lines < concordance.Hits {
			c.Note("a sample of %d from %d hits, with seed %d", concordance.Lines, concordance.Hits, req.Seed)
		}
		columns, cells := Columns(lineColumns), lineCells(c)
		for _, key := range keys {
			columns = append(columns, withGroup(key, columns)[0])
		}
		return Stream(c, columns, concordance.Lines, concordance.Rows(c.Ctx), func(t *output.Table, row search.Row) {
			cells(t, row.Line)
			for _, key := range keys {
				if i := slices.Index(req.Meta, key); i >= 0 {
					t.Text(row.Meta[i])
				} else {
					t.Text("")
				}
			}
		})
	})
}

const lineColumns = "doc line column left match right"

// lineCells returns what fills the columns of a concordance line.
func lineCells(c *Call) func(*output.Table, search.Line) {
	colour := c.ToTerminal() && c.tableFormat() == output.Aligned && output.EnableColour(c.Out)
	left := slices.Index(Columns(lineColumns), "left")
	if c.group != nil {
		left++
	}
	return func(t *output.Table, line search.Line) {
		t.Colour = colour
		t.AlignRight(left)
		t.Text(line.Document).Int(int64(line.Line)).Int(int64(line.Column)).Text(line.Left).Match(line.Match).Text(line.Right)
	}
}

var _ = Add(&Op{
	Name: "freq", Define: perGroup(freq), HTTP: Heavy,
	Summary: "List what a pattern matches, by falling count",
	Help:    patternHelp,
	Example: "judou freq '@A@A@B@B' --in novels\njudou freq '<把></NOUN>(</VERB>)' --group 1",
})

func freq(p *Params) Run {
	var req search.FreqRequest
	p.Arg(&req.Pattern, "pattern", "a pattern")
	SearchParams(p, &req.Options)
	p.Add(&req.MinCount, "min-count", "keep the forms that occur at least `N` times")
	p.Add(&req.Group, "group", "count only what the `N`th pair of parentheses matched")
	by := "text"
	p.Add(&by, "by", "count this `KIND`: text, or tag").OneOf("text", "tag")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		req.Limit, req.ByTag = c.Limit, by == "tag"
		defer LimitMemory(search.FreqMemory)()
		forms, err := search.Freq(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		defer forms.Close()
		c.NoteEvidence(forms.Evidence)
		c.noteAll(forms.Notes)
		if forms.Distinct == 0 && req.MinCount <= 1 {
			noteNoHits(c, snapshot, req.Options, req.Pattern)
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
