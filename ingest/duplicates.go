package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"judou/index"
	"judou/ingest/format"
	"judou/store"
)

// A revival is a duplicate that becomes a document, since its original goes. It takes
// the original's stored text, so its own file need not be at hand.
type revival struct {
	duplicate
	snapshot *store.Snapshot
	original *store.Document
}

// reviveDuplicates stores one duplicate of each text that has lost its holder.
func (p *plan) reviveDuplicates(ctx context.Context, tx *store.Tx, texts holders, dropped []store.Span) error {
	var jobs []*job
	for _, f := range filesOf(p.ledger.Collections...) {
		f.Duplicates = slices.DeleteFunc(slices.Clone(f.Duplicates), func(d duplicate) bool {
			if h := texts[d.Hash]; h.name != "" && (h.annotated || !d.Annotated) {
				return false
			}
			d = f.described(d)
			texts[d.Hash] = holder{f.source() + d.Document.Suffix, d.Annotated}
			p.change.added[texts[d.Hash].name] = true
			jobs = append(jobs, &job{reading: &reading{}, root: f.root, source: f.source(), revival: &revival{duplicate: d}})
			f.Documents, f.Options = f.Documents+1, 0 // its next ingest reads its own columns and words
			if f.met {
				p.summary.Skipped-- // as which it was counted
			}
			return true
		})
	}
	if len(jobs) == 0 {
		return nil
	}
	stored, err := tx.Base().DocumentsIn(dropped, 0)
	if err != nil {
		return err
	}
	going := map[index.Hash]*store.Document{}
	for i, d := range stored {
		if going[d.Hash] == nil || d.Size.Tokens > 0 {
			going[d.Hash] = &stored[i]
		}
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool {
		j.revival.snapshot, j.revival.original = tx.Base(), going[j.revival.Hash]
		return j.revival.original == nil // 0.1.0 removed it, so only its file has the text
	})
	if len(jobs) > 0 {
		p.summary.Added += int64(len(jobs))
		p.note("duplicates that now count, since their originals are gone: %d, such as %s", len(jobs), jobs[0].source+jobs[0].revival.Document.Suffix)
	}
	_, err = readAll(ctx, tx, jobs, nil)
	return err
}

// described fills in what formats 1 and 2 did not keep of a duplicate.
func (f *file) described(d duplicate) duplicate {
	if d.Document.Format == "" {
		d.Document, d.Line = format.Document{Format: "text", Encoding: "utf-8"}, 1
		if f.Documents > 0 || len(f.Duplicates) > 1 {
			d.Document.Suffix = fmt.Sprintf("#%x", d.Hash[:4])
		}
	}
	return d
}

func (r *revival) copyTo(s *sink) error {
	if err := s.Begin(r.Document); err != nil {
		return err
	}
	var shift int
	for i, place := range r.original.Places {
		segment := r.snapshot.Segments()[place.Segment]
		p, err := segment.Passage(place.Part)
		if err != nil {
			return err
		}
		if !r.Annotated {
			p.Tokens, p.Entities = nil, nil
		} else if r.Document.Format == r.original.Format {
			p.Commas, err = segment.PassageCommas(place.Part, p)
		}
		if i == 0 {
			shift = r.Line - firstLine(p)
		}
		for a := range p.Anchors {
			p.Anchors[a].Line += shift
		}
		if err := cmp.Or(err, s.Text(p)); err != nil {
			return err
		}
	}
	return s.End()
}

func firstLine(p format.Passage) int {
	if len(p.Anchors) > 0 && p.Anchors[0].Offset == 0 {
		return p.Anchors[0].Line
	}
	return 1
}
