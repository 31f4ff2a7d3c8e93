package ingest

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"judou/index"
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
	} else if err := upgrade(ctx, tx); err != nil {
		return err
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
	dropped, err := tx.Base().Named(maps.Keys(p.dropped))
	if err != nil {
		return err
	}
	going := map[string]bool{} // the names of the stored documents that are dropped
	if err := tx.Base().EachPart(dropped, func(t *index.PartTable, at store.Place) { going[string(t.Name(at.Part))] = true }); err != nil {
		return err
	}
	if err := p.checkNames(tx.Base(), going); err != nil {
		return err
	}
	holders, err := p.findHolders(tx.Base(), going)
	if err != nil {
		return err
	}
	duplicates, err := p.reconcile(holders, going)
	if err != nil {
		return err
	}
	if err := p.reviveDuplicates(ctx, tx, holders, dropped); err != nil {
		return err
	}
	skipped, err := p.measureRead(tx, duplicates)
	if err != nil {
		return err
	}
	err = reorganise(ctx, tx, p.change, append(dropped, skipped...))
	p.summary.Notes = append(p.summary.Notes, p.change.notes...)
	return err
}

// measureRead counts the characters that were read, but for those of the duplicates, whose spans it returns.
func (p *plan) measureRead(tx *store.Tx, duplicates map[string]bool) (skipped []store.Span, err error) {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return nil, err
	}
	named, err := snapshot.Named(maps.Keys(duplicates))
	if err != nil {
		return nil, err
	}
	p.summary.Chars += snapshot.Total().Size.Chars - tx.Base().Total().Size.Chars
	err = snapshot.EachPart(named, func(t *index.PartTable, at store.Place) {
		if isNew := at.Segment >= len(tx.Base().Segments()); isNew && duplicates[string(t.Name(at.Part))] {
			p.summary.Chars -= t.Size(at.Part).Chars
			skipped = store.AppendSpan(skipped, at.Span())
		}
	})
	return skipped, err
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

func (p *plan) documentsRead() (n int) {
	for _, j := range p.jobs {
		n += len(j.documents)
	}
	return n
}

// checkNames refuses two documents of one name. A record or member can have the name of a file, such as "a.csv#1".
func (p *plan) checkNames(base *store.Snapshot, going map[string]bool) error {
	readBy := make(map[string]*job, p.documentsRead())
	for _, j := range p.jobs {
		for _, d := range j.documents {
			if readBy[d.name] != nil && readBy[d.name] != j {
				return sharedName(j, d.name)
			}
			readBy[d.name] = j
		}
	}
	spans, err := base.Named(maps.Keys(readBy))
	if err != nil {
		return err
	}
	var clash error
	err = base.EachPart(spans, func(t *index.PartTable, at store.Place) {
		if name := t.Name(at.Part); readBy[string(name)] != nil && !going[string(name)] {
			clash = sharedName(readBy[string(name)], string(name))
		}
	})
	return cmp.Or(err, clash)
}

// findHolders finds those of the texts that were read or are listed as duplicates.
func (p *plan) findHolders(base *store.Snapshot, going map[string]bool) (holders, error) {
	texts := make(holders, p.documentsRead())
	for _, f := range filesOf(p.ledger.Collections...) {
		for _, d := range f.Duplicates {
			texts[d.Hash] = holder{}
		}
	}
	for _, j := range p.jobs {
		for _, d := range j.documents {
			texts[d.hash] = holder{}
		}
	}
	for i := 0; i < len(base.Segments()) && len(texts) > 0; i++ {
		t, err := base.Segments()[i].PartTable()
		if err != nil {
			return nil, err
		}
		for part := range t.Len() {
			if _, wanted := texts[t.Hash(part)]; wanted && t.Last(part) && !going[string(t.Name(part))] {
				texts.offer(t.Hash(part), holder{string(t.Name(part)), t.Size(part).Tokens > 0})
			}
		}
	}
	for _, j := range p.jobs {
		for _, d := range j.documents {
			texts.offer(d.hash, holder{d.name, d.annotated})
		}
	}
	return texts, nil
}

func sharedName(j *job, name string) error {
	return message.Errorf("%s: two documents would be named %s; rename a file, or first run `{op remove} %[2]s`", j.shown, name)
}

// reconcile sets the documents that were read against those stored, fills in
// the summary, and returns the names of the duplicates to leave out.
func (p *plan) reconcile(texts holders, going map[string]bool) (map[string]bool, error) {
	s := p.summary
	s.Kinds = map[Kind]int64{}
	duplicates := map[string]bool{}
	p.change.added = make(map[string]bool, p.documentsRead())
	for _, j := range p.jobs {
		for _, d := range j.documents {
			if original := texts[d.hash].name; original != d.name && !d.blank {
				s.Duplicates++
				if s.Duplicates == 1 {
					s.DuplicateExample = [2]string{d.name, original}
				}
				if j.options.Dedupe {
					var kept duplicate
					if err := msgpack.Unmarshal(d.duplicate, &kept); err != nil {
						return nil, err
					}
					duplicates[d.name], j.record.Duplicates = true, append(j.record.Duplicates, kept)
					continue
				}
			}
			if going[d.name] || j.predecessor != nil && going[j.predecessor.source()+strings.TrimPrefix(d.name, j.source)] {
				s.Replaced++
			} else {
				s.Added++
			}
			s.Kinds[*d.kind]++
			j.record.Documents++
			p.change.added[d.name] = true
		}
	}
	s.DuplicatesSkipped = int64(len(duplicates))
	s.Skipped += s.DuplicatesSkipped
	s.Removed = int64(len(going)) - s.Replaced
	return duplicates, nil
}
