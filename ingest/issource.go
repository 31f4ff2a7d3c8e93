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
	hashOnce := sync.OnceValue(func() index.Hash {
		hash, _ := hashFile(context.Background(), path) // a file that cannot be read matches none
		return hash
	})
	for _, f := range filesOf(l.Collections...) {
		sameSize := f.Stamp.Size == info.Size()
		if !sameSize && !names[strings.ToLower(filepath.Base(f.Name))] && !names[strings.ToLower(filepath.Base(cmp.Or(f.Target, f.root.Path)))] {
			continue
		}
		isGone := f.isGone()
		hasItsName := strings.HasSuffix(filepath.ToSlash(absolute), "/"+f.Name) || strings.HasSuffix(filepath.ToSlash(target), "/"+f.Name)
		if isGone && hasItsName || isSameFile(f.path(), path) {
			return true, nil
		}
		// With the same bytes it is the source, moved, unless the source still has them.
		if sameSize && hashOnce() == f.Hash && !sameContent(context.Background(), f.path(), path) {
			return true, nil
		}
	}
	return false, nil
}
