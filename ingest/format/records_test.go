package format

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNamesAndMetadata(t *testing.T) {
	for name, content := range map[string]string{
		"a.jsonl": `{"text":"$1","id":"a","year":2023}` + "\n" + `{"id":"b","year":"2024","text":"$2"}`,
		"a.json":  `{"year":2023,"items":[{"text":"$1","id":"a"}]}` + "\n" + `{"items":[{"id":"b","text":"$2"}],` + "\n" + `"year":2024}`,
		"a.csv":   "Text,ID,Year\n$1,a,2023\n$2,b,2024\n",
		"a.xml":   `<doc id="a" year="2023">$1</doc><doc id="b" year='2024'>$2</doc>`,
	} {
		opts := Options{Format: name[2:], ID: "id", Meta: []string{"year"}}
		g, _ := read(t, name, two(content), opts)
		same(t, name, []any{g.texts(), g.docs[0].Suffix, g.docs[0].Meta, g.docs[1].Suffix, g.docs[1].Meta},
			[]any{twoTexts, "#a", "map[year:2023]", "#b", "map[year:2024]"})
	}
}

func TestTheIDIsNotTakenForTheText(t *testing.T) {
	g, _ := read(t, "a.jsonl", `{"id":"北京市人民政府二〇二〇年度工作报告及附件说明","text":"你好"}`, Options{ID: "id"})
	same(t, "texts", strings.TrimSpace(g.texts()), "你好")
	g, _ = read(t, "a.csv", "id,text\n甲,\n", Options{ID: "id"})
	same(t, "empty texts", strings.TrimSpace(g.texts()), "")
}

func TestRecordErrors(t *testing.T) {
	pair := two(`{"q":"$1","a":"$2","id":1}` + "\n")
	wantError(t, "a.jsonl", pair, Options{}, "field", "q, a")
	wantError(t, "a.jsonl", pair, Options{Field: "z"}, `no record has the field "z"`, "q, a")
	wantError(t, "a.jsonl", pair, Options{Field: "q", Meta: []string{"z"}}, "meta")
	wantError(t, "a.jsonl", pair, Options{Field: "q", ID: "z"}, "a.jsonl:1:", "id")
	wantError(t, "a.jsonl", pair+"\n"+pair, Options{Field: "q", ID: "id"}, "a.jsonl:3:", "line 1")
	wantError(t, "a.jsonl", pair+pair+`{"q":None}`+"\n"+pair, Options{Field: "q"}, "a.jsonl:3: not valid JSON")
	wantError(t, "a.jsonl", pair+`{"q":"没有完`, Options{Field: "q"}, "a.jsonl:2: not valid JSON")
	wantError(t, "a.txt", "一个标题\n"+pair+pair, Options{}, "a.txt:1: not valid JSON")
	wantError(t, "a.jsonl", pair+`{"a":"好"}`, Options{Field: "q", Strict: true}, "a.jsonl:2:", `no "q"`)
	wantError(t, "a.json", `{"a":{"t":"甲"},"b":{"t":"乙"}}`, Options{Field: "t"}, "a.t, b.t")
	wantError(t, "a.json", "// note\n"+`{"q":"<p>甲</p><p>乙</p>"}`, Options{}, "a.json:1: not valid JSON")
	wantError(t, "a", `{"n":None,"q":"<p>甲</p><p>乙</p>"}`, Options{}, "a:1: not valid JSON")
	wantError(t, "a.json", strings.Repeat("[", 100_000), Options{}, "a.json:1:", "500 levels")
	wantError(t, "a.xml", strings.Repeat("<x>", 100_000), Options{}, "a.xml:1:", "500 levels")
	wantError(t, "a.xml", "<r><x>甲</x></r>", Options{Field: "y"}, "r.x")
	wantError(t, "a.csv", "text,id\n好,1\n我们,你们,2\n", Options{}, "a.csv:3:", "3 cells, not 2")
	if _, _, err := tryRead(t, "package.json", `{"name":"x","version":1}`, Options{}); !errors.Is(err, ErrNotText) {
		t.Errorf("JSON without Chinese: got %v", err)
	}
}

func TestRecordWithoutTheFieldIsReported(t *testing.T) {
	g, account := read(t, "a.jsonl", `{"text":"甲"}`+"\n"+`{"x":1}`+"\n"+`{"text":null}`, Options{})
	same(t, "records", []any{g.texts(), g.docs[1].Suffix, fmt.Sprint(account.Skipped)},
		[]any{"甲\n|", "#3", `[a.jsonl:2: the record has no "text"]`})
}

