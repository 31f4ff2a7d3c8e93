package web_test

import (
	"context"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/query/split"
)

func TestStudyPage(t *testing.T) {
	inBrowser(t, map[string]func(*testing.T, context.Context){
		"slider": testSlider, "characters": testCharacters, "typed characters": testTypedCharacters, "new data": testNewData,
		"counts": testCountsLeadToWords, "lookup": testLookup, "bookmark": testBookmark, "back": testBackFromN, "scripts": testOtherScript,
		"first answer": testTheFirstAnswerGoesAlone, "saved": testSavedStudy, "terms": testStudyExplainsItself, "narrow": testNarrowStudy,
	})
}

// showsSet checks the cards, the chart by size and the passage against the library.
func (p tab) showsSet(set si.Set) {
	p.t.Helper()
	var counts, rates []string
	for _, r := range library(p.site, recall.Measure, recall.Request{Set: set}).Rows {
		counts, rates = append(counts, fmt.Sprintf("%d of %d", r.Recalled, r.Size)), append(rates, fmt.Sprintf("%.2f%%", 100*r.Rate(r.Recalled)))
	}
	p.shows("#cards .count", counts...)
	p.shows("#cards strong", rates...)
	p.shows("#by-top .cursor text", fmt.Sprint("N = ", set.Top))

	var curve []int
	var chars int64
	for _, r := range library(p.site, recall.Measure, recall.Request{Set: set, Growth: 6}).Rows {
		if r.Category == "total" && r.Chars > chars { // steps of one size are one point
			curve, chars = append(curve, r.Recalled), r.Chars
		}
	}
	p.is(`(svg => svg && [...svg.querySelector('[data-series="0"] path').getAttribute('d').matchAll(/ ([\d.]+)/g)].map(([, y]) =>
		Math.round(19 * svg.dataset.yMax * (svg.dataset.bottom - y) / (svg.dataset.bottom - svg.dataset.top))))(document.querySelector('#by-size svg'))`, curve)

	var pieces []string
	for _, piece := range library(p.site, split.SamplePassage, split.PassageRequest{Set: set, Seed: 1}).Pieces {
		pieces = append(pieces, piece.Text)
	}
	p.shows("#passage :is(.piece, .si)", pieces...)
}

func testSlider(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=recall&top=0")
	p.showsSet(si.Set{})
	p.shows("#iws [aria-pressed=true]")
	before := p.requests.Load()
	for n := 1; n <= 6; n++ {
		p.press("#top", kb.ArrowRight)
		p.showsSet(si.Set{Top: n})
		p.is(`document.querySelectorAll('#iws [aria-pressed=true]').length`, n)
	}
	p.is(`new URLSearchParams(location.hash.slice(1)).get('top')`, "6")
	p.click("#top")
	p.showsSet(si.Set{Top: 250})
	p.click(`#by-top svg`)
	p.is(`(n => n > 5 && n < 50)(document.querySelector('#top').valueAsNumber)`, true) // the middle of a log scale
	p.press("#top", kb.Home+kb.ArrowRight)
	p.showsSet(si.Set{Top: 1})
	if n := p.requests.Load() - before; n != 0 {
		t.Errorf("the slider made %d requests", n)
	}
	p.isUnharmed()
}

func testCharacters(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=recall&top=1")
	p.click(`#iws [data-key="的"]`)
	p.showsSet(si.Set{Top: 1, Without: "的"})
	p.press(`#iws [data-key="是"]`, kb.Enter)
	p.showsSet(si.Set{Top: 1, Without: "的", With: "是"})
	p.click("#keep")
	p.click(`#iws [data-key="的"]`)
	p.press("#set form input", "在"+kb.Enter)
	p.shows(".chip", "+ 是", "+ 在")
	p.click("#set [name=latin]")
	now := si.Set{Top: 1, With: "是在", Classes: []string{"punct", "digit"}}
	p.showsSet(now)
	gain := library(p.site, recall.Measure, recall.Request{Set: now}).Rows[0].Recalled -
		library(p.site, recall.Measure, recall.Request{Set: si.Set{Top: 1, Without: "的", With: "是"}}).Rows[0].Recalled
	p.shows("#cards .total .gain", fmt.Sprintf("%+d", gain))
	p.is(`document.querySelectorAll('#by-top [data-series]').length`, 8)

	p.do(chromedp.Reload())
	p.showsSet(now)
	p.shows(".chip", "+ 是", "+ 在")
	p.is(`(history.back(), true)`, true)
	p.showsSet(si.Set{Top: 1, With: "是在"})
	p.click("#language")
	p.shows("#tab-recall", "召回率")
	p.shows("#cards .total h3", "全部词")
	p.isUnharmed()
}

