package web_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"judou/ingest"
	"judou/internal/storetest"
)

type documentPage struct {
	Page, Pages int
	Rows        []struct {
		Line int
		Text string
		At   *int
	}
}

func (s *site) documentPage(name, query string) (page documentPage) {
	s.t.Helper()
	_, text := s.fetch("/api/document?doc="+url.QueryEscape(name)+"&"+query, "")
	storetest.Must(s.t, json.Unmarshal([]byte(text), &page))
	return page
}

func TestADocumentsPagesHoldAllOfItAndEachHit(t *testing.T) {
	random, chars := rand.New(rand.NewPCG(1, 2)), []string{"𠮷", "山", "Ａ", "葛\U000E0100", "𠮷", "，"}
	var lines []string
	for _, length := range []int{5, 3000, 40, 30000, 7, 2500, 2500, 2500, 9000, 1} {
		var line strings.Builder
		for i := range length {
			if line.WriteString(chars[random.IntN(len(chars))]); i%701 == 0 {
				line.WriteString("茶")
			}
		}
		lines = append(lines, line.String())
	}
	s := newEmptySite(t)
	s.ingest("c", map[string]string{"long[1].txt": strings.Join(lines, "\n") + "\n", "long1.txt": "别的。\n"})
	dir := t.TempDir()
	storetest.WriteFiles(t, dir, map[string]string{"a.html": "<html><body><p>红&amp;<b>茶</b></p><p>绿茶</p></body></html>", "b.jsonl": `{"text":"一\n二茶","title":"茶"}`})
	_, err := ingest.Files(t.Context(), s.store, ingest.Request{Paths: []string{dir}, Collection: "d"})
	storetest.Must(t, err)

	const name = "c/long[1].txt"
	pages, read := s.documentPage(name, "").Pages, make([]string, len(lines))
	for page := 1; page <= pages; page++ {
		for _, row := range s.documentPage(name, fmt.Sprint("page=", page)).Rows {
			read[row.Line-1] += row.Text
		}
	}
	if pages < 5 || strings.Join(read, "\n") != strings.Join(lines, "\n") {
		t.Errorf("the %d pages differ from the document", pages)
	}
	if _, status := s.ask(fmt.Sprint("document?doc=", url.QueryEscape(name), "&page=", pages+1), ""); status != 400 {
		t.Errorf("a page past the last: status %d", status)
	}

	for _, hit := range s.get("kwic?pattern=茶&width=5").Rows {
		var marked []string
		for _, row := range s.documentPage(hit["doc"].(string), fmt.Sprint("line=", hit["line"], "&column=", hit["column"])).Rows {
			if row.At != nil {
				marked = append(marked, string([]rune(row.Text)[*row.At:]))
			}
		}
		want := hit["match"].(string) + hit["right"].(string)
		if len(marked) != 1 || !strings.HasPrefix(marked[0], want) && !strings.HasPrefix(want, marked[0]) {
			t.Errorf("%v is marked at %.10q", hit, marked)
		}
	}
}
