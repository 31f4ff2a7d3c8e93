package query_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"judou/ingest"
	"judou/internal/char"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

// A world is a random store, and a trial is one random question about it.
type world struct {
	files    map[string]string
	words    map[string]storetest.Word
	evidence map[string]int64
	snapshot *store.Snapshot
}

type trial struct {
	*world
	set   si.Set
	in    []string
	texts []string // of the selected documents, in order
	iiws  []rune
}

func TestFastPathsEqualTheReference(t *testing.T) {
	for seed := range uint64(40) {
		if testing.Short() && seed >= 10 {
			break
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			storetest.Shrink(t, 40<<r.IntN(5))
			w := &world{files: map[string]string{}, evidence: map[string]int64{}}
			for i := range 2 + r.IntN(40) {
				w.files[fmt.Sprintf("%c/%d.txt", 'a'+i%2, i)] = "一" + storetest.Document(r)
			}
			w.words = storetest.Lexicon(r, 20<<r.IntN(7), slices.Sorted(maps.Values(w.files))...)
			for word, entry := range w.words {
				w.evidence[word] = max(1, entry.Freq)
			}
			s := storetest.New(t, w.files, func(o *ingest.Options) {
				storetest.Raw(o)
				o.MetaFromPath = `(?P<folder>[ab])/\d+\.txt`
			})
			storetest.PutLexicon(t, s, "words", w.words)
			storetest.View(t, s, func(snapshot *store.Snapshot) {
				w.snapshot = snapshot
				for range 12 {
					tr := w.newTrial(r)
					tr.checkRanks(t)
					tr.checkSplit(t, r)
					tr.checkText(t)
					tr.checkRecall(t, r)
					tr.checkWords(t)
					tr.checkEqualGroups(t)
				}
			})
		})
	}
}

func (w *world) newTrial(r *rand.Rand) *trial {
	tr := &trial{world: w, set: si.Set{Top: r.IntN(12), Ranking: iws.Options{Power: 1 + r.IntN(2), Evidence: "words"}}}
	tr.set.Classes = []string{"punct", "digit", "latin"}
	if r.IntN(3) == 0 {
		tr.set.Classes = slices.DeleteFunc(tr.set.Classes, func(string) bool { return r.IntN(2) == 0 })
	}
	tr.set.With, tr.set.Without = storetest.Text(r, r.IntN(3)), storetest.Text(r, r.IntN(2)*r.IntN(4))
	known := slices.Sorted(maps.Keys(w.words))
	for range r.IntN(2) * r.IntN(5) {
		if word := known[r.IntN(len(known))]; !strings.ContainsAny(word, " \u3000") {
			tr.set.Strings = append(tr.set.Strings, word)
		}
	}
	prefix := []string{"", "", "a/", "b/"}[r.IntN(4)]
	if prefix != "" {
		tr.in = []string{"c/" + prefix + "*"}
	}
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		if strings.HasPrefix(name, prefix) {
			tr.texts = append(tr.texts, w.files[name])
		}
	}
	_, tr.iiws = reference.Rank(reference.Lines(tr.texts...), w.evidence, tr.set.Ranking.Power)
	return tr
}

func (tr *trial) at(top int) reference.Set {
	with := char.FoldString(tr.set.With) + string(tr.iiws[:min(top, len(tr.iiws))])
	return reference.Set{Classes: tr.set.Classes, With: with, Without: char.FoldString(tr.set.Without), Strings: tr.set.Strings}
}

func (tr *trial) checkRanks(t *testing.T) {
	got, err := iws.Rank(t.Context(), tr.snapshot, iws.Request{Options: tr.set.Ranking, In: tr.in})
	storetest.Must(t, err)
	lines := reference.Lines(tr.texts...)
	want, _ := reference.Rank(lines, tr.evidence, tr.set.Ranking.Power)
	freq, n := reference.Freq(lines)
	if len(got.Rows) != len(want) || got.N != n {
		t.Fatalf("%d rows and N = %d, want %d and %d", len(got.Rows), got.N, len(want), n)
	}
	for i, row := range got.Rows {
		iwp, _ := reference.IWP(tr.evidence, want[i]).Float64()
		score := iwp * math.Pow(float64(freq[want[i]])/float64(n), float64(tr.set.Ranking.Power))
		if row.Char != want[i] || row.Freq != freq[want[i]] || row.IWP != iwp || math.Abs(row.IWS-score) > 1e-12 {
			t.Fatalf("rank %d is %+v, want %q with IWP %g and IWS %g", i+1, row, want[i], iwp, score)
		}
	}
}

func (tr *trial) checkSplit(t *testing.T, r *rand.Rand) {
	req := split.Request{Set: tr.set, In: tr.in}
	if r.IntN(2) == 0 {
		req.MinCount, req.MinLen, req.MaxLen, req.Limit = int64(r.IntN(3)), r.IntN(3), 3*r.IntN(3), r.IntN(30)
	}
	var want []split.Piece
	for text, count := range tr.at(tr.set.Top).Split(reference.Lines(tr.texts...)) {
		if n := utf8.RuneCountInString(text); count >= req.MinCount && n >= req.MinLen && n <= cmp.Or(req.MaxLen, n) {
			want = append(want, split.Piece{Text: text, Count: count})
		}
	}
	slices.SortFunc(want, func(a, b split.Piece) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text)) })

	result, err := split.Count(t.Context(), tr.snapshot, req)
	storetest.Must(t, err)
	defer result.Close()
	var got []split.Piece
	for piece, err := range result.All {
		storetest.Must(t, err)
		got = append(got, piece)
	}
	if result.Distinct != int64(len(want)) || !slices.Equal(got, want[:min(len(want), cmp.Or(req.Limit, len(want)))]) {
		t.Fatalf("%+v:\n got %d %v\nwant %d %v", req, result.Distinct, got, len(want), want)
	}
}