func testTypedCharacters(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=recall&top=0&without=1")
	p.press("#set form input", "１在"+kb.Enter)
	p.shows(".chip", "+ 1", "+ 在")
	p.press(".chip", kb.Enter)
	p.is(`document.activeElement.textContent`, "+ 在")
	p.is(`(location.hash += '&view=search&q=%5Cb茶', true)`, true)
	p.shows("#boundary", `\b is an edge of the SI set: Punctuation, Digits, Latin · N = 0 · + 在`)
}

func testNewData(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newEmptySite(t), "lang=en&view=recall&top=2")
	p.ingest("c", map[string]string{"a.txt": corpus["a.txt"]})
	p.shows("main .notice strong", "Recall needs a lexicon")
	p.addLexicon()
	p.showsSet(si.Set{Top: 2})
	p.ingest("d", map[string]string{"b.txt": corpus["b.txt"]})
	p.showsSet(si.Set{Top: 2})

	p.down.Store(true)
	p.CloseClientConnections()
	p.is(`document.querySelector('.banner').hidden`, false)
	p.click("#set [name=digit]")
	p.is(`document.querySelectorAll('.recall .failure').length`, 3)
	p.down.Store(false)
	p.showsSet(si.Set{Top: 2, Classes: []string{"punct", "latin"}})
	p.shows(".banner")
	p.is(`[/2 documents/.test(document.querySelector('#summary').textContent), document.querySelectorAll('main .outdated').length]`, []any{true, 0})
}

func (p tab) hasInAddress(name, value string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`new URLSearchParams(location.hash.slice(1)).get(%q)`, name), value)
}

// savedRows saves a panel's table, and returns its rows without the head.
func (p tab) savedRows(panel, name string) [][]string {
	p.t.Helper()
	p.is(fmt.Sprintf(`document.querySelector(%q).disabled`, panel+" .csv"), false)
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(p.download(panel+" .csv", name), "\ufeff"))).ReadAll()
	storetest.Must(p.t, err)
	return rows[1:]
}

// showsList checks the table of words against the library, and returns their number.
func (p tab) showsList(req recall.ListRequest) int {
	p.t.Helper()
	var words []string
	for _, w := range library(p.site, recall.List, req).Words {
		words = append(words, w.Text)
	}
	p.shows("#words td.word", words...)
	return len(words)
}

func testCountsLeadToWords(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=zh&view=recall&top=3")
	req := recall.Request{Set: si.Set{Top: 3}}
	for _, row := range library(p.site, recall.Measure, req).Rows[:3] {
		for measure, count := range map[string]int{"recalled": row.Recalled, "cumulative": row.Cumulative, "one_side": row.OneSide} {
			p.choose(".measure select", measure)
			p.shows("#cards ."+row.Category+" .count", fmt.Sprintf("%d / %d", count, row.Size))
			p.press("#cards ."+row.Category+" .counted", kb.Enter)
			p.shows("#list-recalled[aria-current] strong", fmt.Sprint(count))
			if n := p.showsList(recall.ListRequest{Request: req, List: "recalled", Measure: measure, Category: row.Category}); n != count {
				t.Errorf("%s, %s: %d words behind %d", row.Category, measure, n, count)
			}
			p.back()
		}
	}
	p.choose(".measure select", "recalled")
	p.click("#cards .total .gain")
	for _, list := range recall.Lists {
		p.click("#list-" + list)
		n := p.showsList(recall.ListRequest{Request: req, List: list})
		p.is(fmt.Sprintf(`document.querySelector('#list-%s strong').textContent.replace(/[+−]/, '')`, list), fmt.Sprint(n))
	}
	p.leadsToItsLines("#iws .to-lines")

	p.click("#list-new")
	var found []string
	for _, row := range p.get("words?exclude=words").Rows {
		found = append(found, row["word"].(string))
	}
	p.shows("#list-new strong", fmt.Sprint(len(found)))
	p.shows("#words td.word", found...)
	p.leadsToItsLines("#words .to-lines")
}

func testTheFirstAnswerGoesAlone(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en")
	const asked = `performance.getEntriesByType('resource').filter(r => /api\/(?!overview|version|job|setup)/.test(r.name))`
	for _, view := range [][2]string{{"view=recall", "chart/top recall"}, {"view=words&top=3", "recall/words"}, {"q=茶", "kwic"}} {
		p.is(fmt.Sprintf(`(performance.clearResourceTimings(), location.hash = 'lang=en&%s', true)`, view[0]), true)
		p.is(`(all => all.length > 1 && all.filter(r => all.every(other => r.startTime < other.responseEnd)).map(r => r.name.match(/api\/([^?]*)/)[1]).sort().join(' '))(`+asked+`)`, view[1])
	}
}

