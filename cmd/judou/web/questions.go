package web

import (
	"io"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/internal/char"
	"judou/query/recall"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

// pageOps are the operations that only the page needs.
var pageOps = []*op.Op{
	{Name: "overview", Define: overview, HTTP: op.Instant, Whole: true},
	{Name: "values", Define: values, HTTP: op.Quick},
	{Name: "document", Define: readDocument, HTTP: op.Quick, Whole: true},
	{Name: "passage", Define: passage, HTTP: op.Quick, Whole: true},
	{Name: "compare", Define: compare, HTTP: op.Quick},
	{Name: "chart top", Define: chartByTop, HTTP: op.Quick, Whole: true},
	{Name: "chart size", Define: chartBySize, HTTP: op.Quick, Whole: true},
	{Name: "chart count", Define: chartOfCounts, HTTP: op.Quick},
	{Name: "chart trend", Define: chartOfTrend, HTTP: op.Quick, Whole: true},
	{Name: "recall words", Define: lexiconWords, HTTP: op.Quick},
	{Name: "missed", Define: lexiconWords, HTTP: op.Quick},
	{Name: "comma shares", Define: commaShares, HTTP: op.Quick},
	{Name: "comma text", Define: commaText, HTTP: op.OnText, Whole: true},
	{Name: "fold", Define: fold, HTTP: op.OnText},
}

func passage(p *op.Params) op.Run {
	var req split.PassageRequest
	op.SIParams(p, &req.Set)
	op.InParam(p, &req.In)
	op.SeedParam(p, &req.Seed)
	p.Add(&req.Document, "doc", "")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		passage, err := split.SamplePassage(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		return op.List(c, op.Columns("doc line text cut_from si_from"), passage.Pieces, func(t *output.Table, piece split.GradedPiece) {
			t.Text(passage.Document).Int(int64(piece.Line)).Text(piece.Text).Int(int64(piece.CutFrom))
			if piece.SIFrom == si.Never {
				t.None(1)
			} else {
				t.Int(int64(piece.SIFrom))
			}
		})
	})
}

// A pair is a request for recall, and a second SI set to compare with.
type pair struct {
	set       recall.Request
	baseSet   si.Set
	baseNames []string
}

// declare declares the parameters of recall, and those of an SI set again with "base-" before them.
func (v *pair) declare(p *op.Params) {
	for _, name := range op.SIParams(p, &v.baseSet) {
		p.Find(name).Name = "base-" + name
		v.baseNames = append(v.baseNames, "base-"+name)
	}
	op.RecallParams(p, &v.set)
}

func (v *pair) base() recall.Request {
	req := v.set
	req.Set = v.baseSet
	return req
}

const wordColumns = "word tags freq reason cut_by"

func wordCells(t *output.Table, w recall.Change) {
	t.Text(w.Text).List(w.Tags).Int(w.Freq).Text(string(w.Reason)).Text(w.CutBy)
}

// compare lists the words that the set wins from the base, and then those that it loses.
func compare(p *op.Params) op.Run {
	var sets pair
	var only string
	sets.declare(p)
	p.Add(&only, "words", "").OneOf("won", "lost")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		comparison, err := recall.Compare(c.Ctx, snapshot, sets.base(), sets.set, c.Limit)
		if err != nil {
			return err
		}
		c.NoteEvidence(comparison.After.Evidence)
		c.Fields["size"], c.Fields["recalled"] = comparison.After.Rows[0].Size, comparison.After.Rows[0].Recalled
		return c.Table(op.Columns("change "+wordColumns), func(t *output.Table) error {
			for i, words := range []recall.Changes{comparison.Won, comparison.Lost} {
				change := [...]string{"won", "lost"}[i]
				c.Fields[change] = words.Count
				for j := 0; j < len(words.Words) && (only == "" || only == change); j++ {
					wordCells(t.Text(change), words.Words[j])
					t.End()
				}
			}
			return nil
		})
	})
}

// fold lets the page compare what the user typed with the characters of the index.
func fold(*op.Params) op.Run {
	return func(c *op.Call) error {
		text, _ := io.ReadAll(c.In) // it is in memory
		return op.List(c, op.Columns("text"), []string{char.FoldString(string(text))}, func(t *output.Table, folded string) { t.Text(folded) })
	}
}
