package sentence

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"judou/internal/realdata"
)

func texts(sentences []Sentence) []string {
	var all []string
	for _, s := range sentences {
		all = append(all, s.Text)
	}
	return all
}

// In each case, | stands where a sentence ends and another starts.
func TestSplit(t *testing.T) {
	for _, marked := range []string{
		"这袋米重2.5公斤。|很沉。",
		"3.请先关好窗户，再离开教室。",
		"门票收入12,480.50元，比去年多。",
		"她说：“雨停了。”|大家都出了门。",
		"“船要开了。”老人说。|我们上了岸。",
		"摊上有水果（梨、桃、杏……），也有青菜。",
		"他说：“先走吧。|路很远。|\n\n天亮了。|鸟叫了。”",
		"他说：“今天不去。|明天再说。|后天也行。",
		"他說：「今天不去。|他看了《你好！李焕英》。",

		"标题|\r\n\u3000\u3000正文。| 第二句|\r末行",
		"真的吗？！|太好了！！😀|走吧。。。|好",
		"“船要开了。”|我们上了岸。",
		"“走吗？”|“走。”他放下碗，笑着说。|天黑了。",
		"“走吗？”|他答道：“走。”|天黑了。",
		"“走吧，”他说，“天黑了。”|我们走了。",
		"他大喊一声“站住！”就追了上去。",
		"校训是“求实。创新。”|大家都记得。",
		"他问：“谁？”的时候，门开了。",
		"他说：“好。”|的确很好。",
		"他说：“她问：‘谁？’没人应。”|天黑了。",
		"他說：「走吧。路很遠。」|天亮了。",
		`他说:"走吧!路很远!"|天亮了.|屏幕是27"的。|很大。`,
		`他说："今天不去。|明天再说。|她说："行。"|天亮了。`,
		`他说："今天不去。|明天再说。|所谓"好"和"坏"都是假的。`,
		`他说："不去。|再说。|她说："行。|走吧。`,
		`他说："走吧。她说："行。"就走了。"|天亮了。`,
		`他大喊"站住！别跑"就追了上去。|她说"好"。`,
		`所谓"好"是假的。|他说："走吧。|天亮了。`,
		`He said "go on.| She said "fine."`,
		"他说：“好。|她说：“行。”|天亮了。",
		"他问：“谁呢？”。|没人应。",
		"路很远。”|天亮了。",
		"我看了《你好！李焕英》。|《谁动了奶酪？》很好看。",
		"他走了（真的！）以后再没回来。|（这是后话。）|天亮了。",
		"难过:(。|明天再说。|好。",
		"他生于伦敦。[3][4]|后来迁居。（新华社）",
		"总则如下。|（一）守时。|（二）守信。",
		"我……我不知道。|有梨、桃...等水果。|他走了……|“等等！”",
		"注意：1.关窗；2.锁门。|一.总则。|２．５米。|1.2. 范围。|(3). 附则",
		"死亡率未降低.|P=0.03,见文献5,6.|已有报道.|3个月后复查DNA.|结果正常.",
		"打开报告.txt和www.example.com/a?b=1看看。|J.K.罗琳和Dr. Li用.NET。",
		"It’s 3 p.m. now.| He won 2.| Really?| \"Go!\" Tom said.| Fine.",
		"‘It’s late. Go.’|天黑了。",
	} {
		want := strings.Split(marked, "|")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if got := texts(Split(strings.ReplaceAll(marked, "|", ""))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPositions(t *testing.T) {
	got := Split("\uFEFF𠮷来了。 好\r\n\r\n\u3000走\r完")
	want := []Sentence{{"𠮷来了。", 3, 16, 1, 1}, {"好", 17, 20, 1, 6}, {"走", 27, 30, 3, 2}, {"完", 31, 34, 4, 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongStretches(t *testing.T) {
	if got := Split("“" + strings.Repeat("天亮了。", 1000)); len(got) != 1000 {
		t.Errorf("a stray quote left %d sentences of 1000", len(got))
	}
	for _, s := range Split(strings.Repeat("一二三四五六，", 2000)) {
		if len(s.Text) > MaxBytes || !strings.HasSuffix(s.Text, "，") {
			t.Fatalf("a cut left %d bytes that end in %c", len(s.Text), lastRune(s.Text))
		}
	}
}

func TestBreakAfter(t *testing.T) {
	s := Split("\n“走吧，”他说， 天黑了，")[0]
	got := s.BreakAfter(21, 9, 9, 10, -1, 34, 99)
	want := []Sentence{{"“走吧，”", 1, 16, 2, 1}, {"他说，", 16, 25, 2, 6}, {"天黑了，", 26, 38, 2, 10}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBreakAfterKeepsClosingQuotes(t *testing.T) {
	for _, want := range [][2]string{{"“走吧， ”", "他说"}, {`"走吧，"`, "他说"}, {"他说，", `"走吧"`}} {
		s := Split(want[0] + want[1])[0]
		if got := s.BreakAfter(strings.Index(s.Text, "，")); len(got) != 2 || got[0].Text != want[0] || got[1].Text != want[1] {
			t.Errorf("got %v, want %q", got, want)
		}
	}
}

func TestReadReportsErrors(t *testing.T) {
	broken := errors.New("broken")
	var got []string
	var last error
	for s, err := range Read(io.MultiReader(strings.NewReader("好。\n半"), iotest.ErrReader(broken))) {
		got, last = append(got, s.Text), err
	}
	if !slices.Equal(got, []string{"好。", ""}) || !errors.Is(last, broken) {
		t.Errorf("got %q, then %v", got, last)
	}
}

func checkProperties(t *testing.T, text string) {
	t.Helper()
	sentences := Split(text)
	done, line, column := 0, 1, 1
	for _, s := range sentences {
		if s.Start < done || s.Text == "" || s.Text != text[s.Start:s.End] || s.Text != strings.TrimFunc(s.Text, isSpace) ||
			len(s.Text) > MaxBytes || strings.ContainsFunc(s.Text, isLineEnd) || utf8.ValidString(text) && !utf8.ValidString(s.Text) {
			t.Fatalf("bad sentence %+v in %.200q", s, text)
		}
		gap := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", " ").Replace(text[done:s.Start])
		if done == 0 && strings.HasPrefix(text, "\uFEFF") {
			gap = gap[1:]
		}
		if strings.TrimSpace(gap) != "" {
			t.Fatalf("lost %q of %.200q", gap, text)
		}
		if at := strings.LastIndex(gap, "\n"); at >= 0 {
			line, column, gap = line+strings.Count(gap, "\n"), 1, gap[at+1:]
		}
		if column += utf8.RuneCountInString(gap); s.Line != line || s.Column != column {
			t.Fatalf("%.20q at %d:%d stands at %d:%d of %.200q", s.Text, s.Line, s.Column, line, column, text)
		}
		done, column = s.End, column+utf8.RuneCountInString(s.Text)
	}
	if strings.TrimFunc(text[done:], isSpace) != "" {
		t.Fatalf("lost the end of %.200q", text)
	}
	var streamed []Sentence
	for s, err := range Read(iotest.HalfReader(strings.NewReader(text))) {
		if err != nil {
			t.Fatal(err)
		}
		streamed = append(streamed, s)
	}
	if !slices.Equal(streamed, sentences) {
		t.Fatalf("Read and Split differ on %.200q", text)
	}
}

func TestProperties(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long, and runs on one goroutine")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	alphabet := append(strings.Split("他说的𠮷aB12。！?.…，,：“”‘’\"（）[]《》 \u3000\uFEFF\r\n", ""), "\xe4", "\x80")
	for round := range 5000 {
		length, letters := rng.IntN(40), alphabet
		if round%400 == 0 { // long lines, of a few kinds of character
			length, letters = 40_000, nil
			for range 1 + rng.IntN(6) {
				letters = append(letters, alphabet[rng.IntN(len(alphabet))])
			}
		}
		var b strings.Builder
		for range length {
			b.WriteString(letters[rng.IntN(len(letters))])
		}
		checkProperties(t, b.String())
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("他说：“走吧。”3.好（1）\r\n")
	f.Fuzz(checkProperties)
}

// The sentences of a treebank are joined, five to a paragraph, and split again.
func TestJoinedTreebankSentences(t *testing.T) {
	for name, least := range map[string]float64{"ud/zh_gsdsimp-ud-test.conllu": 0.98, "gcdt/zho.rst.gcdt_dev.conllu": 0.85} {
		data, err := os.ReadFile(realdata.Path(t, name))
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		gold, count := map[int]bool{}, 0
		for line := range strings.Lines(string(data)) {
			if s, ok := strings.CutPrefix(line, "# text = "); ok {
				text.WriteString(strings.NewReplacer("-LSB-", "[", "-RSB-", "]").Replace(strings.TrimSpace(s)))
				if count++; count%5 == 0 {
					text.WriteString("\n")
				} else {
					gold[text.Len()] = true
				}
			}
		}
		joined, found, right := text.String()+"\n", 0, 0
		for s := range All(joined) {
			if joined[s.End] != '\n' {
				found++
			}
			if gold[s.End] {
				right++
			}
		}
		f1 := 2 * float64(right) / float64(found+len(gold))
		if t.Logf("%s: %d right of %d found and %d gold; F1 %.3f", name, right, found, len(gold), f1); f1 < least {
			t.Errorf("F1 is below %.2f", least)
		}
	}
}

func BenchmarkAll(b *testing.B) {
	text := strings.Repeat("她说：“雨停了。”大家都出了门，沿着河边慢慢地走了2.5公里（约半小时）。街上没有人，天已经黑了。\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for range All(text) {
		}
	}
}
