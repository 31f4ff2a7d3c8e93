package query_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"judou/index"
	"judou/ingest"
	"judou/internal/realdata"
	"judou/internal/storetest"
	"judou/query"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

// TestPeoplesDaily checks figures that were worked out independently of this code.
func TestPeoplesDaily(t *testing.T) {
	ctx, s := t.Context(), &store.Store{Path: filepath.Join(t.TempDir(), "pku.db")}
	_, err := ingest.Files(ctx, s, ingest.Request{Paths: []string{realdata.Path(t, "pku/199801.txt")}})
	storetest.Must(t, err)
	storetest.Must(t, ingest.PutLexicon(ctx, s, "pku", func(snapshot *store.Snapshot) (*index.Lexicon, error) {
		return ingest.DeriveFromStore(ctx, snapshot, nil)
	}))
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		stats, err := query.StatsOf(snapshot, nil)
		storetest.Must(t, err)
		if stats.Chars != 1_841_657 || stats.Tokens != 1_121_447 {
			t.Errorf("%+v", stats)
		}
		for power, want := range map[int]string{1: "0.0301", 2: "0.000916"} {
			ranks, err := iws.Rank(ctx, snapshot, iws.Request{Options: iws.Options{Power: power}, OnlyIIW: true})
			storetest.Must(t, err)
			if got := fmt.Sprintf("%c %.6f %.3g", ranks.Rows[0].Char, ranks.Rows[0].IWP, ranks.Rows[0].IWS); got != "的 0.986869 "+want {
				t.Errorf("power %d: %s", power, got)
			}
			var ten []rune
			for _, row := range ranks.Rows[:10] {
				ten = append(ten, row.Char)
			}
			if power == 2 && string(ten) != "的在了和一是有中为不" {
				t.Errorf("the top ten are %s", string(ten))
			}
		}

		for _, want := range []struct {
			set        si.Set
			distinct   int64 // 0 where no figure is known
			recalled   []int
			cumulative int
		}{
			{si.Set{Classes: []string{"punct"}}, 0, []int{12182, 4199, 508, 465}, 0},
			{si.Set{}, 149113, []int{13675, 4235, 550, 564}, 13675},
			{si.Set{Top: 1}, 173772, []int{19332, 4460, 808, 813}, 19344},
			{si.Set{Top: 10}, 187816, []int{24528, 4776, 1104, 1058}, 25911},
			{si.Set{Top: 100}, 138142, []int{26648, 4349, 1289, 663}, 36198},
			{si.Set{Top: 500}, 40759, []int{13003, 1382, 425, 4}, 0},
		} {
			measured, err := recall.Measure(ctx, snapshot, recall.Request{Set: want.set})
			storetest.Must(t, err)
			var sizes, recalled []int
			for _, row := range measured.Rows {
				sizes, recalled = append(sizes, row.Size), append(recalled, row.Recalled)
			}
			if !slices.Equal(sizes, []int{62269, 8834, 3717, 4468}) || !slices.Equal(recalled, want.recalled) ||
				want.cumulative > 0 && measured.Rows[0].Cumulative != want.cumulative {
				t.Errorf("%+v: %+v", want.set, measured.Rows)
			}
			pieces, err := split.Count(ctx, snapshot, split.Request{Set: want.set})
			storetest.Must(t, err)
			if pieces.Close(); want.distinct > 0 && pieces.Distinct != want.distinct {
				t.Errorf("%+v: %d distinct pieces, want %d", want.set, pieces.Distinct, want.distinct)
			}
		}
	})
}
