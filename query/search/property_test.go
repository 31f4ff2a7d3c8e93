package search_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/char"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/internal/tuning"
	"judou/query/pattern"
	"judou/query/search"
	"judou/query/si"
	"judou/query/tagged"
	"judou/store"
)

// 㑮 has a simplified form of two units.
var letters = []rune("的的的的的了了了中中国國山水发發髮㑮𫝈𠮷𠮷，，。！—1１2aＢ \u3000⼭\uFE00\u200B😀")

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// randomText has filler, or the commonest characters would leave the bitmaps unused.
func randomText(r *rand.Rand, n int) string {
	var b strings.Builder
	for range n {
		if b.WriteRune(pick(r, letters...)); r.IntN(12) == 0 {
			b.WriteString(strings.Repeat("甲乙丙丁", r.IntN(9)))
		}
	}
	return b.String()
}

func randomDocument(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(8) {
		b.WriteString("山" + randomText(r, r.IntN(1<<r.IntN(7))) + "\n")
	}
	return b.String()
}

func randomPattern(r *rand.Rand, depth int, extra []string) string {
	inner := func() string { return randomPattern(r, depth-1, extra) }
	var b strings.Builder
	if r.IntN(6) == 0 { // plain strings around a gap have a way of their own
		side := func() string {
			return string(pick(r, letters...)) + pick(r, "", "", "", "[的了]", string(pick(r, letters...)))
		}
		return side() + pick(r, "*", "$[0-3]", "$[2-5]", "$[1]", "$[0-70]", "#[1-4]") + side()
	}
	for i := range 1 + r.IntN(3) {
		if i > 0 && r.IntN(3) == 0 {
			b.WriteString(pick(r, "*", "$[0-3]", "$[2-5]", "$[1]", "$[0-70]"))
		}
		switch kind := r.IntN(14); {
		case kind < 6:
			b.WriteRune(pick(r, letters...))
		case kind < 8:
			b.WriteString(pick(r, ".", "[的了]", "[^的发]", "[发𠮷]", `\d`, `\p{han}`, `\P{punct}`, `[a-z\s]`, `\p{latin}`, `\p{other}`, "[一-水]"))
		case kind < 9:
			b.WriteString(pick(r, "@A", "@B", "@A@A", "@A@B@A", `(.)\1`, `(..)的?\1`, `\1`))
		case kind < 10:
			b.WriteString(pick(r, append([]string{`\b`, "^", "($)"}, extra...)...))
		case depth == 0:
			b.WriteString(pick(r, append([]string{"的"}, extra...)...))
		case kind < 12:
			b.WriteString("(" + inner() + pick(r, "", "|"+inner(), "#[0-4]"+inner()) + ")")
		default:
			b.WriteString(pick(r, "(?=", "(?!", "(?<=", "(?<!") + pick(r, "", "", "$[0-2]") + inner() + ")")
		}
		if r.IntN(6) == 0 {
			b.WriteString(pick(r, "?", "+", "{2}", "{1,3}", "{0,}"))
		}
	}
	return b.String()
}

// A corpus is the lines of each document, as written.
type corpus map[string][]corpusLine

type corpusLine struct {
	written string
	words   []naiveWord
}

func plainCorpus(files map[string]string) corpus {
	c := corpus{}
	for name, text := range files {
		for line := range strings.Lines(text) {
			c["c/"+name] = append(c["c/"+name], corpusLine{written: strings.TrimSuffix(line, "\n")})
		}
	}
	return c
}

type expectedLine struct {
	search.Line
	folded     []rune
	start, end int
	isPiece    bool
}

func (c corpus) expect(tree pattern.Node, matcher naive, width int, prefix string) (lines []expectedLine) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		for number, line := range c[name] {
			if !strings.HasPrefix(name, prefix) {
				continue
			}
			written := []rune(line.written)
			var columns []int
			for i, r := range written {
				if char.Fold(r) != char.Ignored {
					columns = append(columns, i)
				}
			}
			columns = append(columns, len(written))
			cut := func(from, to int) string {
				return string(written[columns[max(0, from)]:columns[min(to, len(columns)-1)]])
			}
			matcher.line, matcher.words = []rune(char.FoldString(line.written)), line.words
			matcher.pieces = matcher.set.Pieces(matcher.line)
			for _, hit := range matcher.hits(tree) {
				start, end := hit[0], hit[1]
				shown := search.Line{Document: name, Line: number + 1, Column: columns[start] + 1, Left: cut(start-width, start), Match: cut(start, end), Right: cut(end, end+width)}
				lines = append(lines, expectedLine{shown, matcher.line, start, end, slices.Contains(matcher.pieces, hit)})
			}
		}
	}
	return lines
}

