package recall_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/index"
	"judou/ingest"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

// Collections come and go under a lexicon, so tables lose the segments that they rely on, and later text brings new spellings.
func TestRecallFollowsChangesToTheText(t *testing.T) {
	storetest.Shrink(t, 120)
	letters := []rune("的了山水长为為国國发發髮㑮𫝈，，、。1 \u3000")
	standard := strings.NewReplacer("為", "为", "國", "国", "發", "发", "髮", "发", "㑮", "𫝈", "\u3000", " ")
	for seed := range uint64(6) {
		r := rand.New(rand.NewPCG(seed, 2))
		random := func(n int) (s string) {
			for range n {
				s += string(letters[r.IntN(len(letters))])
			}
			return s
		}
		words := map[string]storetest.Word{}
		for range 150 {
			words["山"[:3*r.IntN(2)]+strings.TrimSpace(random(r.IntN(3))+string(letters[r.IntN(14)]))] = storetest.Word{}
		}
		texts, dir := map[string][]string{"c": {"山\n"}}, t.TempDir()
		s := storetest.New(t, map[string]string{"a.txt": "山\n"}, storetest.Raw)
		storetest.PutLexicon(t, s, "words", words)
		for _, collection := range []string{"d", "e", "f", "d", "e"} {
			var err error
			if texts[collection] != nil {
				delete(texts, collection)
				_, err = ingest.Remove(t.Context(), s, []string{collection})
			} else {
				for i := range 5 + r.IntN(30) {
					texts[collection] = append(texts[collection], "水"+random(r.IntN(90))+"\n")
					storetest.WriteFiles(t, dir, map[string]string{fmt.Sprint(collection, "/", i, ".txt"): texts[collection][i]})
				}
				_, err = ingest.Files(t.Context(), s, ingest.Request{Paths: []string{filepath.Join(dir, collection)}, Options: storetest.Raw})
			}
			storetest.Must(t, err)
			_, err = ingest.Verify(t.Context(), s)
			storetest.Must(t, err)
			storetest.View(t, s, func(snapshot *store.Snapshot) {
				checkSkippedWordsAreSettled(t, snapshot)
				checkSummaryIsNearlyWhole(t, snapshot)
				for _, in := range append(slices.Sorted(maps.Keys(texts)), "") {
					req := recall.Request{Set: si.Set{With: random(1), Without: random(r.IntN(3))}, AnyScript: r.IntN(2) == 0}
					if r.IntN(2) == 0 {
						req.Strings = []string{strings.Join(strings.Fields("山"+random(2)), "")}
					}
					selected := slices.Concat(slices.Collect(maps.Values(texts))...)
					if in != "" {
						req.In, selected = []string{in}, texts[in]
					}
					spell := strings.Clone
					if req.AnyScript {
						spell = standard.Replace
					}
					lines, pieces := reference.Lines(selected...), map[string]bool{}
					set := reference.Set{Classes: []string{"punct", "digit"}, With: req.With, Without: req.Without, Strings: req.Strings}
					for piece := range set.Split(lines) {
						pieces[spell(piece)] = true
					}
					text := spell(strings.Join(selected, ""))
					got, _, err := recall.Words(t.Context(), snapshot, req)
					storetest.Must(t, err)
					for _, w := range got {
						if (w.Reason == recall.Piece) != pieces[spell(w.Text)] || (w.Reason == recall.Absent) == strings.Contains(text, spell(w.Text)) {
							t.Fatalf("seed %d, %+v: %+v", seed, req, w)
						}
					}
				}
			})
		}
	}
}

// Were one not, the answers would still be right, but every plain question would read text.
func checkSkippedWordsAreSettled(t *testing.T, snapshot *store.Snapshot) {
	lexicon, err := snapshot.Lexicon("words")
	storetest.Must(t, err)
	all, unsettled, skipped := index.AllWords(lexicon.Lexicon), index.AllWords(lexicon.Lexicon), index.NewWordSet(lexicon.Lexicon)
	for i := range snapshot.Segments() {
		table, err := lexicon.Witnesses(i)
		storetest.Must(t, err)
		storetest.Must(t, table.Each(index.Settling, all, func(x index.Witness) { unsettled.Remove(int(x.Word)) }))
		words, err := table.Skipped()
		storetest.Must(t, err)
		skipped.AddAll(words)
	}
	if unsettled.Meets(skipped) {
		t.Fatal("a table skips a word that no segment settles")
	}
}

// Likewise, a summary that is missing or stale would only cost time.
func checkSummaryIsNearlyWhole(t *testing.T, snapshot *store.Snapshot) {
	lexicon, err := snapshot.Lexicon("words")
	storetest.Must(t, err)
	_, summarized, err := lexicon.Summary()
	storetest.Must(t, err)
	if all := len(snapshot.Segments()); all >= 8 && len(summarized) < all/2 {
		t.Fatalf("the summary has %d of %d segments", len(summarized), all)
	}
}
