package ingest

import (
	"path/filepath"
	"slices"
	"strings"

	"judou/index"
	"judou/store"
)

// The ledger is the store's record of its source files. Only writers read it.
// Its types are stored as msgpack arrays: a change to them is a change of format.
type ledger struct {
	Collections []*collection
}

type collection struct {
	Name  string
	Roots []*root // in the order of their first ingest
}

// A root is a folder or a file that was named to ingest.
type root struct {
	Path    string // absolute; "" for standard input
	IsDir   bool
	Options Options
	Files   []*file
}

type file struct {
	Name       string // the path under its root, with slashes
	Stamp      stamp
	Hash       index.Hash // of its bytes
	Options    uint64     // the fingerprint of those it was read with; 0 to read it again
	Own        *Options   // if it was ingested by itself, with other options than its root's
	Documents  int64
	Duplicates []index.Hash // of the documents that were skipped as duplicates
	NotText    string       // why it was skipped, if it was
}

func (l *ledger) collection(name string) *collection {
	for _, c := range l.Collections {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// pathOf returns where a file of the root should be on disk.
func (r *root) pathOf(name string) string {
	if !r.IsDir {
		return r.Path
	}
	return filepath.Join(r.Path, filepath.FromSlash(name))
}

// forget drops the files that gone selects, and the roots and collections that they leave empty.
func (l *ledger) forget(gone func(*collection, *file) bool) {
	l.Collections = slices.DeleteFunc(l.Collections, func(c *collection) bool {
		c.Roots = slices.DeleteFunc(c.Roots, func(r *root) bool {
			r.Files = slices.DeleteFunc(r.Files, func(f *file) bool { return gone(c, f) })
			return len(r.Files) == 0
		})
		return len(c.Roots) == 0
	})
}

// under returns path relative to dir, with slashes, if it lies there.
func under(dir, path string) (string, bool) {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
	return filepath.ToSlash(rest), ok
}

// IsSource reports whether the snapshot holds text that was read from the file at path.
func IsSource(snapshot *store.Snapshot, path string) (bool, error) {
	var l ledger
	if err := snapshot.Ledger(&l); err != nil {
		return false, err
	}
	return l.holderOf(canonical(path)) != nil, nil
}

// holderOf returns a collection that has read the file at a canonical path, if any has.
func (l *ledger) holderOf(path string) *collection {
	for _, c := range l.Collections {
		for _, r := range c.Roots {
			name, inside := under(r.Path, path)
			if r.Path == path || inside && r.IsDir && slices.ContainsFunc(r.Files, func(f *file) bool { return f.Name == name }) {
				return c
			}
		}
	}
	return nil
}

// canonical returns the one absolute path by which the ledger knows a file or folder.
func canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}
