package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/blob"
	"judou/store"
)

// carryOut reads the planned files, and swaps their documents for the old ones.
func (p *plan) carryOut(ctx context.Context, tx *store.Tx) error {
	if len(p.jobs)+len(p.dropped) > 0 {
		if err := p.changeDocuments(ctx, tx); err != nil {
			return err
		}
		p.ledgerChanged = true
	}
	s := p.summary
	if s.Added+s.Replaced+s.Unchanged+s.Removed == 0 && s.Skipped == int64(len(s.Account.Skipped)) {
		err := fmt.Errorf("%s: no text was found", strings.Join(p.request.Paths, ", "))
		if s.Skipped > 0 {
			err = fmt.Errorf("%w; %s: %s", err, s.Account.Skipped[0].File, s.Account.Skipped[0].Message)
		}
		return err
	}
	if s.Added > 0 && s.Replaced+s.Removed == 0 {
		tx.Tidy()
	}
	if !p.ledgerChanged {
		return nil
	}
	return tx.SetLedger(&p.ledger)
}

func (p *plan) changeDocuments(ctx context.Context, tx *store.Tx) error {
	stored, err := tx.Base().Documents()
	if err != nil {
		return err
	}
	if p.summary.Boilerplate, err = readAll(ctx, tx, p.jobs, p.request.Progress); err != nil {
		return err
	}
	p.updateLedger()
	duplicates, err := p.reconcile(stored)
	if err != nil {
		return err
	}
	isOld := map[blob.ID]bool{}
	for _, segment := range tx.Base().Segments() {
		isOld[segment.Blob().ID()] = true
	}
	return reorganise(ctx, tx, func(segment *index.Segment, part *index.Part) bool {
		if isOld[segment.Blob().ID()] {
			return p.dropped[part.Document.Source()]
		}
		if !duplicates[part.Document.Name] {
			p.summary.Chars += part.Size.Chars
		}
		return duplicates[part.Document.Name]
	})
}

func (p *plan) updateLedger() {
	for _, j := range p.jobs {
		if j.err != nil { // unreadable, so what the store has of it stays
			p.skip(j.shown, reason(j.err))
			continue
		}
		p.dropped[j.source] = true
		j.root.Files = append(j.root.Files, j.record)
	}
	p.ledger.forget(func(c *collection, f *file) bool {
		source := c.Name + "/" + f.Name
		return p.dropped[source] && (p.met[source] == nil || p.met[source].record != f)
	})
}

// reconcile sets the documents that were read against those stored, fills in
// the summary, and returns the names of the duplicates to leave out.
func (p *plan) reconcile(stored []store.Document) (map[string]bool, error) {
	s := p.summary
	s.Kinds = map[Kind]int64{}
	// An annotated text holds more than the same text raw, so it is the original of both.
	type holder struct {
		name      string
		annotated bool
	}
	going, holders := map[string]bool{}, make(map[index.Hash]holder, len(stored))
	hold := func(d readDocument) {
		if h, seen := holders[d.hash]; !seen || d.annotated && !h.annotated {
			holders[d.hash] = holder{d.name, d.annotated}
		}
	}
	for _, d := range stored {
		if p.dropped[d.Source()] {
			going[d.Name] = true
		} else {
			hold(readDocument{name: d.Name, hash: d.Hash, annotated: d.Size.Tokens > 0})
		}
	}
	for _, j := range p.jobs {
		for _, d := range j.documents {
			hold(d)
		}
	}
	duplicates := map[string]bool{}
	for _, j := range p.jobs {
		p.addAccount(j)
		for _, d := range j.documents {
			if err := p.checkName(j, d.name, stored); err != nil {
				return nil, err
			}
			if original := holders[d.hash].name; original != d.name && !d.blank {
				if s.Duplicates++; s.Duplicates == 1 {
					s.DuplicateExample = [2]string{d.name, original}
				}
				if j.options.Dedupe {
					duplicates[d.name] = true
					j.record.Duplicates = append(j.record.Duplicates, d.hash)
					continue
				}
			}
			if going[d.name] {
				s.Replaced++
			} else {
				s.Added++
			}
			s.Kinds[d.kind]++
			j.record.Documents++
		}
	}
	s.DuplicatesSkipped = int64(len(duplicates))
	s.Skipped += s.DuplicatesSkipped
	s.Removed = int64(len(going)) - s.Replaced
	return duplicates, nil
}

// checkName refuses a record or member whose name is that of a file, such as "a.csv#1".
func (p *plan) checkName(j *job, name string, stored []store.Document) error {
	other := p.met[name]
	i, isStored := slices.BinarySearchFunc(stored, name, func(d store.Document, name string) int { return strings.Compare(d.Name, name) })
	if other != nil && other != j && len(other.documents) > 0 && other.documents[0].name == name || isStored && !p.dropped[stored[i].Source()] {
		return fmt.Errorf("%s: two documents would be named %s; rename a file", j.shown, name)
	}
	return nil
}

func (p *plan) addAccount(j *job) {
	if j.record != nil && j.record.NotText != "" {
		p.skip(j.shown, j.record.NotText)
	}
	for _, member := range j.account.Skipped {
		p.skip(member.File, member.Message)
	}
	p.summary.Problems = append(p.summary.Problems, j.account.Problems...)
	p.summary.Field = cmp.Or(p.summary.Field, j.account.Field)
	if j.pathUnmatched {
		p.summary.WithoutPathMeta++
	}
	p.summary.Unwrapped += j.account.Unwrapped
	p.summary.DroppedLines += j.account.DroppedLines
}
