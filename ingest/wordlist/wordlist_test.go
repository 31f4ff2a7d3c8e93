package wordlist

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"judou/internal/realdata"
)

// show writes entries as word/tags/count, leaving out what is absent at the end.
func show(entries []Entry) string {
	var shown []string
	for _, e := range entries {
		s := e.Word
		if len(e.Tags) > 0 || e.Freq != 0 {
			s += "/" + strings.Join(e.Tags, "+")
		}
		if e.Freq != 0 {
			s += fmt.Sprint("/", e.Freq)
		}
		shown = append(shown, s)
	}
	return strings.Join(shown, " | ")
}

func read(t testing.TB, name, content string, opts Options) (entries []Entry, account Account, err error) {
	account, err = Read(t.Context(), strings.NewReader(content), name, opts, func(e Entry) { entries = append(entries, e) })
	return entries, account, err
}

const pair = "石桥//5 | 木船//1200"

var lists = []struct{ name, content, format, want string }{
	{"", "荷花\n池塘\n", "list", "荷花 | 池塘"},
	{"", "灯笼\n剪纸 9\n年画 4 n\nWi Fi热点 3\n", "jieba", "灯笼 | 剪纸//9 | 年画/n/4 | Wi Fi热点//3"},
	{"", "# 我的词表\n#话题#\n 卡拉 OK \nice cream\nNew York 3\n小李 nr\n剪纸\u30009\n不怕慢，只怕站\n", "jieba", "#话题# | 卡拉 OK | ice cream | New York//3 | 小李/nr | 剪纸//9 | 不怕慢，只怕站"},
	{"", "不怕慢，只怕站\n", "list", "不怕慢，只怕站"},
	{"", "不怕慢,只怕站\n", "list", "不怕慢,只怕站"},
	{"", "词语\n句子\n", "list", "词语 | 句子"},
	{"", "北京 NR\n看书 VV\n石桥 NN\n", "jieba", "北京/NR | 看书/VV | 石桥/NN"},
	{"", "石桥 3?\n木船 7\n", "jieba", "石桥 | 木船//7"},
	{"", "石桥  shi2 qiao2  \n木船 mu chuan 7\n好 hǎo\n", "jieba", "石桥 | 木船//7 | 好"},
	{"", "'shi'qiao 石桥\n'mu'chuan 木船\n", "ime", "石桥 | 木船"},
	{"", "shi'qiao 石桥 5, shi'q 2\nmu'chuan 木船 1200\n", "ime", pair},
	{"", "石桥(shi|qiao) 5\n木船(mu|chuan) 1200\n", "ime", pair},
	{"", "; 自定义\nsq,1=石桥\nmc,2=木船\n", "ime", "石桥 | 木船"},
	{"", "dgst 石桥 石板\nsste 木船\n", "ime", "石桥 | 石板 | 木船"},
	{"", "石桥 shi'qiao 5\n木船 mu'chuan 1200\n", "jieba", pair},
	{"", "石桥\tshi'qiao\t5\n木船\tmu'chuan\t1200\n", "tsv", pair},
	{"", "# Gboard Dictionary version:1\nshiqiao\t石桥\tzh-CN\nmuchuan\t木船\tzh-CN\n", "tsv", "石桥 | 木船"},
	{"", "# Rime user dictionary export\n#@/db_name\tluna\n石桥\tshi qiao\t5\n蒲扇\tpu shan\t-2\n木船\tmu chuan\t1200\n", "rime-userdb", pair},
	{"", "shi qiao \t石桥\tc=5 d=1 t=9\nmu chuan \t木船\tc=1200 d=1 t=9\n", "rime-userdb", pair},
	{"", "#Word Types: 2\n#Word Tokens: 1205\n1\t1200\t木船\t\n2\t5\t石桥\t\n", "tsv", "木船//1200 | 石桥//5"},
	{"", "1 的 300\n2 石桥 70\n2 木船 70\n4 竹篮 9\n", "csv", "的//300 | 石桥//70 | 木船//70 | 竹篮//9"},
	{"", "的\t1\t300\n石桥\t2\t70\n木船\t3\t70\n", "tsv", "的//300 | 石桥//70 | 木船//70"},
	{"", "Word report\n1\t的\t300\n2\t石桥\t70\n2\t木船\t70\n", "tsv", "的//300 | 石桥//70 | 木船//70"},
	{"", "1007,石桥,5\n2093,木船,1200\n", "csv", pair},
	{"", "90,石桥,5\n17,木船,1200\n", "csv", pair},
	{"", "501\t石桥\n502\t木船\n503\t竹篮\n", "tsv", "石桥 | 木船 | 竹篮"},
	{"", "1\t石桥\n2\t木船\n2\t竹篮\n4\t瓦罐\n", "tsv", "石桥 | 木船 | 竹篮 | 瓦罐"},
	{"", "石桥\t0\n木船\t1\n竹篮\t2\n", "tsv", "石桥 | 木船 | 竹篮"},
	{"", "石桥\t1\n木船\t1\n竹篮\t2\n", "thuocl", "石桥//1 | 木船//1 | 竹篮//2"},
	{"", "名称,笔画,等级\n石桥,15,2\n木船,15,3\n", "csv", "石桥 | 木船"},
	{"", "id,词语,HSK\n7,石桥,2\n3,木船,3\n", "csv", "石桥 | 木船"},
	{"", "词语,频率,出现次数\n石桥,0.4,5\n木船,99.6,1200\n", "csv", pair},
	{"", "词语,权重,总次数\n石桥,1,5\n木船,2,1200\n", "csv", pair},
	{"", "word,frequency,count\n石桥,0.004,5\n木船,0.996,1200\n", "csv", pair},
	{"", "词语,频率\n石桥,5\n木船,1200\n", "csv", pair},
	{"", ",word,0\n0,石桥,5\n1,木船,1200\n", "csv", pair},
	{"", ",词语,0\n0,石桥,5\n1,木船,1200\n", "csv", pair},
	{"", "word\t0\n石桥\t5\n木船\t1200\n", "tsv", pair},
	{"", ",0\n石桥,5\n木船,1200\n", "csv", pair},
	{"", "0,1\n石桥,5\n木船,1200\n", "csv", pair},
	{"", "词语,0\n石桥,5\n木船,1200\n", "csv", "词语 | " + pair},
	{"", "词语,频序,总频次\n石桥,2,5\n木船,1,1200\n", "csv", pair},
	{"", "[\n\"石桥\",\n\"木船\"\n]\n", "json", "石桥 | 木船"},
	{"", `[[1,"石桥",5],[2,"木船",1200]]`, "json", pair},
	{"", `{"山":0,"水":1,"石桥":2,"木船":3}`, "json", "山 | 木船 | 水 | 石桥"},
	{"", `[["石桥",5],["木船",1200]]`, "json", pair},
	{"", `[{"id":9,"Word":"石桥","Count":5},{"id":3,"name":"木船","freq":1200}]`, "json", pair},
	{"", `{"title":"我的词表","data":{"list":[{"ci":"石桥","explanation":"桥"},"木船"]}}`, "json", "石桥 | 木船"},
	{"", `{"石桥":5,"木船":1200}`, "json", "木船//1200 | 石桥//5"},
	{"", "      5 石桥\n   1200 木船\n", "csv", pair},
	{"", "希望 v 386 n 96\n石桥 n 5\n木船\n", "hanlp", "希望/v+n/482 | 石桥/n/5 | 木船"},
	{"", "希望\tv\t386\tn\t96\n石桥\tn\t5\n", "hanlp", "希望/v+n/482 | 石桥/n/5"},
	{"", "石桥\tn\t5\n木船\tn\t3\n希望\tv\t386\tn\t96\n", "hanlp", "石桥/n/5 | 木船/n/3 | 希望/v+n/482"},
	{"", "石桥 \t 5\n木船 \t 1200\n", "thuocl", pair},
	{"", "灯笼\n荷花\n剪纸\t9\n", "jieba", "灯笼 | 荷花 | 剪纸//9"},
	{"", "灯笼\n荷花\n剪纸\t\t9\tn\n石桥\tshi qiao\t5\n", "tsv", "灯笼 | 荷花 | 剪纸/n/9 | 石桥//5"},
	{"", "---\nname: demo\n...\n# note\n石桥\tshi qiao\t5\n木船\n", "rime", "石桥//5 | 木船"},
	{"", "name: demo\ncolumns:\n  - weight # first\n  - text\n...\n5\t石桥\n1200\t木船\n", "rime", pair},
	{"", "# CC-CEDICT\n石橋 石桥 [shi2 qiao2] /stone bridge/\n木船 木船 [mu4 chuan2] /boat/\n", "cedict", "石桥 | 石橋 | 木船"},
	{"", "石桥,5\n木船,1200\n", "csv", pair},
	{"", "石桥，5\n木船，1200\n", "csv", pair},
	{"", "1;石桥;5\n2;木船;1 200\n", "csv", pair},
	{"", "石桥,n,5\n木船,nz,\"1,200\"\n", "csv", "石桥/n/5 | 木船/nz/1200"},
	{"", "Rank,Freq,Word\n1,5.0,石桥\n,,\n2,1.2E+03,木船\n", "csv", pair},
	{"", "sep=;\n我的词表;\n\n词语;词频\n石桥;5\n木船;1200\n", "csv", pair},
	{"", "```csv\n石桥,5\n木船,1200\n合计,1205\n```\n", "csv", pair},
	{"", "名称,数量\n石桥,5\n木船,1200\n", "csv", pair},
	{"", "我的词表,\n,\n石桥,5\n木船,1200\n", "csv", pair},
	{"", "word freq\n石桥 5\n木船 1200\n", "csv", pair},
	{"", "word\tcount\tscore\tcohesion\n石桥\t5\t0.5\t2\n木船\t1200\t0.4\t3\n", "tsv", pair},
	{"", "词语,释义\n石桥,石头造的桥\n木船,木头造的船\n", "csv", "石桥 | 木船"},
	{"a.csv", "word\n石桥\n\"甲,乙\"\n", "csv", "石桥 | 甲,乙"},
	{"", `{"word":"石桥","count":5,"score":1.5}` + "\n" + `{"word":"木船","tags":[],"freq":1200}`, "jsonl", pair},
}

