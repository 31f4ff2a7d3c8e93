package association

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/storetest"
	"judou/store"
)

func TestCollocatesInSeveralPassesEqualThoseInOne(t *testing.T) {
	storetest.Shrink(t, 200)
	random, files := rand.New(rand.NewPCG(3, 1)), map[string]string{}
	for line := range 600 {
		name := fmt.Sprint(line/10, ".txt")
		for range 6 {
			files[name] += strings.Repeat(string(rune('一'+random.IntN(90))), 1+random.IntN(2)) + "/n  "
		}
		files[name] += "的/u  。/w\n"
	}
	s := storetest.New(t, files, nil)
	usual := wordsAtOnce
	defer func() { wordsAtOnce = usual }()
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		var want []Row
		for _, wordsAtOnce = range []int{usual, 150, 0} { // the last is too few for any number of passes
			got, err := Collocates(t.Context(), snapshot, CollocatesRequest{Pattern: "<的>", Scoring: Scoring{Unit: "word"}})
			storetest.Must(t, err)
			if wordsAtOnce == usual {
				want = got.Rows
			}
			if len(want) < 100 || !slices.Equal(got.Rows, want) {
				t.Errorf("with %d words at once: %d rows, which differ from the %d of one pass", wordsAtOnce, len(got.Rows), len(want))
			}
		}
	})
}
