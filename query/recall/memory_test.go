package recall_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"judou/internal/storetest"
	"judou/query/recall"
	"judou/store"
)

func TestMemoryDoesNotGrowWithTheRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	text := ""
	for range 200 {
		text += storetest.Document(r)
	}
	s := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw)
	storetest.PutLexicon(t, s, "words", storetest.Lexicon(r, 200, text))
	req := recall.Request{Growth: 1000}
	for top := range 2001 {
		req.Tops = append(req.Tops, top)
	}
	liveBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		before, rows := liveBytes(), 0
		m, err := recall.Prepare(t.Context(), snapshot, req)
		storetest.Must(t, err)
		for _, err := range m.All(t.Context()) {
			if err != nil {
				t.Fatal(err)
			}
			if rows%1_000_000 == 0 && liveBytes()-before > 20<<20 {
				t.Fatalf("at row %d, %d MB are in use", rows, (liveBytes()-before)>>20)
			}
			rows++
		}
		if rows != 1000*2001*4 || m.Len != rows {
			t.Errorf("got %d rows, of %d announced", rows, m.Len)
		}
	})
}
