package wordcount

import (
	"math/rand/v2"
	"testing"

	"judou/internal/units"
)

func TestCountsEqualAMap(t *testing.T) {
	r, text := rand.New(rand.NewPCG(1, 1)), make([]uint16, 5000)
	for i := range text {
		text[i] = 0x4E00 + uint16(r.IntN(9))
	}
	var v, more Vocabulary
	want := map[string]int64{}
	for i := range text {
		for n := 1; n <= min(7, len(text)-i); n++ {
			[]*Vocabulary{&v, &more}[r.IntN(2)].Add(text[i:i+n], 1)
			want[units.String(text[i:i+n])]++
		}
	}
	v.Merge(&more)
	for word, count := range want {
		if got := v.CountOf(units.Fold(word)); got != count {
			t.Fatalf("%s: got %d, want %d", word, got, count)
		}
	}
	if v.Len() != len(want) || v.CountOf(units.Fold("无")) != 0 {
		t.Errorf("it has %d words, want %d", v.Len(), len(want))
	}
}
