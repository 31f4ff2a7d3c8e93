package web_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judou/internal/storetest"
	"judou/query/association"
	"judou/query/frequency"
	"judou/query/search"
	"judou/query/si"
	"judou/query/sketch"
	"judou/query/trend"
	"judou/query/words"
	"judou/store"
)

func TestViewsThatCount(t *testing.T) {
	tests := map[string]func(*testing.T, context.Context){"concordance": testConcordance}
	for name, test := range map[string]func(p tab, lang string){"search": testSearch, "word": testWord, "lists": testLists, "trends": testTrends} {
		for _, lang := range []string{"en", "zh"} {
			tests[name+" "+lang] = func(t *testing.T, chromium context.Context) {
				p := openTab(chromium, newTaggedSite(t), "lang="+lang)
				p.click("#tab-" + name)
				p.speaks(lang)
				test(p, lang)
				p.speaks(lang)
				p.fits()
			}
		}
	}
	inBrowser(t, tests)
}

// linesOf returns the left, match and right of each line that the library gives.
func (s *site) linesOf(req search.KWICRequest) (lines [][]string) {
	storetest.View(s.t, s.store, func(snapshot *store.Snapshot) {
		concordance, err := search.KWIC(s.t.Context(), snapshot, req)
		storetest.Must(s.t, err)
		for line, err := range concordance.All(s.t.Context()) {
			storetest.Must(s.t, err)
			lines = append(lines, []string{line.Left, line.Match, line.Right})
		}
	})
	return lines
}

// joined gives the cells of some rows in one list, or with whole one text for each row.
func joined(rows [][]string, whole bool) (cells []string) {
	for _, row := range rows {
		if whole {
			row = []string{strings.Join(row, "")}
		}
		cells = append(cells, row...)
	}
	return cells
}

func scoredCells(result association.Result) (cells []string) {
	for _, r := range result.Rows {
		cells = append(cells, r.Text, fmt.Sprint(r.Count))
	}
	return cells
}

// testConcordance uses raw text that is full of markup.
func testConcordance(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en")
	const page = 50
	req := search.KWICRequest{Pattern: "茶", Context: search.Context{Width: 30}}
	p.press("#pattern", "茶"+kb.Enter)
	all := p.linesOf(req)
	p.shows("#concordance td.han", joined(all[:page], false)...)
	if shown := strings.Join(joined(all[:page], true), ""); !strings.Contains(shown, "</script>") || !strings.Contains(shown, `<img src=x onerror="`) {
		t.Fatal("the first page has no markup to keep as text")
	}
	p.shows("#concordance h2", fmt.Sprintf("Hits: %d · documents: 3", len(all)))
	p.shows("#collocates td:nth-child(-n+2)", scoredCells(library(p.site, association.Collocates, association.CollocatesRequest{Pattern: "茶"}))...)
	p.countsLeadToTheirLines("#collocates")
	p.choose("[name=unit]", "lexicon")
	p.hasInAddress("lexicon", "words")
	p.countsLeadToTheirLines("#collocates")
	p.click("#distribution a")
	p.shows("#lines h2", "茶 · "+oddGroup+" · Lines: 1")
	p.back()
	p.click("#concordance td.doc a")
	p.shows("#reader .text p", "红茶的味道，目的，学习。")
	p.back()
	p.click("#concordance tr:nth-child(2) td.doc a")
	p.shows("#reader .text p", strings.Split(strings.TrimSpace(corpus["a.txt"]), "\n")...)
	p.is(`document.querySelector('#reader mark')?.previousSibling.textContent`, script+"喝")
	p.isUnharmed()
	p.back()

	req.Sort = search.ByLeft
	p.press(`[data-key="sort-left"]`, kb.Enter)
	p.shows("#concordance td.han", joined(p.linesOf(req)[:page], false)...)
	p.is(`document.activeElement.dataset.key`, "sort-left")
	p.click("#concordance .next")
	p.shows("#concordance td.han", joined(p.linesOf(req)[page:2*page], false)...)
	req.Sentence = true
	p.choose("[name=context]", "sentence")
	p.do(chromedp.Reload())
	p.shows("#concordance td.han", joined(p.linesOf(req)[page:2*page], true)...)
	if csv := p.download("#concordance .csv", "judou-Concordance-茶.csv"); strings.Count(csv, "\n") != 1+len(all) || !strings.Contains(csv, "'=1+1") {
		t.Errorf("want %d rows, safe in Excel; got\n%s", len(all), csv)
	}
	if book := p.download("#concordance .xlsx", "judou-Concordance-茶.xlsx"); !strings.HasPrefix(book, "PK") {
		t.Errorf("the workbook starts with %.20q", book)
	}

	// A collection by itself ranks other characters first.
	edges := search.CountRequest{Patterns: []string{`\b.`}, Per: "collection", Options: search.Options{SI: si.Set{Top: 5}}}
	first := library(p.site, search.Count, edges).Rows[0]
	if edges.In = []string{first.Group}; library(p.site, search.Count, edges).Rows[0].Count == first.Count {
		t.Fatal("the first collection has the same edges by itself")
	}
	p.is(`(location.hash = 'lang=en&top=5&q=%5Cb.', true)`, true)
	p.click("#distribution a")
	p.shows("#lines .total", fmt.Sprint("Lines: ", first.Count))
	p.back()

	p.press("#pattern", "茶("+kb.Enter)
	p.is(`/column \d/.test(document.querySelector('#concordance [role=alert]')?.textContent)`, true)
	p.is(`(location.hash = 'lang=en&q=山$30来了', true)`, true)
	p.is(`(e => e && [e.textContent.length, e.scrollWidth - e.clientWidth])(document.querySelector('#concordance td.match div'))`, []int{25, 0})
	p.click("#tab-word")
	p.press("#wordField", "茶树"+kb.Enter)
	p.shows("#sketch .notice strong", "This needs text that is cut into words")
	p.shows("#all-lines a", fmt.Sprint(p.hits("茶树")))
}

