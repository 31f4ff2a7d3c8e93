// Package ingest holds everything that writes to a store: adding, replacing and
// removing documents, and lexicons. Each operation is all or nothing.
package ingest

import (
	"context"
	"io"
	"strings"

	"judou/ingest/format"
	"judou/internal/message"
	"judou/store"
)

// A Request names files to bring up to date in a store.
type Request struct {
	// Paths are files and folders; "-" is Stdin.
	Paths []string
	Stdin io.Reader
	// Collection overrules the name that each path gives its collection.
	Collection string
	// Options may change the reader options. It gets those remembered for a path.
	Options func(*Options)
	// Prune removes the documents of these collections whose files are gone.
	Prune bool
	// Progress, if set, is told how many of the bytes to read have been read.
	// It is called from several goroutines.
	Progress func(done, total int64)
}

// A Summary says what an ingest did. Its counts are of documents, except that
// a skipped file counts as one.
type Summary struct {
	Added, Replaced, Unchanged, Removed, Skipped int64
	// Chars is the size of the added and replaced documents.
	Chars int64
	// Missing counts the documents that are kept though their files are gone.
	Missing int64
	// Notes explain what was kept, passed over or left for later.
	Notes []*message.Message

	format.Account
	// Kinds counts the documents read by format and encoding.
	Kinds map[Kind]int64
	// Duplicates counts the documents read whose text the store already had,
	// and DuplicateExample names one of them and its original.
	Duplicates       int64
	DuplicateExample [2]string
	// DuplicatesSkipped counts those of them that Options.Dedupe left out.
	DuplicatesSkipped int64
	// WithoutPathMeta counts the files read in whose path Options.MetaFromPath found nothing.
	WithoutPathMeta int
	// Boilerplate lists lines and line openings that most of the files read share.
	Boilerplate []Boilerplate
	// Moves lists the folders and files that were found in a new place.
	Moves []Move
}

// A Kind is a format and an encoding.
type Kind struct{ Format, Encoding string }

// A Move is a root of a collection that has changed its path.
type Move struct{ Collection, From, To string }

// Files adds new files to the store, replaces changed ones and skips the rest.
// It makes the store if there is none. Its cost grows with the changed text,
// plus one stat call for each file.
func Files(ctx context.Context, s *store.Store, req Request) (Summary, error) {
	if err := req.validate(); err != nil {
		return Summary{}, err
	}
	inputs, cleanUp, err := openInputs(req.Paths, req.Stdin)
	defer cleanUp()
	if err != nil {
		return Summary{}, err
	}
	var summary Summary
	err = s.CreateOrUpdate(ctx, func(tx *store.Tx) error {
		p := &plan{request: req, summary: &summary, ignore: s.Files()}
		if err := tx.Base().Ledger(&p.ledger); err != nil {
			return err
		}
		if err := p.make(ctx, inputs, tx.Base()); err != nil {
			return err
		}
		return p.carryOut(ctx, tx)
	})
	if err != nil {
		return Summary{}, err
	}
	return summary, nil
}

func (req *Request) validate() error {
	if len(req.Paths) == 0 {
		return message.BadRequest("name a file or folder to ingest, or - for standard input")
	}
	if name := req.Collection; strings.ContainsAny(name, `/\`) || name != "" && strings.Trim(name, ". ") == "" {
		return message.BadRequest("--collection %q: use a plain name, with no slash", name)
	}
	return req.options(Options{}).validate()
}

func (req *Request) options(remembered Options) Options {
	if req.Options != nil {
		req.Options(&remembered)
	}
	return remembered
}
