package word

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"judou/internal/message"
	"judou/internal/units"
)

// parse reads words with spaces between them, each with an optional /tag.
func parse(text string) (words []Word) {
	for token := range strings.FieldsSeq(text) {
		text, tag, _ := strings.Cut(token, "/")
		words = append(words, Word{text, tag})
	}
	return words
}

func spaced(m *Model, text string) string {
	var list []string
	for _, w := range m.Words(text) {
		list = append(list, w.Text)
	}
	return strings.Join(list, " ")
}

func TestBuiltin(t *testing.T) {
	for _, want := range []string{
		"他们 正在 研究 生命 的 起源 。",
		"他們 正在 研究 生命 的 起源 。",
		"收入 是 12,480.5 元 , 支出 是 1,234,567 元 。",
		"价格 是 5 , 12 和 30 。",
		"１９９８年 ， 经济 增长 了 7.8% 。",
	} {
		if got := spaced(Builtin(), strings.ReplaceAll(want, " ", "")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	want := parse("我们/PN 把/BA 问题/NN 解决/VV 了/AS 一半/CD 。/PU")
	got := slices.Clone(want)
	for i := range got {
		got[i].Tag = ""
	}
	Builtin().NewCutter().Tag(got)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	Builtin().NewCutter().Tag([]Word{{}, {Text: "\n"}, {Text: "a b"}}) // must not panic
	if size := len(Builtin().Bytes()); size > 6_500_000 {
		t.Errorf("the model takes %d bytes", size)
	}
}

func TestCuttingAllocatesNothing(t *testing.T) {
	c := must(Builtin().WithDictionary(parse("生命的起源"))).NewCutter()
	if n := testing.AllocsPerRun(10, func() { c.CutAndTag("他们正在研究生命的起源。\n中华人民共和国") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestDictionaryRespectsRunsAndFolding(t *testing.T) {
	m := must(Builtin().WithDictionary(append(parse("AI的 Ｃ++"), Word{Text: "的 人"}, Word{})))
	if got := spaced(m, "ＡＩ的，OPENAI的，C++"); got != "ＡＩ的 ， OPENAI 的 ， C++" {
		t.Error(got)
	}
	if m.Name() == Builtin().Name() {
		t.Error("two models share a name")
	}
}

func TestTrainLearnsAnotherStandard(t *testing.T) {
	var gold [][]Word
	for range 20 {
		gold = append(gold, parse("我/r 们/k 的/u 经济发展/n 很快/a 。/w"), parse("他/r 们/k 喜欢/v 经济发展/n 。/w"), nil)
	}
	passes := 0
	m := must(Train(t.Context(), gold, TrainOptions{Progress: func(done, total int) { passes = total - done + 1 }}))
	m = must(ReadModel(bytes.NewReader(m.Bytes())))
	if want := parse("他/r 们/k 的/u 经济发展/n 很快/a 。/w"); !slices.Equal(m.Words("他们的经济发展很快。"), want) || passes != 1 {
		t.Errorf("got %v, with %d passes left", m.Words("他们的经济发展很快。"), passes-1)
	}
	got := m.Evaluate([][]Word{parse("他/r 们/n 喜欢/v 经济/n 发展/v 。")})
	if want := (Score{Gold: 6, Predicted: 5, Right: 4, OOV: 2, Tagged: 5, RightTags: 2}); got != want || got.F1() != 8.0/11 {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if testing.Short() {
		return
	}
	if again := must(Train(t.Context(), gold, TrainOptions{})); again.Name() != m.Name() {
		t.Error("training twice gave two models")
	}
	untagged := must(Train(t.Context(), [][]Word{parse("你好 。")}, TrainOptions{}))
	if got := untagged.Words("他们正在研究生命的起源"); len(untagged.Tags()) != 0 || !slices.Equal(got, parse("他们 正在 研究 生命 的 起源")) {
		t.Errorf("a model of two words forgot the rest: %v", got)
	}
}

func TestRefusals(t *testing.T) {
	var manyTags []Word
	for i := range maxTags + 1 {
		manyTags = append(manyTags, Word{"字", strconv.Itoa(i)})
	}
	for _, gold := range [][]Word{nil, {{Text: " "}}, manyTags} {
		if _, err := Train(t.Context(), [][]Word{gold}, TrainOptions{}); !message.IsBadRequest(err) {
			t.Errorf("%.3v: %v", gold, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, trainErr := Train(ctx, [][]Word{parse("你好")}, TrainOptions{})
	_, adaptErr := Builtin().Adapt(ctx, slices.Values([][]uint16{units.Fold("你好")}))
	if !errors.Is(trainErr, context.Canceled) || !errors.Is(adaptErr, context.Canceled) {
		t.Errorf("cancelling gave %v and %v", trainErr, adaptErr)
	}
}

func TestAdaptLearnsAName(t *testing.T) {
	const name, want = "风不平", "那 风不平 来 了"
	var lines [][]uint16
	for _, before := range strings.Fields("， 只见 于是 对 原来 和 但 向 。 把") {
		for _, after := range strings.Fields("笑道 走了 的手 已经 。 不知 却 心想") {
			lines = append(lines, units.Fold(before+name+after), units.Fold(strings.Repeat("天色渐渐暗了下来，街上没有一个人。", 9)))
		}
	}
	m := must(Builtin().Adapt(t.Context(), slices.Values(lines)))
	if before, after := spaced(Builtin(), "那风不平来了"), spaced(m, "那风不平来了"); before == want || after != want {
		t.Errorf("got %s, and once adapted %s", before, after)
	}
}

func TestDamagedFiles(t *testing.T) {
	m := must(Builtin().WithDictionary(parse("生命的起源/NN 他们正在")))
	file, body := m.Bytes(), format.Body(&m.parts)
	rng := rand.New(rand.NewPCG(6, 6))
	for round := range 120 {
		at := rng.IntN(len(body)) >> (round % 24)
		if round%2 == 0 {
			at = len(body) - 1 - at
		}
		if _, err := ModelFromBytes(file[:at]); err == nil {
			t.Fatalf("a file cut at byte %d was read", at)
		}
		// Even behind a right checksum, no byte may make the model crash.
		body[at] ^= 0x95
		if p, err := format.FromBody(body); err == nil {
			(&Model{parts: *p}).Words(randomText(rng, 50) + "他们正在研究生命的起源")
		}
		body[at] ^= 0x95
	}
}
