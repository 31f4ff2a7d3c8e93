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
			documents, err := l.selectForRemoval(tx.Base(), pattern, touched)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(l.Collections, func(c *collection) bool { return c.isNamedBy(pattern) }); i >= 0 {
				for _, r := range l.Collections[i].Roots {
					r.Options.Exclude = nil // which would keep the root remembered
				}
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

func (c *collection) isNamedBy(pattern string) bool {
	exactly, _ := store.Where(nil, "collection=="+c.Name) // it is a condition
	return c.Name == strings.TrimRight(pattern, `/\`) || pattern == exactly[0]
}

// selectForRemoval returns the documents that a pattern selects, and drops the skipped duplicates that it
// selects. Both are matched at once, or a name such as a[1].txt would be a glob to those that lack it.
func (l *ledger) selectForRemoval(snapshot *store.Snapshot, pattern string, touched map[*collection]bool) ([]store.Document, error) {
	spans, noMatch := snapshot.Select([]string{pattern})
	if noMatch != nil && !errors.Is(noMatch, store.ErrNoMatch) {
		return nil, noMatch
	}
	documents, err := snapshot.DocumentsIn(spans, 0)
	if err != nil {
		return nil, err
	}
	files, candidates := filesOf(l.Collections...), slices.Clone(documents)
	for _, f := range files {
		for _, d := range f.Duplicates {
			document := &index.Document{Name: f.source() + d.Document.Suffix, SourceLen: len(f.source()), Meta: d.Document.Meta}
			candidates = append(candidates, store.Document{Document: document})
		}
	}
	if len(candidates) == len(documents) {
		return documents, noMatch
	}
	matched, err := store.Match(candidates, []string{pattern})
	chosen := map[string]bool{}
	for _, d := range matched {
		chosen[d.Name] = true
	}
	for _, f := range files {
		before := len(f.Duplicates)
		f.Duplicates = slices.DeleteFunc(f.Duplicates, func(d duplicate) bool { return chosen[f.source()+d.Document.Suffix] })
		if len(f.Duplicates) < before {
			f.Options, touched[f.root.collection] = 0, true
		}
	}
	return slices.DeleteFunc(documents, func(d store.Document) bool { return !chosen[d.Name] }), err
}