func testSearch(p tab, lang string) {
	p.press("#pattern", "提高"+kb.Enter)
	p.showsHits(p.hits("提高"))
	p.is(`new Set([...document.querySelectorAll('#concordance td.doc a')].map(a => a.textContent.replace(/:\d+$/, ''))).size`, 7)
	p.shows("#collocates td:nth-child(-n+2)", scoredCells(library(p.site, association.Collocates, association.CollocatesRequest{Pattern: "提高"}))...)
	p.countsLeadToTheirLines("#collocates")
	p.choose("[name=window]", "0,5")
	p.choose("[name=neartag]", "NOUN")
	nouns := association.CollocatesRequest{Pattern: "提高", Right: 5, Scoring: association.Scoring{Tags: []string{"NOUN"}}}
	shown := scoredCells(library(p.site, association.Collocates, nouns))
	p.shows("#collocates td:nth-child(-n+2)", shown...)
	p.countsLeadToTheirLines("#collocates")
	if csv := p.download("#collocates .csv", map[string]string{"en": "judou-Collocates-提高.csv", "zh": "judou-搭配词-提高.csv"}[lang]); strings.Count(csv, "\n") != 1+len(shown)/2 {
		p.t.Errorf("want the rows of %v; got\n%s", shown, csv)
	}

	p.click(".search .help")
	p.speaks(lang)
	p.is(`(window.wrong = null, Promise.all([...document.querySelectorAll('#help .examples')].flatMap((group, i) => [...group.querySelectorAll('b')].map(async (b) =>
		(await (await fetch('api/count?' + new URLSearchParams({ pattern: b.textContent, syntax: ['judou', 'judou', 'cql', 'bcc'][i] }))).json()).error ?? []
	))).then((all) => { window.wrong = all.flat(); }), true)`, true)
	p.is(`window.wrong`, []string{})
	p.click("#help .examples button:nth-child(11)")
	p.showsHits(3)
	p.choose("[name=beside]", "forms")
	p.choose("[name=slot]", "2")
	p.shows("#collocates td", "好", "2", "宽", "1")
	p.countsLeadToTheirLines("#collocates")
	p.click("[name=slottags]")
	p.countsLeadToTheirLines("#collocates")

	p.choose("[name=meta]", "date")
	p.shows("#concordance td.meta", "2019", "2019", "2020")
	p.click("[name=showtags]")
	p.is(`document.querySelectorAll('#concordance .tag').length > 9`, true)
	p.click("#concordance tr:nth-child(2) td.doc a")
	p.shows("#reader mark", "越走越宽")
	p.click("#reader .close")
	p.choose("[name=per]", "year")
	p.click("#distribution a:has([data-bar='2'])")
	p.shows("#lines td.match", "越来越好")
	p.back()
}

