package association_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/char"
	"judou/internal/message"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/association"
	"judou/store"
)

func ExampleTable_Score() {
	// A character stands 30 times in 1,000 characters of windows, and 70 times in the other 99,000.
	table := association.Table{Count: 30, Size: 1000, OtherCount: 70, OtherSize: 99_000, Nodes: 100}
	fmt.Printf("%.2f %.2f\n", table.Expected(), table.Score(association.MI))
	// Output: 1.00 4.91
}

// The values come from Python: G² as a difference of entropies, and the others from their definitions.
func TestScores(t *testing.T) {
	for table, want := range map[association.Table][5]float64{
		{30, 1000, 70, 99000, 100}:    {156.403009, 4.906891, 5.294651, 12.263034, 5.406964},
		{110, 2552, 111, 29225, 2552}: {270.721877, 2.631740, 8.795842, 10.344128, 3.504447},
		{5, 20000, 900, 80000, 50}:    {-357.744841, -5.177918, -78.709593, 7.422571, -5.491853},
		{12, 500, 0, 1500, 12}:        {33.489252, 2.000000, 2.598076, 14.000000, 6.169925},
	} {
		for i, measure := range association.Measures {
			if got := table.Score(measure); !(math.Abs(got-want[i]) < 1e-5) {
				t.Errorf("%s of %+v: got %v, want %v", measure, table, got, want[i])
			}
		}
	}
}

func tables(t *testing.T, result association.Result, err error) map[string]association.Table {
	t.Helper()
	storetest.Must(t, err)
	found := map[string]association.Table{}
	for i, row := range result.Rows {
		if found[row.Text] = row.Table; i > 0 && !(row.Score <= result.Rows[i-1].Score) {
			t.Fatalf("%+v comes after %+v", row, result.Rows[i-1])
		}
	}
	return found
}

// plainTables counts the items that lie wholly where inside is set, and the rest.
// With inHit, the sizes are the places where an item fits.
func plainTables(lines [][]rune, inside, inHit [][]bool, items []string, nodes int64) map[string]association.Table {
	sizes := association.Table{Nodes: nodes}
	for l, line := range lines {
		for i, r := range line {
			if char.ClassOf(r) != char.Break && inside[l][i] {
				sizes.Size++
			} else if char.ClassOf(r) != char.Break {
				sizes.OtherSize++
			}
		}
	}
	want := map[string]association.Table{}
	for _, item := range items {
		table, word := sizes, []rune(item)
		for l, line := range lines {
			for i := 0; i+len(word) <= len(line); i++ {
				switch {
				case !slices.Equal(line[i:i+len(word)], word):
				case slices.Contains(inside[l][i:i+len(word)], false):
					table.OtherCount++
				default:
					table.Count++
				}
			}
		}
		if inHit != nil {
			var near, all int64
			for l, line := range lines {
				for i := range line {
					end := i + len(word)
					fits := end <= len(line) && !slices.Contains(inHit[l][i:end], true) &&
						!slices.ContainsFunc(line[i:end], func(r rune) bool { return char.ClassOf(r) == char.Break })
					if fits || inHit[l][i] {
						all++
					}
					if fits && !slices.Contains(inside[l][i:end], false) {
						near++
					}
				}
			}
			table.Size, table.OtherSize = near, max(table.OtherCount, all-near)
		}
		if table.Count > 0 {
			want[item] = table
		}
	}
	return want
}

func windows(lines [][]rune, node []rune, left, right int) (inside, inHit [][]bool, nodes int64) {
	for _, line := range lines {
		near, covered := make([]bool, len(line)), make([]bool, len(line))
		for start := 0; start+len(node) <= len(line); start++ {
			if end := start + len(node); slices.Equal(line[start:end], node) {
				nodes++
				for i := max(0, start-left); i < min(len(line), end+right); i++ {
					near[i], covered[i] = true, covered[i] || start <= i && i < end
				}
			}
		}
		for i := range near {
			near[i] = near[i] && !covered[i]
		}
		inside, inHit = append(inside, near), append(inHit, covered)
	}
	return inside, inHit, nodes
}

