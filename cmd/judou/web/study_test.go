package web_test

import (
	"context"
	"encoding/xml"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judou/comma/models"
	"judou/comma/rawtext"
	"judou/internal/storetest"
	"judou/query/recall"
	"judou/query/si"
	"judou/query/split"
	"judou/store"
)

func TestStudyPage(t *testing.T) {
	inBrowser(t, map[string]func(*testing.T, context.Context){
		"slider": testSlider, "characters": testCharacters, "words": testWords, "commas": testCommas, "new data": testNewData,
		"typed characters": testTypedCharacters, "long text": testLongText,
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

	var figure struct {
		XMLName xml.Name
		Title   string `xml:"title"`
	}
	storetest.Must(t, xml.Unmarshal([]byte(p.download("#by-size .svg", "judou-recall-by-size.svg")), &figure))
	if figure.XMLName.Space != "http://www.w3.org/2000/svg" || !strings.Contains(figure.Title, "N = 1") {
		t.Errorf("saved %+v", figure)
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

func testWords(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=words&top=3")
	req := recall.Request{Set: si.Set{Top: 3}}
	storetest.View(t, p.store, func(snapshot *store.Snapshot) {
		comparison, err := recall.Compare(t.Context(), snapshot, recall.Request{}, req, 0)
		storetest.Must(t, err)
		missed, err := recall.Missed(t.Context(), snapshot, req, 0)
		storetest.Must(t, err)
		p.shows(".words :is(.won, .lost, .missed) strong", fmt.Sprint("+", comparison.Won.Count), fmt.Sprint("−", comparison.Lost.Count), fmt.Sprint(missed.Count))
		for list, changes := range map[string]recall.Changes{"won": comparison.Won, "lost": comparison.Lost, "missed": missed} {
			var words []string
			for _, w := range changes.Words {
				words = append(words, w.Text)
			}
			p.click("#list-" + list)
			p.shows("#words td.word", words...)
		}
	})
	p.click("#list-new")
	var found []string
	for _, row := range p.get("words?exclude=words").Rows {
		found = append(found, row["word"].(string))
	}
	p.shows("#list-new strong", fmt.Sprint(len(found)))
	p.shows("#words td.word", found...)

	p.click("#list-missed")
	p.shows("#words tr:first-child td.word", oddWord)
	p.isUnharmed()
	p.click("#words td.word a")
	p.is(`[document.querySelector('#pattern').value, document.querySelector('[name=literal]').checked]`, []any{oddWord, true})
	p.shows("#concordance .notice strong", "No hits")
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

func testLongText(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=commas")
	p.is(`(e => (e.focus(), document.execCommand('insertText', false, 'a'.repeat(20001))))(document.querySelector('#text'))`, true)
	p.is(`import('./state.js').then(({ state }) => { window.kept = state; }) && window.kept?.text.length`, 20001)
	p.click("#tab-recall")
	p.is(`[kept.view, kept.text.length]`, []any{"recall", 20001})
}

func testCommas(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=commas")
	first, second := "虽然天黑了，𠮷先生还是出了门，慢慢地走。", `他说，"`+script+`"是文本(不是代码)，共1,200字。`
	text := "  " + first + "\n\n" + second
	p.is(fmt.Sprintf(`(e => (e.focus(), document.execCommand('insertText', false, %q)))(document.querySelector('#text'))`, text), true)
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
	if csv := p.download("#classes .csv", "judou-comma-classify.csv"); strings.Count(csv, "\n") != 5 {
		t.Errorf("want 4 commas; got\n%s", csv)
	}
	p.isUnharmed()
}

func testNewData(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newEmptySite(t), "lang=en&view=recall&top=2")
	p.shows("main .notice strong", "There is no text yet")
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
