package web_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judou/cmd/judou/web"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/search"
	"judou/store"
)

// TestPage covers what all views share.
func TestPage(t *testing.T) {
	inBrowser(t, map[string]func(*testing.T, context.Context){
		"choice of documents": testChoiceOfDocuments, "keyboard and input method": testKeyboardAndInputMethod,
		"stop": testStop, "long document": testLongDocument, "failure after a change": testFailureAfterAChange,
	})
}

// library returns what a question of the library answers.
func library[Request, Result any](s *site, ask func(context.Context, *store.Snapshot, Request) (Result, error), req Request) (result Result) {
	storetest.View(s.t, s.store, func(snapshot *store.Snapshot) {
		var err error
		result, err = ask(s.t.Context(), snapshot, req)
		storetest.Must(s.t, err)
	})
	return result
}

// newTaggedSite has dated news, laws with metadata, and words.
func newTaggedSite(t *testing.T) *site {
	s := newEmptySite(t)
	const improve = "我们要不断改善生态环境，提高生活水平。\n他们改进了工作方法，也改善了生活条件。\n"
	s.ingest("news", map[string]string{
		"2019/index.txt": strings.Repeat(improve, 4) + "天气越来越好，路越走越宽。\n",
		"2020/index.txt": strings.Repeat(improve, 2) + "生活越来越好。\n各地使用健康码。\n" + strings.Repeat("大家都很高兴，天气也很好。\n", 30),
		"2021/index.txt": improve + strings.Repeat("请出示健康码，健康码是凭证。他有健康码吗？没有健康码的人请登记。\n", 12),
	})
	dir := t.TempDir()
	storetest.WriteFiles(t, dir, map[string]string{"all.csv": "text,level\n" +
		strings.Repeat("企业应当改善劳动条件，应当提高水平。,\"a,b\"\n", 3) + strings.Repeat("政府应当保护生态环境。,c\n", 2) + "学校应当提高质量。,d\n"})
	_, err := ingest.Files(t.Context(), s.store, ingest.Request{Paths: []string{dir}, Collection: "laws", Options: func(o *ingest.Options) { o.Reader.Meta = []string{"level"} }})
	storetest.Must(t, err)
	_, err = ingest.Tag(t.Context(), s.store, ingest.TagRequest{NoAdapt: true})
	storetest.Must(t, err)
	return s
}

// hits asks the library how often a pattern occurs in the documents that meet some conditions.
func (s *site) hits(pattern string, conditions ...string) int64 {
	in, err := store.Where(nil, conditions...)
	storetest.Must(s.t, err)
	return library(s, search.Count, search.CountRequest{Patterns: []string{pattern}, Options: search.Options{In: in}}).Rows[0].Count
}

// showsHits checks the first number above the concordance.
func (p tab) showsHits(want int64) {
	p.t.Helper()
	p.is(`Number(document.querySelector('#concordance h2').textContent.match(/\d+/)?.[0])`, want)
}

// countsLeadToTheirLines follows one count of a panel by hand, and asks the server for the lines of them all.
func (p tab) countsLeadToTheirLines(panel string) {
	p.t.Helper()
	p.leadsToItsLines(panel + " .to-lines")
	p.is(fmt.Sprintf(`(window.wrong = null, Promise.all([...document.querySelectorAll('%s .to-lines')].map(async (a) => {
		const lines = new URLSearchParams(a.hash.slice(1)).get('lines');
		const { total, error } = await (await fetch('api/' + lines + '&limit=1')).json();
		return total === Number(a.textContent.replace(/\D/g, '')) ? [] : [decodeURIComponent(lines), a.textContent, total ?? error];
	})).then((all) => { window.wrong = all.flat(); }), true)`, panel), true)
	p.is(`window.wrong`, []string{})
}