func TestTablesEqualAPlainCount(t *testing.T) {
	storetest.Shrink(t, 300)
	r := rand.New(rand.NewPCG(1, 1))
	files := map[string]string{}
	var texts []string
	for i := range 20 {
		texts = append(texts, "山"+storetest.Document(r))
		files[fmt.Sprintf("%d/%d.txt", i/10, i)] = texts[i]
	}
	s, lexicon, lines := storetest.New(t, files, storetest.Raw), storetest.Lexicon(r, 200, texts...), reference.Lines(texts...)
	maps.DeleteFunc(lexicon, func(word string, _ storetest.Word) bool { return strings.ContainsAny(word, " \u3000") })
	storetest.PutLexicon(t, s, "words", lexicon)
	freq, _ := reference.Freq(lines)
	items := map[string][]string{"words": slices.Collect(maps.Keys(lexicon))}
	for c := range freq {
		items[""] = append(items[""], string(c))
	}
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for _, name := range []string{"", "words"} {
			scoring := association.Scoring{Lexicon: name, MinCount: 1, Punctuation: true}
			for range 30 {
				req := association.CollocatesRequest{Scoring: scoring, Pattern: []string{"的", "的的", "𠮷", "中国"}[r.IntN(4)], Left: r.IntN(6), Right: r.IntN(6)}
				req.Right = max(req.Right, 1-req.Left)
				inside, inHit, nodes := windows(lines, []rune(req.Pattern), req.Left, req.Right)
				result, err := association.Collocates(t.Context(), snapshot, req)
				if got, want := tables(t, result, err), plainTables(lines, inside, inHit, items[name], nodes); !maps.Equal(got, want) || len(want) == 0 {
					t.Fatalf("%+v:\n got %v\nwant %v", req, got, want)
				}
			}
			var inside [][]bool
			for l, line := range lines {
				inside = append(inside, slices.Repeat([]bool{l < len(reference.Lines(texts[:10]...))}, len(line)))
			}
			for _, against := range [][]string{nil, {"c"}, {"c/1"}} {
				result, err := association.Keywords(t.Context(), snapshot, association.KeywordsRequest{Scoring: scoring, In: []string{"c/0"}, Against: against})
				if got, want := tables(t, result, err), plainTables(lines, inside, nil, items[name], 0); !maps.Equal(got, want) {
					t.Fatalf("keywords against %v:\n got %v\nwant %v", against, got, want)
				}
			}
		}
		if _, err := association.Keywords(t.Context(), snapshot, association.KeywordsRequest{}); !message.IsBadRequest(err) {
			t.Errorf("keywords of nothing: got %v", err)
		}
	})
}

func TestIndependentWordsScoreNearZeroAtAnyLength(t *testing.T) {
	words := []string{"甲", "乙丙", "丁戊己", "庚辛壬癸"}
	for _, c := range []struct{ tokensInLine, nodesPerMille int }{{1000, 10}, {8, 10}, {1000, 30}} {
		r := rand.New(rand.NewPCG(3, 3))
		var text strings.Builder
		for range 1_000_000 {
			switch n := r.IntN(1000); {
			case n < 10*len(words):
				text.WriteString(words[n/10])
			case n >= 1000-c.nodesPerMille:
				text.WriteString("茶")
			default:
				text.WriteRune('山' + rune(n%8))
			}
			if r.IntN(c.tokensInLine) == 0 {
				text.WriteString("\n")
			}
		}
		s := storetest.New(t, map[string]string{"a.txt": text.String()}, storetest.Raw)
		lexicon := map[string]storetest.Word{}
		for _, word := range words {
			lexicon[word] = storetest.Word{}
		}
		storetest.PutLexicon(t, s, "words", lexicon)
		storetest.View(t, s, func(snapshot *store.Snapshot) {
			result, err := association.Collocates(t.Context(), snapshot, association.CollocatesRequest{Scoring: association.Scoring{Lexicon: "words"}, Pattern: "茶"})
			found := tables(t, result, err)
			for _, word := range words {
				mi, ratio := found[word].Score(association.MI), found[word].Score(association.LogRatio)
				if !(math.Abs(mi) < 0.25 && math.Abs(ratio) < 0.25) {
					t.Errorf("%+v: %s has MI %.2f and log ratio %.2f", c, word, mi, ratio)
				}
			}
		})
	}
}

func TestRawTextChangesNoCollocateOfAWordPattern(t *testing.T) {
	files := map[string]string{"tagged.txt": strings.Repeat("他/r 才/d 来/v ，/w 天才/n 也/d 来/v 了/y 。/w\n", 10)}
	collocates := func() (found map[string]association.Table) {
		storetest.View(t, storetest.New(t, files, nil), func(snapshot *store.Snapshot) {
			result, err := association.Collocates(t.Context(), snapshot, association.CollocatesRequest{Pattern: "<才>", Right: 2})
			found = tables(t, result, err)
		})
		return found
	}
	alone := collocates()
	files["raw.txt"] = strings.Repeat("他才来，山高水长。\n", 100)
	if beside := collocates(); len(alone) == 0 || !maps.Equal(alone, beside) {
		t.Errorf("alone %v, beside raw text %v", alone, beside)
	}
}
