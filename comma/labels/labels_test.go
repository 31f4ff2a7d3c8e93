package labels

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judou/comma"
)

func TestFetch(t *testing.T) {
	data := t.TempDir()
	if err := os.WriteFile(filepath.Join(data, "a.txt"), []byte("标题\r\n𠮷来了。天黑了，他来，我走。\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	read := func(table string) ([]Sentence, error) {
		sentences, err := parse(table)
		if err != nil {
			return nil, err
		}
		return sentences, fetch(t.Context(), data, sentences)
	}
	got, err := read("# a comment\na.txt\t2\t5\t10\tADJ SB\n")
	if err != nil || got[0].Text != "天黑了，他来，我走。" || !slices.Equal(got[0].Commas, []Comma{{9, comma.Adj}, {18, comma.SB}}) {
		t.Errorf("got %v, %v", got, err)
	}
	for row, want := range map[string]string{
		"a.txt\t2\t5\t10\tSB": "a.txt:2: no sentence", "a.txt\t9\t1\t1\tSB": "a.txt:9: no sentence", "a.txt\t2\t5\t99\tSB SB": "no sentence",
		"a.txt\t2\t0\t1\tSB": "1: want a file", "a.txt\t2\t5\t10\tX": "not a class", "b.txt\t1\t1\t1\tSB": "b.txt",
	} {
		if _, err := read(row); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", row, err, want)
		}
	}
}

func TestTrainingLabelsComeBeforeTheTestNews(t *testing.T) {
	newsLines := func(set Set) (lines []int) {
		table, _ := files.ReadFile(string(set) + ".tsv")
		sentences, err := parse(string(table))
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range sentences {
			if s.File == News {
				lines = append(lines, s.Line)
			}
		}
		return lines
	}
	if test := newsLines(TestA); slices.Max(append(newsLines(Train), newsLines(Dev)...)) >= slices.Min(test) || !slices.Equal(test, newsLines(TestB)) {
		t.Error("training and test news are mixed, or the two test sets differ in their sentences")
	}
}