// speaks checks that no string is missing, that no flag is named, and that the view says what it shows in this language.
func (p tab) speaks(lang string) {
	p.t.Helper()
	p.is(`document.body.innerText.match(/undefined|NaN|(?<!\\d)\{\d\}|--[a-z]|`+"`"+`/g) ?? []`, []string{})
	p.is(`[...document.querySelectorAll('option, th, button, h2, h3')].filter(e => !e.textContent && (e.closest('select') ?? e).checkVisibility()).map(e => e.outerHTML)`, []string{})
	p.is(`/\p{sc=Han}/u.test(document.querySelector('#about').textContent)`, lang == "zh")
}

// fits checks a view at each width, and returns to the first.
func (p tab) fits() {
	p.t.Helper()
	for _, width := range []int64{390, 920, 1280} {
		p.do(chromedp.EmulateViewport(width, 720))
		p.is(`[document.documentElement.scrollWidth - document.documentElement.clientWidth,
			[...document.querySelectorAll('.lines td.left')].filter(e => e.checkVisibility() && e.offsetWidth < 8 * 15).length]`, []int{0, 0})
	}
	p.isUnharmed()
}

func testChoiceOfDocuments(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newTaggedSite(t), "lang=en&q=提高")
	choose := func(documents int, conditions ...string) {
		t.Helper()
		p.is(`document.querySelector('#chosen-count').textContent.split(' · ')[0]`, fmt.Sprint(documents, " of 9"))
		p.click("#chooser .close")
		p.showsHits(p.hits("提高", conditions...))
		p.click("#choose")
	}
	p.shows("#choose .faint", "all 9")
	p.click("#choose")
	p.click(`#chooser [value=news]`)
	choose(3, "collection=news")
	p.press("[name=from]", "2020"+kb.Tab)
	choose(2, "date>=2020")
	p.press("[name=to]", "later"+kb.Tab)
	p.is(`/2020-03/.test(document.querySelector('#chooser .problem').textContent)`, true)
	p.click("#choose-all")

	p.choose("[name=listing]", "level")
	p.shows("#chooser td:nth-child(-n+2)", "a,b", "3", "c", "2", "d", "1")
	p.click(`#chooser [value="level=a,b"]`)
	p.click(`#chooser [value="level=d"]`)
	choose(4, "collection=laws", "level!=c")
	p.click("#choose-all")

	p.choose("[name=listing]", "doc")
	p.press("[name=listed]", "202")
	p.shows("#chooser td.name", "news/2020/index.txt", "news/2021/index.txt")
	p.click("#choose-found")
	p.do(chromedp.Reload())
	choose(2, "date>=2020")
	p.speaks("en")
}

// tabTo presses Tab until an element has the focus.
func (p tab) tabTo(selector string) {
	p.t.Helper()
	for range 40 {
		p.is(`true`, true)
		if there, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`document.activeElement.matches(%q)`, selector))); there {
			return
		}
		p.do(chromedp.KeyEvent(kb.Tab))
	}
	p.t.Fatalf("Tab never reaches %s", selector)
}

// compose types a word as an input method does, and checks that nothing is asked for until the word is chosen.
func (p tab) compose(spelling, word string) {
	p.t.Helper()
	before := p.requests.Load()
	_, err := chromedp.Call(p.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: spelling, SelectionStart: 1, SelectionEnd: 1})
	storetest.Must(p.t, err)
	p.is(`[document.activeElement.value, location.hash.includes('`+spelling+`')]`, []any{spelling, false})
	if p.requests.Load() != before {
		p.t.Errorf("the spelling %s was sent", spelling)
	}
	_, err = chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: word})
	storetest.Must(p.t, err)
}

