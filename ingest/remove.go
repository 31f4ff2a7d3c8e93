package ingest

import (
	"context"
	"errors"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/store"
)

// Remove removes the documents that the patterns select, as [store.Snapshot.Match]
// reads them, and returns their number. It rewrites the segments that held them.
// A duplicate that was skipped for one of them, and is not selected too, takes its place.
func Remove(ctx context.Context, s *store.Store, patterns []string) (removed int, err error) {
	if len(patterns) == 0 {
		return 0, message.BadRequest("name a collection or a document to remove")
	}
	err = s.Update(ctx, func(tx *store.Tx) error {
		l, err := readLedger(tx.Base())
		if err != nil {
			return err
		}
		p := newPlan(l, Request{}, new(Summary))
		p.ledgerChanged = true
		touched := map[*collection]bool{}
		for _, pattern := range patterns {
			spans, err := tx.Base().Select([]string{pattern})
			hadDuplicates := l.forgetDuplicates(pattern, touched)
			if err != nil && (!hadDuplicates || !errors.Is(err, store.ErrNoMatch)) {
				return err
			}
			if i := slices.IndexFunc(l.Collections, func(c *collection) bool { return c.Name == strings.TrimRight(pattern, `/\`) }); i >= 0 {
				for _, r := range l.Collections[i].Roots {
					r.Options.Exclude = nil // which would keep the root remembered
				}
			}
			documents, err := tx.Base().DocumentsIn(spans, 0)
			if err != nil {
				return err
			}
			for _, d := range documents {
				if !p.dropped[d.Name] {
					p.forgetDocument(d.Document, touched)
					removed++
				}
			}
		}
		for c := range touched {
			files := filesOf(c)
			isEmptied := !slices.ContainsFunc(files, (*file).hasText)
			for _, f := range files {
				f.forgotten = isEmptied || f.Options == 0 && !f.IsCopy && !f.hasText()
			}
		}
		return p.carryOut(ctx, tx)
	})
	if err != nil {
		return 0, err
	}
	return removed, nil
}

func (f *file) hasText() bool { return f.Documents > 0 || len(f.Duplicates) > 0 }

// forgetDocument drops a document, and marks its file so that the next ingest brings it back.
func (p *plan) forgetDocument(d *index.Document, touched map[*collection]bool) {
	c := p.ledger.collection(d.Collection())
	p.dropped[d.Name], touched[c] = true, true
	for _, source := range []string{d.Name, d.Source()} { // an exported document has a file to itself
		if f := p.originalsOf(c)[source[len(c.Name)+1:]]; f != nil {
			f.Documents, f.Options = f.Documents-1, 0
			return
		}
	}
}

// forgetDuplicates drops the skipped duplicates that a pattern selects, and reports whether there were any.
func (l *ledger) forgetDuplicates(pattern string, touched map[*collection]bool) (found bool) {
	for _, f := range filesOf(l.Collections...) {
		f.Duplicates = slices.DeleteFunc(f.Duplicates, func(d duplicate) bool {
			document := &index.Document{Name: f.source() + d.Document.Suffix, SourceLen: len(f.source()), Meta: d.Document.Meta}
			_, unmatched := store.Match([]store.Document{{Document: document}}, []string{pattern})
			if unmatched == nil {
				f.Options, touched[f.root.collection], found = 0, true, true
			}
			return unmatched == nil
		})
	}
	return found
}
