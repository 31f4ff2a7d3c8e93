package web_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// barsOf returns the label, the text and the length of each bar.
func barsOf(svg string) (labels, texts []string, lengths []float64) {
	for _, m := range regexp.MustCompile(`<g data-bar="\d+"><title>(.*?): (.*?)</title><rect [^>]*? width="(.*?)"`).FindAllStringSubmatch(svg, -1) {
		length, _ := strconv.ParseFloat(m[3], 64) // 0 fails the test
		labels, texts, lengths = append(labels, m[1]), append(texts, m[2]), append(lengths, length)
	}
	return labels, texts, lengths
}

// newYearsSite has 40 years of 1,000 characters with 1 to 4 hits of 茶, and then one that is only hits.
func newYearsSite(t *testing.T) *site {
	files := map[string]string{"2000/same.txt": "茶茶\n"}
	for year := 1960; year < 2000; year++ {
		hits := 1 + year%4
		files[fmt.Sprint(year, "/same.txt")] = strings.Repeat("茶", hits) + strings.Repeat("水", 1000-hits) + "\n"
	}
	s := newEmptySite(t)
	s.ingest("c", files)
	return s
}

func TestPeriodsKeepTheirOrderAndATinyOneFlattensNone(t *testing.T) {
	s := newYearsSite(t)
	labels, texts, lengths := barsOf(s.get("chart/count?pattern=茶&per=year").SVG)
	if len(labels) != 41 || !slices.IsSorted(labels) || texts[3] != "4000.0 (4)" || texts[40] != "1000000.0 (2)" {
		t.Fatalf("bars %q with %q", labels, texts)
	}
	if lengths[3] < 0.9*lengths[40] || lengths[40] < lengths[3] || lengths[3] < 3.9*lengths[0] {
		t.Errorf("lengths %v", lengths)
	}
	trend := s.get("chart/trend?pattern=茶&pattern=茶茶&lang=zh")
	for _, want := range []string{`data-y-max="5000"`, "茶（102 次）", "年份", "每百万字命中数", "超出刻度"} {
		if !strings.Contains(trend.SVG, want) {
			t.Errorf("no %s in\n%s", want, trend.SVG)
		}
	}
	if got, want := fmt.Sprint(trend.Rows), fmt.Sprint(s.get("trend?pattern=茶&pattern=茶茶").Rows); got != want {
		t.Errorf("rows\n%s\nwant\n%s", got, want)
	}
}

func TestOfManyGroupsTheDensestAreDrawnUnderLabelsThatDiffer(t *testing.T) {
	a := newYearsSite(t).get("chart/count?pattern=茶&per=doc")
	labels, _, _ := barsOf(a.SVG)
	if len(labels) != 30 || labels[0] != "1963/same" || !strings.Contains(a.SVG, "30 of 41") || a.Rows[40]["group"] != "c/2000/same.txt" {
		t.Fatalf("bars %q of %v", labels, a.Rows)
	}
	for i, label := range labels {
		if a.Rows[i]["group"] != "c/"+label+".txt" {
			t.Errorf("bar %d is %s, and its row %v", i, label, a.Rows[i])
		}
	}
}
