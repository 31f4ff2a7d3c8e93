package report

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"judou"
	"judou/ingest"
	"judou/internal/storetest"
)

func sampleReport(t *testing.T) *judou.Report {
	t.Helper()
	report, _, err := judou.ReportFiles(t.Context(), ingest.Request{Paths: []string{"../../../../testdata/sample"}}, judou.ReportRequest{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func parsePage(t *testing.T, r *judou.Report, req judou.ReportRequest) (source string, elements map[string][]*html.Node) {
	t.Helper()
	var out strings.Builder
	if err := WritePage(&out, r, req); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	elements = map[string][]*html.Node{}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			elements[node.Data] = append(elements[node.Data], node)
		}
	}
	return out.String(), elements
}

func textOf(parent *html.Node) (text string) {
	for node := range parent.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
		}
	}
	return text
}

func TestNamesStayText(t *testing.T) {
	const name = `</title></svg><script>alert("a'b")</script>&amp;%s`
	r := sampleReport(t)
	_, before := parsePage(t, r, judou.ReportRequest{In: []string{"a"}})
	r.Collections, r.Lexicon, r.Evidence, r.FirstIIW, r.ByIWP[0].Char = []string{name}, name, name, name, '<'
	_, after := parsePage(t, r, judou.ReportRequest{In: []string{name}})
	for element := range after {
		if len(after[element]) != len(before[element]) {
			t.Errorf("%d %s elements became %d", len(before[element]), element, len(after[element]))
		}
	}
	// The title, the heading, the selection, the evidence twice, the lexicon, and Table 4.
	if got := strings.Count(textOf(after["html"][0]), name); got != 7 {
		t.Errorf("the name stands %d times", got)
	}
}

func TestThePageNeedsNothingElse(t *testing.T) {
	source, elements := parsePage(t, sampleReport(t), judou.ReportRequest{})
	if len(elements["script"]) > 0 || strings.Contains(source, "url(") || strings.Contains(source, "@import") {
		t.Error("the page has a script, or a style that loads a file")
	}
	saved := 0
	for _, nodes := range elements {
		for _, node := range nodes {
			for _, attr := range node.Attr {
				if attr.Key != "href" && attr.Key != "src" {
					continue
				}
				svg, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(attr.Val, "data:image/svg+xml;base64,"))
				saved++
				if err != nil || !strings.Contains(source, "<figure>\n"+string(svg)+"<figcaption>") {
					t.Errorf("%.60s is none of the page's figures", attr.Val)
				}
			}
		}
	}
	if saved != 5 || len(elements["svg"]) != 5 {
		t.Errorf("%d figures, and %d to save; want 5", len(elements["svg"]), saved)
	}
}

func TestFiguresAndTablesAgreeWithTheStudy(t *testing.T) {
	r := sampleReport(t)
	_, elements := parsePage(t, r, judou.ReportRequest{})
	tables := Tables(r)
	six, cells := tables[len(tables)-1], strings.Fields(textOf(elements["tbody"][len(tables)-1]))
	series := six.chart(0).Series
	for i, row := range r.Unseen.ByTop {
		line, category := cells[i/4*9:], i%4
		for j, words := range []int{row.Recalled, row.Cumulative} {
			if got := line[1+4*j+category]; line[0] != fmt.Sprint(row.Top) || got != fmt.Sprintf("%.4f", row.Rate(words)) {
				t.Errorf("%+v is printed as %s at N = %s", row, got, line[0])
			}
			if s := series[4*j+category]; !strings.HasSuffix(s.Name, row.Category) || s.Points[row.Top].Y != row.Rate(words) {
				t.Errorf("%+v is drawn as %v of %s", row, s.Points[row.Top], s.Name)
			}
		}
	}
}

func TestTypeset(t *testing.T) {
	var got []string
	for _, cell := range []any{int64(999), int64(1841657), rate(-0.25), 0.0, 0.98687, 0.000916, 4.99e-12} {
		got = append(got, fmt.Sprint(typeset(cell)))
	}
	if want := []string{"999", "1,841,657", "−0.2500", "0.0000", "0.9869", "9.16 × 10<sup>−4</sup>", "4.99 × 10<sup>−12</sup>"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAReportWarnsOfALexiconInTheOtherScript(t *testing.T) {
	dir := t.TempDir()
	storetest.WriteFiles(t, dir, map[string]string{
		"text.txt":  strings.Repeat("經濟，發展，國家，學習，這個問題還沒有解決。\n", 20),
		"words.txt": "经济\n发展\n国家\n学习\n问题\n解决\n这个\n没有\n语言\n历史\n电话\n汽车\n",
	})
	for _, anyScript := range []bool{false, true} {
		req := judou.ReportRequest{Lexicon: filepath.Join(dir, "words.txt"), AnyScript: anyScript}
		r, _, err := judou.ReportFiles(t.Context(), ingest.Request{Paths: []string{filepath.Join(dir, "text.txt")}}, req)
		storetest.Must(t, err)
		var text strings.Builder
		storetest.Must(t, WriteText(&text, r))
		page, _ := parsePage(t, r, req)
		for _, report := range []string{text.String(), page} {
			if warns := strings.Contains(report, "lexicon is in simplified characters and the text in traditional"); warns == anyScript {
				t.Errorf("with both scripts %v, the warning is %v in\n%.600s", anyScript, warns, report)
			}
		}
	}
}
