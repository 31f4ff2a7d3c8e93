package op

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/internal/seq"
	"judou/query/iws"
	"judou/query/optimize"
	"judou/query/recall"
	"judou/query/split"
	"judou/store"
)

var _ = Add(&Op{
	Name: "iws", Define: perGroup(rankCharacters), HTTP: Quick,
	Summary: "Rank the characters by independent word strength",
	Example: "judou iws --iiw --limit 20\njudou iws --by iwp",
})

func rankCharacters(p *Params) Run {
	var req iws.Request
	by := "iws"
	InParam(p, &req.In)
	rankingParams(p, &req.Options)
	p.Add(&req.OnlyIIW, "iiw", "keep only the intensive independent words, which --top counts")
	p.Add(&by, "by", "order by this `SCORE`: iws or iwp").OneOf("iws", "iwp")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		req.ByIWP = by == "iwp"
		result, err := iws.Rank(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		c.NoteEvidence(result.Evidence)
		rank := 0
		return List(c, Columns(iwsColumns), result.Rows, func(t *output.Table, r iws.Row) {
			rank++
			iwsCells(t, rank, r)
		})
	})
}

const iwsColumns = "rank char class freq iwp iws"

func iwsCells(t *output.Table, rank int, r iws.Row) *output.Table {
	return t.Int(int64(rank)).Text(string(r.Char)).Text(r.Class).Int(r.Freq).Float(r.IWP).Float(r.IWS)
}

var _ = Add(&Op{
	Name: "split", Define: perGroup(splitCorpus), HTTP: Heavy,
	Summary: "Cut the corpus at a set of segmentation indicators, and count the pieces",
	Example: "judou split --top 100 --min-len 2 --limit 50\njudou split --with 的了 --text",
})

func splitCorpus(p *Params) Run {
	var req split.Request
	var asText bool
	SIParams(p, &req.Set)
	InParam(p, &req.In)
	memoryParam(p, &req.Memory, "and use a temporary file for the rest")
	p.Add(&req.MinCount, "min-count", "keep the pieces that occur at least `N` times")
	p.Add(&req.MinLen, "min-len", "keep the pieces of at least `N` characters")
	p.Add(&req.MaxLen, "max-len", "keep the pieces of at most `N` characters")
	p.Add(&asText, "text", "print the running text, with a space at each cut")
	for _, filter := range []string{"min-count", "min-len", "max-len", "per"} {
		p.Exclusive("text", filter)
	}
	return func(c *Call) error {
		if asText {
			return c.View(func(snapshot *store.Snapshot) error { return printCutText(c, snapshot, req) })
		}
		req.Limit, req.Memory = c.Limit, cmp.Or(req.Memory, c.Memory, split.DefaultMemory)
		defer LimitMemory(req.Memory)()
		var result *split.Result
		err := c.View(func(snapshot *store.Snapshot) (err error) { // printing needs no snapshot
			result, err = split.Count(c.Ctx, snapshot, req)
			return err
		})
		if err != nil {
			return err
		}
		defer result.Close()
		c.NoteEvidence(result.Evidence)
		return printTextCounts(c, result.Distinct, result.All)
	}
}

func printCutText(c *Call, snapshot *store.Snapshot, req split.Request) error {
	lines, printed := firstRows(c.Limit, split.Text(c.Ctx, snapshot, req.Set, req.In)), 0
	defer func() {
		if c.Limit > 0 && printed == c.Limit && c.ToTerminal() {
			c.Note("the first %d lines; {param limit} 0 prints them all", c.Limit)
		}
	}()
	if c.Format != "" {
		return Stream(c, Columns("doc text"), 0, lines, func(t *output.Table, line split.Line) {
			printed++
			t.Text(line.Document).Text(line.Text)
		})
	}
	return c.Text(func(w *output.Text) error {
		return seq.Each(lines, func(line split.Line) error {
			printed++
			return w.Line(line.Text)
		})
	})
}

var _ = Add(&Op{
	Name: "recall", Define: measureRecall, HTTP: Quick,
	Summary: "Measure how much of a lexicon falls out of a split",
	Help: `There are rows for the whole lexicon, and for names, places and organisations.
Each measure counts words:

  recalled    the word is a piece of the split
  cumulative  it is a piece at any top n from 0 to N
  one_side    it is recalled, or starts or ends a piece without being cut`,
	Example: "judou recall --top 0,1,10,100\njudou recall --top 100 --without 、 --words missed\njudou recall --growth 6 --in news",
})

