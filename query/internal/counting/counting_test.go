package counting

import (
	"maps"
	"math/rand/v2"
	"testing"

	"judou/index"
	"judou/internal/units"
)

func TestCountsEqualAMapWhateverTheBudget(t *testing.T) {
	letters := []rune("a一丁七万丈三上𠮷")
	var starts index.Counts
	for _, r := range letters {
		starts = append(starts, index.Count{Char: r, N: 1})
	}
	for _, memory := range []int64{100 << 10, 1 << 30} {
		r, want := rand.New(rand.NewPCG(1, 1)), map[string]int64{}
		c := New(Options{Starts: starts, Size: 1 << 12, Workers: 2, Memory: memory})
		for i := range 30_000 {
			piece := make([]rune, 1+r.IntN(5))
			for j := range piece {
				piece[j] = letters[r.IntN(len(letters))]
			}
			want[string(piece)]++
			c.Writers[i%2].Add(units.Fold(string(piece)))
		}
		got := map[string]int64{}
		err := c.Count(t.Context())
		if err == nil {
			err = c.Each(func(text string, count int64) bool { got[text] += count; return true })
		}
		if err != nil || !maps.Equal(got, want) || c.Distinct != int64(len(want)) || c.Spilled() != (memory < 1<<30) {
			t.Errorf("memory %d: %d pieces, want %d; spilled: %t; %v", memory, len(got), len(want), c.Spilled(), err)
		}
		c.Close()
	}
}
