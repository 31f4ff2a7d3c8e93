package optimize

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/message"
	"judou/internal/reference"
	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/store"
)

func choose(t *testing.T, s *store.Store, req Request) (result Result) {
	t.Helper()
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		var err error
		result, err = Choose(t.Context(), snapshot, req)
		storetest.Must(t, err)
	})
	return result
}

func TestEveryRowEqualsASplit(t *testing.T) {
	storetest.Shrink(t, 300)
	rows := 0
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		req := Request{Size: 1 + r.IntN(8), Category: []string{"", "name"}[r.IntN(2)]}
		req.Classes = [][]string{{"punct", "digit", "latin"}, {"punct", "digit", "latin"}, {"punct"}, {"none"}}[r.IntN(4)]
		req.With, req.Without = []string{"", "了", "1"}[r.IntN(3)], []string{"", "", "、的"}[r.IntN(3)]
		if r.IntN(3) == 0 {
			req.In = []string{"1*.txt"}
		}
		files := map[string]string{}
		var texts []string
		for i := range 25 {
			name := fmt.Sprintf("%02d.txt", i)
			if files[name] = "山" + storetest.Document(r); req.In == nil || i/10 == 1 {
				texts = append(texts, files[name])
			}
		}
		lexicon := storetest.Lexicon(r, 300, texts...)
		s := storetest.New(t, files, storetest.Raw)
		storetest.PutLexicon(t, s, "l", lexicon)
		lines := reference.Lines(texts...)
		recalled := func(with string) (n int) {
			for piece := range (reference.Set{Classes: req.Classes, With: req.With + with, Without: req.Without}).Split(lines) {
				if w, known := lexicon[piece]; known && (req.Category == "" || strings.HasPrefix(w.Tag, "nr")) {
					n++
				}
			}
			return n
		}
		result := choose(t, s, req)
		with, best := []rune(result.With()), result.Start.Recalled
		if rows += len(with); len(with) > req.Size || best != recalled("") {
			t.Fatalf("seed %d: %+v, but the start recalls %d", seed, result, recalled(""))
		}
		for i, row := range result.Rows {
			if best = recalled(string(with[:i+1])); row.Recalled != best {
				t.Fatalf("seed %d: %s recalls %d, not %d", seed, string(with[:i+1]), best, row.Recalled)
			}
		}
		for _, c := range "的了在是中国人山水长一不𠮷😀，" { // no character can be swapped in, or added, for a gain
			for i := range min(len(with)+1, req.Size) {
				if other := string(slices.Delete(slices.Clone(with), i, min(i+1, len(with)))) + string(c); recalled(other) > best {
					t.Fatalf("seed %d: %s beats %s", seed, other, string(with))
				}
			}
		}
	}
	if rows < 40 {
		t.Errorf("only %d rows were checked", rows)
	}
}

func TestTheSearchGoesBeyondGreed(t *testing.T) {
	for _, c := range []struct{ name, text, words, want string }{
		{"two characters that win only together", "在池塘里", "池塘", "在里"},
		{"a first choice that later ones make needless",
			"春天的，夏天的，秋天的，冬天的，春天甲，夏天甲，早晨甲，秋天乙，冬天乙，夜晚乙", "春天 夏天 秋天 冬天 早晨 夜晚", "乙甲"},
	} {
		s := storetest.New(t, map[string]string{"a.txt": c.text}, storetest.Raw)
		lexicon := map[string]storetest.Word{}
		for word := range strings.FieldsSeq(c.words) {
			lexicon[word] = storetest.Word{}
		}
		storetest.PutLexicon(t, s, "l", lexicon)
		if result := choose(t, s, Request{Size: 2}); result.With() != c.want || result.Rows[1].Recalled != len(lexicon) {
			t.Errorf("%s: got %s, %+v", c.name, result.With(), result)
		}
	}
}

// Half of the words share one SI, and each of the others needs its own, which cannot carry over to hidden words.
func TestHeldOutWordsAreUnseen(t *testing.T) {
	var text strings.Builder
	lexicon := map[string]storetest.Word{}
	hidden, shared := 0, 0
	for i := range rune(100) {
		word, next := string([]rune{0x5000 + i, 0x6000 + i}), 0x7000+i
		if i%2 == 0 {
			next = '的'
		}
		if lexicon[word] = (storetest.Word{}); isHeldOut(word) {
			hidden, shared = hidden+1, shared+int(1-i%2)
		}
		fmt.Fprintf(&text, "%s%c。", word, next)
	}
	s := storetest.New(t, map[string]string{"a.txt": text.String()}, storetest.Raw)
	storetest.PutLexicon(t, s, "l", lexicon)
	result := choose(t, s, Request{Size: 100})
	if last := result.Rows[len(result.Rows)-1]; len(result.Rows) != 51 || last.Recalled != 100 || last.HeldOut != shared || result.HeldOutSize != hidden || shared == hidden {
		t.Errorf("got %d rows that end in %+v, of %d hidden words; want %d of %d", len(result.Rows), last, result.HeldOutSize, shared, hidden)
	}
}

func TestRecallConfirmsASetOverTheTopN(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	text := storetest.Text(r, 2000) + storetest.Text(r, 2000)
	s := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw)
	storetest.PutLexicon(t, s, "l", storetest.Lexicon(r, 100, text))
	result := choose(t, s, Request{Set: si.Set{Top: 1}, Size: 3})
	last := append([]Row{result.Start}, result.Rows...)[len(result.Rows)]
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		measured, err := recall.Measure(t.Context(), snapshot, recall.Request{Set: si.Set{Top: 1, With: result.With()}})
		if storetest.Must(t, err); measured.Rows[0].Recalled != last.Recalled {
			t.Errorf("recall has %d, optimize %d", measured.Rows[0].Recalled, last.Recalled)
		}
		for _, req := range []Request{{}, {Size: MaxSize + 1}, {Size: 1, Category: "verb"}, {Size: 1, Set: si.Set{Strings: []string{"的了"}}}} {
			if _, err := Choose(t.Context(), snapshot, req); !message.IsBadRequest(err) {
				t.Errorf("%+v: got %v", req, err)
			}
		}
	})
}
