package op

import (
	"context"
	"errors"

	"judou/cmd/judou/output"
	"judou/ingest"
	"judou/ingest/wordlist"
	"judou/store"
)

// IngestUpload returns the operation ingest, on files that were sent in place of paths.
// It lists what it skipped in the field skipped, and not in notes.
func IngestUpload(upload *ingest.Upload) *Op {
	return &Op{Name: "ingest", Define: func(p *Params) Run {
		var forget bool
		applyGiven := ingestParams(p)
		req := ingest.UploadRequest{Options: func(o *ingest.Options) {
			if forget {
				*o = ingest.Options{}
			}
			applyGiven(o)
		}}
		p.Add(&forget, "forget", "")
		p.Add(&req.Collection, "collection", "")
		p.Add(&req.Replace, "replace", "")
		return summarise(func(c *Call) (ingest.Summary, error) {
			req.Reading, req.Tagging = output.NewProgress(c.Err, "ingesting").Update, output.NewProgress(c.Err, "tagging").Update
			s, err := upload.Ingest(c.Ctx, c.Store(), req)
			c.Fields["skipped"], s.Account.Skipped, s.SkippedCount = s.Account.Skipped, nil, 0
			return s, err
		})
	}}
}

// AddUploadedLexicon returns the operation lexicon add, on files that were sent in place of paths.
func AddUploadedLexicon(upload *ingest.Upload) *Op {
	return &Op{Name: "lexicon add", Define: func(p *Params) Run {
		var name string
		var options wordlist.Options
		nameArg(p, &name)
		p.Add(&options.Format, "input-format", "")
		encodingParam(p, &options.Encoding)
		return func(c *Call) error {
			lexicon, accounts, err := upload.ReadLexicon(c.Ctx, options)
			if err != nil {
				return err
			}
			return putWordLists(c, name, lexicon, accounts)
		}
	}}
}

// RemoveAndCompact is the operation remove for those who take removed text to be gone, so it also
// compacts the store. Its conditions can name one document exactly, which a pattern cannot.
var RemoveAndCompact = &Op{Name: "remove", Define: func(p *Params) Run {
	var patterns, conditions []string
	p.Add(&patterns, "pattern", "")
	p.Add(&conditions, "where", "")
	return oneRow("removed", func(c *Call, t *output.Table) error {
		patterns, err := store.Where(patterns, conditions...)
		if err != nil {
			return err
		}
		removed, err := ingest.Remove(c.Ctx, c.Store(), patterns)
		if err != nil {
			return err
		}
		t.Int(int64(removed))
		output.NewProgress(c.Err, "clearing").Update(0, 0)
		_, _, err = c.Store().Compact(c.Ctx)
		if errors.Is(err, context.Canceled) {
			c.Note("it was too late to cancel; the removed text is still in the file's free space, which `{op compact}` clears")
		} else if err != nil {
			c.Note("the removed text is still in the file's free space, which `{op compact}` clears; this time that failed: %v", err)
		}
		return nil
	})
}}
