package ingest

import (
	"context"

	"judou/index"
	"judou/internal/message"
	"judou/store"
)

// Remove removes the documents that the patterns select, as [store.Snapshot.Match]
// reads them, and returns their number. It rewrites the segments that held them.
func Remove(ctx context.Context, s *store.Store, patterns []string) (removed int, err error) {
	if len(patterns) == 0 {
		return 0, message.BadRequest("name a collection or a document to remove")
	}
	err = s.Update(ctx, func(tx *store.Tx) error {
		documents, err := tx.Base().Match(patterns)
		if err != nil {
			return err
		}
		removed = len(documents)
		names, perSource := map[string]bool{}, map[string]int64{}
		for _, d := range documents {
			names[d.Name] = true
			perSource[d.Source()]++
		}
		if err := forgetDocuments(tx, perSource); err != nil {
			return err
		}
		return reorganise(ctx, tx, func(_ *index.Segment, part *index.Part) bool { return names[part.Document.Name] })
	})
	if err != nil {
		return 0, err
	}
	return removed, nil
}

// forgetDocuments updates the ledger, so that ingesting these files again brings the documents back.
func forgetDocuments(tx *store.Tx, perSource map[string]int64) error {
	var l ledger
	if err := tx.Base().Ledger(&l); err != nil {
		return err
	}
	touched, left := map[*collection]bool{}, map[*collection]int64{}
	l.forget(func(c *collection, f *file) bool {
		n := perSource[c.Name+"/"+f.Name]
		if n > 0 {
			f.Documents, f.Options, touched[c] = f.Documents-n, 0, true
		}
		left[c] += f.Documents
		return n > 0 && f.Documents == 0
	})
	l.forget(func(c *collection, _ *file) bool { return touched[c] && left[c] == 0 })
	return tx.SetLedger(&l)
}