func testWord(p tab, _ string) {
	pairs := func(req sketch.Request) (cells []string) {
		for _, r := range library(p.site, sketch.Of, req).Rows {
			if cells = append(cells, r.Collocate, fmt.Sprint(r.Count)); req.Versus != "" {
				cells = append(cells, fmt.Sprint(r.VersusCount))
			}
		}
		return cells
	}
	p.press("#wordField", "改善"+kb.Enter)
	p.shows("#sketch td:nth-child(-n+2)", pairs(sketch.Request{Word: "改善", Top: 8})...)
	p.countsLeadToTheirLines("#sketch")
	p.shows("#good td.han", joined(p.linesOf(search.KWICRequest{Pattern: "<改善>", Sort: search.ByGood, Context: search.Context{Sentence: true}}), true)...)
	p.leadsToItsLines("#all-lines a")
	p.is(`document.querySelectorAll('#spread .caption').length`, 2) // the laws have no date, and one says so
	p.click("#spread .caption a")
	p.shows("#counts tr:last-child a", fmt.Sprint(p.hits("<改善>", "year=2021")))
	p.back()

	p.press("#versus", "改进"+kb.Enter)
	p.choose("[name=wordtag]", "VERB")
	both := pairs(sketch.Request{Word: "改善", Versus: "改进", Tags: []string{"VERB"}, Top: 8})
	p.shows("#sketch td:nth-child(-n+3)", both...)
	p.countsLeadToTheirLines("#sketch")
	p.click("#sketch td.word a")
	p.is(`[document.querySelector('#wordField').value, document.querySelector('#versus').value]`, []string{both[0], ""})
	p.back()
	p.shows("#sketch td:nth-child(-n+3)", both...)
	p.do(chromedp.Reload())
	p.shows("#sketch td:nth-child(-n+3)", both...)

	p.is(`(location.hash.includes('in=laws') || (location.hash += '&in=laws'), true)`, true)
	p.is(`[document.querySelector('[name=spread]').value, document.querySelectorAll('#spread [data-bar]').length]`, []any{"collection", 1})
}

func testLists(p tab, lang string) {
	showsList := func(req frequency.Request, columns string) {
		p.t.Helper()
		var cells []string
		storetest.View(p.t, p.store, func(snapshot *store.Snapshot) {
			list, err := frequency.Count(p.t.Context(), snapshot, req)
			storetest.Must(p.t, err)
			defer list.Close()
			for r, err := range list.All(p.t.Context()) {
				storetest.Must(p.t, err)
				cells = append(cells, r.Text, fmt.Sprint(r.Count))
			}
		})
		p.shows("#list td:is("+columns+")", cells...)
		p.countsLeadToTheirLines("#list")
		p.speaks(lang)
	}
	const wordAndCount = ":nth-child(2), :nth-child(3)"
	showsList(frequency.Request{}, wordAndCount)
	p.click("#kind-ngrams")
	showsList(frequency.Request{Shortest: 2, Longest: 2, MinCount: 5}, wordAndCount)
	p.click("#kind-words")
	p.choose("[name=listtag]", "VERB")
	p.click("[name=bytag]")
	showsList(frequency.Request{Tags: []string{"VERB"}, ByTag: true}, ":nth-child(2), :nth-child(4)")

	p.choose("[name=listtag]", "")
	p.click("#kind-keywords")
	p.click("#list .examples button")
	for _, unit := range []string{"word", "char"} {
		p.choose("[name=keyunit]", unit+"s")
		req := association.KeywordsRequest{In: []string{"laws"}, Scoring: association.Scoring{Unit: unit}}
		p.shows("#list td:is("+wordAndCount+")", scoredCells(library(p.site, association.Keywords, req))...)
		p.countsLeadToTheirLines("#list")
	}
	p.speaks(lang)

	p.is(`(location.hash = 'lang=`+lang+`&view=lists&kind=terms', true)`, true)
	var cells []string
	for _, w := range library(p.site, words.Find, words.Request{ByTerm: true}).Words {
		cells = append(cells, w.Text, fmt.Sprint(w.Count))
	}
	p.shows("#list td:is("+wordAndCount+")", cells...)
	p.countsLeadToTheirLines("#list")
}

func testTrends(p tab, lang string) {
	p.press("#series", "改善，健康码"+kb.Enter)
	result := library(p.site, trend.Count, trend.Request{Patterns: []string{"改善", "健康码"}})
	var cells []string
	for i, period := range result.Periods {
		cells = append(cells, period, fmt.Sprint(result.Series[0][i].Count), fmt.Sprint(result.Series[1][i].Count))
	}
	p.shows("#counts td:not(.faint)", cells...)
	p.is(`document.querySelectorAll('#trend [data-series]').length`, 2)
	p.countsLeadToTheirLines("#counts")
	p.speaks(lang)
	p.fits()

	p.click("#trend-new")
	cells = nil
	storetest.View(p.t, p.store, func(snapshot *store.Snapshot) {
		for period, err := range trend.New(p.t.Context(), snapshot, trend.NewRequest{}) {
			storetest.Must(p.t, err)
			for _, w := range period.Words {
				cells = append(cells, w.Text, fmt.Sprint(w.Count), fmt.Sprint(w.Before))
			}
		}
	})
	p.shows("#new-words td:nth-child(-n+3)", cells...)
	p.countsLeadToTheirLines("#new-words")
}
