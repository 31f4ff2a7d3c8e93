// Package store keeps an index in one bbolt file.
//
// The file is a set of immutable, checksummed blobs, and one manifest that names
// those in use. A writer adds blobs in as many bbolt transactions as it needs
// and replaces the manifest last, so a command is all or nothing. A reader pins
// the generation that it found, and blobs are deleted only when no reader can
// still see them. Readers and writers never wait for each other.
//
// docs/store-format.md gives the bytes and the locking protocol.
package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"judou/internal/blob"
	"judou/internal/message"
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
	return s.explain(s.withFile(func(file *os.File, pins pins) error {
		mapped, snapshot, err := s.load(ctx, file, mode, pins.tryPin)
		if err != nil {
			return err
		}
		defer mapped.close()
		return parallel.Guard(func() error { return read(snapshot) })
	}))
}

// withFile opens the store for reading.
func (s *Store) withFile(use func(*os.File, pins) error) error {
	path, exists, err := s.resolve()
	if err != nil {
		return err
	}
	if !exists {
		return s.missing()
	}
	file, err := openFile(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.checkLinked(file, path); err != nil {
		return err
	}
	pins, err := openPins(file)
	if err != nil {
		return err
	}
	defer pins.close()
	return use(file, pins)
}

// resolve follows links, so that a draft replaces the store and not a link to it.
func (s *Store) resolve() (path string, exists bool, err error) {
	info, err := os.Stat(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(s.Path); err == nil {
			return "", false, message.Errorf("%s: is a link to %s, which does not exist", s.Path, target)
		}
		return s.Path, false, nil
	}
	if err != nil {
		return "", false, err
	}
	if info.Mode().Type()&^fs.ModeIrregular != 0 { // OneDrive's files are irregular
		return "", false, message.Errorf("%s: %w: a store is one ordinary file", s.Path, ErrNotAStore)
	}
	if path, err = filepath.EvalSymlinks(s.Path); err != nil { // as it can through a junction
		path = s.Path
	}
	return path, info.Size() > 0, nil
}

func (s *Store) missing() error {
	return message.Errorf("%s: %w; make it with `{op ingest}`, or name another with {param db}", s.Path, ErrNoStore)
}

// explain names the store in an error about its content.
func (s *Store) explain(err error) error {
	if errors.Is(err, parallel.ErrFault) {
		err = blob.Damaged("part of the file could not be read")
	}
	if errors.Is(err, ErrDamaged) {
		return message.Errorf("%s: %w; `{op export}` saves the text that can still be read", s.Path, err)
	}
	return err
}

// Files returns the store's file, and the draft that exists beside it while it is made or compacted.
func (s *Store) Files() []string {
	path, _, err := s.resolve()
	if err != nil {
		path = s.Path
	}
	return []string{path, draftPath(path)}
}

// Is reports whether the file at path looks like a store, even a damaged one.
func Is(path string) bool {
	file, err := openFile(path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = readPages(file)
	return err == nil || errors.Is(err, ErrDamaged)
}
