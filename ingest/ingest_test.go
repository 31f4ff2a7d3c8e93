package ingest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"judou/ingest"
	"judou/internal/storetest"
	"judou/store"
)

func folderOf(s *store.Store) string { return filepath.Join(filepath.Dir(s.Path), "c") }

// again ingests the store's folder once more, and returns added, replaced, unchanged, removed and skipped.
func again(t *testing.T, s *store.Store) string {
	t.Helper()
	got, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{folderOf(s)}, Prune: true})
	storetest.Must(t, err)
	return fmt.Sprint(got.Added, got.Replaced, got.Unchanged, got.Removed, got.Skipped)
}

func TestAnEditThatKeepsTheSizeAndTheTimeIsNoticed(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "梅花开了\n"}, nil)
	path := filepath.Join(folderOf(s), "a.txt")
	for _, text := range []string{"梅花落了\n", "梅花谢了\n"} { // at once, and after the file's stamp has settled
		info, err := os.Stat(path)
		storetest.Must(t, err)
		storetest.Must(t, os.WriteFile(path, []byte(text), 0o666))
		storetest.Must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
		if got := again(t, s); got != "0 1 0 0 0" {
			t.Errorf("%s: %s", text, got)
		}
		time.Sleep(30 * time.Millisecond)
		if got := again(t, s); got != "0 0 1 0 0" {
			t.Errorf("%s, unchanged: %s", text, got)
		}
	}
}

func TestAnUnreadableFileIsNotPruned(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山\n", "b.txt": "水\n", "d/c.txt": "云\n"}, nil)
	for _, name := range []string{"a.txt", "d"} { // links that lead nowhere, as to a disk that is not mounted
		path := filepath.Join(folderOf(s), name)
		storetest.Must(t, os.RemoveAll(path))
		if err := os.Symlink("nowhere", path); err != nil {
			t.Skip(err)
		}
	}
	if got := again(t, s); got != "0 0 1 0 2" {
		t.Error(got)
	}
}

func TestBadInputOrAnInterruptionLeavesTheFileAlone(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山\n"}, nil)
	before, err := os.ReadFile(s.Path)
	storetest.Must(t, err)
	storetest.WriteFiles(t, folderOf(s), map[string]string{"b.txt": "水\n"})

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = ingest.Files(ctx, s, ingest.Request{Paths: []string{folderOf(s)}, Progress: func(_, _ int64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
	storetest.WriteFiles(t, folderOf(s), map[string]string{"z.jsonl": "{\"text\": \"山水\"}\n{\"text\": \n"})
	_, err = ingest.Files(t.Context(), s, ingest.Request{Paths: []string{folderOf(s)}})
	if err == nil || !strings.Contains(err.Error(), "z.jsonl:") {
		t.Errorf("bad input: %v", err)
	}
	if after, _ := os.ReadFile(s.Path); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

func TestOneLongLineInEachEncoding(t *testing.T) {
	for name, e := range map[string]encoding.Encoding{
		"utf-8": unicode.UTF8, "gb18030": simplifiedchinese.GB18030, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	} {
		// Two characters alone do not show their encoding, so the line has a byte order mark.
		text, err := e.NewEncoder().String("\uFEFFa" + strings.Repeat("江河", 500_000))
		storetest.Must(t, err)
		fisher, err := e.NewEncoder().String(strings.Repeat("小𠮷在河边钓鱼。", 100))
		storetest.Must(t, err)
		storetest.View(t, storetest.New(t, map[string]string{"long.txt": text, "fisher.txt": fisher}, nil), func(s *store.Snapshot) {
			tally, err := s.Tally()
			if f := tally.Freq; err != nil || f.Of('江') != 500_000 || f.Of('河') != 500_100 || f.Of('𠮷') != 100 || s.Total().Size.Chars != 1_000_801 {
				t.Errorf("%s: %+v, %v", name, s.Total(), err)
			}
		})
	}
}
