package topk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAKeeperEqualsASort(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		items, limit := r.Perm(r.IntN(60)), r.IntN(70)>>r.IntN(4)
		k := New(len(items), limit, cmp.Compare[int])
		for _, item := range items {
			k.Add(item)
		}
		want := slices.Sorted(slices.Values(items))[:min(len(items), cmp.Or(limit, len(items)))]
		if got := k.Sorted(); !slices.Equal(got, want) || cap(got) != Held(len(items), limit) {
			t.Fatalf("the first %d of %v: got %v, in room for %d", limit, items, got, cap(got))
		}
	}
}
