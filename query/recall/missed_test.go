package recall_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

func TestMissedIsTheWordsThatAreNoPiecesCommonestFirst(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	text := storetest.Text(r, 2000)
	s := storetest.New(t, map[string]string{"a": text}, storetest.Raw)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 200, text))
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		req := recall.Request{Set: si.Set{Top: 3}}
		words, _, err := recall.Words(t.Context(), snapshot, req)
		storetest.Must(t, err)
		words = slices.DeleteFunc(words, func(w recall.Word) bool { return w.Reason == recall.Piece })
		missed, err := recall.Missed(t.Context(), snapshot, req, 0)
		storetest.Must(t, err)
		if missed.Count != len(words) || len(missed.Words) != len(words) || len(words) == 0 {
			t.Fatalf("%d missed and %d listed, want %d", missed.Count, len(missed.Words), len(words))
		}
		for _, w := range words {
			if !slices.ContainsFunc(missed.Words, func(c recall.Change) bool { return c.Text == w.Text && c.Reason == w.Reason }) {
				t.Errorf("%v is not listed", w)
			}
		}
		if !slices.IsSortedFunc(missed.Words, func(a, b recall.Change) int { return cmp.Compare(b.Freq, a.Freq) }) {
			t.Error("the commonest are not first")
		}
	})
}
