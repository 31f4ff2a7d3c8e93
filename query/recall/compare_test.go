package recall_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

func TestCompareEqualsTheDifferenceOfTwoSplits(t *testing.T) {
	storetest.Shrink(t, 160)
	changed := 0
	for seed := range uint64(15) {
		r := rand.New(rand.NewPCG(seed, 2))
		text := "一"
		for range 20 {
			text += storetest.Document(r)
		}
		words, evidence, lines := storetest.Lexicon(r, 400, text), map[string]int64{}, reference.Lines(text)
		for word, entry := range words {
			evidence[word] = max(1, entry.Freq)
		}
		known := slices.Sorted(maps.Keys(words))
		_, iiws := reference.Rank(lines, evidence, 2)
		random := func() (recall.Request, map[string]int64) {
			set := si.Set{Top: r.IntN(8), With: storetest.Text(r, r.IntN(3)), Without: storetest.Text(r, r.IntN(3)), Ranking: iws.Options{Evidence: "words"}}
			if word := known[r.IntN(len(known))]; r.IntN(2) == 0 && !strings.ContainsAny(word, " \u3000") {
				set.Strings = []string{word}
			}
			return recall.Request{Set: set}, reference.Set{
				Classes: []string{"punct", "digit", "latin"}, Strings: set.Strings,
				With: char.FoldString(set.With) + string(iiws[:min(set.Top, len(iiws))]), Without: char.FoldString(set.Without),
			}.Split(lines)
		}
		s := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw)
		storetest.PutLexicon(t, s, "words", words)
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			for _, limit := range []int{0, 1, 2, 5, 1000} {
				// side gives what a request should measure, and the words that only the other recalls.
				side := func(req recall.Request, own, other map[string]int64) (recall.Result, recall.Changes) {
					result, err := recall.Measure(t.Context(), snapshot, req)
					storetest.Must(t, err)
					listed, _, err := recall.Words(t.Context(), snapshot, req)
					storetest.Must(t, err)
					missed := []recall.Change{}
					for _, w := range listed {
						if own[w.Text] == 0 && other[w.Text] > 0 {
							missed = append(missed, recall.Change{Word: w, Freq: words[w.Text].Freq})
						}
					}
					slices.SortStableFunc(missed, func(a, b recall.Change) int {
						return cmp.Or(int(b.Freq-a.Freq), len(utf16.Encode([]rune(a.Text)))-len(utf16.Encode([]rune(b.Text))))
					})
					return result, recall.Changes{Count: len(missed), Words: missed[:min(len(missed), cmp.Or(limit, len(missed)))]}
				}
				before, piecesBefore := random()
				after, piecesAfter := random()
				var want recall.Comparison
				want.Before, want.Won = side(before, piecesBefore, piecesAfter)
				want.After, want.Lost = side(after, piecesAfter, piecesBefore)
				got, err := recall.Compare(t.Context(), snapshot, before, after, limit)
				storetest.Must(t, err)
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, %+v to %+v:\n got %+v\nwant %+v", seed, before, after, got, want)
				}
				changed += min(got.Won.Count, got.Lost.Count)
			}
		})
	}
	if changed < 100 {
		t.Errorf("only %d words changed both ways", changed)
	}
}

func TestCompareRefusesWhatIsNotTwoSplitsOfOneLexicon(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "山的水\n"}, storetest.Raw)
	storetest.PutLexicon(t, s, "a", map[string]storetest.Word{"山": {}})
	storetest.PutLexicon(t, s, "b", map[string]storetest.Word{"水": {}})
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for _, after := range []recall.Request{{Lexicon: "b"}, {Tops: []int{1, 2}}, {Per: "doc"}, {Growth: 2}} {
			if _, err := recall.Compare(t.Context(), snapshot, recall.Request{Lexicon: "a"}, after, 0); !message.IsBadRequest(err) {
				t.Errorf("%+v: %v", after, err)
			}
		}
	})
}
