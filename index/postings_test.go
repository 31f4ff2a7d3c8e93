package index

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"judou/internal/blob"
	"judou/internal/passage"
)

func TestPostingsEqualRoaring(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long, and runs on one goroutine")
	}
	r := rand.New(rand.NewPCG(1, 1))
	text := []rune(strings.Repeat("无", 300_000) + "\n")
	for i := range 40_000 {
		text[r.IntN(100_000)+i%2*200_000] = []rune("的的的的的的的了")[r.IntN(8)]
	}
	text[140_000] = '孤'
	var b Builder
	b.BeginPart(Document{}, 0)
	b.Add(passage.Passage{Text: []byte(string(text))})
	segment, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range "的了孤缺" {
		bitmap := roaring.New()
		for i, have := range text {
			if have == c {
				bitmap.Add(uint32(i + 1))
			}
		}
		postings, _ := segment.Postings(c)
		want := bitmap.ToArray()
		set := make([]uint64, len(text)/64+1)
		if postings.SetBits(set); !slices.Equal(postings.AppendTo(nil), want) || postings.Len() != len(want) {
			t.Fatalf("%c: the positions differ", c)
		}
		for _, step := range []int{2, 300, 50_000} { // by bits, by search, and past whole containers
			offset := r.IntN(9)
			var starts, kept []uint32
			for pos := r.IntN(step); pos < len(text); pos += 1 + r.IntN(step) {
				if starts = append(starts, uint32(pos)); bitmap.ContainsInt(pos + offset) {
					kept = append(kept, uint32(pos))
				}
			}
			if !slices.Equal(postings.keep(starts, offset, new(containerBits)), kept) {
				t.Fatalf("%c: other starts were kept of one in %d", c, step)
			}
		}
		for pos, i := 0, 0; pos <= len(text); pos++ {
			next := uint32(NoPosition)
			if i < len(want) {
				next = want[i]
			}
			if postings.Next(pos) != int(next) || (set[pos/64]>>(pos%64)&1 == 1) != (int(next) == pos) {
				t.Fatalf("%c at %d: the next is %d, and not %d", c, pos, next, postings.Next(pos))
			}
			if previous := postings.previous(pos); postings.Rank(pos) != i || i == 0 && previous != -1 || i > 0 && previous != int(want[i-1]) {
				t.Fatalf("%c at %d: rank %d, and %d before it", c, pos, postings.Rank(pos), previous)
			}
			if int(next) == pos {
				i++
			}
		}
	}
}

func TestWordCountsSurviveLongStepsAndLargeCounts(t *testing.T) {
	counts, want := make([]uint32, 2000), make([]int64, 2000)
	for w, n := range map[int]uint32{0: 1, 255: 255, 256: 256, 1021: 7, 1500: 70_000, 1999: 2} {
		counts[w], want[w] = n, int64(n)
	}
	table, err := blob.Pack(blob.Witnesses, append(make([][]byte, sectionSmallCounts), packCounts(counts)...)...)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]int64, len(want))
	if err := AddWordCounts(got, table); err != nil || !slices.Equal(got, want) {
		t.Errorf("the counts differ: %v", err)
	}
}
