package recall_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/index"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

func TestAnyScriptEqualsASplitOfBothScripts(t *testing.T) {
	storetest.Shrink(t, 200)
	simplify := strings.NewReplacer("為", "为", "國", "国", "發", "发", "髮", "发", "㑮", "𫝈")
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		letters, text := []rune("的了为為国國发發髮㑮𫝈山，，"), ""
		random := func(n int) (s string) {
			for range n {
				s += string(letters[r.IntN(len(letters))])
			}
			return s
		}
		words := map[string]storetest.Word{}
		for range 40 {
			text += random(r.IntN(20)) + "\n"
			words[random(1+r.IntN(3))] = storetest.Word{}
		}
		s, lines := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw), reference.Lines(text)
		storetest.PutLexicon(t, s, "words", words)
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			result, err := recall.Measure(t.Context(), snapshot, recall.Request{Tops: []int{0, 1, 2, 3, 4, 5, 6}, AnyScript: true})
			storetest.Must(t, err)
			whole, _ := scope.New(snapshot, nil)
			var unstored index.LexiconBuilder
			for word := range words {
				unstored.Add(word, 0)
			}
			lexicon, err := unstored.Finish()
			storetest.Must(t, err)
			scanned, err := recall.MeasureIn(t.Context(), whole, &store.Lexicon{Lexicon: lexicon}, recall.Request{Tops: []int{0, 1, 2, 3, 4, 5, 6}, AnyScript: true})
			if err != nil || !slices.Equal(scanned.Rows, result.Rows) {
				t.Fatalf("seed %d: a lexicon that is not stored gives %v, %v", seed, scanned.Rows, err)
			}
			ranking, err := iws.IIWs(t.Context(), whole, iws.Options{})
			storetest.Must(t, err)
			set, ever := reference.Set{Classes: []string{"punct"}}, map[string]bool{}
			for top, row := range result.Rows {
				if top > 0 {
					set.With += string(ranking.Rows[top-1].Char)
				}
				pieces, sides := map[string]bool{}, map[string]bool{}
				for piece := range set.Split(lines) {
					pieces[simplify.Replace(piece)], ever[simplify.Replace(piece)] = true, true
				}
				for side := range set.OneSide(lines) {
					sides[simplify.Replace(side)] = true
				}
				among := func(found map[string]bool) (n int) {
					for word := range words {
						if found[simplify.Replace(word)] {
							n++
						}
					}
					return n
				}
				if want := [...]int{len(words), among(pieces), among(ever), among(sides)}; [...]int{row.Size, row.Recalled, row.Cumulative, row.OneSide} != want {
					t.Fatalf("seed %d: got %+v, want %v", seed, row, want)
				}
				listed, _, err := recall.Words(t.Context(), snapshot, recall.Request{Set: si.Set{Top: top}, AnyScript: true})
				storetest.Must(t, err)
				for _, w := range listed {
					if (w.Reason == recall.Piece) != pieces[simplify.Replace(w.Text)] {
						t.Fatalf("seed %d, top %d: %+v", seed, top, w)
					}
				}
			}
		})
	}
}
