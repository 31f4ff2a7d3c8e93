package split_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/storetest"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

func TestAPassageJoinsIntoTheSplitOfEveryLowerN(t *testing.T) {
	const reach = 8
	r := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{"empty": "", "one-line": "中" + storetest.Text(r, 3*split.PassageChars)}
	for i := range 12 {
		files[fmt.Sprint(i)] = storetest.Document(r)
	}
	files["long"] = strings.Repeat(files["0"]+"\n"+files["1"]+"\n", 20)
	storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
		for seed := range uint64(60) {
			set := []si.Set{{}, {Strings: []string{"中国", "的了"}}, {Classes: []string{"digit"}, With: "𠮷", Without: "的"}}[seed%3]
			set.Top = reach
			passage, err := split.SamplePassage(t.Context(), snapshot, split.PassageRequest{Set: set, Seed: seed})
			storetest.Must(t, err)
			for set.Top = range reach + 1 {
				var got, all []string
				for _, p := range passage.Pieces {
					if p.CutFrom > uint32(set.Top) {
						got[len(got)-1] += p.Text
					} else {
						got = append(got, p.Text)
					}
				}
				for line, err := range split.Text(t.Context(), snapshot, set, nil) {
					if storetest.Must(t, err); line.Document == passage.Document {
						all = append(all, strings.FieldsFunc(line.Text, func(r rune) bool { return r == ' ' })...)
					}
				}
				if len(got) == 0 || !strings.Contains("\n"+strings.Join(all, "\n")+"\n", "\n"+strings.Join(got, "\n")+"\n") {
					t.Fatalf("seed %d, %+v: %q is no run of the pieces of %s: %q", seed, set, got, passage.Document, all)
				}
			}
		}
	})
}

func TestAPassageSaysWhereItsPiecesAreAndWhenTheyAreSIs(t *testing.T) {
	storetest.View(t, storetest.New(t, map[string]string{"a": "\n山的水，１２\n\n中国"}, storetest.Raw), func(snapshot *store.Snapshot) {
		passage, err := split.SamplePassage(t.Context(), snapshot, split.PassageRequest{Set: si.Set{Top: 1, Strings: []string{"中国"}}})
		storetest.Must(t, err)
		want := []split.GradedPiece{
			{Text: "山", Line: 2, CutFrom: 0, SIFrom: si.Never}, {Text: "的", Line: 2, CutFrom: 1, SIFrom: 1},
			{Text: "水", Line: 2, CutFrom: 1, SIFrom: si.Never}, {Text: "，", Line: 2, CutFrom: 0, SIFrom: 0},
			{Text: "１２", Line: 2, CutFrom: 0, SIFrom: 0}, {Text: "中国", Line: 4, CutFrom: 0, SIFrom: 0},
		}
		if !slices.Equal(passage.Pieces, want) {
			t.Errorf("got %v, want %v", passage.Pieces, want)
		}
	})
}
