package ingest

import (
	"context"
	"strings"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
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
	p.summary.Skipped += int64(p.summary.SkippedCount)
	if !p.ledgerChanged {
		return nil
	}
	p.ledger.sweep()
	return tx.SetLedger(p.ledger)
}

func (p *plan) changeDocuments(ctx context.Context, tx *store.Tx) (err error) {
	if p.summary.Boilerplate, err = readAll(ctx, tx, p.jobs, p.request.Progress); err != nil {
		return err
	}
	for _, j := range p.jobs {
		p.recordRead(j)
	}
	holders, going, err := p.surveyStored(tx.Base())
	if err != nil {
		return err
	}
	duplicates := p.reconcile(holders, going)
	if err := p.reviveDuplicates(ctx, tx, holders); err != nil {
		return err
	}
	isOld := map[blob.ID]bool{}
	for _, segment := range tx.Base().Segments() {
		isOld[segment.Blob().ID()] = true
	}
	err = reorganise(ctx, tx, p.change, func(segment *index.Segment, parts *index.PartTable, i int) bool {
		if isOld[segment.Blob().ID()] {
			return p.isDropped(parts, i)
		}
		isDuplicate := duplicates[string(parts.Name(i))]
		if !isDuplicate {
			p.summary.Chars += parts.Size(i).Chars
		}
		return isDuplicate
	})
	p.summary.Notes = append(p.summary.Notes, p.change.notes...)
	return err
}

func (p *plan) isDropped(parts *index.PartTable, i int) bool {
	return p.dropped[string(parts.Source(i))] || p.dropped[string(parts.Name(i))]
}

// recordRead puts a file that was read in the ledger, in place of what it replaces.
func (p *plan) recordRead(j *job) {
	if j.Err != nil { // unreadable, so what the store has of it stays
		p.skip(j.shown, j.Err)
		return
	}
	for _, old := range []*file{j.original, j.predecessor} {
		if old != nil {
			p.drop(old)
		}
	}
	j.record = &file{Hash: j.hash, Options: j.fingerprint}
	if j.notText != nil {
		j.record.NotText = j.notText.Error()
		p.skip(j.shown, j.notText)
	}
	p.record(j, j.record)
	p.summary.Add(j.account)
	if j.pathUnmatched {
		p.summary.WithoutPathMeta++
	}
}

// A holder is the document that counts as the original of a text.
type holder struct {
	name      string
	annotated bool
}

type holders map[index.Hash]holder

// offer makes a document the holder of its text if it is the first, or the first with words.
func (h holders) offer(hash index.Hash, d holder) {
	if first := h[hash]; first.name == "" || d.annotated && !first.annotated {
		h[hash] = d
	}
}

// surveyStored finds the holders of the texts that were read or are listed as
// duplicates, and the names of the stored documents that go.
func (p *plan) surveyStored(base *store.Snapshot) (_ holders, going map[string]bool, err error) {
	texts, going := holders{}, map[string]bool{}
	for _, f := range filesOf(p.ledger.Collections...) {
		for _, d := range f.Duplicates {
			texts[d.Hash] = holder{}
		}
	}
	// A record or member can have the name of a file, such as "a.csv#1".
	named := map[string]*job{}
	for _, j := range p.jobs {
		for _, d := range j.documents {
			if named[d.name] != nil && named[d.name] != j {
				return nil, nil, sharedName(j, d.name)
			}
			texts[d.Hash], named[d.name] = holder{}, j
		}
	}
	for _, segment := range base.Segments() {
		parts, err := segment.PartTable()
		if err != nil {
			return nil, nil, err
		}
		for i := range parts.Len() {
			name := parts.Name(i)
			_, wanted := texts[parts.Hash(i)]
			switch {
			case !parts.Last(i):
			case p.isDropped(parts, i):
				going[string(name)] = true
			case named[string(name)] != nil:
				return nil, nil, sharedName(named[string(name)], string(name))
			case wanted:
				texts.offer(parts.Hash(i), holder{string(name), parts.Size(i).Tokens > 0})
			}
		}
	}
	for _, j := range p.jobs {
		for _, d := range j.documents {
			texts.offer(d.Hash, holder{d.name, d.Annotated})
		}
	}
	return texts, going, nil
}

func sharedName(j *job, name string) error {
	return message.Errorf("%s: two documents would be named %s; rename a file, or first run `{op remove} %[2]s`", j.shown, name)
}

// reconcile sets the documents that were read against those stored, fills in
// the summary, and returns the names of the duplicates to leave out.
func (p *plan) reconcile(texts holders, going map[string]bool) map[string]bool {
	s := p.summary
	s.Kinds = map[Kind]int64{}
	duplicates := map[string]bool{}
	for _, j := range p.jobs {
		for _, d := range j.documents {
			if original := texts[d.Hash].name; original != d.name && !d.blank {
				s.Duplicates++
				if s.Duplicates == 1 {
					s.DuplicateExample = [2]string{d.name, original}
				}
				if j.options.Dedupe {
					duplicates[d.name] = true
					j.record.Duplicates = append(j.record.Duplicates, d.duplicate)
					continue
				}
			}
			if going[d.name] || j.predecessor != nil && going[j.predecessor.source()+strings.TrimPrefix(d.name, j.source)] {
				s.Replaced++
			} else {
				s.Added++
			}
			s.Kinds[Kind{d.Document.Format, d.Document.Encoding}]++
			j.record.Documents++
			p.change.added[d.name] = true
		}
	}
	s.DuplicatesSkipped = int64(len(duplicates))
	s.Skipped += s.DuplicatesSkipped
	s.Removed = int64(len(going)) - s.Replaced
	return duplicates
}
