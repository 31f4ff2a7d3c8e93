// Package store keeps an index in one bbolt file.
//
// The file is a set of immutable, checksummed blobs, and one manifest that names
// those in use. A writer adds blobs in as many bbolt transactions as it needs
// and replaces the manifest last, so a command is all or nothing. A reader maps
// the file, pins the generation that it found, and then holds no lock that a
// writer waits for; blobs are deleted only when no reader can still see them.
//
// docs/store-format.md gives the bytes and the locking protocol.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"judou/internal/blob"
	"judou/internal/parallel"
)

// Errors that callers can test for with [errors.Is].
var (
	ErrNoStore   = errors.New("no such store")
	ErrNotAStore = errors.New("not a judou store")
	ErrNewer     = errors.New("written by a newer judou")
	ErrDamaged   = blob.ErrDamaged
	ErrNoLexicon = errors.New("no such lexicon")
)

// A Store is the path of a store file. It holds nothing open between calls, and
// is safe for concurrent use, also from several processes.
type Store struct {
	// Path is the store's file.
	Path string
	// Waiting, if set, is told what a call waits for when the wait is noticeable.
	Waiting func(reason string)
}

// View calls read with the store's current state, which stays the same until
// read returns. Nothing from the snapshot may be used after that.
func (s *Store) View(ctx context.Context, read func(*Snapshot) error) error {
	return s.view(ctx, readStrictly, read)
}

func (s *Store) view(ctx context.Context, mode readMode, read func(*Snapshot) error) error {
	path, exists, err := s.resolve()
	if err != nil {
		return err
	}
	if !exists {
		return s.missing()
	}
	locks, err := joinLocks(ctx, path, s.Waiting)
	if err != nil {
		locks = nil // in a read-only folder, bbolt's own lock keeps writers out instead
	}
	defer locks.leave()

	var mapped *mapping
	var snapshot *Snapshot
	err = locks.throughGate(ctx, shared, func() (err error) {
		if mapped, snapshot, err = s.load(ctx, path, mode); err != nil || locks == nil {
			return err
		}
		if err = locks.pin(ctx, snapshot.manifest.Generation); err != nil {
			return err
		}
		return mapped.unlock()
	})
	defer mapped.close()
	if err == nil {
		err = parallel.Guard(func() error { return read(snapshot) })
	}
	return s.explain(err)
}

// resolve follows links, so that every process finds the same lock file.
func (s *Store) resolve() (path string, exists bool, err error) {
	info, err := os.Stat(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(s.Path); err == nil {
			return "", false, fmt.Errorf("%s: is a link to %s, which does not exist", s.Path, target)
		}
		return s.Path, false, nil
	}
	if err != nil {
		return "", false, err
	}
	if !info.Mode().IsRegular() {
		return "", false, fmt.Errorf("%s: %w: a store is one ordinary file", s.Path, ErrNotAStore)
	}
	path, err = filepath.EvalSymlinks(s.Path)
	return path, info.Size() > 0, err
}

func (s *Store) missing() error {
	return fmt.Errorf("%s: %w; make it with `judou ingest`, or name another with --db", s.Path, ErrNoStore)
}

// explain names the store in an error about its content.
func (s *Store) explain(err error) error {
	if errors.Is(err, parallel.ErrFault) {
		err = blob.Damaged("part of the file could not be read")
	}
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%s: %w; `judou export` saves the text that can still be read", s.Path, err)
	}
	return err
}

// Files returns the store's file, and those that exist beside it while it is in use.
func (s *Store) Files() []string {
	path, _, err := s.resolve()
	if err != nil {
		path = s.Path
	}
	return []string{path, lockPath(path), draftPath(path)}
}

// Is reports whether the file at path looks like a store, even a damaged one.
func Is(path string) bool {
	err := checkSignature(path)
	return err == nil || errors.Is(err, ErrDamaged)
}