func TestLists(t *testing.T) {
	for _, c := range lists {
		gbk, _ := simplifiedchinese.GB18030.NewEncoder().String(c.content)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.content)
		for _, content := range []string{
			c.content, "\uFEFF" + c.content, strings.TrimSuffix(c.content, "\n"), gbk, utf16,
			strings.ReplaceAll(c.content, "\n", "\r\n"), strings.ReplaceAll(c.content, "\n", "\r"), strings.ReplaceAll(c.content, "\n", "\n\n"),
		} {
			var opts Options
			if content == gbk { // too short to recognise
				opts = Options{Format: c.format, Encoding: "gbk"}
			}
			entries, account, err := read(t, c.name, content, opts)
			if show(entries) != c.want || account.Format != c.format || account.Words != len(entries) || err != nil {
				t.Errorf("%q:\n got %s: %s, %v\nwant %s: %s", content, account.Format, show(entries), err, c.format, c.want)
				break
			}
		}
	}
}

func TestAccount(t *testing.T) {
	for content, want := range map[string]string{
		"标题\nword,freq\n石桥,多\n,3\n":                             `[a:1: the line stands above the table a:4: the row has no word] [a:3: "多" is no count`,
		"name: a\nimport_tables: [cn/base, 'extra']\n...\n石桥\n": "cn/base.dict.yaml extra.dict.yaml",
		"name: a\nuse_preset_vocabulary: true\n...\n石桥\n":       "essay.txt",
		"石桥\n木船\xff\n池塘\n":                                      "a:2: bytes that are not valid utf-8",
	} {
		_, account, err := read(t, "a", content, Options{})
		if got := fmt.Sprint(account.Skipped, account.Notes); !strings.Contains(got, want) || err != nil {
			t.Errorf("%q: got %s and %v, want %s", content, got, err, want)
		}
	}
}

