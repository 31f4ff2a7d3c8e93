package format

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"judou/internal/realdata"
)

func realFile(t testing.TB, name string) string {
	return string(check(os.ReadFile(realdata.Path(t, name))))
}

func withoutSpace(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "")
}

func TestRealFiles(t *testing.T) {
	for _, want := range []struct {
		name, format, encoding        string
		docs, chars, tokens, entities int
		without                       string // characters of markup
	}{
		{"pku/199801.txt", "pku", "gb18030", 1, 1_841_657, 1_121_447, 9238, "/[]"},
		{"wild/pku-2003-tags.txt", "pku", "utf-8", 1, 18_100, 11_212, 88, "/[]{}"},
		{"wild/pku-raw-ids.txt", "pku-raw", "gb18030", 1, 23_128, 0, 0, "0-"},
		{"wild/chapter.html", "html", "utf-8", 1, 2717, 0, 0, "<>"},
		{"wild/headlines.json", "jsonl", "utf-8", 300, 7198, 0, 0, "{}"},
		{"wild/nested-news.json", "json", "utf-8", 14, 7526, 0, 0, "<>&"},
		{"wild/ner.bio", "bio", "utf-8", 1, 4900, 0, 202, " "},
		{"wild/reviews.csv", "csv", "utf-8", 499, 8284, 0, 0, ""},
		{"wild/sogou-news.dat", "xml", "utf-8", 40, 18_494, 0, 0, "<>\uE40C"},
		{"wild/wiki.big5.txt", "text", "big5", 1, 68_543, 0, 0, "\uFFFD"},
		{"ud/zh_gsd-ud-dev.conllu", "conllu", "utf-8", 1, 20_000, 12_665, 0, "\t"},
		{"ud/zh_gsdsimp-ud-dev.conllu", "conllu", "utf-8", 1, 20_000, 12_663, 0, "\t"},
		{"ud/zh_gsdsimp-ud-test.conllu", "conllu", "utf-8", 1, 19_206, 12_012, 0, "\t"},
		{"gcdt/zho.rst.gcdt_dev.conllu", "conllu", "utf-8", 1, 12_944, 7619, 0, "\t"},
		{"gcdt/zho.rst.gcdt_train.conllu", "conllu", "utf-8", 1, 81_319, 47_639, 0, "\t"},
	} {
		content := realFile(t, want.name)
		for _, name := range []string{want.name, "standard input"} {
			g, account := read(t, name, content, Options{})
			got, d := want, g.docs[0]
			got.format, got.encoding, got.docs, got.tokens, got.entities, got.chars = d.Format, d.Encoding, len(g.docs), len(d.tokens), len(d.entities), 0
			for _, d := range g.docs {
				if got.chars += len([]rune(withoutSpace(d.text))); strings.ContainsAny(d.text, want.without) {
					t.Errorf("%s: the text has one of %q", want.name, want.without)
				}
			}
			same(t, "counts", got, want)
			account.Field, account.OtherFields = "", "" // a remark, not a problem
			same(t, want.name, account, Account{})
			if len(content) > 1<<20 {
				break
			}
		}
	}
}

func TestRealFilesInGB18030(t *testing.T) {
	for _, name := range []string{"wild/pku-2003-tags.txt", "wild/chapter.html", "wild/nested-news.json", "wild/ner.bio", "wild/reviews.csv", "gcdt/zho.rst.gcdt_dev.conllu"} {
		content := realFile(t, name)
		want, _ := read(t, name, content, Options{})
		got, _ := read(t, name, encode(t, content, "gb18030"), Options{})
		same(t, name, got.texts(), want.texts())
	}
}

func TestRealSegmentedText(t *testing.T) {
	g, _ := read(t, "a", realFile(t, "wild/pku-2003-tags.txt"), Options{})
	var words []string
	for _, token := range g.docs[0].tokens {
		words = append(words, token[:strings.LastIndexByte(token, '/')])
	}
	for sample := range slices.Chunk(words[:11_000], 100) {
		for _, separator := range []string{" ", "/"} {
			g, _ := read(t, "a", strings.Join(sample, separator), Options{})
			same(t, strings.Join(sample, separator), g.docs[0].tokens, sample)
		}
	}
}

func TestRealHeadlinesKeepTheirLines(t *testing.T) {
	for _, name := range []string{"wild/headlines.json", "wild/reviews.csv"} {
		g, _ := read(t, name, realFile(t, name), Options{})
		lines := strings.ReplaceAll(g.texts(), "\n|", "\n")
		g, _ = read(t, "a.txt", lines, Options{})
		same(t, name, g.texts(), lines)
	}
}

func TestRealWrappedArticles(t *testing.T) {
	broken := map[string][]int{"C3-Art0233.txt": {48, 77}, "C3-Art0257.txt": {67}, "C3-Art0395.txt": {283}}
	for _, entry := range check(os.ReadDir(realdata.Path(t, "wild/fudan"))) {
		content := realFile(t, filepath.Join("wild/fudan", entry.Name()))
		g, account := read(t, entry.Name(), content, Options{})
		source, _ := read(t, entry.Name(), content, Options{Unwrap: "never"})
		var lines []int
		for _, p := range account.Problems {
			lines = append(lines, p.Line)
		}
		same(t, entry.Name(), []any{account.Unwrapped, lines, withoutSpace(g.texts())}, []any{1, broken[entry.Name()], withoutSpace(source.texts())})
		if entry.Name() == "C3-Art1390.txt" {
			same(t, "a word across lines", g.docs[0].placeOf("名著的作家"), [2]int{3, 38})
			same(t, "lines", strings.Count(strings.TrimSpace(g.texts()), "\n")+1, 8)
		}
	}
}
