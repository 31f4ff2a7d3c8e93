package recall_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

// The last files settle many words firmly, so the first ones hold those in the local tier.
// The questions then take a mark away, or put it in strings.
func TestImpliedWitnessesAreNotMissed(t *testing.T) {
	storetest.Shrink(t, 450)
	const inWords, added, all = "山水长国", "的了", "山水长国山水长国的了在，。"
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 3))
		random := func(n int, from string) (s string) {
			for letters := []rune(from); n > 0; n-- {
				s += string(letters[r.IntN(len(letters))])
			}
			return s
		}
		words, files := map[string]storetest.Word{}, map[string]string{}
		for range 400 {
			words[random(1+r.IntN(4), inWords)] = storetest.Word{}
		}
		for i := range 40 {
			files[fmt.Sprintf("a%02d.txt", i)] = random(100, all) + "\n"
		}
		for i, word := range slices.Sorted(maps.Keys(words)) {
			if i%2 == 0 {
				files[fmt.Sprintf("z%d.txt", i%5)] += word + "\n"
			}
		}
		s := storetest.New(t, files, storetest.Raw)
		storetest.PutLexicon(t, s, "words", words)
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			for range 80 {
				prefix := []string{"", "", "a", "a0", "a1", "a2"}[r.IntN(6)]
				req := recall.Request{In: []string{"c/" + prefix + "*"}, Set: si.Set{With: random(r.IntN(4), added), Without: []string{"", "", "，", "。"}[r.IntN(4)]}}
				for range r.IntN(2) * 3 {
					req.Strings = append(req.Strings, random(2+r.IntN(2), all))
				}
				var lines [][]rune
				for name, text := range files {
					if strings.HasPrefix(name, prefix) {
						lines = append(lines, reference.Lines(text)...)
					}
				}
				set := reference.Set{Classes: []string{"punct"}, With: req.With, Without: req.Without, Strings: req.Strings}
				pieces, oneSide := set.Split(lines), set.OneSide(lines)
				got, _, err := recall.Words(t.Context(), snapshot, req)
				storetest.Must(t, err)
				for _, w := range got {
					if isPiece := pieces[w.Text] > 0; isPiece != (w.Reason == recall.Piece) || !isPiece && oneSide[w.Text] != (w.Reason == recall.OneSide) {
						t.Fatalf("seed %d, %+v: %+v", seed, req, w)
					}
				}
			}
		})
	}
}
