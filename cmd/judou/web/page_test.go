package web_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"judou/internal/storetest"
	"judou/query/association"
	"judou/query/search"
	"judou/store"
)

func TestPage(t *testing.T) {
	inBrowser(t, map[string]func(*testing.T, context.Context){"search": testSearch})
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

func testSearch(t *testing.T, chromium context.Context) {
	p := openTab(chromium, newSite(t), "lang=en&view=search")
	lines := func(order search.Order) (cells []string) {
		storetest.View(t, p.store, func(snapshot *store.Snapshot) {
			concordance, err := search.KWIC(t.Context(), snapshot, search.KWICRequest{Pattern: "茶", Sort: order, Context: search.Context{Width: 24}})
			storetest.Must(t, err)
			for line, err := range concordance.All(t.Context()) {
				storetest.Must(t, err)
				cells = append(cells, line.Left, line.Match, line.Right)
			}
		})
		return cells
	}
	const page = 3 * 50
	p.press("#pattern", "茶"+kb.Enter)
	all := lines("")
	p.shows("#concordance td.han", all[:page]...)
	if shown := strings.Join(all[:page], ""); !strings.Contains(shown, "</script>") || !strings.Contains(shown, `<img src=x onerror="`) {
		t.Fatal("the first page has no markup to keep as text")
	}
	p.shows("#concordance h2", fmt.Sprintf("Hits: %d · documents: 3", len(all)/3))
	counts := library(p.site, search.Count, search.CountRequest{Patterns: []string{"茶"}, Per: "collection"}).Rows
	p.shows("#distribution [data-bar] text", oddGroup, fmt.Sprintf("%.1f", counts[0].PerMillion()), "c", fmt.Sprintf("%.1f", counts[1].PerMillion()))
	var collocates []string
	for _, r := range library(p.site, association.Collocates, association.CollocatesRequest{Pattern: "茶"}).Rows {
		collocates = append(collocates, r.Text, fmt.Sprint(r.Count))
	}
	p.shows("#collocates td:nth-child(-n+2)", collocates...)
	p.isUnharmed()

	p.press(`[data-key="sort-left"]`, kb.Enter)
	p.shows("#concordance td.han", lines(search.ByLeft)[:page]...)
	p.is(`document.activeElement.dataset.key`, "sort-left")
	p.click("#concordance .next")
	p.shows("#concordance td.han", lines(search.ByLeft)[page:2*page]...)
	if csv := p.download("#concordance .csv", "judou-kwic.csv"); strings.Count(csv, "\n") != 1+len(all)/3 || !strings.Contains(csv, "'=1+1") {
		t.Errorf("want %d rows, safe in Excel; got\n%s", len(all)/3, csv)
	}

	p.press("#pattern", kb.End+"("+kb.Enter)
	p.is(`/column 3/.test(document.querySelector('#concordance [role=alert]')?.textContent)`, true)
}