func concordance(t *testing.T, snapshot *store.Snapshot, req search.KWICRequest) (lines []search.Line) {
	t.Helper()
	c, err := search.KWIC(t.Context(), snapshot, req)
	storetest.Must(t, err)
	for line, err := range c.All(t.Context()) {
		storetest.Must(t, err)
		lines = append(lines, line)
	}
	return lines
}

func sortKey(l expectedLine, order search.Order) string {
	first := func(text []rune) string { return string(text[:min(32, len(text))]) }
	left := slices.Clone(l.folded[:l.start])
	slices.Reverse(left)
	return map[search.Order]string{
		search.ByLeft: first(left), search.ByRight: first(l.folded[l.end:]), search.ByMatch: first(l.folded[l.start:l.end]) + "\x01" + first(l.folded[l.end:]),
	}[order]
}

// compare holds count, freq and kwic equal to the naive matcher, and reports whether there were hits.
func (c corpus) compare(t *testing.T, r *rand.Rand, snapshot *store.Snapshot, text string, located bool) bool {
	t.Helper()
	tree, err := pattern.Parse(text)
	if err != nil {
		return false
	}
	with, prefix := pick(r, "", "的", "𠮷了"), pick(r, "c/", "c/", "c/even")
	options := search.Options{AnyScript: r.IntN(3) == 0, SI: si.Set{With: with}}
	if prefix != "c/" {
		options.In = []string{prefix}
	}
	set := reference.Set{Classes: []string{"punct", "digit", "latin"}, With: with}
	patience := 20_000 + 30*int(snapshot.Total().Size.Chars)
	want := c.expect(tree, naive{anyScript: options.AnyScript, set: set, patience: &patience}, 3, prefix)
	if patience < 0 {
		return false
	}
	fail := func(what string, got, want any) {
		t.Helper()
		t.Fatalf("%s of %q with %+v:\n got %.600v\nwant %.600v", what, text, options, fmt.Sprint(got), fmt.Sprint(want))
	}

	wantRow, documents, wantForms := search.CountRow{Query: text, Count: int64(len(want))}, map[string]bool{}, map[string]int64{}
	for _, line := range want {
		documents[line.Document] = true
		wantForms[string(line.folded[line.start:line.end])]++
		if line.isPiece {
			wantRow.Adjunction++
		}
	}
	counts, err := search.Count(t.Context(), snapshot, search.CountRequest{Options: options, Patterns: []string{text}, Adjunction: true})
	if errors.Is(err, tagged.ErrNoTag) {
		return false
	}
	storetest.Must(t, err)
	wantRow.Documents, wantRow.Chars = int64(len(documents)), counts.Rows[0].Chars
	if counts.Rows[0] != wantRow {
		fail("count", counts.Rows[0], wantRow)
	}
	counts, err = search.Count(t.Context(), snapshot, search.CountRequest{Options: options, Patterns: []string{text}}) // this may list no hits
	storetest.Must(t, err)
	wantRow.Adjunction = 0
	if counts.Rows[0] != wantRow {
		fail("plain count", counts.Rows[0], wantRow)
	}
	forms, err := search.Freq(t.Context(), snapshot, search.FreqRequest{Options: options, Pattern: text})
	storetest.Must(t, err)
	defer forms.Close()
	var formRows, sorted []search.Form
	for form, err := range forms.All {
		storetest.Must(t, err)
		formRows = append(formRows, form)
	}
	for _, form := range slices.Sorted(maps.Keys(wantForms)) {
		sorted = append(sorted, search.Form{Text: form, Count: wantForms[form]})
	}
	if slices.SortStableFunc(sorted, func(a, b search.Form) int { return int(b.Count - a.Count) }); !slices.Equal(formRows, sorted) {
		fail("freq", forms, sorted)
	}

	req := search.KWICRequest{
		Options: options, Pattern: text, Context: search.Context{Width: 3},
		Sort: pick(r, "", "", search.ByLeft, search.ByRight, search.ByMatch), Limit: pick(r, 0, 0, 4),
	}
	keys := map[search.Line]string{}
	var wantLines []search.Line
	for _, line := range want {
		keys[line.Line], wantLines = sortKey(line, req.Sort), append(wantLines, line.Line)
	}
	slices.SortStableFunc(wantLines, func(a, b search.Line) int { return cmp.Compare(keys[a], keys[b]) })
	wantLines = wantLines[:min(len(want), cmp.Or(req.Limit, len(want)))]
	got := concordance(t, snapshot, req)
	if !slices.EqualFunc(got, wantLines, func(a, b search.Line) bool {
		if !located {
			a.Column = b.Column
		}
		return a == b
	}) {
		fail("kwic by "+string(req.Sort), got, wantLines)
	}
	return len(want) > 0
}

