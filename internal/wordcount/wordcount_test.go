package wordcount

import (
	"maps"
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

func countsOf(v *Vocabulary) map[string]int64 {
	counts := map[string]int64{}
	for id, n := range v.Counts {
		counts[units.String(v.Word(id))] += n
	}
	return counts
}

func TestBatchesListsAndIndexesEqualAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var b Batch
	for round := range 200 {
		text, from := make([]uint16, 1+r.IntN(900)), r.IntN(200)
		for i := range text {
			text[i] = []uint16{'山', '山', '水', '山' + Partitions, '。', 0xFFFD, 'a', ' ', 0}[r.IntN(9)]
		}
		edges, want := make([]uint64, (from+len(text))/64+2), map[string]int64{}
		for i := range edges {
			edges[i] = r.Uint64() | r.Uint64()&uint64(round%2*-1)
		}
		edges[from/64] |= 1 << (from % 64)
		edges[(from+len(text))/64] |= 1 << ((from + len(text)) % 64)
		for start, end := 0, 1; start < len(text); end++ {
			if edges[(from+end)/64]>>((from+end)%64)&1 != 0 {
				if text[start] > ' ' {
					want[units.String(text[start:end])] += 1000
				}
				start = end
			}
		}
		var cut, read Vocabulary
		b.Cut(text, edges, from)
		cut.AddBatch(&b, 1000) // so that some counts pass what a unit holds
		var sought Vocabulary
		for id := range cut.Len() / 2 {
			sought.Add(cut.Word(2*id), 0)
		}
		index, counts, list := NewIndex(&sought), make([]int64, sought.Len()+1), OpenList(cut.Pack(round%3 == 0))
		index.Tally(&b, -1000, counts)
		for p := range Partitions {
			b.Read(list, p)
			read.AddBatch(&b, 1)
			index.Tally(&b, 2, counts)
		}
		if !maps.Equal(countsOf(&cut), want) || !maps.Equal(countsOf(&read), want) || read.Len() != len(want) {
			t.Fatalf("cut %v and read %v, want %v", countsOf(&cut), countsOf(&read), want)
		}
		for id, count := range counts[1:] {
			if word := units.String(sought.Word(id)); count != want[word] {
				t.Fatalf("%q: the index counts %d, want %d", word, count, want[word])
			}
		}
	}
}
