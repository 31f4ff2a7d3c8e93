package words_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/internal/storetest"
	"judou/query/words"
	"judou/store"
)

func TestANameAfterFunctionWordsScoresHigh(t *testing.T) {
	var text strings.Builder
	for i := range 201 {
		fmt.Fprintf(&text, "%c%c青岚溪谷%c。\n", before[i%len(before)], []rune("在的和")[i%3], after[i%29])
	}
	found := find(t, storetest.New(t, map[string]string{"a.txt": text.String()}, storetest.Raw), words.Request{}).Words
	if len(found) == 0 || found[0].Text != "青岚溪谷" || found[0].Score < 0.95 {
		t.Errorf("found %+v", found)
	}
}

func TestTheUnitOfANumberStartsNoWord(t *testing.T) {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "自%d日起施行。\n约%d公里%c。\n", i, i, after[i])
	}
	found := textsOf(find(t, storetest.New(t, map[string]string{"a.txt": text.String()}, storetest.Raw), words.Request{MinScore: -1}).Words)
	if !slices.Equal(found, []string{"公里"}) {
		t.Errorf("found %q", found)
	}
}

func TestTermsComeBeforeGeneralWordsAndPhrases(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": varied("已经") + varied("医疗保险制度") + varied("并且予以")}, storetest.Raw)
	found := find(t, s, words.Request{ByTerm: true, MinScore: -1}).Words
	if len(found) != 3 || found[0].Text != "医疗保险制度" {
		t.Errorf("found %+v", found)
	}
}

// By default only the repeats that could be terms are tagged. With no least score, all are.
func TestNoTermIsLostByTaggingOnlySome(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(5, 1)), strings.Fields("医疗 保险 制度 的 和 国家 管理 机关 应当 人民 法院 了 在 ，")
	var text strings.Builder
	for range 2000 {
		for range 6 {
			text.WriteString(parts[random.IntN(1+random.IntN(len(parts)))])
		}
		text.WriteString("。\n")
	}
	s := storetest.New(t, map[string]string{"a.txt": text.String()}, storetest.Raw)
	listed, onlyAsTerms := find(t, s, words.Request{ByTerm: true}).Words, 0
	for _, w := range find(t, s, words.Request{ByTerm: true, MinScore: -1}).Words {
		if w.Term >= 0.1 && !slices.Contains(listed, w) {
			t.Errorf("%+v is not listed", w)
		}
		if w.Term >= 0.1 && w.Term < 0.15 && w.Score < words.DefaultMinScore {
			onlyAsTerms++
		}
	}
	if onlyAsTerms == 0 {
		t.Error("no string lies near the bound")
	}
}

func TestADictionaryLeavesPhrasesOut(t *testing.T) {
	text := strings.Repeat("我们，学习。\n他们在北京。\n", 20)
	s := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw)
	result := find(t, s, words.Request{MinScore: -1})
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		kept, err := result.Dictionary(t.Context(), snapshot)
		storetest.Must(t, err)
		const tokens = 8 // in each two lines
		if len(result.Words) != 3 || !slices.Equal(textsOf(kept), sorted("我们 学习")) || kept[0].Count != words.DictionaryTokens/tokens+1 {
			t.Errorf("kept %+v of %q", kept, textsOf(result.Words))
		}
	})
}
