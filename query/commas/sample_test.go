package commas

import (
	"math/rand/v2"
	"testing"
)

func TestADrawGivesEveryCommaTheSameChance(t *testing.T) {
	const rounds, wanted = 10_000, 3
	var taken [10]int
	random, total := rand.New(rand.NewPCG(1, 0)), 0
	for range rounds {
		d := sampler{random, wanted, int64(len(taken))}
		for i := range taken {
			if d.takes() {
				taken[i]++
				total++
			}
		}
	}
	for i, n := range taken {
		if n < 2800 || n > 3200 || total != rounds*wanted {
			t.Errorf("comma %d was taken %d times, of %d in all", i, n, total)
		}
	}
}
