package shell

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func texts(t *testing.T, line string) (texts []string) {
	t.Helper()
	words, err := splitLine(line)
	if err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	for _, w := range words {
		texts = append(texts, w.text)
	}
	return texts
}

func TestSplitLine(t *testing.T) {
	for line, want := range map[string][]string{
		`count 把$10给 A#10B 洗*澡 (.)\1 A|B`: {"count", "把$10给", "A#10B", "洗*澡", `(.)\1`, "A|B"},
		"with\u3000“”\t‘ ’ 「":             {"with", "“”", "‘", "’", "「"},
		`a 'b c' "d'e" --f='# g' '' # h'`: {"a", "b c", "d'e", "--f=# g", ""},
		`ingest C:\语料\ "D:\a b\"`:         {"ingest", `C:\语料\`, `D:\a b\`},
		" #top 3":                         nil,
	} {
		if got := texts(t, line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestQuotedTextReadsBack(t *testing.T) {
	r, letters := rand.New(rand.NewPCG(1, 1)), []rune("的a'\"# \u3000\\$")
	for range 2000 {
		text := ""
		for range r.IntN(5) {
			text += string(letters[r.IntN(len(letters))])
		}
		if got := texts(t, quote(text)); !slices.Equal(got, []string{text}) {
			t.Fatalf("%q is quoted as %s, and read as %q", text, quote(text), got)
		}
	}
}
