package web

import (
	"judou/cmd/judou/op"
	"judou/query/recall"
	"judou/store"
)

func measureParam(p *op.Params, measure *string) {
	*measure = "recalled"
	p.Add(measure, "measure", "").OneOf("recalled", "cumulative", "one_side")
}

// lexiconWords lists the words behind a count of recall, commonest first.
func lexiconWords(p *op.Params) op.Run {
	var sets pair
	req := recall.ListRequest{List: "missed"}
	sets.declare(p)
	measureParam(p, &req.Measure)
	op.CategoryParam(p, &req.Category)
	p.Add(&req.List, "list", "").OneOf(recall.Lists[:]...)
	p.Add(&req.Reason, "reason", "").OneOf("piece", "absent", "cut", "one_side", "embedded")
	p.Add(&req.Find, "find", "")
	return op.OnSnapshot(func(c *op.Call, snapshot *store.Snapshot) error {
		req.Request, req.Base, req.Limit = sets.set, sets.baseSet, c.Limit
		mismatch, err := recall.CompareScripts(c.Ctx, snapshot, req.Request)
		if err != nil {
			return err
		}
		c.NoteMismatch(mismatch)
		listing, err := recall.List(c.Ctx, snapshot, req)
		if err != nil {
			return err
		}
		for i, list := range recall.Lists {
			c.Fields[list] = listing.Sizes[i]
		}
		c.Fields["count"], c.Fields["reasons"], c.Fields["mismatch"] = listing.Count, listing.Reasons, mismatch != nil
		return op.List(c, op.Columns(wordColumns), listing.Words, wordCells)
	})
}
