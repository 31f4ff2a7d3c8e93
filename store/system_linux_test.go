package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// macOS and network folders pin generations on the folder, not on the file.
func TestAPinKeepsItsBlobsInEitherPlace(t *testing.T) {
	original := flockCoversBytes
	defer func() { flockCoversBytes = original }()
	for _, inFolder := range []bool{false, true} {
		flockCoversBytes = func(*os.File) bool { return inFolder }
		s := &Store{Path: filepath.Join(t.TempDir(), "test.db")}
		rewrite := func(letter string, times int) (size int64) {
			for range times {
				if err := s.CreateOrUpdate(t.Context(), func(tx *Tx) error { return tx.SetLedger(strings.Repeat(letter, 100_000)) }); err != nil {
					t.Fatal(err)
				}
			}
			info, _ := os.Stat(s.Path)
			return info.Size()
		}
		rewrite("a", 1)
		var grown int64
		var content string
		err := s.View(t.Context(), func(snapshot *Snapshot) error {
			grown = rewrite("b", 5)
			return snapshot.Ledger(&content)
		})
		if err != nil || content != strings.Repeat("a", 100_000) {
			t.Errorf("in the folder: %t; the snapshot changed: %v", inFolder, err)
		}
		if size := rewrite("c", 10); size > grown+50_000 {
			t.Errorf("in the folder: %t; with no reader left, %d bytes grew to %d", inFolder, grown, size)
		}
	}
}
