package ingest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"judou/store"
)

func TestNewReadersReadEachFileOnceMore(t *testing.T) {
	defer func(old int) { readersRevision = old }(readersRevision)
	dir := t.TempDir()
	err := cmp.Or(os.WriteFile(filepath.Join(dir, "a.txt"), []byte("石桥\n"), 0o600), os.WriteFile(filepath.Join(dir, "b.bin"), make([]byte, 9), 0o600),
		os.WriteFile(filepath.Join(dir, "c.yaml"), []byte("a: 木船\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	s := &store.Store{Path: filepath.Join(t.TempDir(), "test.db")}
	for i, step := range []struct {
		revision     int
		format, want string
	}{{1, "text", "2 0 0"}, {1, "text", "0 0 2"}, {2, "text", "0 2 0"}, {2, "text", "0 0 2"}, {2, "auto", "0 1 0"}, {2, "auto", "0 0 1"}} {
		readersRevision = step.revision
		summary, err := Files(t.Context(), s, Request{Paths: []string{dir}, Options: func(o *Options) { o.Reader.Format = step.format }})
		if got := fmt.Sprint(summary.Added, summary.Replaced, summary.Unchanged); got != step.want || err != nil {
			t.Errorf("ingest %d: added, replaced and unchanged are %s, not %s; %v", i+1, got, step.want, err)
		}
	}
}

func TestFilesWithEqualOptionsShareOneReading(t *testing.T) {
	p := newPlan(new(ledger), Request{}, new(Summary))
	readingOf := func(pattern string) *reading {
		r, err := p.readingFor(&job{root: new(root)}, &file{Own: &Options{MetaFromPath: pattern}})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	first, other := readingOf(`(?P<a>\d+)`), readingOf(`(?P<b>\d+)`)
	if first == other || readingOf(`(?P<a>\d+)`) != first {
		t.Error("options are compiled anew, or mixed up")
	}
}
