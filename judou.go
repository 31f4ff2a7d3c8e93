// Package judou is an embedded corpus index for Chinese. Text is ingested once
// into one file, and questions about it are then answered in milliseconds.
//
// This package is the front door. [DB.View] gives a snapshot, which the packages
// under judou/query take; package judou/ingest has the other ways to write.
package judou

import (
	"context"

	"judou/ingest"
	"judou/internal/message"
	"judou/store"
)

// ErrBadRequest matches, with [errors.Is], the error for a request that could never
// succeed, from any package of judou. Any other error is a failure to carry one out.
var ErrBadRequest = message.ErrBadRequest

// A DB is a store. It holds nothing open between calls, so it needs no Close,
// and it is safe for concurrent use, also beside other processes.
type DB struct{ *store.Store }

// Open returns the store at path. It touches no file: the first [DB.Ingest]
// makes the store, and other calls fail until then.
func Open(path string) *DB { return &DB{&store.Store{Path: path}} }

// Ingest brings files and folders up to date in the store, with the default
// options or those remembered. [ingest.Files] takes more.
func (db *DB) Ingest(ctx context.Context, paths ...string) (ingest.Summary, error) {
	return ingest.Files(ctx, db.Store, ingest.Request{Paths: paths})
}

// Verify checks every checksum, and every index against the text. It returns what the store holds.
func (db *DB) Verify(ctx context.Context) (store.SegmentInfo, error) {
	return ingest.Verify(ctx, db.Store)
}

// Compact gives the store's free space back, and returns the file's length before and after.
func (db *DB) Compact(ctx context.Context) (before, after int64, err error) {
	return ingest.Compact(ctx, db.Store)
}
