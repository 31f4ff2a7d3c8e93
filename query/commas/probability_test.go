package commas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/commas"
	"judou/query/search"
	"judou/store"
)

func TestStoredProbabilitiesAreTheClassifiers(t *testing.T) {
	storetest.Shrink(t, 200)
	r, w := rand.New(rand.NewPCG(1, 9)), newWorld(t)
	files, all := map[string]string{}, ""
	for _, name := range []string{"a.txt", "b.txt", "c.txt", "d.txt"} {
		for range 60 {
			files[name] += pick(r, "天黑了，", "昨天，", "他打开门，", "如果下雨，", "我们走了。\n")
		}
		files[name] += "好。\n"
		all += files[name]
	}
	w.put(t, files)
	classifier := models.Classifier(rawtext.Fast)
	_, err := ingest.Annotate(t.Context(), w.Store, ingest.AnnotateRequest{Model: classifier})
	must(t, err)
	w.remove(t, "a.txt") // so that the rest moves
	_, _, err = w.Compact(t.Context())
	must(t, err)
	_, err = ingest.Verify(t.Context(), w.Store)
	must(t, err)
	plain, err := classifier.Commas(t.Context(), strings.TrimPrefix(all, files["a.txt"]))
	must(t, err)
	for _, least := range []float64{0, 0.55, 0.8, 1} {
		want := slices.DeleteFunc(slices.Clone(plain), func(c rawtext.Comma) bool { return c.Probability < least })
		storetest.View(t, w.Store, func(snapshot *store.Snapshot) {
			found, err := commas.Find(t.Context(), snapshot, commas.Request{MinProbability: least})
			must(t, err)
			var got []commas.Line
			for line, err := range found.Lines(t.Context(), search.Context{}) {
				must(t, err)
				got = append(got, line)
			}
			if !slices.EqualFunc(got, want, func(l commas.Line, c rawtext.Comma) bool {
				return l.Class == c.Class && math.Abs(l.Probability-c.Probability) <= 1e-4
			}) {
				t.Errorf("at least %v: got %d commas, want %d with the same classes and probabilities", least, len(got), len(want))
			}
		})
	}

	w.annotate(t, "m")
	storetest.View(t, w.Store, func(snapshot *store.Snapshot) {
		if _, err := commas.Find(t.Context(), snapshot, commas.Request{MinProbability: 0.5}); err == nil || !strings.Contains(err.Error(), "stored no probabilities") {
			t.Errorf("a model with no probabilities: got %v", err)
		}
	})
}