func (tr *trial) checkText(t *testing.T) {
	var got, want []string
	for line, err := range split.Text(t.Context(), tr.snapshot, tr.set, tr.in) {
		storetest.Must(t, err)
		got = append(got, char.FoldString(line.Text))
	}
	for _, line := range reference.Lines(tr.texts...) {
		var pieces []string
		for _, p := range tr.at(tr.set.Top).Pieces(line) {
			pieces = append(pieces, string(line[p[0]:p[1]]))
		}
		want = append(want, strings.Join(pieces, " "))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%+v:\n got %q\nwant %q", tr.set, got, want)
	}
}

func charsIn(lines [][]rune) (chars int64) {
	freq, _ := reference.Freq(lines)
	for _, n := range freq {
		chars += n
	}
	return chars
}

func (tr *trial) checkRecall(t *testing.T, r *rand.Rand) {
	req := recall.Request{Set: tr.set, In: tr.in, Tops: []int{tr.set.Top}}
	for range r.IntN(3) {
		req.Tops = append(req.Tops, r.IntN(20))
	}
	if r.IntN(4) == 0 {
		req.Growth = 1 + r.IntN(4)
	}
	lines := reference.Lines(tr.texts...)
	total, steps := charsIn(lines), int64(max(1, req.Growth))
	var want []recall.Row
	taken, chars := 0, int64(0)
	for step := int64(1); step <= steps; step++ {
		for ; chars*steps < total*step; taken++ {
			chars += charsIn(lines[taken : taken+1])
		}
		for _, top := range req.Tops {
			want = append(want, tr.rows(lines[:taken], top, chars)...)
		}
	}
	got, err := recall.Measure(t.Context(), tr.snapshot, req)
	storetest.Must(t, err)
	if !slices.Equal(got.Rows, want) {
		t.Fatalf("%+v:\n got %v\nwant %v", req, got.Rows, want)
	}
}

// checkEqualGroups cuts the larger of two folders short, mostly inside a line.
func (tr *trial) checkEqualGroups(t *testing.T) {
	if tr.in != nil {
		return
	}
	groups := map[string][][]rune{}
	for _, name := range slices.Sorted(maps.Keys(tr.files)) {
		groups[name[:1]] = append(groups[name[:1]], reference.Lines(tr.files[name])...)
	}
	size := min(charsIn(groups["a"]), charsIn(groups["b"]))
	var want []recall.Row
	for _, group := range []string{"a", "b"} {
		var lines [][]rune
		for room := size; room > 0; room -= charsIn(lines[len(lines)-1:]) {
			line := groups[group][len(lines)]
			for charsIn([][]rune{line}) > room {
				line = line[:len(line)-1]
			}
			lines = append(lines, line)
		}
		for _, row := range tr.rows(lines, tr.set.Top, size) {
			row.Group = group
			want = append(want, row)
		}
	}
	got, err := recall.Measure(t.Context(), tr.snapshot, recall.Request{Set: tr.set, Per: "folder", EqualSize: true})
	storetest.Must(t, err)
	if !slices.Equal(got.Rows, want) {
		t.Fatalf("%+v:\n got %v\nwant %v", tr.set, got.Rows, want)
	}
}

func (tr *trial) rows(lines [][]rune, top int, chars int64) (rows []recall.Row) {
	pieces, oneSide, ever := tr.at(top).Split(lines), tr.at(top).OneSide(lines), map[string]int64{}
	for n := range min(top, len(tr.iiws)) + 1 {
		maps.Copy(ever, tr.at(n).Split(lines))
	}
	for _, category := range [][2]string{{"total", ""}, {"name", "nr"}, {"place", "ns"}, {"org", "nt"}} {
		row := recall.Row{Chars: chars, Top: top, Category: category[0]}
		for word, entry := range tr.words {
			if strings.HasPrefix(entry.Tag, category[1]) {
				row.Size++
				row.Recalled += int(min(1, pieces[word]))
				if row.Cumulative += int(min(1, ever[word])); oneSide[word] {
					row.OneSide++
				}
			}
		}
		if row.Size > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func (tr *trial) checkWords(t *testing.T) {
	got, _, err := recall.Words(t.Context(), tr.snapshot, recall.Request{Set: tr.set, In: tr.in})
	storetest.Must(t, err)
	if len(got) != len(tr.words) {
		t.Fatalf("%d words, want %d", len(got), len(tr.words))
	}
	lines, set := reference.Lines(tr.texts...), tr.at(tr.set.Top)
	pieces, oneSide := set.Split(lines), set.OneSide(lines)
	text, cutText := char.FoldString(strings.Join(tr.texts, "")), strings.Join(slices.Collect(maps.Keys(pieces)), "\n")
	for _, word := range got {
		want := recall.Absent
		switch {
		case pieces[word.Text] > 0:
			want = recall.Piece
		case oneSide[word.Text]:
			want = recall.OneSide
		case strings.Contains(cutText, word.Text):
			want = recall.Embedded
		case strings.Contains(text, word.Text):
			want = recall.Cut
		}
		if word.Reason != want || word.CutBy != "" && !set.Has([]rune(word.CutBy)[0]) {
			t.Fatalf("%+v: %+v, want %s", tr.set, word, want)
		}
	}
}
