package judou_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"judou"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
)

func TestAReaderKeepsItsSnapshotAndBlocksNoWriter(t *testing.T) {
	storetest.Shrink(t, 2000)
	r, ctx := rand.New(rand.NewPCG(6, 6)), t.Context()
	s := storetest.New(t, randomFiles(r, 60), nil)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 300, storetest.Text(r, 900)))
	want, folder := answers(t, s), filepath.Join(filepath.Dir(s.Path), "c")

	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for i := range 6 { // enough to reuse every page of the snapshot, if it were free
			_, err := ingest.Remove(ctx, s, []string{"c"})
			storetest.Must(t, err)
			storetest.WriteFiles(t, folder, randomFiles(r, 60))
			_, err = ingest.Files(ctx, s, ingest.Request{Paths: []string{folder}})
			storetest.Must(t, err)
			if i == 4 && os.PathSeparator == '/' { // on Windows, compact waits for readers
				_, _, err = s.Compact(ctx)
				storetest.Must(t, err)
			}
		}
		got, err := answersIn(ctx, snapshot)
		if err != nil || got != want {
			t.Fatalf("the snapshot changed under its reader: %v", err)
		}
	})
	if answers(t, s) == want {
		t.Error("a new reader sees the old state")
	}
}

func TestWritersCompactionsAndReadersAtOnce(t *testing.T) {
	storetest.Shrink(t, 1500)
	const writers, each, line = 3, 12, "山水之间，人在其中。\n"
	dir := t.TempDir()
	db := judou.Open(filepath.Join(dir, "shared.db"))
	add := func(name string) {
		storetest.WriteFiles(t, dir, map[string]string{name + "/a.txt": strings.Repeat(line, 40), name + "/b.txt": strings.Repeat(line, 60)})
		if _, err := db.Ingest(t.Context(), filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
	add("first")

	ctx, stop := context.WithCancel(t.Context())
	var others, writing sync.WaitGroup
	repeat := func(do func() error) {
		others.Go(func() {
			for ctx.Err() == nil {
				if err := do(); err != nil && !errors.Is(err, context.Canceled) {
					t.Error(err)
					return
				}
			}
		})
	}
	for range 3 {
		repeat(func() error {
			return db.View(ctx, func(snapshot *store.Snapshot) error {
				all, err := answersIn(ctx, snapshot)
				if n := snapshot.Total().Documents; err == nil && (n%2 != 0 || !strings.Contains(all, fmt.Sprintln("山水之间", 50*n))) {
					err = fmt.Errorf("a mixed snapshot of %d documents", n)
				}
				return err
			})
		})
	}
	for w := range writers {
		writing.Go(func() {
			for i := range each {
				add(fmt.Sprint("w", w, "-", i))
				if i%4 == w {
					if _, _, err := db.Compact(ctx); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	writing.Wait()
	stop()
	others.Wait()
	if total, err := db.Verify(t.Context()); err != nil || total.Documents != 2+2*writers*each {
		t.Errorf("%d documents, error %v", total.Documents, err)
	}
}

func TestASecondWriterWaitsByWhateverPathItComes(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山。\n"}, nil)
	link := filepath.Join(t.TempDir(), "link.db")
	storetest.Must(t, os.Link(s.Path, link))
	storetest.Must(t, s.Update(t.Context(), func(*store.Tx) error {
		beside, _ := filepath.Glob(filepath.Join(filepath.Dir(s.Path), ".*"))
		for _, path := range beside { // as someone who tidies the folder would
			storetest.Must(t, os.Remove(path))
		}
		for _, path := range []string{s.Path, link} {
			ctx, giveUp := context.WithCancel(t.Context())
			var reason string
			second := &store.Store{Path: path, Waiting: func(r string) { reason = r; giveUp() }}
			if _, err := ingest.Remove(ctx, second, []string{"c"}); !errors.Is(err, context.Canceled) || reason != "another writer" {
				t.Errorf("%s: waited for %q, and got %v", path, reason, err)
			}
			giveUp()
		}
		return nil
	}))
	if _, _, err := s.Compact(t.Context()); err == nil || !strings.Contains(err.Error(), "hard link") {
		t.Errorf("compact parted the two links: %v", err)
	}
}

func TestWritersThatMakeOneStoreAtOnceAllSucceed(t *testing.T) {
	dir := t.TempDir()
	db := judou.Open(filepath.Join(dir, "new.db"))
	var writing sync.WaitGroup
	for i := range 8 {
		name := fmt.Sprint(i, ".txt")
		storetest.WriteFiles(t, dir, map[string]string{name: "山水之间。\n"})
		writing.Go(func() {
			if _, err := db.Ingest(t.Context(), filepath.Join(dir, name)); err != nil {
				t.Error(err)
			}
		})
	}
	writing.Wait()
	if total, err := db.Verify(t.Context()); err != nil || total.Documents != 8 {
		t.Errorf("%d documents, error %v", total.Documents, err)
	}
}

func TestCompactGivesSpaceBackAndLeavesNoRemovedText(t *testing.T) {
	s := storetest.New(t, map[string]string{"keep.txt": "山。\n", "private.txt": strings.Repeat("SECRET。\n", 20_000)}, nil)
	_, err := ingest.Remove(t.Context(), s, []string{"c/private.txt"})
	storetest.Must(t, err)
	holdsSecret := func() bool {
		file, err := os.ReadFile(s.Path)
		storetest.Must(t, err)
		return bytes.Contains(file, []byte("S\x00E\x00C\x00R\x00")) || bytes.Contains(file, []byte("private"))
	}
	if !holdsSecret() {
		t.Fatal("this test no longer finds the text")
	}
	before, after, err := s.Compact(t.Context())
	if err != nil || after > before/4 || holdsSecret() {
		t.Errorf("from %d to %d bytes, error %v, removed text left: %t", before, after, err, holdsSecret())
	}
}

func TestASmallStoreThatGrowsByOneFileStaysNearAFreshOnesSize(t *testing.T) {
	r, files := rand.New(rand.NewPCG(8, 8)), map[string]string{"0.txt": "山。\n"}
	s := storetest.New(t, files, storetest.Raw)
	folder := filepath.Join(filepath.Dir(s.Path), "c")
	for i := 1; i <= 120; i++ {
		name := fmt.Sprint(i, ".txt")
		files[name] = storetest.Text(r, 1500) + "\n"
		storetest.WriteFiles(t, folder, map[string]string{name: files[name]})
		_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{folder}})
		storetest.Must(t, err)
		if i >= 50 && i%10 == 0 {
			grown, _ := os.Stat(s.Path)
			if fresh, _ := os.Stat(storetest.New(t, files, storetest.Raw).Path); 2*grown.Size() > 3*fresh.Size() {
				t.Errorf("%d files take %d bytes, and %d when fresh", i, grown.Size(), fresh.Size())
			}
		}
	}
}

func TestFreedSpaceIsReusedAndSmallSegmentsMerge(t *testing.T) {
	storetest.Shrink(t, 20_000)
	r := rand.New(rand.NewPCG(7, 7))
	s := storetest.New(t, map[string]string{"0.txt": "山。\n"}, storetest.Raw)
	folder := filepath.Join(filepath.Dir(s.Path), "c")
	for i := range 200 {
		storetest.WriteFiles(t, folder, map[string]string{fmt.Sprint(i%100, ".txt"): strings.Repeat("中国的山水，", 100+r.IntN(300)) + "\n"})
		_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{folder}})
		storetest.Must(t, err)
	}
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		if n, least := len(snapshot.Segments()), snapshot.Total().Len/20_000; n > 2*least+4 {
			t.Errorf("%d segments, where %d would do", n, least)
		}
	})
	if before, after, err := s.Compact(t.Context()); err != nil || before > 2*after {
		t.Errorf("%d bytes hold %d, error %v", before, after, err)
	}
}
