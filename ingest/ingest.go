// Package ingest holds everything that writes to a store: adding, replacing and
// removing documents, and lexicons. Each operation is all or nothing.
package ingest

import (
	"context"
	"io"
	"slices"
	"strings"

	"judou/ingest/format"
	"judou/internal/message"
	"judou/internal/parallel"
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
	// Prune removes the documents of these collections whose files were deleted.
	// It spares those that may only be on a disk that is not mounted.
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
	// Each is an error only so that a front end can word it.
	Notes []error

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
		// The ledger is decoded while the inputs are listed.
		var l *ledger
		listed := make([][]found, len(inputs))
		err := parallel.Each(ctx, 1+len(inputs), func(_, i int) (err error) {
			if i == 0 {
				l, err = readLedger(tx.Base())
			} else {
				listed[i-1], err = inputs[i-1].list(ctx)
			}
			return err
		})
		if err != nil {
			return err
		}
		p := newPlan(l, req, &summary)
		for _, own := range s.Files() {
			p.ignore = append(p.ignore, inputAt(own, false).path)
		}
		if err := p.make(ctx, inputs, listed); err != nil {
			return err
		}
		if err := p.carryOut(ctx, tx); err != nil {
			return err
		}
		if summary.Added > 0 && summary.Replaced+summary.Removed == 0 {
			tx.Tidy()
		}
		return summary.check(req.Paths)
	})
	if err != nil {
		return Summary{}, err
	}
	return summary, nil
}

// check refuses an ingest that found nothing but files to skip.
func (s *Summary) check(paths []string) error {
	switch {
	case s.Added+s.Replaced+s.Unchanged+s.Removed+s.Missing > 0 || s.Skipped > int64(s.SkippedCount):
		return nil
	case s.SkippedCount > 0:
		return message.Errorf("%s: no text was found; %w", strings.Join(paths, ", "), s.Account.Skipped[0])
	}
	return message.Errorf("%s: no text was found", strings.Join(paths, ", "))
}

func (req *Request) validate() error {
	if len(req.Paths) == 0 {
		return message.BadRequest("name a file or folder to ingest, or - for standard input")
	}
	if name := req.Collection; strings.ContainsAny(name, `/\`) || name != "" && strings.Trim(name, ". ") == "" {
		return message.BadRequest("{param collection} %q: use a plain name, with no slash", name)
	}
	return req.options(Options{}).validate()
}

func (req *Request) options(remembered Options) Options {
	if req.Options != nil {
		remembered.Exclude, remembered.Reader.DropLines = slices.Clone(remembered.Exclude), slices.Clone(remembered.Reader.DropLines)
		req.Options(&remembered)
	}
	return remembered
}
