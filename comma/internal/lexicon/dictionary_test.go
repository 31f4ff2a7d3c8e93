package lexicon

import (
	"math/rand/v2"
	"strings"
	"testing"

	"judou/internal/modelfile"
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
	format := modelfile.Format[*Dictionary]{Encode: (*Dictionary).Write, Decode: ReadDictionary}
	d, err := format.FromBody(format.Body(NewDictionary(entries)))
	if err != nil {
		t.Fatal(err)
	}
	for range 5000 {
		if w := word(); (d.Words[d.Find([]rune(w)...)] == w) != known[w] {
			t.Fatalf("%s: got %v, want known = %v", w, d.Find([]rune(w)...), known[w])
		}
	}
}
