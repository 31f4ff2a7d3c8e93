package ingest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"judou/index"
	"judou/store"
)

// IsSource reports whether the snapshot holds text that was read from the file at
// path, by that or any other path, or before the file or its folder was moved.
func IsSource(snapshot *store.Snapshot, path string) (bool, error) {
	info, err := os.Stat(path)
	if err != nil {
		return false, nil //nolint:nilerr // there is no file to lose
	}
	l, err := readLedger(snapshot)
	if err != nil {
		return false, err
	}
	absolute, _ := filepath.Abs(path)
	target := resolved(absolute)
	names := map[string]bool{strings.ToLower(filepath.Base(absolute)): true, strings.ToLower(filepath.Base(target)): true}
	hash := sync.OnceValues(func() (index.Hash, error) { return hashFile(context.Background(), path) })
	for _, f := range filesOf(l.Collections...) {
		sameSize := f.Stamp.Size == info.Size()
		if !sameSize && !names[strings.ToLower(filepath.Base(f.Name))] && !names[strings.ToLower(filepath.Base(cmp.Or(f.Target, f.root.Path)))] {
			continue
		}
		if !f.isGone() {
			if isSameFile(f.path(), path) {
				return true, nil
			}
			continue
		}
		if strings.HasSuffix(filepath.ToSlash(absolute), "/"+f.Name) || strings.HasSuffix(filepath.ToSlash(target), "/"+f.Name) {
			return true, nil
		}
		if sameSize {
			if now, err := hash(); err != nil || now == f.Hash {
				return err == nil, err
			}
		}
	}
	return false, nil
}