func TestPlacesInMarkup(t *testing.T) {
	for content, want := range map[string][2]int{
		"{\n\"id\": 1,\n\"text\": \"我们\\n看书\"}":         {3, 4},
		"<html>\n<script>\n</script>\n<p>我们\n看书":        {5, 1},
		"<p>我们</p><p>看书</p>":                            {1, 4},
		"<doc>\n<!--\n-->\n<text>\n我们\n看书</text></doc>": {6, 1},
		"id,text\n\"1\n\",\"我们\n看书\"":                   {4, 1},
		"我 O\n\n\n看 O\n书 O\n":                           {4, 1},
		"\n19980101-01-001-002看书\n":                     {2, 20},
	} {
		g, _ := read(t, "a", content, Options{})
		same(t, content, g.docs[0].placeOf("看书"), want)
	}
}

// Records that the standard library wrote come back as they were.
func TestRandomRecords(t *testing.T) {
	lower(t, &passageSize, 64)
	type row struct {
		XMLName xml.Name `json:"-" xml:"doc"`
		ID      int      `json:"id" xml:"id,attr"`
		Text    string   `json:"text" xml:"text"`
	}
	parts := []string{"我们", "图书馆", "𠮷", "，", "。", ",", ";", "\"", "'", "\\", " ", "<", ">", "&", "]]>", "{", "1", "\n", "|"}
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 2))
		rows := make([]row, 2+rng.IntN(20)+bit(seed%20 == 0)*9000)
		var want []string
		files := map[string]*bytes.Buffer{"a.jsonl": {}, "a.json": {}, "a.xml": {}, "a.csv": {}, "a.tsv": {}}
		table := [][]string{{"id", "text"}}
		for i := range rows {
			text := "甲"
			for range rng.IntN(40) {
				text += parts[rng.IntN(len(parts))]
			}
			rows[i] = row{ID: i, Text: text + "乙"}
			want, table = append(want, rows[i].Text+"\n"), append(table, []string{fmt.Sprint(i), rows[i].Text})
			must(t, json.NewEncoder(files["a.jsonl"]).Encode(rows[i]))
		}
		tsv := csv.NewWriter(files["a.tsv"])
		tsv.Comma = '\t'
		must(t, errors.Join(json.NewEncoder(files["a.json"]).Encode(map[string]any{"data": rows}), xml.NewEncoder(files["a.xml"]).Encode(rows),
			csv.NewWriter(files["a.csv"]).WriteAll(table), tsv.WriteAll(table)))
		for name, content := range files {
			g, _ := read(t, name, content.String(), Options{ID: "id", Unwrap: "never"})
			same(t, fmt.Sprint(name, " of seed ", seed), g.texts(), strings.Join(want, "|"))
			same(t, "last name", g.docs[len(g.docs)-1].Suffix, fmt.Sprint("#", len(rows)-1))
		}
	}
}

// The same words in each annotation layout give the same tokens, across passages.
func TestRandomAnnotation(t *testing.T) {
	lower(t, &passageSize, 200)
	words := strings.Fields("我们 图书馆 在 的 了 𠮷 看书 ， 。 1998 Go 石桥 河边")
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 3))
		files := map[string]string{}
		var want []string
		for range 20 + rng.IntN(40) {
			for i := range 3 + rng.IntN(20) {
				word := words[rng.IntN(len(words))]
				want = append(want, word)
				files["segmented"] += word + "  "
				files["tagged"] += word + "/n "
				files["conllu"] += fmt.Sprintf("%d\t%s\t_\tX\tn\t_\t0\tdep\t_\t_\n", i+1, word)
				runes := []rune(word)
				for j, r := range runes {
					files["bmes"] += fmt.Sprintf("%c %c\n", r, "MEBS"[2*bit(j == 0)+bit(j == len(runes)-1)])
				}
			}
			for format := range files {
				files[format] += "\n"
			}
		}
		reference, _ := read(t, "a", files["segmented"], Options{})
		for format, content := range files {
			g, _ := read(t, "a", content, Options{})
			d := g.docs[0]
			same(t, fmt.Sprint(format, " of seed ", seed), []string{d.Format, d.text, strings.ReplaceAll(strings.Join(d.tokens, " "), "/n", "")},
				[]string{format, reference.texts(), strings.Join(want, " ")})
			if g.largest > 2*passageSize+100 {
				t.Errorf("%s: a passage of %d bytes", format, g.largest)
			}
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCountsAreTruePastTheListedProblems(t *testing.T) {
	const n = 6000
	_, records := read(t, "a.jsonl", `{"text":"有字"}`+"\n"+strings.Repeat(`{"id":1}`+"\n", n), Options{Field: "text"})
	same(t, "records", []int{len(records.Skipped), records.SkippedCount, records.ProblemCount}, []int{maxListed, n, 0})
	_, repairs := read(t, "a.txt", strings.Repeat("好\xff\n", n), Options{Encoding: "utf-8"})
	same(t, "repairs", []int{len(repairs.Problems), repairs.ProblemCount}, []int{maxListed, n})
	_, lines := read(t, "a.conllu", strings.Repeat("broken\n", n), Options{Format: "conllu"})
	lines.Add(repairs)
	lines.Add(records)
	same(t, "sums", []int{len(lines.Problems), lines.ProblemCount, lines.SkippedCount}, []int{maxListed, 2 * n, n})
}
