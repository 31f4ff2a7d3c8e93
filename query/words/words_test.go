package words_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/message"
	"judou/internal/storetest"
	"judou/query/words"
	"judou/store"
)

var (
	before = []rune("买找看说卖送挑选拿带问提想要爱换借还存运收寄留藏抢查订尝品夸")
	after  = []rune("真很太最也都又才就便却已正将可能会该须应难易好坏贵贱多少快慢")
)

// varied returns 30 sentences with the word between different characters.
func varied(word string) string {
	var text strings.Builder
	for i := range before {
		fmt.Fprintf(&text, "%c%s%c。\n", before[i], word, after[(i+len(word))%len(after)])
	}
	return text.String()
}

func find(t *testing.T, s *store.Store, req words.Request) (result *words.Result) {
	t.Helper()
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		var err error
		result, err = words.Find(t.Context(), snapshot, req)
		storetest.Must(t, err)
	})
	return result
}

func textsOf(list []words.Word) (texts []string) {
	for _, w := range list {
		texts = append(texts, w.Text)
	}
	slices.Sort(texts)
	return texts
}

func sorted(list string) []string { return slices.Sorted(strings.FieldsSeq(list)) }

func TestSmallCorpora(t *testing.T) {
	var opening strings.Builder
	for _, r := range after {
		fmt.Fprintf(&opening, "云栖谷%c。", r)
	}
	for _, c := range []struct{ name, text, want string }{
		{"nothing joins across punctuation", strings.Repeat("春茶（新品）上市\n", 50), "春茶 新品 上市"},
		{"always at the start of a sentence", opening.String(), "云栖谷"},
		{"mixed script", varied("U盘"), "U盘"},
		{"a run stays whole, and folds", varied("ＵＳＢ３接口") + varied("卡拉OK"), "USB3接口 卡拉OK"},
		{"a long term", varied("高山云雾有机绿茶"), "高山云雾有机绿茶"},
		{"twelve characters", varied("高山云雾有机绿茶种植基地"), "高山云雾有机绿茶种植基地"},
		{"thirteen leave no fragment", varied("高山云雾有机绿茶种植示范园"), ""},
		{"beyond the basic plane", varied("𠮷野家"), "𠮷野家"},
		{"neither numbers nor foreign words", varied("365") + varied("GDP"), ""},
		{"not from a decimal point", varied("20.0cm以上") + varied("２０．０ｃｍ左右"), "以上 左右"},
		{"not from a thousands comma", varied("1,200kg以上"), "以上"},
		{"a stop or a comma that is in no number", strings.Repeat("好.5G网络。2,3D打印。1.U盘\n", 30), "5G网络 3D打印 U盘"},
		{"one long repetition", "a" + strings.Repeat("江河", 50_000), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := storetest.New(t, map[string]string{"a.txt": c.text}, storetest.Raw)
			for _, minScore := range []float64{0, -1} {
				if got := textsOf(find(t, s, words.Request{MinScore: minScore}).Words); !slices.Equal(got, sorted(c.want)) {
					t.Errorf("least score %v: got %q, want %q", minScore, got, c.want)
				}
			}
		})
	}
}

func TestATermInStockPhrases(t *testing.T) {
	var text strings.Builder
	for lead := range strings.FieldsSeq("我买了 他爱喝 这是 店里卖 送你 尝尝") {
		for tail := range strings.FieldsSeq("很香 真不错 吧 ，好喝 的味道") {
			text.WriteString(lead + "高山云雾有机绿茶" + tail + "。\n")
		}
	}
	s := storetest.New(t, map[string]string{"a.txt": text.String()}, storetest.Raw)
	if got := textsOf(find(t, s, words.Request{MinLen: 4}).Words); !slices.Equal(got, sorted("高山云雾有机绿茶")) {
		t.Errorf("got %q", got)
	}
}

func TestSignals(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "他说Ｕ盘坏了。\nU盘，拿U盘好。\n说U盘好。盘子"}, storetest.Raw)
	got := find(t, s, words.Request{MinScore: -1}).Words
	if len(got) != 1 {
		t.Fatalf("got %+v", got)
	}
	// 18 symbols hold U 4 times and 盘 5 times. Each side has shares of 1/2, 1/4 and 1/4.
	w := got[0]
	if w.Text != "U盘" || w.Count != 4 || w.Example != "他说Ｕ盘坏了。" || w.LeftEntropy != 1.5 || w.RightEntropy != 1.5 ||
		math.Abs(float64(w.Cohesion)-math.Log2(4.0*18/(4*5))) > 1e-5 {
		t.Errorf("got %+v", w)
	}
}

func TestTheEndOfANumberIsNoOccurrence(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "用2.5G网络。\n" + varied("5G网络")}, storetest.Raw)
	got := find(t, s, words.Request{}).Words
	if len(got) != 1 || got[0].Count != 30 || !strings.HasPrefix(got[0].Example, "买5G网络") {
		t.Errorf("got %+v", got)
	}
}

func TestALexiconExcludesItsWordsInEitherScript(t *testing.T) {
	for text, listed := range map[string]string{"綠茶": "绿茶", "绿茶": "綠茶"} {
		s := storetest.New(t, map[string]string{"tea.txt": varied(text)}, storetest.Raw)
		storetest.PutLexicon(t, s, "known", map[string]storetest.Word{listed: {}})
		if all, fresh := find(t, s, words.Request{}), find(t, s, words.Request{Exclude: []string{"known"}}); len(all.Words) != 1 || len(fresh.Words) != 0 {
			t.Errorf("got %v, and without %s %v", all.Words, listed, fresh.Words)
		}
	}
}

