package format

import (
	"slices"
	"strings"
	"testing"
)

// An example is a small file and what it reads as. An empty text is the file's own.
type example struct {
	name, content    string
	opts             Options
	format, text     string
	tokens, entities string
}

const (
	sentence  = "我们在北京的图书馆看书。\n"
	segments  = "我们 在 北京 的 图书馆 看书 。"
	twoTexts  = "今天的天气很好，我们去公园。\n|明天有雨，大家不要出门。\n"
	firstText = "今天的天气很好，我们去公园。"
	lastText  = "明天有雨，大家不要出门。"
)

func two(template string) string {
	return strings.NewReplacer("$1", firstText, "$2", lastText).Replace(template)
}

var examples = slices.Concat(basicExamples, editions, tokenFiles, transcripts, recordFiles)

var basicExamples = []example{
	{name: "a.txt", content: sentence, format: "text"},
	{name: "a.MD", content: "<!-- 说明 -->\n# 我们的标题\n\n<div>正文在这里。</div>\n", format: "markdown"},

	{content: segments + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: strings.ReplaceAll(segments, " ", "\u3000") + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: strings.ReplaceAll(segments, " ", "/") + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: strings.ReplaceAll(segments, " ", " / ") + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: strings.ReplaceAll(segments, " ", "/ ") + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: strings.ReplaceAll(segments, " ", "\t") + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: "我 爱 北京 天安门\n", format: "segmented", text: "我爱北京天安门\n", tokens: "我 爱 北京 天安门"},
	{content: "他 在 New York 的 1 2 号 楼 ， ３ ４ 层 A 1 / 大厅 。\n", format: "segmented",
		text: "他在New York的1 2号楼，３ ４层A1/大厅。\n", tokens: "他 在 New York 的 1 2 号 楼 ， ３ ４ 层 A 1 / 大厅 。"},
	{content: "我们/的/比分/是/1///2/。\n", format: "segmented", text: "我们的比分是1/2。\n", tokens: "我们 的 比分 是 1 / 2 。"},
	{content: "清晨 薄雾\n", opts: Options{Format: "segmented"}, format: "segmented", text: "清晨薄雾\n", tokens: "清晨 薄雾"},

	{content: "我们/r 在/p 北京/ns 1/2/m //w [/w 。/w\n", format: "tagged", text: "我们在北京1/2/[。\n", tokens: "我们/r 在/p 北京/ns 1/2/m //w [/w 。/w"},
	{content: "我们_PN 在_P 北京_NR a_b_FW 。_PU\n", format: "tagged", text: "我们在北京a_b。\n", tokens: "我们/PN 在/P 北京/NR a_b/FW 。/PU"},
	{content: "我们_PRP 在_IN 北京_NNP ，_, 看书_VV 。_.\n", format: "tagged", text: "我们在北京，看书。\n", tokens: "我们/PRP 在/IN 北京/NNP ， 看书/VV 。"},
	{content: "一个标题\n我们/r 在/p 北京/ns 看书/v 。/w\n", format: "tagged", text: "一个标题\n我们在北京看书。\n", tokens: "我们/r 在/p 北京/ns 看书/v 。/w"},
	{content: "[[北京/ns 大学/n]/nt 图书馆/n]/nz 开门/v\n", format: "tagged", text: "北京大学图书馆开门\n",
		tokens: "北京/ns 大学/n 图书馆/n 开门/v", entities: "北京大学/nt 北京大学图书馆/nz"},
	{content: "19980101-01-001-002/m  [中央/n  电视台/n]nt  看{kan4}/v  李/nrf  明/nrg  \n", format: "pku", text: "中央电视台看李明\n",
		tokens: "中央/n 电视台/n 看/v 李/nrf 明/nrg", entities: "中央电视台/nt"},
	{content: "19980101-01-001-002" + sentence, format: "pku-raw", text: sentence},
	{content: "19980101-01-001-002  " + segments + "\n", format: "segmented", text: sentence, tokens: segments},
	{content: "我/B 们/E 在/S 图/B 书/M 馆/E 。/S\n", format: "bmes", text: "我们在图书馆。\n", tokens: "我们 在 图书馆 。"},

	{content: "# text = 我们看书。\n1-2\t我们看\t_\t_\t_\t_\t_\t_\t_\t_\n1\t我们\t我\tPRON\tPN\t_\t2\tnsubj\t_\t_\n2\t看书\t看\tVERB\t_\t_\t0\troot\t_\t_\n" +
		"2.1\t空\t_\t_\t_\t_\t_\t_\t_\t_\n3\t，\t，\tPUNCT\t,\t_\t2\tpunct\t_\t_\n\n1\t#\t#\tSYM\tPU\t_\t0\troot\t_\t_\n",
		format: "conllu", text: "我们看书，\n#\n", tokens: "我们/PN 看书/VERB ，/PUNCT #/PU"},
	{content: "我 B\n们 E\n在 S\n图 B\n书 M\n馆 E\n\n1 B\n2 E\n3 S\n", format: "bmes", text: "我们在图书馆\n12 3\n", tokens: "我们 在 图书馆 12 3"},
	{content: "我\tB-r\n们\tE-r\n在\tS-p\n北\tB-ns\n京\tE-ns\n", format: "bmes", text: "我们在北京\n", tokens: "我们/r 在/p 北京/ns"},
	{content: "我 B\n们 I\n在 B\n家 B\n", format: "bmes", text: "我们在家\n", tokens: "我们 在 家"},
	{name: "a.csv", content: "李,B-PER\n明,I-PER\n\",\",O\n,\n来,O\n", format: "bio", text: "李明,\n来\n", entities: "李明/nr"},
	{content: "\"李\",B-PER\n\"明\",I-PER\n\"\"\"\",O\n", format: "bio", text: "李明\"\n", entities: "李明/nr"},
	{content: "李 B-PER\n\n明 I-PER\n\n好 O\n\n\n\n来 O\n", format: "bio", text: "李明好\n来\n", entities: "李明/nr"},
	{content: "-DOCSTART- O\n\n李 B-PER\n明 I-PER\n王 B-PER\n在 O\n北 B-LOC\n京 I-LOC\n1 O\n2 O\n  O\n# O\n\n大 B_ORG\n学 E_ORG\n今 S-TIME\n", format: "bio",
		text: "李明王在北京12 #\n大学今\n", entities: "李明/nr 王/nr 北京/ns 大学/nt 今/TIME"},

	{name: "a.json", content: two(`{"id":1,"text":"$1"}` + "\n" + `{"id":2,"text":"$2"}` + "\n"), format: "jsonl", text: twoTexts},
	{content: two("[\n" + `{"x":"$1","y":"晴"},` + "\n" + `{"x":"$2","y":null}` + "\n]\n"), format: "json", text: twoTexts},
	{content: two(`["$1", "$2"]`), format: "json", text: twoTexts},
	{content: two("{\n" + `"data":[{"a":{"b":"$1"}},{"a":{"b":"$2"}}]}`), opts: Options{Field: "data.a.b"}, format: "json", text: twoTexts},
	{content: two(`{"data":[{"a":{"b":"$1"}},{"a":{"b":"$2"}}]}`), opts: Options{Field: "data[].A.b"}, format: "json", text: twoTexts},
	{content: two(`{"title":"标题","paragraphs":["$1","$2"]}`), format: "json", text: two("$1\n$2\n")},
	{content: two(`{"q":"$1","a":"$2"}`), opts: Options{Field: "q,a"}, format: "json", text: two("$1\n$2\n")},
	{content: two(`{"d":[{"t":"$1"},{"t":"$2"}]}` + "\n" + `{"d":[{"t":"好"}]}`), format: "jsonl", text: two("$1\n$2\n|好\n")},
	{content: `{"text":"<p>\u6211们的<b>书</b>&amp;笔</p><script>x</script>a<b 读<红楼梦>\r\n\ud842\udfb7\ud842"}`, format: "json", text: "我们的书&笔\na<b 读<红楼梦>\n𠮷\uFFFD\n"},
	{content: `{"text":"我们看 a<b 和 c>d &nbsp;?x&copy=1"}`, format: "json", text: "我们看 a<b 和 c>d \u00a0?x&copy=1\n"},

	{content: two("label,review\n1,$1\n0,\"$2\"\n"), format: "csv", text: twoTexts},
	{content: two("label;review\n1;$1\n;\n0;$2\n"), format: "csv", text: twoTexts},
	{content: two("标签\t正文\n天气\t$1\n天气\t$2\n"), format: "tsv", text: twoTexts},
	{name: "a.csv", content: two("sep=;\n评论导出;;\n;;\nid;x;date\n1;$1;2024-01-01\n2;$2;2024-01-02\n"), format: "csv", text: twoTexts},
	{name: "a.csv", content: two("1,$1\n0,$2\n"), format: "csv", text: twoTexts},
	{name: "a.csv", content: two(",msg\n0,$1\n1,$2\n"), format: "csv", text: twoTexts},
	{name: "a.csv", content: two("编号,留言\n1,$1\n2,$2\n"), format: "csv", text: twoTexts},
	{name: "a.csv", content: two("text\n$1\n$2\n"), format: "csv", text: twoTexts},
	{name: "a.csv", content: two("$1\n$2\n"), format: "csv", text: twoTexts},
	{name: "a.csv", content: "text\n我们,你们\n他们,大家\n", format: "csv", text: "我们,你们\n|他们,大家\n"},
	{name: "a.csv", content: "id,text\n1,\"他说\"\"好\"\",\n我们走\"\n2,\"好\"他说\n3,我说\"不\",不行\n", format: "csv", text: "他说\"好\",\n我们走\n|\"好\"他说\n|我说\"不\",不行\n"},
	{name: "a.tsv", content: "id\ttext\n1\t\"我们没有说完\n2\t他们说完了\"\n", format: "tsv", text: "\"我们没有说完\n|他们说完了\"\n"},
	{content: strings.Repeat(two("体育\t$1\n财经\t$2\n"), 3), format: "tsv", text: twoTexts + "|" + twoTexts + "|" + twoTexts},

	{content: "<!DOCTYPE html><html><head><title>我们的书</title><style>p{}</style></head>\n<body><script>a='<p>字'</script><!-- 注 -->\n" +
		"<p>图书\n  馆<b>在</b>这里&lt;<ruby>汉<rt>han</ruby>。<br>New\nYork  市</p><pre>一\n二</pre>",
		format: "html", text: "我们的书\n图书馆在这里<汉。\nNew York 市\n一\n二\n"},
	{content: two("$1<br><br>  $2"), format: "html", text: two("$1\n$2\n")},
	{content: two("<doc>\n<url>http://a/?b&c</url>\n<content>$1</content>\n</doc>\n<doc>\n<content></content>\n</doc>\n<doc><content>$2\uE40C好</content></doc>"),
		format: "xml", text: two("$1\n||$2\n好\n")},
	{content: two("<doc id=\"1\" title=\"甲\">\n$1\n读<红楼梦>和<a href=\"x\">别的</a>书 1<2\n</doc>\n<doc id=\"2\">\n$2\n</doc>\n"),
		format: "xml", text: two("$1\n读<红楼梦>和别的书 1<2\n|$2\n")},
	{content: two("一个标题\n\n<doc>$1</doc>\n<doc>$2</doc>\n"), format: "xml", text: twoTexts},
	{content: two("<DOC id=\"1\">\n<HEADLINE>题</HEADLINE>\n<TEXT>\n<P>\n$1\n</P>\n<P>$2</P></TEXT></DOC>"), format: "xml", text: two("$1\n$2\n")},
	{content: two("<?xml version=\"1.0\"?>\n<书><章><正文>$1</正文><正文><![CDATA[$2]]></正文></章></书>"), format: "xml", text: two("$1\n$2\n")},
	{content: two("<rss><item><title>甲</title><b>$1</b></item>\n<item><title>乙</title><b>$2</b></item></rss>"),
		opts: Options{Field: "item.b"}, format: "xml", text: twoTexts},
	{content: two("<rows><row t='$1'/><row t=\"$2\"/></rows>"), opts: Options{Field: "row.@t"}, format: "xml", text: twoTexts},
	{content: two("<text><p>今天的<hi>天气</hi>很好，我们去公园。</p>\n<p><name>明天</name>有雨，大家不要出门。</p></text>"), format: "xml", text: two("$1\n$2\n")},
}

