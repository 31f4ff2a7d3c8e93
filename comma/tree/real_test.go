package tree

import (
	"compress/gzip"
	"os"
	"slices"
	"testing"

	"judou/internal/realdata"
)

func openReal(t *testing.T, name string) *os.File {
	t.Helper()
	f, err := os.Open(realdata.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func TestRealListsMatchTheirTreebank(t *testing.T) {
	gold, err := ReadAll(openReal(t, "trees/dev.mrg"), "dev.mrg")
	if err != nil || len(gold) != 495 {
		t.Fatalf("%d trees, %v; want 495", len(gold), err)
	}
	lists, err := gzip.NewReader(openReal(t, "trees/dev.berkeley50.txt.gz"))
	if err != nil {
		t.Fatal(err)
	}
	n := 0
	for sentence, err := range ReadKBest(lists, "lists") {
		if err != nil {
			t.Fatal(err)
		}
		want, _ := gold[n].Tagged()
		for _, parse := range sentence.Parses {
			if got, _ := parse.Tree.Tagged(); !slices.Equal(got, want) {
				t.Fatalf("list %d has the words %v, want %v", n, got, want)
			}
		}
		n++
	}
	if n != len(gold) {
		t.Errorf("%d lists, want %d", n, len(gold))
	}
}

func TestRealParserFormats(t *testing.T) {
	for name, firstScore := range map[string]float64{
		"berkeley_k3_all3":            -4.8091959160463205,
		"berkeley_k3_confidence":      -4.8091959160463205,
		"berkeley_k3_modelScore":      -13.32948670,
		"berkeley_k3_plain":           0,
		"berkeley_k3_tree_likelihood": -113.58281800227806,
		"stanford_k3_oneline":         -112.45612057298422,
		"stanford_k3_penn":            -112.45612057298422,
	} {
		var lists []KBest
		for sentence, err := range ReadKBest(openReal(t, "trees/kbest-formats/"+name+".txt"), name) {
			if err != nil {
				t.Fatal(err)
			}
			lists = append(lists, sentence.Parses)
		}
		if len(lists) != 2 || len(lists[0]) != 3 || len(lists[1]) != 3 || lists[0][0].LogProb != firstScore {
			t.Errorf("%s: want two lists of three trees, the first scored %v; got %v", name, firstScore, lists)
		}
	}
}
