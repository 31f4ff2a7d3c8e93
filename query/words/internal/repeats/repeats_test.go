package repeats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judou/internal/char"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/internal/units"
	"judou/query/scope"
	"judou/store"
)

// tokens cuts a line into characters, and runs of letters and digits.
func tokens(line []rune) (cut []string) {
	for i, r := range line {
		if i > 0 && char.ClassOf(r) >= char.Digit && char.ClassOf(line[i-1]) >= char.Digit {
			cut[len(cut)-1] += string(r)
		} else {
			cut = append(cut, string(r))
		}
	}
	return cut
}

func has(token string, class char.Class) bool {
	return strings.ContainsFunc(token, func(r rune) bool { return char.ClassOf(r) == class })
}

var restOfNumber = regexp.MustCompile(`\p{Nd}([.．]\p{Nd}|,\p{Nd}{3}(\P{Nd}|$))`)

// contexts returns the neighbours of every occurrence of every string, with "" for an edge.
func contexts(texts []string, minCount int) map[string][][2]string {
	var lines [][]string
	touching := map[string]int{}
	for _, line := range reference.Lines(texts...) {
		cut := slices.Concat([]string{""}, tokens(line), []string{""})
		for i := len(cut) - 1; i >= 3; i-- {
			if restOfNumber.MatchString(cut[i-2] + cut[i-1] + cut[i]) {
				cut[i] = ""
			}
		}
		for i, token := range cut {
			if has(token, char.Latin) && len(units.Fold(token)) < MaxLength && has(cut[i-1]+cut[i+1], char.Other) {
				touching[token]++
			}
		}
		lines = append(lines, cut)
	}
	all := map[string][][2]string{}
	for _, cut := range lines {
		for i, token := range cut {
			if !has(token, char.Other) && touching[token] < minCount {
				cut[i] = ""
			}
		}
		for i := range cut {
			for end := i + 1; cut[end-1] != "" && end-i <= MaxLength; end++ {
				if end-i >= 2 {
					word := strings.Join(cut[i:end], "")
					all[word] = append(all[word], [2]string{cut[i-1], cut[end]})
				}
			}
		}
	}
	return all
}

// entropy returns that of one side, and whether the side is always the same symbol.
func entropy(around [][2]string, side int) (bits float64, fixed bool) {
	counts := map[string]float64{}
	for i, pair := range around {
		if pair[side] == "" {
			pair[side] = fmt.Sprint("edge ", i)
		}
		counts[pair[side]]++
	}
	for _, n := range counts {
		bits -= n / float64(len(around)) * math.Log2(n/float64(len(around)))
	}
	return bits, len(counts) == 1
}

func randomTexts(r *rand.Rand) (files map[string]string, texts []string) {
	files = map[string]string{}
	stock := []string{storetest.Text(r, 30), "U盘", "5G网络", "2.5G网络", "1,200kg以上", "1,20kg以上", "一不山水长人国中是在了的山水长"}
	for i := range 60 {
		text := storetest.Document(r) + storetest.Text(r, 2) + stock[r.IntN(len(stock))] + storetest.Document(r)
		files[fmt.Sprintf("%02d.txt", i)], texts = text, append(texts, text)
	}
	return files, texts
}

func TestCountsEqualThePlainOnes(t *testing.T) {
	storetest.Shrink(t, 700)
	defer func(bucket, shard int64) { bucketRecords, shardMemory = bucket, shard }(bucketRecords, shardMemory)
	bucketRecords, shardMemory = 16, 1000
	for seed := range uint64(6) {
		files, texts := randomTexts(rand.New(rand.NewPCG(seed, 0)))
		all := contexts(texts, 3)
		storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
			s, err := scope.New(snapshot, nil)
			storetest.Must(t, err)
			text, err := NewText(s)
			storetest.Must(t, err)
			text.shift = int(seed % 3 * 4)
			for _, memory := range []int64{10 << 20, 30_000} { // the second takes several passes, and raises the count
				table, err := Count(t.Context(), text, Request{MinCount: 3, MayRaise: true, Memory: memory, SIs: []rune("的")})
				storetest.Must(t, err)
				if raised := table.MinCount() > 3; raised != (memory == 30_000) {
					t.Fatalf("seed %d: the count is %d with %d bytes", seed, table.MinCount(), memory)
				}
				checkTable(t, text, table, all)
			}
			if _, err := Count(t.Context(), text, Request{MinCount: 3, Memory: 30_000}); err == nil || !strings.Contains(err.Error(), "min-count") {
				t.Errorf("a count that was asked for must not rise: %v", err)
			}
			if _, err := Count(t.Context(), text, Request{MinCount: 3, MayRaise: true, Memory: 100}); err == nil || !strings.Contains(err.Error(), "memory") {
				t.Errorf("a bucket cannot fit: %v", err)
			}
		})
	}
}

func checkTable(t *testing.T, text *Text, table *Table, all map[string][][2]string) {
	t.Helper()
	got := map[string]*Repeat{}
	for i := range table.Repeats {
		r := &table.Repeats[i]
		got[table.Word(r)] = table.Find(r.Key[:r.Length])
	}
	wanted := 0
	for word, around := range all {
		left, leftFixed := entropy(around, 0)
		right, rightFixed := entropy(around, 1)
		if int64(len(around)) < table.MinCount() || leftFixed || rightFixed {
			continue
		}
		wanted++
		var adjunction uint32
		for _, pair := range around {
			if !has(strings.ReplaceAll(pair[0]+pair[1], "的", ""), char.Other) {
				adjunction++
			}
		}
		r := got[word]
		if r == nil || int(r.Count) != len(around) || r.Adjunction != adjunction ||
			math.Abs(float64(r.Left.Entropy)-left) > 1e-4 || math.Abs(float64(r.Right.Entropy)-right) > 1e-4 {
			t.Fatalf("%q: got %+v, want count %d, adjunction %d, entropies %v and %v", word, r, len(around), adjunction, left, right)
		}
		if example, err := text.Example(units.Fold(word), r.Position, 2); err != nil || !strings.Contains(char.FoldString(example), word) {
			t.Fatalf("%q: the example is %q, %v", word, example, err)
		}
	}
	if wanted != len(table.Repeats) || wanted == 0 {
		t.Fatalf("got %d repeats, want %d", len(table.Repeats), wanted)
	}
}
