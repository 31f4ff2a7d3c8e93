package web_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/internal/storetest"
	"judou/query/commas"
	"judou/store"
)

func TestCommasPage(t *testing.T) {
	inBrowser(t, map[string]func(*testing.T, context.Context){
		"corpus": testCorpusCommas, "pasted": testPastedCommas, "wrapped": testWrappedPaste, "long text": testLongPaste, "tall tree": testTallTree,
	})
}

func (p tab) paste(text string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`(e => (e.focus(), e === document.activeElement && document.execCommand('insertText', false, %q)))(document.querySelector('#text'))`, text), true)
}

// showsShares checks the counts and the intervals against the library.
func (p tab) showsShares(req commas.Request) {
	p.t.Helper()
	var want []string
	for _, r := range library(p.site, func(ctx context.Context, snapshot *store.Snapshot, req commas.Request) ([]commas.Count, error) {
		found, err := commas.Find(ctx, snapshot, req)
		storetest.Must(p.t, err)
		return found.Counts()
	}, req) {
		interval := fmt.Sprintf("%.1f%%–%.1f%%", 100*r.Low, 100*r.High)
		if req.Per == "" {
			want = append(want, fmt.Sprint(r.N), fmt.Sprintf("%.1f%%", 100*r.Share), interval)
		} else {
			want = append(want, fmt.Sprintf("%.1f%% %d%s", 100*r.Share, r.N, interval))
		}
	}
	p.shows("#shares td:is(.number, .of-class)", want...)
}

func testCorpusCommas(t *testing.T, chromium context.Context) {
	s := newSite(t)
	s.ingest("dated", map[string]string{"2020/a.txt": "如果下雨，我们就回家。\n"})
	p := openTab(chromium, s, "lang=zh&view=commas")
	p.is(`document.querySelector('.offer').checkVisibility()`, true)
	p.explainsItself("zh")
	p.tabTo("#classify")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.shows(".offer")
	p.showsShares(commas.Request{})
	p.explainsItself("zh")
	p.leadsToItsLines("#shares .to-lines")

	p.press("[name=commaper]", kb.ArrowDown)
	p.showsShares(commas.Request{Per: "collection"})
	p.leadsToItsLines("#shares .to-lines") // of the group whose name is markup
	p.choose("[name=commaper]", "year")
	p.choose("[name=minprobability]", "0.8")
	p.do(chromedp.Reload())
	p.showsShares(commas.Request{Per: "year", MinProbability: 0.8})
	p.leadsToItsLines("#shares tbody tr:first-child .to-lines") // of the documents with no date
	p.leadsToItsLines("#shares tbody tr:last-child .to-lines")
	if rows := p.savedRows("#shares", "judou-各类逗号的分布-按年-0.8.csv"); len(rows) != 14 {
		t.Errorf("saved %q", rows)
	}
	p.isUnharmed()
	p.click("#language")
	p.shows("#shares h2", "Commas by class")
	p.choose("[name=commaper]", "")
	p.showsShares(commas.Request{MinProbability: 0.8})
	p.fitsNarrowWindows("#shares .body")
}

func testPastedCommas(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=commas&commas=text")
	first, second := "虽然天黑了，𠮷先生还是出了门，慢慢地走。", `他说，"`+script+`"是文本(不是代码)，共1,200字。`
	text := "  " + first + "\n\n" + second
	p.paste(text)
	for _, method := range []rawtext.Method{rawtext.Fast, rawtext.Parse} {
		commas, err := models.Classifier(method).Commas(t.Context(), text)
		storetest.Must(t, err)
		var labels []string
		for _, c := range commas {
			labels = append(labels, fmt.Sprintf("，%v %v%%", c.Class, math.Round(100*c.Probability)))
		}
		p.shows(".comma", labels...)
		p.press("[name=method]", kb.ArrowDown)
	}
	words := `[...document.querySelectorAll('#tree text[font-size]')].map(e => e.textContent).join('')`
	p.is(words, first)
	p.press(".sentence", kb.ArrowRight+kb.Enter)
	p.is(words, second)
	p.is(`document.querySelectorAll('#tree rect[rx]').length`, 2)
	if rows := p.savedRows("#classes", "judou-Commas-虽然天黑了，𠮷先生还.csv"); len(rows) != 6 || rows[1][2] != "𠮷先生还是出了门，" {
		t.Errorf("saved %q", rows)
	}
	p.back()
	p.is(words, first)
	if rows := p.savedRows("#tree", "judou-Syntax_tree-虽然天黑了，𠮷先生还.csv"); len(rows) != 1 || rows[0][3] != first {
		t.Errorf("saved %q", rows)
	}
	if _, source := p.savedTexts("#tree", "judou-Syntax_tree-虽然天黑了，𠮷先生还.svg"); !strings.Contains(source, first) {
		t.Errorf("the saved tree lacks its sentence:\n%s", source)
	}
	p.explainsItself("en")
	p.isUnharmed()
}

func testWrappedPaste(t *testing.T, chromium context.Context) {
	paragraph := "虽然天已经黑了，他还是出了门，沿着河边慢慢地走。专家认为，这座桥建于清代，保存得相当完好。去年，镇上修了新路，游客一下子多了起来。"
	var text string
	for line := range slices.Chunk([]rune(strings.Repeat(paragraph, 8)), 31) {
		text += string(line) + "\n"
	}
	s := newEmptySite(t)
	labelsOf := func(path string) (labels []string) {
		a, _ := s.ask(path, text)
		for _, row := range a.Rows {
			labels = append(labels, fmt.Sprintf("%v %v%%", row["class"], math.Round(100*row["probability"].(float64))))
		}
		return labels
	}
	want := labelsOf("comma/classify")
	if len(want) != 48 || slices.Equal(want, labelsOf("comma/classify?unwrap=never")) {
		t.Fatalf("the wraps change none of %q", want)
	}
	p := openTab(chromium, s, "lang=zh&view=commas")
	p.tabTo("#text")
	p.compose("suiran", "虽然")
	p.paste(strings.TrimPrefix(text, "虽然"))
	p.shows(".comma small", want...)
	p.is(`[document.querySelectorAll('.sentence').length, document.querySelectorAll('.marked br').length]`, []int{24, 0})
}

func testLongPaste(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newEmptySite(t), "lang=en&view=commas")
	text := "天黑了，他走了。" + strings.Repeat(strings.Repeat("a", 199)+"。", 100)
	p.paste(text)
	p.click("#language")
	for _, next := range []func(){func() { p.do(chromedp.Reload()) }, p.back, func() {}} {
		p.is(`[document.querySelector('#text')?.value.length, document.querySelectorAll('.sentence').length]`, []int{len([]rune(text)), 101})
		next()
	}
	p.shows("#input h2", "Text")
}

func testTallTree(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newEmptySite(t), "lang=en&view=commas")
	p.paste("他说，我知道你认为他们希望老师建议学生要求家长同意孩子去北京的大学的图书馆看书。")
	for _, width := range []int64{1280, 390} {
		p.do(chromedp.EmulateViewport(width, 600))
		p.is(`(() => {
			const body = document.querySelector('#tree .body');
			const [box, word] = [body, body.querySelector('text[font-size]') ?? body].map(e => e.getBoundingClientRect());
			return [body.scrollHeight > body.clientHeight, word.top > box.top && word.bottom < box.bottom && word.left > box.left && word.right < box.right];
		})()`, []bool{true, true})
	}
	p.fitsNarrowWindows("#classes > *")
}
