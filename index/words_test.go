package index_test

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/storetest"
	"judou/internal/units"
	"judou/internal/wordcount"
)

func firstByte(tag string) uint8 { return tag[0] }

// This is the example of words.go.
func TestATinyTableOfWordsByteByByte(t *testing.T) {
	var b index.WordBuilder
	_, err := b.Begin(build(t, "他 说话\n"))
	storetest.Must(t, err)
	b.Add(index.Mark{Start: 1, End: 2, Tag: b.Tag("PN", index.Predicted)})
	b.Add(index.Mark{Start: 3, End: 5, Tag: b.Tag("VV", index.Predicted)})
	table, err := b.Finish(firstByte)
	storetest.Must(t, err)
	for section, want := range []string{
		"",
		"03000000 00000000 00000000  00000000 00000000 00000000  01000000 02000000 03500000  01000000 04000000 03560000",
		"504e 5656",
		"00000000 06000000",
		"6f" + strings.Repeat("00", 31),
		strings.Repeat("00000000 00000000", 0x56+1) + strings.Repeat("01000000 01000000", 0x74-0x56) + strings.Repeat("02000000 03000000", 0x80-0x74) +
			"d64e f48b dd8b 0000 0000 0000 0000  08 09",
		"0a00000000000000",
		"0800000000000000",
	} {
		got, err := blob.All[byte](table, section)
		if want = strings.ReplaceAll(want, " ", ""); err != nil || hex.EncodeToString(got) != want {
			t.Errorf("section %d is %x, want %s (%v)", section, got, want, err)
		}
	}
}

func TestWordsEqualTheListThatTheyWereBuiltFrom(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var b index.WordBuilder
	for _, tags := range []int{1, 2, 3, 31, 32, 40, 255, 700} {
		line := make([]rune, r.IntN(6000)+3)
		for i := range line {
			line[i] = []rune("山山山山水\x00a")[r.IntN(7)]
		}
		segment := build(t, string(line)+"\n")
		text, err := b.Begin(segment)
		storetest.Must(t, err)
		var want []string // by cell
		var words []index.Mark
		edges := []int{0}
		for start := 1; start < len(text)-1; {
			end := min(len(text)-1, start+1+r.IntN(1<<r.IntN(1+r.IntN(9))))
			name := fmt.Sprint(r.IntN(1 + r.IntN(tags)))
			if start > edges[len(edges)-1] {
				edges, want = append(edges, start), append(want, "")
			}
			edges, want = append(edges, end), append(want, name)
			words = append(words, index.Mark{Start: uint32(start), End: uint32(end), Tag: b.Tag(name, index.Predicted)})
			b.Add(words[len(words)-1])
			start = end + r.IntN(2)*r.IntN(2)*r.IntN(100)
		}
		edges, want = append(edges, len(text)), append(want, "")
		table, err := b.Finish(firstByte)
		storetest.Must(t, err)
		w, err := segment.Words(table)
		storetest.Must(t, err)

		counts := map[string]int{}
		for _, m := range words {
			counts[units.String(text[m.Start:m.End])]++
		}
		listed := map[string]int{}
		list, err := index.WordCounts(table)
		var all wordcount.Vocabulary
		var batch wordcount.Batch
		for p := range wordcount.Partitions {
			batch.Read(list, p)
			all.AddBatch(&batch, 1)
		}
		for id, n := range all.Counts {
			listed[units.String(all.Word(id))] = int(n)
		}
		if err != nil || !maps.Equal(listed, counts) {
			t.Fatalf("%d tags: the counts are %v, want %v (%v)", tags, listed, counts, err)
		}
		for pos := range text {
			rank, isEdge := slices.BinarySearch(edges, pos)
			next, _ := slices.BinarySearch(edges, pos+1)
			if w.Rank(pos) != rank || w.IsEdge(pos) != isEdge || w.NextEdge(pos) != edges[next] || w.PreviousEdge(pos+1) != edges[next-1] {
				t.Fatalf("%d tags: the edges around %d are wrong", tags, pos)
			}
		}
		for _, width := range []int{0, 1, 2, 63, 64, 100} {
			var all, starts []uint32
			for pos := range uint32(len(text)) {
				all = append(all, pos)
				if i := slices.Index(edges, int(pos)); i >= 0 && (width == 0 || edges[i+1] == int(pos)+width) {
					starts = append(starts, pos)
				}
			}
			if got := w.KeepCells(all, width); !slices.Equal(got, starts) {
				t.Fatalf("%d tags: cells of width %d start at %v, want %v", tags, width, got, starts)
			}
		}
		for range 50 {
			from := r.IntN(len(text))
			to := from + r.IntN(len(text)-from+1)
			got, err := w.AppendMarks(nil, from, to)
			storetest.Must(t, err)
			within := slices.DeleteFunc(slices.Clone(words), func(m index.Mark) bool { return int(m.Start) < from || int(m.Start) >= to })
			if !slices.EqualFunc(got, within, func(a, b index.Mark) bool {
				return a.Start == b.Start && a.End == b.End && w.Tags[a.Tag].Name == want[slices.Index(edges, int(b.Start))]
			}) {
				t.Fatalf("%d tags: the words from %d to %d are %v", tags, from, to, got)
			}

			digit := fmt.Sprint(r.IntN(10))[:r.IntN(2)]
			filter, err := w.Filter(func(tag int) bool { return strings.Contains(w.Tags[tag].Name, digit) })
			storetest.Must(t, err)
			var starts []uint32
			cells := make([]uint64, w.Cells()/64+1)
			for cell, name := range want {
				passes := name != "" && strings.Contains(name, digit)
				if filter.Has(cell) != passes {
					t.Fatalf("%d tags: the filter for %q is wrong on %q", tags, digit, name)
				}
				if passes {
					starts = append(starts, uint32(edges[cell]))
					cells[cell/64] |= 1 << (cell % 64)
				}
			}
			if got := w.AppendEdges(nil, cells); w.Cells() != len(want) || !slices.Equal(got, starts) {
				t.Fatalf("%d tags: cells start at %v, want %v", tags, got, starts)
			}
		}
	}
}
