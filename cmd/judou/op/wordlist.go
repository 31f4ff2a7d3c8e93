package op

import (
	"cmp"
	"strconv"
	"strings"

	"judou/cmd/judou/output"
	"judou/internal/message"
	"judou/query/frequency"
	"judou/store"
)

var _ = Add(&Op{
	Name: "wordlist", Define: perGroup(listWords), HTTP: Heavy,
	Summary: "List words or n-grams by falling count, with their dispersion",
	Help:    "dp is near 0 for a word that is spread evenly over the documents, and near 1 for\none that keeps to a few. Raw text needs `judou tag` first.",
	Example: "judou wordlist --tag VERB --limit 100\njudou wordlist --ngram 2-3 --min-count 20 -o ngrams.csv",
})

func listWords(p *Params) Run {
	var req frequency.Request
	InParam(p, &req.In)
	p.Add(new("1"), "ngram", "list runs of `N` words, or of a range such as 2-3").Parse(func(text string) error {
		from, to, isRange := strings.Cut(text, "-")
		if !isRange {
			to = from
		}
		req.Shortest, _ = strconv.Atoi(from)
		req.Longest, _ = strconv.Atoi(to)
		if min(req.Shortest, req.Longest) < 1 {
			return message.BadRequest("use a length, or a range such as 2-3")
		}
		return nil
	})
	tagParam(p, &req.Tags)
	by := "word"
	p.Add(&by, "by", "give a row to each `KIND`: word, or tag for each of a word's tags").OneOf("word", "tag")
	p.Add(&req.MinCount, "min-count", "keep what occurs at least `N` times")
	p.Add(&req.Punctuation, "punct", "keep punctuation")
	memoryParam(p, &req.Memory, "and use a temporary file for the rest")
	return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
		req.ByTag, req.Limit, req.Memory = by == "tag", c.Limit, cmp.Or(req.Memory, c.Memory, frequency.DefaultMemory)
		defer LimitMemory(req.Memory)()
		list, err := frequency.Count(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		defer list.Close()
		c.noteAll(list.Notes)
		columns := Columns("word" + columnIf(req.ByTag, "tag") + "count per_million documents dp")
		return Stream(c, columns, list.Distinct, list.All(c.Ctx), func(t *output.Table, r frequency.Row) {
			t.Text(r.Text)
			if req.ByTag {
				t.Text(r.Tags)
			}
			t.Int(r.Count).Float(1e6 * float64(r.Count) / float64(list.Words)).Int(r.Documents).Float(r.DP)
		})
	})
}
