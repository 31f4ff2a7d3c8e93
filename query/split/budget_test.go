package split

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/scope"
	"judou/query/si"
	"judou/store"
)

// A budget far below LeastMemory spills chunks and results, and halves the tables.
func TestTinyBudgetsGiveTheSamePieces(t *testing.T) {
	storetest.Shrink(t, 5000)
	r := rand.New(rand.NewPCG(1, 1))
	long := strings.Repeat("山水", 40_000) // longer than a chunk, and than a unit can count; the last line just fits one
	files := map[string]string{"long.txt": long + "，" + long + "。" + long + "人\n" + long[:3*(4<<10-17)] + "\n"}
	for i := range 600 {
		files[fmt.Sprint(i, ".txt")] = "一" + storetest.Document(r)
	}
	var texts []string
	for _, text := range files {
		texts = append(texts, text)
	}
	want := reference.Set{Classes: []string{"punct", "digit", "latin"}}.Split(reference.Lines(texts...))

	storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
		s, err := scope.New(snapshot, nil)
		storetest.Must(t, err)
		cutter, err := si.New(t.Context(), s, si.Set{})
		storetest.Must(t, err)
		for _, memory := range []int64{100 << 10, 1 << 20, DefaultMemory} {
			result, err := count(t.Context(), s, cutter, Request{Memory: memory})
			storetest.Must(t, err)
			got, last := map[string]int64{}, Piece{Count: 1 << 62}
			for piece, err := range result.All {
				storetest.Must(t, err)
				if piece.Count > last.Count || piece.Count == last.Count && piece.Text <= last.Text {
					t.Fatalf("memory %d: %.20q follows %.20q", memory, piece.Text, last.Text)
				}
				got[piece.Text], last = piece.Count, piece
			}
			if spilled := result.counter.Spilled(); spilled != (memory < DefaultMemory) || !maps.Equal(got, want) {
				t.Errorf("memory %d: %d pieces, want %d; spilled: %t", memory, len(got), len(want), spilled)
			}
			result.Close()
		}
	})
}