func testLookup(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=words&top=0&with=的")
	p.shows("#words tr:first-child td.word", oddWord)
	p.isUnharmed()
	p.tabTo("#keep")
	p.tabTo("[name=lookup]")
	p.compose("mudi", "目的")
	p.shows("#words :is(td.word, td.rest)", "目的", "A cut runs through it, at 的")
	p.do(chromedp.Reload())
	p.shows("#words td.word", "目的")
	p.press("[name=lookup]", kb.End+kb.Backspace+kb.Backspace+"張")
	p.press("#everywhere", kb.Enter)
	p.shows("#words :is(td.word, td.rest)", "张三", "Cut out whole")
	p.press("[name=lookup]", kb.End+"飞")
	p.shows("#words .notice strong", "The lexicon has no word with “張飞”")

	p.press("[name=lookup]", kb.Backspace+kb.Backspace)
	p.click("#list-missed")
	p.choose("[name=reason]", "absent")
	p.shows("#words td.word", oddWord, "火星")
	p.is(`document.querySelector('[name=reason]').selectedOptions[0].text`, "Not in the text (2)")
	if rows := p.savedRows("#words", "judou-Missed-words-N0-Not_in_the_text.csv"); len(rows) != 2 || rows[1][0] != "火星" {
		t.Errorf("saved %q", rows)
	}
	p.back()
	p.choose("[name=category]", "place")
	p.showsList(recall.ListRequest{Request: recall.Request{Set: si.Set{With: "的"}}, List: "missed", Category: "place"})
}

func testBookmark(t *testing.T, chromium context.Context) {
	s := newSite(t)
	p := openTab(chromium, s, "lang=en&view=words")
	p.hasInAddress("lexicon", "words")
	p.is(`(location.hash = 'lang=en&view=recall', true)`, true)
	p.hasInAddress("lexicon", "words")
	total := library(s, recall.Measure, recall.Request{Set: si.Set{Top: 10}}).Rows[0]
	storetest.PutLexicon(t, s.store, "another", map[string]storetest.Word{"北京": {}})
	p.do(chromedp.Reload())
	p.shows("#cards .total .count", fmt.Sprintf("%d of %d", total.Recalled, total.Size))

	p.is(`(location.hash = 'lang=en&view=recall&lexicon=removed', true)`, true)
	p.shows(".recall :is(.card, .notice strong)", "This corpus has no lexicon “removed”")
	p.press(".missing button", kb.Enter)
	p.shows("#cards .size", "1")
}

func testBackFromN(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=recall&top=2")
	p.tabTo("#keep")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.tabTo("#iws .char")
	p.tabTo("#cards .counted")
	p.tabTo("#another")
	for _, changeN := range []func(){
		func() { p.press("#top", kb.ArrowRight) },
		func() { p.press("#top-number", kb.ArrowUp) },
		func() { p.click("#by-top [data-series] path") },
	} {
		changeN()
		p.is(`document.querySelector('#top').value !== '2'`, true)
		p.back()
		p.showsSet(si.Set{Top: 2})
		p.shows(".base span", "Punctuation, Digits, Latin · N = 2")
	}
	for _, offThePlot := range []string{"#by-top svg > text:last-of-type", "#by-top svg > g:nth-last-of-type(3) text"} {
		p.click(offThePlot)
		p.showsSet(si.Set{Top: 2})
	}
}

func testOtherScript(t *testing.T, chromium context.Context) {
	s := newEmptySite(t)
	var text strings.Builder
	for _, before := range strings.Split("談論推動研究關心認識", "") {
		for _, after := range strings.Split("好壞難快慢穩", "") {
			text.WriteString(before + "經濟" + after + "，經濟，" + after + "葡萄" + before + "，葡萄，發展，國家。\n")
		}
	}
	s.ingest("c", map[string]string{"a.txt": text.String()})
	p := openTab(chromium, s, "lang=zh&view=words&list=new&top=0")
	isNew := `['經濟', '葡萄'].map(word => [...document.querySelectorAll('#words td.word')].some(td => td.textContent === word))`
	p.is(isNew, []bool{true, true})
	words := map[string]storetest.Word{}
	for word := range strings.FieldsSeq("经济 发展 国家 学习 问题 解决 这个 语言 历史 电话 汽车") {
		words[word] = storetest.Word{}
	}
	storetest.PutLexicon(t, s.store, "words", words)
	p.is(isNew, []bool{false, true})

	p.click("#list-missed")
	p.shows(".mismatch button", "改用繁简通搜")
	p.click("#part-recall")
	p.shows("#cards .count", "0 / 11")
	p.press(".recall .mismatch button", kb.Enter)
	p.shows("#cards :is(.count, .gain), .mismatch", "3 / 11", "0")
	p.is(`[document.activeElement.name, document.activeElement.checked]`, []any{"anyscript", true})
	p.click("#cards .counted")
	p.shows("#words td.word", "发展", "国家", "经济")
}