func TestNoCountIsLostInSilence(t *testing.T) {
	for _, c := range []struct{ content, want, note string }{
		{"石桥\t1.200\n木船\t2.400\n荷花\t5\n", "石桥 | 木船 | 荷花//5", `1: "1.200" is no count`},
		{"石桥;n;1.200\n木船;n;2.400,5\n", "石桥/n | 木船/n", `2: "2.400,5" is no count`},
		{"石桥\t5\n木船 1.200\n荷花\t8\n", "石桥//5 | 木船 | 荷花//8", `2: "1.200" is no count`},
		{"石桥 n 1.200\n木船 n 1,200\n", "石桥/n | 木船/n/1200", `1: "1.200" is no count`},
		{"石桥,1,200\n木船,3,400\n", "石桥//1 | 木船//3", "the count is taken to be 1."},
		{"石桥,1,200\n木船,24\n荷花,2,000,005\n", "石桥//1200 | 木船//24 | 荷花//2000005", "the count is taken to be 1,200."},
		{"word,freq,tag\n石桥,1,200,n\n", "石桥/n/1200", ""},
		{"word,freq,docs\n石桥,900,200\n", "石桥//900", ""},
		{"石桥\t0.5\t12\n木船\t0.25\t7\n", "石桥//12 | 木船//7", ""},
	} {
		entries, account, err := read(t, "a", c.content, Options{})
		if notes := fmt.Sprint(account.Notes); err != nil || show(entries) != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "[]" {
			t.Errorf("%q: got %s, %s and %v", c.content, show(entries), notes, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for content, want := range map[string]string{
		"":                   "holds no word",
		"\n \n# 只有 注释\n":     "holds no word",
		"word\ttags\tfreq\n": "holds no word",
		"---\nname: a\nimport_tables:\n  - base\n...\n": "base.dict.yaml",
		`[{"word":"石桥"}`:                                "not valid JSON",
		"```json\n[\"石桥\"]\n```\n":                      "not valid JSON",
		`[]`:                                            "holds no word",
		`{"message":"未找到","code":404}`:                  "holds no word",
		"词语 词频 词性\n":                                    "holds no word",
		"词语,拼音,释义\n":                                    "holds no word",
		"404: Not Found":                                "server's error",
		"Entry not found":                               "server's error",
		"<!DOCTYPE html>\n<title>页面不存在</title>\n":       "web page",
		"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n": "Git LFS pointer",
		"../词库/成语.txt":                        "pointer to another file",
		"\x00\x01\x02\x03":                    "not a text file",
		"石桥\n" + strings.Repeat("长", maxLine): "a:2: the line is longer",
	} {
		if _, _, err := read(t, "a", content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", content, err, want)
		}
	}
	if _, _, err := read(t, "a", "石桥", Options{Format: "scel"}); err == nil {
		t.Error("an unknown format is taken")
	}
}

func TestRealLists(t *testing.T) {
	for name, want := range map[string]string{
		"jieba.dict.txt":        "jieba utf-8 349046 0 0 AT&T/nz/3 | 龢/zg/732",
		"THUOCL_IT.txt":         "thuocl utf-8 16000 0 0 字符串//395499 | 页面替换策略//10",
		"THUOCL_chengyu.txt":    "thuocl utf-8 8519 0 0 坚定不移//54113 | 见机而作//21",
		"THUOCL_diming.txt":     "thuocl utf-8 44804 0 2 中国//1932582 | 德溪乡//1",
		"cedict.txt.gz":         "cedict utf-8 193073 0 0 % | 𰻞𰻞麵",
		"luna_pinyin.dict.yaml": "rime utf-8 70732 0 1 〇 | 𰻞𰻞麪",
		"sogou.utf16.txt":       "jieba utf-16le 2422 0 0 博库 | 八貂",
	} {
		var ends []Entry
		a, err := ReadFile(t.Context(), realdata.Path(t, "lexicons/"+name), Options{}, func(e Entry) {
			if ends = append(ends[:min(1, len(ends))], e); strings.ContainsAny(e.Word, " \t") {
				t.Errorf("%s: the word %q", name, e.Word)
			}
		})
		if got := fmt.Sprintln(a.Format, a.Encoding, a.Words, len(a.Skipped), len(a.Notes), show(ends)); got != want+"\n" || err != nil {
			t.Errorf("%s: got %s and %v, want %s", name, got, err, want)
		}
	}
}

var awkwardWords = strings.Fields(`# #话题# " "a" , 1998 --- ... name: = -1 @a ' '= \ \n a\tb ; | { [ word n 词语 石桥 木船 甲,乙 ， 𠮷 1,200 3? 卡拉OK`)

func randomEntries(rng *rand.Rand, words []string) []Entry {
	var entries []Entry
	for _, i := range rng.Perm(len(words))[:1+rng.IntN(len(words))>>rng.IntN(4)] {
		tags := [][]string{nil, {"n"}, {"nr", "Vg"}}[rng.IntN(3)]
		entries = append(entries, Entry{words[i], tags, int64(rng.IntN(2) * rng.IntN(5000))})
	}
	return entries
}

func TestReadsBackWhatItWrites(t *testing.T) {
	for seed := range uint64(500) {
		entries := randomEntries(rand.New(rand.NewPCG(seed, 1)), awkwardWords)
		for _, format := range []string{"jieba", "rime", "hanlp"} {
			want := slices.Clone(entries)
			for i, e := range want {
				switch {
				case format == "rime":
					want[i].Tags = nil
				case format == "jieba":
					want[i].Tags = e.Tags[:min(1, len(e.Tags))]
				case e.Tags == nil && e.Freq > 0:
					want[i].Tags = []string{"n"}
				}
			}
			var file strings.Builder
			skipped, err := Write(&file, format, "demo", slices.Values(entries))
			got, _, readErr := read(t, "a", file.String(), Options{})
			if show(got) != show(want) || skipped > 0 || err != nil || readErr != nil {
				t.Fatalf("%s of seed %d: skipped %d, %v, %v\n got %s\nwant %s", format, seed, skipped, err, readErr, show(got), show(want))
			}
		}
	}
}

func TestWriteLeavesOutWhatWouldBeMisread(t *testing.T) {
	entries := []Entry{{Word: "Windows 10"}, {Word: "a\tb"}, {Word: "Wi Fi热点", Freq: 3}}
	for format, want := range map[string]int{"jieba": 2, "rime": 1, "hanlp": 3} {
		if skipped, err := Write(&strings.Builder{}, format, "demo", slices.Values(entries)); skipped != want || err != nil {
			t.Errorf("%s: skipped %d, %v; want %d", format, skipped, err, want)
		}
	}
}

// jieba 0.42 cuts none of these words apart, and librime 1.8 compiles this file.
func TestWritesWhatJiebaAndRimeLoad(t *testing.T) {
	entries := []Entry{{Word: "人民大会堂", Freq: 90}, {Word: "人大", Freq: 8, Tags: []string{"j"}}, {Word: "PⅡ"}, {Word: "小𠮷"}, {Word: "U盘", Freq: 3}}
	for format, want := range map[string]string{
		"jieba-user": "人大 j\nU盘\n人民大会堂\n",
		"rime": "# Rime dictionary\n---\nname: \"mine\"\nversion: \"1\"\nsort: by_weight\nimport_tables: [luna_pinyin]\n...\n# no comment\n" +
			"人民大会堂\t\t90\n人大\t\t8\nPⅡ\n小𠮷\nU盘\t\t3\n",
	} {
		var got strings.Builder
		if _, err := Write(&got, format, "mine", slices.Values(entries)); got.String() != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", format, got.String(), err, want)
		}
	}
}

func TestReadsTheTablesThatShowWrites(t *testing.T) {
	words := append([]string{"Windows 10", "# a", "a\tb", "a\nb", "a\x1bb"}, awkwardWords...)
	escape := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\x1b", `\x1b`)
	for seed := range uint64(300) {
		entries := randomEntries(rand.New(rand.NewPCG(seed, 2)), words)
		var tsv, comma, jsonl strings.Builder
		tsv.WriteString("word\ttags\tfreq\n")
		comma.WriteString("\uFEFFword,tags,freq\n")
		var rows [][]string
		for _, e := range entries {
			guard, tags := "", strings.Join(e.Tags, ",")
			if strings.ContainsAny(e.Word[:1], "=+-@'") {
				guard = "'"
			}
			rows = append(rows, []string{guard + e.Word, tags, fmt.Sprint(e.Freq)})
			fmt.Fprintf(&tsv, "%s\t%s\t%s\n", escape.Replace(e.Word), tags, strings.TrimPrefix(fmt.Sprint(e.Freq), "0"))
			line, _ := json.Marshal(map[string]any{"word": e.Word, "tags": e.Tags, "freq": e.Freq})
			fmt.Fprintf(&jsonl, "%s\n", line)
		}
		if err := csv.NewWriter(&comma).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{tsv.String(), comma.String(), jsonl.String()} {
			if got, _, err := read(t, "a", file, Options{}); show(got) != show(entries) || err != nil {
				t.Fatalf("seed %d: %v\n got %q\nwant %q\nfrom %q", seed, err, show(got), show(entries), file)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	formats := []string{"auto", "list", "jieba", "hanlp", "tsv", "csv", "rime", "cedict", "jsonl"}
	for i, c := range lists {
		f.Add(c.content, uint8(0))
		f.Add(c.content, uint8(i))
	}
	f.Fuzz(func(t *testing.T, content string, format uint8) {
		entries, account, err := read(t, "a", content, Options{Format: formats[int(format)%len(formats)]})
		if err == nil && (len(entries) == 0 || account.Words != len(entries)) {
			t.Errorf("%d entries, counted as %d", len(entries), account.Words)
		}
		for _, e := range entries {
			if e.Word == "" || e.Freq < 0 || slices.Contains(e.Tags, "") {
				t.Errorf("the entry %#v", e)
			}
		}
	})
}
