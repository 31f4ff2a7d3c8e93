package web

import (
	"unicode/utf8"

	"judou/cmd/judou/op"
	"judou/cmd/judou/output"
	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/comma/sentence"
	"judou/ingest/format"
	"judou/ingest/format/sentences"
	"judou/query/commas"
	"judou/store"
)

// commaShares is `comma find --count` with the same columns for every grouping, and with what a page needs beside the rows.
func commaShares(p *op.Params) op.Run {
	var req commas.Request
	op.InParam(p, &req.In)
	op.PerParam(p, &req.Per)
	p.Add(&req.MinProbability, "min-probability", "")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		found, err := op.CountCommas(c, snapshot, req)
		if err != nil {
			return err
		}
		c.Fields["total"], c.Fields["unclassified"] = len(found.Rows), found.HasUnannotated
		return op.List(c, op.Columns("group source class count share low high"), found.Rows, func(t *output.Table, r commas.Count) {
			t.Text(r.Group.Value).Text(r.Source.String()).Text(r.Class.String()).Int(r.N).Float(r.Share).Float(r.Low).Float(r.High)
		})
	})
}

// commaText reads text as `comma classify` does, hard wraps and all. Its rows are the
// sentences, cut after each comma, so a page can show the text without counting columns.
func commaText(p *op.Params) op.Run {
	method := string(rawtext.Fast)
	p.Add(&method, "method", "").OneOf(string(rawtext.Fast), string(rawtext.Parse))
	return func(c *op.Call) error {
		classifier := models.Classifier(rawtext.Method(method))
		classify := func(s sentence.Sentence) ([]rawtext.Comma, error) { return classifier.CommasIn(c.Ctx, s) }
		in := sentences.Input{Stdin: c.In, Options: format.Options{Format: "text", Encoding: "utf-8"}}
		return c.Table(op.Columns("paragraph sentence text class probability"), func(t *output.Table) error {
			var paragraph, number int64
			lastLine := 0
			_, err := sentences.Each(c.Ctx, in, classify, func(s sentences.Sentence, found []rawtext.Comma) error {
				if line, _ := s.Place(s.Start); line > lastLine {
					paragraph++
				}
				lastLine, _ = s.Place(s.End - 1)
				number++
				start := 0
				for _, one := range found {
					_, size := utf8.DecodeRuneInString(s.Text[one.Offset-s.Start:])
					end := one.Offset - s.Start + size
					t.Int(paragraph).Int(number).Text(s.Text[start:end]).Text(one.Class.String()).Float(one.Probability).End()
					start = end
				}
				if start < len(s.Text) {
					t.Int(paragraph).Int(number).Text(s.Text[start:]).None(2).End()
				}
				return nil
			}, nil)
			return err
		})
	}
}