// savedTexts saves a panel's figure, and returns its title and all that it says.
func (p tab) savedTexts(panel, name string) (title, source string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`Boolean(document.querySelector(%q))`, panel+" .body svg"), true)
	source = p.download(panel+" .svg", name)
	var figure struct {
		XMLName xml.Name
		Title   string `xml:"title"`
	}
	storetest.Must(p.t, xml.Unmarshal([]byte(source), &figure))
	if figure.XMLName.Space != "http://www.w3.org/2000/svg" || !strings.Contains(source, ">"+figure.Title+"</text>") || strings.Contains(source, "cursor") {
		p.t.Errorf("want an SVG with its title drawn, and no cursor; got\n%s", source)
	}
	return figure.Title, source
}

func testSavedStudy(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=zh&view=recall&top=2&base=top%3D5&measure=cumulative")
	p.press("#top", kb.ArrowRight)
	title, source := p.savedTexts("#by-top", "judou-累计召回率随_N_的变化-words.svg")
	for _, want := range []string{"集合 A 的切分标记", "N = 3", "B: N = 5", "曲线重合", "对数刻度", "词表：words"} {
		if !strings.Contains(source, want) {
			t.Errorf("%s lacks %s", title, want)
		}
	}
	const bySize = "judou-累计召回率随语料规模的变化（N_=_3）-words"
	if _, source := p.savedTexts("#by-size", bySize+".svg"); !strings.Contains(source, "虚线为集合 B") {
		t.Errorf("the sets are not named in\n%s", source)
	}
	var want [][]string
	for set, top := range []int{3, 5} {
		for _, r := range library(p.site, recall.Measure, recall.Request{Set: si.Set{Top: top}, Growth: 6}).Rows {
			want = append(want, strings.Fields(fmt.Sprintln("AB"[set:set+1], r.Chars, top, r.Category, r.Size, r.Cumulative)))
		}
	}
	if got := p.savedRows("#by-size", bySize+".csv"); !slices.EqualFunc(got, want, func(a, b []string) bool { return slices.Equal(a[:6], b) }) {
		t.Errorf("saved\n%v\nwant\n%v", got, want)
	}
	p.is(`document.querySelectorAll('#passage :is(.piece, .si)').length`, len(p.savedRows("#passage", "judou-切分示例-N3.csv")))
	p.is(`document.querySelectorAll('#iws tbody tr').length`, len(p.savedRows("#iws", "judou-单字排名.csv")))
}

// explainsItself opens every term in view, and checks that the page shows no missing string, flag or exponent.
func (p tab) explainsItself(lang string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`(() => {
		const terms = [...document.querySelectorAll('main .term')].filter(e => e.checkVisibility());
		const texts = terms.map(e => (e.click(), [...document.querySelectorAll('.explanation')].at(-1).querySelector('p').textContent));
		const inLanguage = text => %t === /^[^a-z]*[\u4e00-\u9fff]/.test(text) || /^IP /.test(text);
		return [terms.length > 1, texts.filter(text => text.length < 10 || !inLanguage(text)), document.body.innerText.match(/undefined|\de-\d|--\w|\[\w+[|.\]]/g)];
	})()`, lang == "zh"), []any{true, []string{}, nil})
	p.do(chromedp.KeyEvent(kb.Escape))
}

func testStudyExplainsItself(t *testing.T, chromium context.Context) {
	s := newSite(t)
	for _, lang := range []string{"en", "zh"} {
		p := openTab(chromium, s, "view=recall&lang="+lang)
		for _, measure := range []string{"recalled", "cumulative", "one_side"} {
			p.choose(".measure select", measure)
			p.explainsItself(lang)
		}
		for _, next := range []string{"#part-words", "#list-new"} {
			p.click(next)
			p.explainsItself(lang)
		}
	}
}

// fitsNarrowWindows checks that the page needs no scrolling sideways, and that some boxes hold their content and keep apart.
func (p tab) fitsNarrowWindows(selector string) {
	p.t.Helper()
	for _, width := range []int64{920, 390} {
		p.do(chromedp.EmulateViewport(width, 720))
		p.is(fmt.Sprintf(`(() => {
			const all = [...document.querySelectorAll(%q)].filter(e => e.checkVisibility());
			const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
			const isBad = e => e.scrollWidth > e.clientWidth || all.some(other => other !== e && overlap(e.getBoundingClientRect(), other.getBoundingClientRect()));
			return [all.length > 0, document.documentElement.scrollWidth > innerWidth, all.filter(isBad).map(e => e.textContent.slice(0, 40))];
		})()`, selector), []any{true, false, []string{}})
	}
}

func testNarrowStudy(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=recall&base=top%3D5")
	p.showsSet(si.Set{Top: 10})
	p.fitsNarrowWindows("main :is(.card, .panel > .body)")
	p.click("#part-words")
	p.fitsNarrowWindows("main :is(.card, .panel > .body)")
}
