package rawtext_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"judou/comma/models"
	"judou/comma/rawtext"
)

func split(t *testing.T, text string, level rawtext.Level, lengths rawtext.Lengths) []rawtext.Sentence {
	t.Helper()
	sentences, err := models.Classifier(rawtext.Fast).SentencesWithin(t.Context(), text, level, lengths)
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

// In each case, | stands where a sentence ends and another starts.
func TestBreaks(t *testing.T) {
	for _, c := range []struct {
		level    rawtext.Level
		min, max int
		marked   string
	}{
		{rawtext.ClauseLevel, 0, 0, "有人喝茶；|有人看报;|有人写a&amp;b。"},
		{rawtext.ClauseLevel, 0, 0, "我们看了《你好，李焕英》和《天黑了，他走了；我来了》。"},
		{rawtext.CommaLevel, 0, 0, "他写了〈天已经黑了，街上没有人〉。"},
		{rawtext.ClauseLevel, 0, 0, "《天已经黑了，|街上没有人。"},
		{rawtext.PunctLevel, 0, 16, "天黑了，他走了；|雨停了，我们也回家了。"},
		{rawtext.PunctLevel, 0, 16, "他说：“天黑了。|雨停了，我们回家吧。”"},
		{rawtext.PunctLevel, 0, 12, "昨天，他打开了门，|慢慢走了出去。"},
		{rawtext.PunctLevel, 0, 12, "好，|桌上有苹果、香蕉和梨。"},
		{rawtext.PunctLevel, 0, 9, "桌上有苹果、|香蕉和葡萄。"},
		{rawtext.PunctLevel, 0, 10, "我们看了|《你好，李焕英》。"},
		{rawtext.PunctLevel, 0, 6, "《你好，|李焕英》"},
		{rawtext.PunctLevel, 0, 5, "我们喜欢|图书馆。"},
		{rawtext.PunctLevel, 0, 9, "收入达到|12,480元。"},
		{rawtext.PunctLevel, 0, 10, "价格是|12,480.5元。"},
		{rawtext.PunctLevel, 0, 8, "价格是|100，000元"},
		{rawtext.PunctLevel, 0, 11, "门票|12,480.50元，|比去年多3.5％。"},
		{rawtext.PunctLevel, 0, 10, "见|a.org/x/yz"},
		{rawtext.PunctLevel, 0, 4, "abcd|efgh"},
		{rawtext.PunctLevel, 0, 3, "葛\U000E0100|葛\U000E0100|葛\U000E0100"},
		{rawtext.PunctLevel, 0, 3, "e\u0301|e\u0301|e\u0301"},
		{rawtext.PunctLevel, 0, 5, "👩\u200D💻|👩🏽\u200D💻|👩\u200D💻"},
		{rawtext.CommaLevel, 0, 0, "“天黑了。|走吧！|快点。”老人说。"},
		{rawtext.CommaLevel, 0, 0, "他说：“好。 ”|我们走了。"},
		{rawtext.CommaLevel, 0, 0, "他说：「他喊『好。\u3000』 」|我们走了。"},
		{rawtext.CommaLevel, 0, 0, `他说："天黑了。|走吧。"|我们走了。`},
		{rawtext.ClauseLevel, 0, 0, "他说：＂好。 ＂|我们走了。"},
		{rawtext.ClauseLevel, 0, 0, `有人喝茶；|"老王"看报。`},
		{rawtext.PunctLevel, 0, 12, `"天已经很黑了，"|老人慢慢地说。`},
		{rawtext.PunctLevel, 0, 12, "“天已经很黑了， ”|老人慢慢地说。"},
		{rawtext.ClauseLevel, 0, 0, "他读过《天啊！我的妈》。"},
		{rawtext.PunctLevel, 4, 0, "好。 走吧。|天已经黑了。|\n嗯。|\u2028对。"},
		{rawtext.ClauseLevel, 5, 0, "天已经黑了。|他来了，我们都走了。"},
		{rawtext.PunctLevel, 4, 7, "好。|天已经很黑了。"},
	} {
		var got []string
		for _, s := range split(t, strings.ReplaceAll(c.marked, "|", ""), c.level, rawtext.Lengths{Min: c.min, Max: c.max}) {
			got = append(got, s.Text)
		}
		want := strings.Split(c.marked, "|")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestLengthsLoseNoTextAndKeepTheCap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 9))
	alphabet := append(strings.Split("他说的門𠮷a1，，,。！；;、：…—“”\"（）《》  \u3000\n\u200B\u0301", ""), "我们", "图书馆", "480", "\xe4")
	for range 4000 {
		text := ""
		for range rng.IntN(50) {
			text += alphabet[rng.IntN(len(alphabet))]
		}
		lengths := rawtext.Lengths{Min: rng.IntN(2) * rng.IntN(12)}
		lengths.Max = rng.IntN(2) * (max(1, lengths.Min) + rng.IntN(8))
		done := 0
		for _, s := range split(t, text, rawtext.Level(rng.IntN(3)), lengths) {
			lineStart, length := strings.LastIndex(text[:s.Start], "\n")+1, utf8.RuneCountInString(s.Text)
			line, _, _ := strings.Cut(text[lineStart:], "\n")
			switch {
			case s.Text == "" || s.Text != text[s.Start:s.End] || s.Text != strings.TrimSpace(s.Text) || strings.Contains(s.Text, "\n"):
				t.Fatalf("%q, %+v: bad sentence %+v", text, lengths, s)
			case strings.TrimSpace(text[done:s.Start]) != "":
				t.Fatalf("%q, %+v: lost the text before %+v", text, lengths, s)
			case s.Line != 1+strings.Count(text[:s.Start], "\n") || s.Column != 1+utf8.RuneCountInString(text[lineStart:s.Start]):
				t.Fatalf("%q, %+v: misplaced %+v", text, lengths, s)
			case lengths.Max > 0 && length > lengths.Max, lengths.Max == 0 && length < lengths.Min && s.Text != strings.TrimSpace(line):
				t.Fatalf("%q, %+v: %q has %d characters", text, lengths, s.Text, length)
			}
			done = s.End
		}
		if strings.TrimSpace(text[done:]) != "" {
			t.Fatalf("%q, %+v: lost the end", text, lengths)
		}
	}
}
