package search_test

import (
	"runtime"
	"strings"
	"testing"

	"judou/internal/storetest"
	"judou/query/search"
	"judou/store"
)

func TestMemoryGrowsWithNeitherCharactersNorBranches(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs with -short, adds to the memory")
	}
	var dictionary strings.Builder
	for i := range rune(20_000) {
		dictionary.WriteString(string(0x4E00+i) + string(0x20000+i/4))
	}
	s := storetest.New(t, map[string]string{"a.txt": dictionary.String() + "\n把书给我\n"}, storetest.Raw)
	for pattern, want := range map[string]int64{"把$10给": 1, "@A@A@B@B": 0, "[一-仿]给": 1, strings.Repeat(".|", 150) + ".": 40_004} {
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			counts, err := search.Count(t.Context(), snapshot, search.CountRequest{Patterns: []string{pattern}})
			runtime.ReadMemStats(&after)
			storetest.Must(t, err)
			if used := after.TotalAlloc - before.TotalAlloc; counts.Rows[0].Count != want || used > 40<<20 {
				t.Errorf("%.20s: %d hits, in %d MB", pattern, counts.Rows[0].Count, used>>20)
			}
		})
	}
}