func (e example) check(t *testing.T, variant, content string) {
	t.Helper()
	g, _, err := tryRead(t, e.name, content, e.opts)
	if err != nil || len(g.docs) == 0 {
		t.Errorf("%s%q: %d documents, error %v", variant, e.content, len(g.docs), err)
		return
	}
	if e.text == "" {
		e.text = e.content
	}
	d := g.docs[0]
	same(t, variant+e.content, []string{d.Format, g.texts(), strings.Join(d.tokens, " "), strings.Join(d.entities, " ")},
		[]string{e.format, e.text, e.tokens, e.entities})
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		e.check(t, "", e.content)
	}
}

func TestExamplesSavedAgain(t *testing.T) {
	for _, e := range examples {
		for _, end := range []string{"\r\n", "\r", "\r\r\n"} {
			e.check(t, "other line ends: ", strings.ReplaceAll(e.content, "\n", end))
		}
		e.check(t, "no last line end: ", strings.TrimSuffix(e.content, "\n"))
		e.check(t, "gzip: ", gzipped(e.content))
		for _, encoding := range []string{"utf-8", "utf-16le", "utf-16be"} {
			e.check(t, encoding+": ", encode(t, e.content, encoding))
		}
		e.opts.Format, e.opts.Encoding = strings.ToUpper(e.format), "GBK"
		if !strings.Contains(e.content, "\uE40C") { // x/text has no GB18030 for it
			e.check(t, "format given: ", encode(t, e.content, "gb18030"))
		}
	}
}

