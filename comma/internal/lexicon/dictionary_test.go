package lexicon

import (
	"math/rand/v2"
	"strings"
	"testing"

	"judou/comma/internal/wire"
)

func TestStoredDictionaryMatchesAMap(t *testing.T) {
	rng, letters := rand.New(rand.NewPCG(1, 2)), Characters("天夫色𠮷")
	word := func() string {
		var b strings.Builder
		for range 1 + rng.IntN(MaxLength) {
			b.WriteString(letters[rng.IntN(len(letters))])
		}
		return b.String()
	}
	var entries []Entry
	known := map[string]bool{}
	for range 200 {
		w := word()
		entries, known[w] = append(entries, Entry{Word: w}), true
	}
	var w wire.Writer
	NewDictionary(entries).Write(&w)
	d := ReadDictionary(&wire.Reader{Data: w.Data})
	for range 5000 {
		if w := word(); (d.Find(w).Weight > 0) != known[w] {
			t.Fatalf("%s: got %v, want known = %v", w, d.Find(w), known[w])
		}
	}
}