func TestAnEmptyResultSaysWhy(t *testing.T) {
	s := storetest.New(t, map[string]string{
		"short.txt": "今天晴。", "blank.txt": "。\n", "tea.txt": varied("绿茶"), "more.txt": varied("绿茶"), "river.txt": strings.Repeat("江河", 100),
	}, storetest.Raw)
	storetest.PutLexicon(t, s, "known", map[string]storetest.Word{"绿茶": {}})
	tea := []string{"c/tea.txt"}
	for reason, req := range map[string]words.Request{
		"3 times in these 4 characters": {In: []string{"c/short.txt"}},
		"in these 1 characters":         {In: []string{"c/blank.txt"}},
		"part of a longer one":          {In: []string{"c/river.txt"}},
		"the length or the script":      {In: tea, MinLen: 3},
		"no candidate scores 1":         {In: tea, MinScore: 1},
		"every word found is in known":  {In: tea, Exclude: []string{"known"}},
		"than in c/more.txt":            {In: tea, Against: []string{"c/more.txt"}},
	} {
		if result := find(t, s, req); len(result.Words) > 0 || !strings.Contains(fmt.Sprint(result.Note), reason) {
			t.Errorf("got %v and %q, want no words and %q", result.Words, result.Note, reason)
		}
	}
}

func TestAgainstAndPer(t *testing.T) {
	s := storetest.New(t, map[string]string{
		"old/a.txt": varied("绿茶") + varied("CPU盘"), "new/a.txt": varied("绿茶") + varied("U盘"), "new/b.txt": varied("U盘") + varied("咖啡"),
	}, storetest.Raw)
	for _, req := range []words.Request{
		{In: []string{"c/new"}, Against: []string{"c/old"}},
		{Against: []string{"c/old"}},
		{In: []string{"c/new"}, Against: []string{"c"}},
	} {
		if got := textsOf(find(t, s, req).Words); !slices.Equal(got, sorted("U盘 咖啡")) {
			t.Errorf("%+v: got %q", req, got)
		}
	}
	result := find(t, s, words.Request{})
	got := map[string]map[string]int64{}
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		for group, err := range result.Per(t.Context(), snapshot, "doc") {
			storetest.Must(t, err)
			got[group.Value] = map[string]int64{}
			for _, w := range group.Words {
				got[group.Value][w.Text] = w.Count
			}
			if !slices.IsSortedFunc(group.Words, func(a, b words.Word) int { return int(1e6 * (b.Score - a.Score)) }) {
				t.Errorf("%s is out of order: %v", group.Value, group.Words)
			}
		}
	})
	want := map[string]map[string]int64{"c/old/a.txt": {"绿茶": 30, "CPU盘": 30}, "c/new/a.txt": {"绿茶": 30, "U盘": 30}, "c/new/b.txt": {"U盘": 30, "咖啡": 30}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLayoutOfTheStoreDoesNotMatter(t *testing.T) {
	r, files := rand.New(rand.NewPCG(1, 0)), map[string]string{}
	for i := range 200 {
		files[fmt.Sprint(i, ".txt")] = storetest.Document(r)
	}
	want := find(t, storetest.New(t, files, storetest.Raw), words.Request{MinScore: -1})

	storetest.Shrink(t, 500)
	dir := t.TempDir()
	s := &store.Store{Path: dir + "/test.db"}
	for _, suffix := range []string{"7.txt", "2.txt", ".txt"} {
		for name, text := range files {
			if strings.HasSuffix(name, suffix) {
				storetest.WriteFiles(t, dir+"/c", map[string]string{name: text})
			}
		}
		_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{dir + "/c"}, Options: storetest.Raw})
		storetest.Must(t, err)
	}
	if got := find(t, s, words.Request{MinScore: -1}); len(want.Words) < 100 || !reflect.DeepEqual(got.Words, want.Words) {
		t.Errorf("the two stores differ: %d and %d words", len(got.Words), len(want.Words))
	}
}

func TestWrongRequests(t *testing.T) {
	storetest.View(t, storetest.New(t, map[string]string{"a.txt": "今天晴。"}, storetest.Raw), func(snapshot *store.Snapshot) {
		for _, req := range []words.Request{
			{MinCount: 1}, {MinScore: 2}, {MinScore: math.NaN()}, {MaxLen: 1}, {MaxLen: 13}, {MinLen: 4, MaxLen: 3}, {Limit: -1}, {Memory: 1 << 20},
			{Against: []string{"c"}},
		} {
			if _, err := words.Find(t.Context(), snapshot, req); !message.IsBadRequest(err) {
				t.Errorf("%+v: got %v", req, err)
			}
		}
	})
}

func TestANumberedSeriesIsNoWord(t *testing.T) {
	text := varied("第三人")
	for _, n := range strings.Fields("一 二 九 十二 五十") {
		text += varied("第" + n + "条")
	}
	s := storetest.New(t, map[string]string{"a.txt": text}, storetest.Raw)
	// With the least length, only two of the series are asked for.
	for _, req := range []words.Request{{MinScore: -1}, {MinScore: -1, MinLen: 4}} {
		got := textsOf(find(t, s, req).Words)
		if slices.Contains(got, "第五十条") || slices.Contains(got, "第一条") || slices.Contains(got, "第三人") != (req.MinLen == 0) {
			t.Errorf("%+v finds %v", req, got)
		}
	}
}