// changingStore calls check on a store of tiny segments, and again after each of some updates.
func changingStore(t *testing.T, r *rand.Rand, check func(*store.Snapshot, corpus)) {
	storetest.Shrink(t, 400)
	files := map[string]string{}
	dir := filepath.Join(t.TempDir(), "c")
	s := &store.Store{Path: filepath.Join(t.TempDir(), "test.db")}
	for round := range 3 {
		changed := map[string]string{"even/long.txt": randomDocument(r) + randomDocument(r)}
		for range 5 {
			changed[fmt.Sprintf("%s/%d.txt", pick(r, "even", "odd"), r.IntN(6))] = randomDocument(r)
		}
		changed[fmt.Sprintf("odd/new%d.txt", round)] = randomDocument(r)
		storetest.WriteFiles(t, dir, changed)
		maps.Copy(files, changed)
		_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{dir}, Options: storetest.Raw})
		storetest.Must(t, err)
		if round == 2 {
			_, err = ingest.Remove(t.Context(), s, []string{"c/odd/new0.txt"})
			storetest.Must(t, err)
			delete(files, "odd/new0.txt")
		}
		storetest.View(t, s, func(snapshot *store.Snapshot) { check(snapshot, plainCorpus(files)) })
	}
}

// readAs makes searches read as the first of a snapshot do (0), as later ones (1), or as in a busy one (2).
func readAs(t *testing.T, stage int) {
	copied, busy := tuning.CopiedSearches, tuning.BusySearches
	t.Cleanup(func() { tuning.CopiedSearches, tuning.BusySearches = copied, busy })
	tuning.CopiedSearches, tuning.BusySearches = []int64{math.MaxInt64, 0, 0}[stage], []int64{math.MaxInt64, math.MaxInt64, 0}[stage]
}

func TestPatternsEqualTheNaiveMatcher(t *testing.T) {
	withHits := 0
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 1))
		changingStore(t, r, func(snapshot *store.Snapshot, c corpus) {
			for range 150 {
				readAs(t, r.IntN(3))
				text := randomPattern(r, 2, nil)
				text = pick(r, text, text, text+pick(r, "|", "#[0-6]")+randomPattern(r, 1, nil), randomText(r, 1+r.IntN(3)))
				if c.compare(t, r, snapshot, text, true) {
					withHits++
				}
			}
		})
	}
	if withHits < 600 {
		t.Errorf("only %d patterns had hits", withHits)
	}
}

// Long segments have several containers in a bitmap, some of them bit sets, and text that is read line by line.
func TestFullSizeSegments(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var text strings.Builder
	for i := range 1200 {
		text.WriteString("山" + randomText(r, 60) + strings.Repeat("的", 12) + "\n")
		if i%500 == 499 {
			text.WriteString("洗" + strings.Repeat("了的", 200) + "澡发罕见的字\n")
		}
	}
	files := map[string]string{"even/a.txt": text.String(), "odd/b.txt": "罕见的澡\n"}
	storetest.View(t, storetest.New(t, files, storetest.Raw), func(snapshot *store.Snapshot) {
		for _, text := range []string{"中的", "罕见的", "见的", "洗*澡", "罕$3的", "𠮷$[2-4]的的", "澡发.", "@A@A@B@B", `\b罕|字\b`, "洗.+字", "罕见|洗了|见.字"} {
			for stage := range 3 {
				if readAs(t, stage); !plainCorpus(files).compare(t, r, snapshot, text, true) {
					t.Errorf("%s has no hits", text)
				}
			}
		}
	})
}

func TestWordListsEqualPatterns(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	changingStore(t, r, func(snapshot *store.Snapshot, _ corpus) {
		for _, anyScript := range []bool{false, true} {
			var words []string
			for range 200 {
				if word := strings.TrimSpace(char.FoldString(randomText(r, 1+r.IntN(3)))); word != "" && !slices.Contains(words, word) {
					words = append(words, word)
				}
			}
			req := search.CountRequest{
				Options: search.Options{Literal: true, AnyScript: anyScript, SI: si.Set{With: "了", Strings: []string{"的的"}}},
				Per:     pick(r, "", "doc"), Adjunction: true, Patterns: words,
			}
			want, err := search.Count(t.Context(), snapshot, req)
			storetest.Must(t, err)
			req.Patterns, req.Words = nil, words
			got, err := search.Count(t.Context(), snapshot, req)
			storetest.Must(t, err)
			for i := range want.Rows {
				if got.Rows[i] != want.Rows[i] {
					t.Fatalf("any script %v: the list gives %+v, and the pattern %+v", anyScript, got.Rows[i], want.Rows[i])
				}
			}
		}
	})
}