func TestRawTextIsNeverTakenForAnotherFormat(t *testing.T) {
	for _, text := range []string{
		"\u3000\u3000清晨\u3000薄雾\n",
		"我们 在 2024 年用 Go 语言写了一个 index，它的速度很快。\n",
		"今天天气很好 我们去公园 你来不来\n好的 我马上到\n",
		"床前明月光 疑是地上霜\n举头望明月 低头思故乡\n",
		"床前明月光/疑是地上霜/举头望明月/低头思故乡\n",
		"床前明月光,疑是地上霜\n举头望明月,低头思故乡\n",
		"春 眠 不 觉 晓 ， 处 处 闻 啼 鸟 。\n",
		"张三 李四 王五 赵六\n欧阳锋 黄药师 洪七公 段智兴\n",
		"王　伟　李明华　张　和　刘建国　陈　静　周文斌\n",
		"苹果/香蕉/橘子/葡萄\n男/女 是/否\n",
		"速度是 60 公里/h，用 TCP/IP 和 输入/output，见 http://a.cn/b 和 my_file。\n",
		"北京 100 ns\n上海 90 ns\n的 80 u\n",
		"北京\t100\n上海\t90\n的\t80\n天津\t70\n广州\t60\n",
		"\t我们今天去公园散步。\n\t他们明天去学校上课。\n\t你们后天去商店买菜。\n\t大家昨天在家里休息。\n\t孩子每天都要写作业。\n",
		"[1] 我们的参考文献。\n",
		"{注}这里是正文。\n",
		"<红楼梦>是一部小说。\n",
		"换行写作 <br>，段落写作 <p>。\n它们都是标签。\n",
		"维生素 B\n维生素 E\n",
		"张三 O\n李四 B\n",
		"1 我们\n2 你们\n",
		"石桥\tn\n木船\tn\n看书\tv\n",
		"北京(Beijing)\n上海(Shanghai)\n世贸组织(WTO) 联合国(UN) 都派了人来，一起开会。\n",
		"的\t900\n，\t800\n。\t700\n我们\t60\n石桥\t5\n",
		"的 900 u\n， 800 w\n。 700 w\n我们 60 r\n石桥 5 n\n",
		"春天\n来了\n\n花儿\n开了\n",
		"12:00 --> 出发\n",
		"Hello, world\nGoodbye, world\n",
		"| 名称 | 内容 |\n|---|---|\n| 甲 | 我们的第一条 |\n",
		"注意\x1b[31m红色\a\x00\n",
	} {
		example{name: "a.txt", content: text, format: "text"}.check(t, "", text)
	}
}