func testKeyboardAndInputMethod(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newTaggedSite(t), "lang=zh")
	keys := func(keys string) { p.do(chromedp.KeyEvent(keys)) }
	p.tabTo("#pattern")
	p.compose("tigao", "提高")
	keys(kb.Enter)
	p.showsHits(p.hits("提高"))

	p.tabTo("#concordance td.doc a")
	keys(kb.End + kb.Enter)
	p.shows("#reader :is(h2, mark)", "news/2021/index.txt", "提高")
	keys(kb.Escape)
	p.is(`[document.querySelector('dialog[open]'), document.activeElement.textContent]`, []any{nil, "2021/index:1"})
	p.tabTo("#collocates .term")
	keys(kb.Enter)
	p.is(`/例：/.test(document.querySelector('.explanation:popover-open')?.textContent)`, true)
	keys(kb.Escape)
	p.tabTo("#collocates td a")
	keys(kb.ArrowRight + kb.Enter)
	p.is(`document.querySelectorAll('#lines tbody tr').length > 2`, true)
	p.back()
	p.is(`document.querySelector('dialog[open]')`, nil)
	keys(kb.Tab)
	p.is(`document.activeElement.name`, "unit") // a list is one stop

	p.press("#choose", kb.Enter)
	p.tabTo("[name=listed]")
	p.compose("xinwen", "new")
	p.shows("#chooser td.name", "news")
	p.tabTo("#chooser td input")
	keys(" " + kb.Escape)
	p.showsHits(p.hits("提高", "collection=news"))
}

func testStop(t *testing.T, chromium context.Context) {
	s := newSite(t)
	p := openTab(chromium, s, "lang=en")
	p.shows("#tab-search", "Search")
	for _, leave := range []string{"#concordance .stop", "#tab-library"} {
		release := web.HoldTurns(s.handler)
		before := s.requests.Load()
		p.press("#pattern", "茶"+kb.Enter)
		eventually(t, "the search waits for its turn", func() bool { return s.unanswered.Load() == 1 })
		_, err := chromedp.Run(p.ctx, chromedp.Evaluate[any](fmt.Sprintf(`document.querySelector(%q).click(), 0`, leave)))
		storetest.Must(t, err)
		eventually(t, "the server drops the search", func() bool { return s.unanswered.Load() == 0 })
		release()
		if leave != "#tab-library" {
			p.shows(".search .notice strong", "Stopped", "Stopped", "Stopped")
			if n := s.requests.Load() - before; n != 1 {
				t.Errorf("a stopped search made %d requests", n)
			}
			p.press("#pattern", kb.Enter)
			p.showsHits(s.hits("茶"))
			p.shows(".search .notice")
		}
	}
}

func testLongDocument(t *testing.T, chromium context.Context) {
	s := newEmptySite(t)
	filler := strings.Repeat(strings.Repeat("山", 99)+"\n", 100)
	s.ingest("c", map[string]string{"a.txt": "开头\n" + filler + "𠮷先生喝茶\n" + filler + filler})
	p := openTab(chromium, s, "lang=en&q=喝茶")
	showsTheHit := func() {
		t.Helper()
		p.is(`(mark => mark && [mark.textContent, mark.parentNode.dataset.line, mark.getBoundingClientRect().bottom < innerHeight,
			document.querySelector('#reader .pager input').value])(document.querySelector('#reader mark'))`, []any{"喝茶", "102", true, "2"})
	}
	p.click("#concordance td.doc a")
	showsTheHit()
	p.click("#reader .previous")
	p.shows("#reader :is(.text p:first-child, mark)", "开头")
	p.back()
	showsTheHit()
	p.do(chromedp.Reload())
	showsTheHit()
}

func testFailureAfterAChange(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newTaggedSite(t), "lang=en&q=提高&in=laws&per=year")
	onlyTheChartFails := func() {
		t.Helper()
		p.showsHits(p.hits("提高", "collection=laws"))
		p.is(`[...document.querySelectorAll('main .failure')].map(e => [e.closest('.panel').id, getComputedStyle(e.parentNode).opacity])`, [][]string{{"distribution", "1"}})
	}
	onlyTheChartFails()
	p.ingest("laws", map[string]string{"more.txt": strings.Repeat("提高。\n", 60)})
	onlyTheChartFails()
	p.shows("#concordance .pager span", "/ 2")
	p.speaks("en")
}
