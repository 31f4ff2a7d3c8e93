package words_test

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"judou/ingest"
	"judou/internal/realdata"
	"judou/internal/storetest"
	"judou/query/iws"
	"judou/query/words"
	"judou/store"
)

// TestPeoplesDaily gives the figures of docs/words.md; run it with -v to see them.
// The search reads no token of the gold text, and uses the built-in evidence.
func TestPeoplesDaily(t *testing.T) {
	const top = 10_000
	s := &store.Store{Path: filepath.Join(t.TempDir(), "pku.db")}
	_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{realdata.Path(t, "pku/199801.txt")}})
	storetest.Must(t, err)
	all := find(t, s, words.Request{Evidence: iws.Builtin, OnlyHan: true, MinScore: -1})
	listed := find(t, s, words.Request{Evidence: iws.Builtin, OnlyHan: true}).Words

	// The baseline is cohesion × entropy, times a prior for each further character.
	baseline := func(prior float64) []words.Word {
		score := func(w words.Word) float64 {
			return float64(w.Cohesion*min(w.LeftEntropy, w.RightEntropy)) * math.Pow(prior, float64(utf8.RuneCountInString(w.Text)))
		}
		return slices.SortedStableFunc(slices.Values(all.Words), func(a, b words.Word) int { return cmp.Compare(score(b), score(a)) })[:top]
	}
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		gold, err := ingest.DeriveFromStore(t.Context(), snapshot, nil)
		storetest.Must(t, err)
		grade := func(name string, list []words.Word) []words.Grade {
			graded := *all
			graded.Words = list
			grades, err := graded.Grade(snapshot, gold)
			storetest.Must(t, err)
			for _, g := range grades[:4] {
				t.Logf("%s, length %d: %d found, precision %.3f, recall %.3f of %d", name, g.Length, g.Found, g.Precision(), g.Recall(), g.Gold)
			}
			return grades
		}
		grade("no prior", baseline(1))
		grade("the whole list", listed)
		ours := grade("judou", listed[:top])
		if ours[0].Precision() < 0.87 {
			t.Errorf("precision is %.3f", ours[0].Precision())
		}
		for _, prior := range []float64{0.65, 0.5} {
			for i, other := range grade(fmt.Sprint("prior ", prior), baseline(prior))[:4] {
				if ours[i].Precision() <= other.Precision() || ours[i].Recall() <= other.Recall() {
					t.Errorf("%+v does not beat the baseline's %+v", ours[i], other)
				}
			}
		}
	})
}
