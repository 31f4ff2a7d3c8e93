package recall_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

func TestListsHoldTheWordsThatMeasureCounts(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	text := storetest.Text(r, 2000)
	s := storetest.New(t, map[string]string{"a": text}, storetest.Raw)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 200, text))
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		list := func(req recall.ListRequest) recall.Listing {
			listing, err := recall.List(t.Context(), snapshot, req)
			storetest.Must(t, err)
			return listing
		}
		for _, anyScript := range []bool{false, true} {
			req := recall.Request{Set: si.Set{Top: 3}, AnyScript: anyScript}
			now, err := recall.Measure(t.Context(), snapshot, req)
			storetest.Must(t, err)
			base, err := recall.Measure(t.Context(), snapshot, recall.Request{AnyScript: anyScript})
			storetest.Must(t, err)
			for i, row := range now.Rows {
				was := base.Rows[i]
				for measure, want := range map[string][2]int{
					"recalled": {row.Recalled, was.Recalled}, "cumulative": {row.Cumulative, was.Cumulative}, "one_side": {row.OneSide, was.OneSide},
				} {
					var sizes [len(recall.Lists)]int
					for j, name := range recall.Lists {
						listing := list(recall.ListRequest{Request: req, List: name, Measure: measure, Category: row.Category})
						sizes[j] = len(listing.Words)
						if listing.Sizes[j] != sizes[j] || listing.Count != sizes[j] {
							t.Errorf("%s, %s, %s: %d words are counted as %d and %d", row.Category, measure, name, sizes[j], listing.Sizes[j], listing.Count)
						}
					}
					if sizes[0] != row.Size || sizes[1] != want[0] || sizes[2] != row.Size-want[0] || sizes[3]-sizes[4] != want[0]-want[1] {
						t.Errorf("%s, %s: lists of %v, for %v of %d", row.Category, measure, sizes, want, row.Size)
					}
				}
			}
		}

		req := recall.Request{Set: si.Set{Top: 3}}
		words, _, err := recall.Words(t.Context(), snapshot, req)
		storetest.Must(t, err)
		for _, w := range words {
			found := list(recall.ListRequest{Request: req, List: "all", Find: w.Text, Reason: w.Reason})
			if len(found.Words) == 0 || len([]rune(found.Words[0].Text)) != len([]rune(w.Text)) || found.Reasons[w.Reason] != found.Count {
				t.Fatalf("%v finds %+v", w, found)
			}
			for _, other := range words {
				isListed := slices.ContainsFunc(found.Words, func(c recall.Change) bool { return c.Text == other.Text })
				if other.Reason != w.Reason && isListed || other.Reason == w.Reason && strings.Contains(other.Text, w.Text) && !isListed {
					t.Fatalf("%v finds %v: %v", w, other, isListed)
				}
			}
		}
	})
}