func measureRecall(p *Params) Run {
	var req recall.Request
	var words string
	RecallParams(p, &req)
	top := p.Find("top").Commas().Parse(func(text string) error { return addTops(&req.Tops, text) })
	top.Usage += "; a list (0,1,10) or a range (0-500) gives rows for each"
	PerParam(p, &req.Per)
	p.Add(&req.Growth, "growth", "give rows for `K` equal steps of corpus size")
	p.Add(&req.EqualSize, "equal-size", "cut the groups of --per to the size of the smallest")
	p.Add(&words, "words", "list the words that are `missed` or recalled, with the reason").OneOf("missed", "recalled")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		if words != "" {
			return printRecallWords(c, snapshot, req, words == "recalled")
		}
		m, err := recall.Prepare(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		c.NoteMismatch(m.Mismatch)
		c.NoteEvidence(m.Evidence)
		return Stream(c, withGroup(req.Per, Columns(recallColumns)), int64(m.Len), m.All(c.Ctx), func(t *output.Table, r recall.Row) {
			recallCells(groupCell(t, req.Per, r.Group), r)
		})
	})
}

// addTops adds a number or a range.
func addTops(tops *[]int, text string) error {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, err1 := strconv.Atoi(strings.TrimSpace(from))
	last, err2 := strconv.Atoi(strings.TrimSpace(to))
	if err1 != nil || err2 != nil || first > last {
		return message.BadRequest("use a number, a list such as 0,1,10, or a range such as 0-500")
	}
	if last-first >= recall.MaxTops-len(*tops) {
		return message.BadRequest("give at most %d values", recall.MaxTops)
	}
	for n := range last - first + 1 {
		*tops = append(*tops, first+n)
	}
	return nil
}

const recallColumns = "top category size recalled recall distance cumulative cumulative_recall one_side one_side_recall chars"

func recallCells(t *output.Table, r recall.Row) *output.Table {
	return t.Int(int64(r.Top)).Text(r.Category).Int(int64(r.Size)).
		Int(int64(r.Recalled)).Float(r.Rate(r.Recalled)).Float(r.Rate(r.Size - r.Recalled)).
		Int(int64(r.Cumulative)).Float(r.Rate(r.Cumulative)).
		Int(int64(r.OneSide)).Float(r.Rate(r.OneSide)).Int(r.Chars)
}

func printRecallWords(c *Call, snapshot *store.Snapshot, req recall.Request, recalled bool) error {
	mismatch, err := recall.CompareScripts(c.Ctx, snapshot, req)
	if err != nil {
		return err
	}
	c.NoteMismatch(mismatch)
	words, evidence, err := recall.Words(c.Ctx, snapshot, req)
	if err != nil {
		return err
	}
	c.NoteEvidence(evidence)
	words = slices.DeleteFunc(words, func(w recall.Word) bool { return (w.Reason == recall.Piece) != recalled })
	return List(c, Columns("word tags reason detail"), words, func(t *output.Table, w recall.Word) {
		t.Text(w.Text).List(w.Tags).Text(string(w.Reason)).Text(w.Explain())
	})
}

var _ = Add(&Op{
	Name: "optimize", Define: chooseCharacters, HTTP: Heavy, Formats: []string{"chars"},
	Summary: "Choose the SI characters that recall the most words",
	Help: `They are added to the set that the SI flags describe. Each row gives the recall of
the characters so far. held_out_recall is that of a fifth of the words, when a second
search chooses as many characters without seeing them. --format chars prints the set
for --with.`,
	Example: "judou optimize --size 200 --category org\njudou split --with \"$(judou optimize --size 200 --format chars)\"",
})

func chooseCharacters(p *Params) Run {
	req := optimize.Request{Size: 100}
	SIParams(p, &req.Set)
	p.Find("with-string").Hidden = true // the library refuses it, with the reason
	InParam(p, &req.In)
	p.Add(&req.Size, "size", "choose up to `N` characters")
	lexiconParam(p, &req.Lexicon)
	CategoryParam(p, &req.Category)
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		result, err := optimize.Choose(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		c.NoteEvidence(result.Evidence)
		if size := message.Count(result.Size, "word"); len(result.Rows) == 0 {
			c.Note("found no character that recalls more than the starting set: %d of %s", result.Start.Recalled, size)
		} else {
			defer c.Note("recalled %d of %s, up from %d, with {param with} %s", result.Rows[len(result.Rows)-1].Recalled, size, result.Start.Recalled, result.With())
		}
		if c.Format == "chars" {
			result.Rows = result.Rows[:min(cmp.Or(c.textLimit, len(result.Rows)), len(result.Rows))]
			return c.Text(func(w *output.Text) error { return w.Line(result.With()) })
		}
		rank := int64(0)
		return List(c, Columns("rank char recalled recall held_out_recall"), result.Rows, func(t *output.Table, r optimize.Row) {
			rank++
			t.Int(rank).Text(string(r.Char)).Int(int64(r.Recalled)).
				Float(float64(r.Recalled) / float64(result.Size)).Float(float64(r.HeldOut) / float64(result.HeldOutSize))
		})
	})
}
