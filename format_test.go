package judou_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou"
	"judou/index"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/association"
	"judou/query/commas"
	"judou/query/search"
	"judou/store"
)

// releasedFormats each have a store in testdata/stores. A release adds its own.
var releasedFormats = []int{1, 2, 3}

// Each must open whole, give the answers that it gave when it was written, and take further changes.
func TestAStoreOfEveryVersionOpensWhole(t *testing.T) {
	for _, version := range releasedFormats {
		name := fmt.Sprint("testdata/stores/v", version)
		db := judou.Open(filepath.Join(t.TempDir(), "old.db"))
		copyFile(t, name+".db", db.Path)
		got := answers(t, db.Store)
		if _, err := os.Stat(name + ".txt"); err != nil {
			storetest.Must(t, os.WriteFile(name+".txt", []byte(got), 0o666))
			t.Fatalf("wrote %s.txt; read it, and commit it", name)
		}
		if want, _ := os.ReadFile(name + ".txt"); got != string(want) {
			t.Errorf("%s gives other answers than it did", name)
		}

		commasBefore := commaAnswers(t, db.Store)
		if !strings.Contains(commasBefore, "predicted") || !strings.Contains(commasBefore, "treebank") {
			t.Errorf("%s has lost commas:\n%s", name, commasBefore)
		}

		// The first update upgrades it. This one also merges and rewrites its segments.
		_, err := ingest.Files(t.Context(), db.Store, ingest.Request{Paths: []string{"-"}, Stdin: strings.NewReader(strings.Repeat("山高，水长。\n", 200))})
		storetest.Must(t, err)
		_, err = ingest.Remove(t.Context(), db.Store, []string{"stdin"})
		storetest.Must(t, err)
		if answers(t, db.Store) != got || commaAnswers(t, db.Store) != commasBefore {
			t.Errorf("%s changed with its first update", name)
		}

		// Its ledger must still know the sample, now in another place.
		summary, err := db.Ingest(t.Context(), "testdata/sample")
		if err != nil || summary.Unchanged+summary.Replaced != 4 || summary.Added != 0 {
			t.Errorf("%s: %+v, %v", name, summary, err)
		}
		_, err = ingest.Remove(t.Context(), db.Store, []string{"sample/raw/river.txt"})
		storetest.Must(t, err)
		_, err = db.Ingest(t.Context(), "testdata/sample")
		storetest.Must(t, err)
		if answers(t, db.Store) != got {
			t.Errorf("%s changed when its segments were rewritten", name)
		}
	}
}

// A fixture guards only what it holds.
func TestTheStoreOfVersion3HasEveryLayer(t *testing.T) {
	db := judou.Open(filepath.Join(t.TempDir(), "old.db"))
	copyFile(t, "testdata/stores/v3.db", db.Path)
	storetest.View(t, db.Store, func(snapshot *store.Snapshot) {
		for _, name := range []string{index.WordLayer, index.CommaLayer, store.LexiconLayer + "gold"} {
			if snapshot.Layer(name) == nil {
				t.Fatalf("it lacks the layer %s", name)
			}
		}
		if snapshot.Layer(store.LexiconLayer+"gold").Summary == nil {
			t.Error("its lexicon has no summary")
		}
	})
}

// commaAnswers lists every comma with its class.
func commaAnswers(t *testing.T, s *store.Store) string {
	var all strings.Builder
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		found, err := commas.Find(t.Context(), snapshot, commas.Request{})
		storetest.Must(t, err)
		for l, err := range found.Lines(t.Context(), search.Context{Width: 3}) {
			storetest.Must(t, err)
			fmt.Fprintln(&all, l.Document, l.Line.Line, l.Left, l.Source, l.Class)
		}
	})
	return all.String()
}

// Version 1 has no counts of a lexicon's words. They are scanned for until the first change stores them.
func TestVersion1GainsItsWordCounts(t *testing.T) {
	db := judou.Open(filepath.Join(t.TempDir(), "old.db"))
	copyFile(t, "testdata/stores/v1.db", db.Path)
	collocates := func(wantCounts bool) (rows []association.Row) {
		storetest.View(t, db.Store, func(snapshot *store.Snapshot) {
			lexicon, err := snapshot.Lexicon("gold")
			storetest.Must(t, err)
			for i := range snapshot.Segments() {
				if table, err := lexicon.WordCounts(i); err != nil || (table != nil) != wantCounts {
					t.Errorf("segment %d has counts: %v, %v", i, table != nil, err)
				}
			}
			result, err := association.Collocates(t.Context(), snapshot,
				association.CollocatesRequest{Pattern: "的", Scoring: association.Scoring{Lexicon: "gold", MinCount: 1}})
			storetest.Must(t, err)
			rows = result.Rows
		})
		return rows
	}
	before := collocates(false)
	storetest.PutLexicon(t, db.Store, "another", map[string]storetest.Word{"河": {}})
	if after := collocates(true); len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("before %v\nafter %v", before, after)
	}
}

// Recall scans the text of a store of version 2, so a command with nothing else to change still makes its witnesses anew.
func TestVersion2GainsItsWitnesses(t *testing.T) {
	for name, command := range map[string]func(*store.Store) error{
		"compact": func(s *store.Store) error {
			_, _, err := ingest.Compact(t.Context(), s)
			return err
		},
		"ingest": func(s *store.Store) error {
			// Its own files would be read again, since the readers have changed.
			exclude := func(o *ingest.Options) { o.Exclude = []string{"*.md"} }
			dir := t.TempDir()
			storetest.WriteFiles(t, dir, map[string]string{"notes.md": "山"})
			summary, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{dir}, Collection: "dev", Options: exclude})
			if summary.Added+summary.Replaced+summary.Removed > 0 {
				t.Errorf("the ingest found a change: %+v", summary)
			}
			return err
		},
	} {
		db := judou.Open(filepath.Join(t.TempDir(), "old.db"))
		copyFile(t, "testdata/stores/v2.db", db.Path)
		check := func(wantWitnesses bool) string {
			storetest.View(t, db.Store, func(snapshot *store.Snapshot) {
				lexicon, err := snapshot.Lexicon("gold")
				storetest.Must(t, err)
				for i := range snapshot.Segments() {
					if table, err := lexicon.Witnesses(i); err != nil || (table != nil) != wantWitnesses {
						t.Errorf("%s: segment %d has witnesses: %v, %v", name, i, table != nil, err)
					}
				}
			})
			return answers(t, db.Store) + commaAnswers(t, db.Store)
		}
		before := check(false)
		storetest.Must(t, command(db.Store))
		if check(true) != before {
			t.Errorf("%s changed the answers", name)
		}
	}
}
