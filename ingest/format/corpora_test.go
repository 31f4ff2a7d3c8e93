package format

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

const (
	taggedWords = "我们/r 看/v 书/n 。/w 他/r 来/v 了/y 。/w"
	plainWords  = "我们 看 书 。 他 来 了 。"
	twoLines    = "我们看书。\n他来了。\n"
)

// tokenLines writes the two sentences, with $i, $w and $t for each token's number, word and tag.
func tokenLines(before, token, after string) (text string) {
	for _, words := range strings.SplitAfter(taggedWords, "/w")[:2] {
		text += before
		for i, field := range strings.Fields(words) {
			word, tag, _ := strings.Cut(field, "/")
			text += strings.NewReplacer("$i", fmt.Sprint(i+1), "$w", word, "$t", tag).Replace(token)
		}
		text += after
	}
	return text
}

func inTEI(header, body string) string {
	return "<?xml version=\"1.0\"?>\n<?xml-model href=\"a\"?>\n<TEI xml:id=\"T1\"><teiHeader>" + header + "</teiHeader>\n<text><body>" + body + "</body></text></TEI>\n"
}

var editions = []example{
	{content: inTEI("<p>中心提供</p>", "<p>一切\n<pb n=\"2\"/>\n<lb n=\"1\"/>種<anchor n=\"1\"/>子 <lb/> New\n<lb/>York，Bei\n<lb break=\"no\"/>\njing</p>"), format: "tei", text: "一切種子New York，Beijing\n"},
	{content: inTEI("", "<cb:div><cb:mulu>目</cb:mulu><head>序</head><p>如<note place=\"inline\">小<lb/>字</note>是<note>校</note>我聞</p><lg><l>甲乙<caesura/>丙丁</l><l>戊</l></lg></cb:div>"),
		format: "tei", text: "序\n如是我聞\n小字\n甲乙\u3000丙丁\n戊\n"},
	{content: inTEI("", "<p>天<app>\n <rdgGrp><rdg>地</rdg></rdgGrp> <rdg>池</rdg></app>玄<choice> <orig>黄</orig> <reg>黃</reg> </choice><subst><del>字</del> <add>宇</add></subst><fw>三</fw>宙</p>"),
		format: "tei", text: "天地玄黃宇宙\n"},
	{content: inTEI("", "<p>日<choice> <sic>月<note>校</note><g>盈</g></sic> <orig>明</orig></choice>昃<choice><abbr/><orig><choice><sic>辰</sic></choice></orig></choice>"+
		"<choice><sic>衍</sic><corr/></choice><del><choice><sic>删</sic></choice></del>宿</p>"), format: "tei", text: "日月盈昃辰宿\n"},
	{content: inTEI("<charDecl><char xml:id=\"A\"><mapping type=\"PUA\">U+F0001</mapping><mapping type=\"normal_unicode\">U+6C34</mapping></char></charDecl>",
		"<p>山<g ref=\"#A\">&#xF0001;</g><g ref=\"#B\">㮈</g><g ref=\"#C\"/><cb:tt><cb:t xml:lang=\"zh-Hant\">經</cb:t><cb:t xml:lang=\"sa\">sūtra</cb:t></cb:tt></p>"),
		format: "tei", text: "山水㮈〓經\n"},
	{content: "<tei:TEI><tei:text><tei:body><tei:P>正文</tei:P></tei:body><back><cb:div type=\"apparatus\"><head>校注</head></cb:div><div><p>後記</p></div></back></tei:text></tei:TEI>",
		format: "tei", text: "正文\n後記\n"},
	{content: inTEI("", tokenLines("<s>", "<w pos=\"$t\">$w</w>\n", "</s>")), format: "tei", text: twoLines, tokens: taggedWords},
	{content: "<teiCorpus><teiHeader><title>總</title></teiHeader><TEI><text><p>甲</p></text></TEI><TEI><text><p>乙</p></text></TEI></teiCorpus>", format: "tei", text: "甲\n|乙\n"},
	{content: "<!DOCTYPE a [\n<!-- it's ] > -->\n<!ENTITY co '某某&x;'>\n<!ENTITY x \"<b>公司</b>\">\n]>\n<a><p>这是&co;的<?page 2?>文件&amp;&none;</p></a>", format: "xml", text: "这是某某公司的文件&&none;\n"},
}

var tokenFiles = []example{
	{content: "<text>\n" + tokenLines("<s>\n", "$w\t$w\t$t\n<g/>\n", "</s>\n") + "</text>\n", format: "vertical", text: twoLines, tokens: taggedWords},
	{content: "<?xml version=\"1.0\"?>\n<DOC title=\"a<b\">\n<P>\n" + tokenLines("<S n=1>\n", "$w\n", "</S>\n") + "</P></DOC>\n", format: "vertical", text: twoLines, tokens: plainWords},
	{content: tokenLines("", "$w\n", "\n"), format: "vertical", text: twoLines, tokens: plainWords},
	{content: tokenLines("", "  $w   $t \n", "\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: tokenLines("", "$w\t$t\n\n", "\n\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: tokenLines("", "$w \t $t \t_\n", "\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: tokenLines("", "$w/$t\n", "\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: "Token list\n" + tokenLines("", "\"$w\";\"$t\"\n", ";\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: "<s>\n\"\tw\t\"\n我们\tr\t我们\n走\tv\t走\n</s>\n", format: "vertical", text: "\"我们走\n", tokens: "\"/w 我们/r 走/v"},
	{content: "<s>\n我们\n看\n书\n</s>\n", format: "vertical", text: "我们看书\n", tokens: "我们 看 书"},
	{content: "word,pos\n" + tokenLines("", "$w,$t\n", ",\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: tokenLines("", "$w\t$t\t2\tSBJ\n", "\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: tokenLines("# sent_id = 1\n", "$i\t$w\t_\t$t\t$t\t_\t0\tROOT\n", ""), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: tokenLines("", "$i\t$w\t$w\t$w\t$t\t$t\t_\t_\t0\t0\tROOT\tROOT\t_\t_\n", "\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: "#begin document (a)\n" + tokenLines("", "bc/a  0  $i  $w  $t  (IP*  -  -\n", "\n"), format: "vertical", text: twoLines, tokens: taggedWords},
	{content: "<s>\n我们\two3men5\tr\n看\tkan4\tv\n&lt;\t_\tw\n书\tshu1\tn\n</s>\n", format: "vertical", text: "我们看<书\n", tokens: "我们/r 看/v </w 书/n"},
	{content: "<info>\n\t1-TN-001\n</info>\n" + tokenLines("<sent>\n<sent_head>\n\tA:\n</sent_head>\n<sent_tag>\n", "\t\t$w/$t/aa1/\n", "</sent_tag>\n<sent_tran>\n译文在这里。\n</sent_tran>\n</sent>\n"),
		format: "vertical", text: twoLines, tokens: taggedWords},
	{content: "<LCMC><header><title>兰开斯特</title></header>" + tokenLines("<text><s>", " <w POS=\"$t\">$w</w>\n", "</s></text>") + "</LCMC>", format: "xml-words", text: "我们看书。\n|他来了。\n", tokens: "我们/r 看/v 书/n 。/w"},
	{content: "<xml4nlp>" + tokenLines("<sent cont=\"x\">", "<word cont=\"$w\" pos=\"$t\"/>", "</sent>") + "</xml4nlp>", format: "xml-words", text: twoLines, tokens: taggedWords},
	{content: tokenLines("<s> ", "$w_$t ", "</s>\n"), format: "xml", text: twoLines, tokens: taggedWords},
	{content: "<text><title>题目</title>\n" + tokenLines("<p>\n<s n=\"1\"> ", "$w/$t ", "</s>\n</p>\n") + "</text>", format: "xml", text: "题目\n" + twoLines, tokens: taggedWords},
	{content: tokenLines("<p><s n=\"1\"> ", "$w_$t ", "</s></p>\n"), format: "xml", text: twoLines, tokens: taggedWords},
	{content: tokenLines("<s>", "$w ", "</s>\n"), format: "xml", text: twoLines, tokens: plainWords},
	{content: "研究(VE)[+nom]\u3000((PARENTHESISCATEGORY)\u3000有(V_2)\u3000書(Na)\u3000！(EXCLAMATIONCATEGORY)\n", format: "tagged",
		text: "研究(有書！\n", tokens: "研究/VE (/PARENTHESISCATEGORY 有/V_2 書/Na ！/EXCLAMATIONCATEGORY"},
	{content: tokenLines("", "$w/$t ", "\n") + "and/or 速度 km/h\n", format: "tagged", text: twoLines + "and/or 速度 km/h\n", tokens: taggedWords},
}

var transcripts = []example{
	{content: "# -*- mode: mandoku-view -*-\n#+TITLE: 記\n<pb:KR_T_001-1a>¶\n山居雜記¶\n清晨起來推開柴門遠遠望見古¶\n寺籠在薄霧之中鐘聲傳過(水一/本作)¶\n<pb:KR_T_001-1b>¶\n(江/)水面午後有客來訪同飲&KR0001;茶¶\n" +
		"說起王摩詰的詩不覺日已西斜¶\n乃去¶\n又一日有客自遠方來與之同遊¶\n", format: "kanripo",
		text: "山居雜記\n清晨起來推開柴門遠遠望見古寺籠在薄霧之中鐘聲傳過水面午後有客來訪同飲〓茶說起王摩詰的詩不覺日已西斜乃去\n水一本作江\n又一日有客自遠方來與之同遊\n"},
	{content: "#-*- mode: mandoku-view; -*-\n** 一 學而\n子曰：¶\n「學而\n學@xué\n時習之。」<pb:KR_T_001-2a>¶\n\n# src: 2\n有子曰¶\n", format: "kanripo", text: "一 學而\n子曰：「學而時習之。」\n有子曰\n"},
	{content: "1\n00:00:01,000 --> 00:00:03,000 X1:1\n<font color=\"red\">你读<红楼梦></font>\n1998\n\n2\n0:00:04.0-->0:00:05.0\n{\\an8}没有\n3\n00:00:06,000 --> 00:00:07,000\n42\n", format: "srt", text: "你读<红楼梦>\n1998\n没有\n42\n"},
	{content: "WEBVTT 标题\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n开场\n00:01.000 --> 00:02.000 align:start\n<v 老王><c.a>你</c><00:01.500>好&amp;<ruby>再<rt>zai</rt></ruby>见\n\nNOTE 注释\n还是注释\n\n00:03.000 --> 00:04.000\n走吧\n",
		format: "vtt", text: "你好&再见\n走吧\n"},
	{content: "WEBVTT\n\n00:01.000 --> 00:02.000\n \n你<00:01.500><c>好</c>\n\n00:02.000 --> 00:03.000\n你好\n走<00:02.500><c>吧</c>\n", format: "vtt", text: "你好\n走吧\n"},
	{content: "[Script Info]\nTitle: 片名\n[V4+ Styles]\nFormat: Name, Fontname\nStyle: A,黑体\n[Events]\nFormat: Layer, Start, End, Name, Text\nComment: 0,1,2,,注释\n" +
		"Dialogue: 0,1,2,老王,{\\b1}你好,朋友{\\b0}\\N再见\nDialogue: 1,1,2,老王,{\\blur2}你好,朋友\\N再见\nDialogue: 0,3,4,,{\\p1}m 0 0 l 9 9{\\p0}走\\h吧\n", format: "ass", text: "你好,朋友\n再见\n走 吧\n"},
}

var recordFiles = []example{
	{content: `{"text":"用<script>标签加载脚本，后面还有字。"}`, format: "json", text: "用<script>标签加载脚本，后面还有字。\n"},
	{content: `{"text":"用<style>和</style>包住，段落用<p>。"}`, format: "json", text: "用<style>和</style>包住，段落用<p>。\n"},
	{content: `{"text":"<p>用<script>和List<T>，<!--还有字</p>"}`, format: "json", text: "用<script>和List<T>，<!--还有字\n"},
	{content: `{"a":NaN,"b":-Infinity,"text":"是NaN\\\"\\","c":[Infinity,-1]}` + "\n" + `{"text":NaN}`, format: "jsonl", text: "是NaN\\\"\\\n|"},
	{name: "a.jsonl", content: two("[\n" + `{"text":"$1"},` + "\n" + `{"text":"$2"}]`), format: "json", text: twoTexts},
	{content: `{"text":"我们 看 书 。\n他 来 了 。"}`, format: "json", text: twoLines, tokens: plainWords},
	{content: "id\ttext\n1\t我们/r 看/v 书/n 。/w\n2\t他/r 来/v 了/y 。/w\n", format: "tsv", text: "我们看书。\n|他来了。\n", tokens: "我们/r 看/v 书/n 。/w"},
	{content: `{"tokens":["我们","看","书","。"],"pos":["r","v","n","w"]}` + "\n" + `{"tokens":["他","来"],"pos":["r"]}`, format: "jsonl", text: "我们看书。\n|他来\n", tokens: "我们/r 看/v 书/n 。/w"},
	{content: `[{"x":[["我们","看","书","。"],["他","来","了","。"]]}]`, format: "json", text: twoLines, tokens: plainWords},
	{content: `[["我们","看","书","。"],["他","来","了","。"]]`, format: "json", text: "我们看书。\n|他来了。\n", tokens: "我们 看 书 。"},
	{content: `["我们","看","书","。"]` + "\n" + `["他","来","了","。"]`, format: "jsonl", text: "我们看书。\n|他来了。\n", tokens: "我们 看 书 。"},
	{content: `{"x":[["我们","r"],["看","v"],["书","n"]]}`, format: "json", text: "我们看书\n", tokens: "我们/r 看/v 书/n"},
	{content: `{"words":[{"pos":"r","form":"我们"},{"form":"看","id":2,"pos":"v"}]}`, format: "json", text: "我们看\n", tokens: "我们/r 看/v"},
	{content: `{"tokens":["我","们","看","书"],"ner_tags":[0,0,0,0]}`, format: "json", text: "我们看书\n"},
	{content: `{"keywords":["石桥","木船","竹篮"]}`, format: "json", text: "石桥\n木船\n竹篮\n"},
	{content: "<html><body style='display:none'><p>可见<span HIDDEN>隐<span>一</span></span><b style=\"a:b; display: none\">隐</b>文字<i title=\"a hidden b\">在</i><p hidden>隐<p>甲&nbsp乙<ul><li hidden>隐<li>丙<li hidden>隐</ul>丁",
		format: "html", text: "可见文字在\n甲\u00a0乙\n丙\n丁\n"},
}

func metaOf(g *gatherer) (all []string) {
	for _, d := range g.docs {
		all = append(all, fmt.Sprint(d.Suffix, d.Meta))
	}
	return all
}

func TestHeadersAndAttributesAreMetadata(t *testing.T) {
	vertical := "<corpus id=\"c\">\n<doc id=\"a\" Year=\"2020\" month=\"3\">\n" + tokenLines("", "$w\t$t\n", "\n") + "</doc>\n<doc id=\"b\" pubdate=\"2021-04-05\">\n来\tv\n</doc>\n"
	for content, want := range map[string]string{
		inTEI("<titleStmt><title level=\"s\">大藏經</title><title level=\"m\">心\n經</title><author>玄奘</author></titleStmt><publicationStmt><date>2023-01-02</date></publicationStmt>"+
			"<sourceDesc><date>1924</date></sourceDesc><creation><date when=\"0649\">貞觀</date></creation>", "<p>色</p>"): "[map[author:玄奘 date:0649 id:T1 published:2023-01-02 title:心 經]]",
		vertical: "[#1map[Year:2020 corpus_id:c date:2020-3 id:a month:3] #2map[corpus_id:c date:2021-04-05 id:b pubdate:2021-04-05]]",
		"# -*- mode: mandoku-view -*-\n#+TITLE: 論語\n#+DATE: 2016-08-10\n#+PROPERTY: JUAN 1\n子曰¶\n": "[map[juan:1 title:論語]]",
		strings.Repeat(two("张三\t$1\n"), 5): "[#1map[1:张三] #2map[1:张三] #3map[1:张三] #4map[1:张三] #5map[1:张三]]",
	} {
		g, _ := read(t, "a.txt", content, Options{})
		same(t, content, fmt.Sprint(metaOf(g)), want)
	}
	g, _ := read(t, "a", vertical, Options{ID: "id"})
	same(t, "names", g.docs[0].Suffix+g.docs[1].Suffix, "#a#b")
	wantError(t, "a", vertical, Options{ID: "month"}, `no "month"`)
}

func TestARecordKeepsItsDate(t *testing.T) {
	for _, c := range []struct{ name, content, meta, want string }{
		{"a.csv", "id,date,text\n1,2019-03-04,他把书放在桌上。\n2,,她被老师批评了一顿。\n", "", "[#1map[date:2019-03-04] #2map[]]"},
		{"a.csv", "id,date,text\n1,,他把书放在桌上。\n", "", "[#1map[]]"},
		{"a.csv", "id,date,text\n1,2019-03-04,他把书放在桌上。\n", "id", "[#1map[id:1]]"},
		{"a.csv", "日期,正文\n2019年3月4日,他把书放在桌上。\n", "", "[#1map[date:2019年3月4日]]"},
		{"a.csv", "日期,正文\n2019/3/4,他把书放在桌上。\n", "日期", "[#1map[date:2019/3/4 日期:2019/3/4]]"},
		{"a.csv", "id,date,text\n1,5/6/2020,门开了。\n2,1588723200,灯亮了。\n3,发于20200506,人来了。\n", "", "[#1map[] #2map[] #3map[date:发于20200506]]"},
		{"a.csv", "id,date,text\n1,5/6/2020,门开了。\n", "date", "[#1map[date:5/6/2020]]"},
		{"a.jsonl", `{"pubDate":"Wed, 06 May 2020","text":"门开了。"}`, "", "[#1map[]]"},
		{"a.jsonl", `{"Date":"2019-03-04","text":"他把书放在桌上。"}`, "", "[#1map[date:2019-03-04]]"},
		{"a.json", `{"date":"2019-03-04","items":[{"text":"他把书放在桌上。"},{"text":"门开了。"}]}`, "", "[#1map[date:2019-03-04] #2map[date:2019-03-04]]"},
	} {
		g, account := read(t, c.name, c.content, Options{Meta: strings.Fields(c.meta)})
		same(t, c.content, fmt.Sprint(metaOf(g))+account.OtherFields, c.want)
	}
}

func TestEveryUnreadFieldIsNamed(t *testing.T) {
	_, account := read(t, "a", `{"title":"题","text":"`+strings.Repeat(firstText, 99)+`"}`, Options{})
	same(t, "field", account.Field, "text")
	same(t, "other fields", account.OtherFields, "title")
}

func TestEntitiesOpenNoFileAndAreBounded(t *testing.T) {
	g, account := read(t, "a", `<!DOCTYPE a [<!ENTITY x SYSTEM "b.xml">]><a>甲&x;乙</a>`, Options{})
	same(t, "external", []any{g.texts(), account.ProblemCount}, []any{"甲乙\n", 1})
	laughs := `<!ENTITY e0 "哈">`
	for i := range 12 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	for _, root := range []string{"a", "TEI"} {
		wantError(t, "a", "<!DOCTYPE a ["+laughs+"]><"+root+">&e12;</"+root+">", Options{}, "a:1: entities expand past the limit")
	}
	wantError(t, "a", `<!DOCTYPE a [<!ENTITY x "&x;">]><a>&x;</a>`, Options{}, "16 levels")
}

func TestNaNIsFoundAcrossReads(t *testing.T) {
	const text = `{"a\\":NaN,"b\"NaN":[-Infinity,-1,"\\\\",Infinity]} Na`
	sources := []io.Reader{iotest.OneByteReader(strings.NewReader(text))}
	for i := range len(text) {
		for k := i; k < len(text); k++ {
			sources = append(sources, io.MultiReader(strings.NewReader(text[:i]), strings.NewReader(text[i:k]), strings.NewReader(text[k:])))
		}
	}
	for _, source := range sources {
		same(t, "filtered", string(check(io.ReadAll(withoutNaN(source)))), `{"a\\":null,"b\"NaN":[null,-1,"\\\\",null]} Na`)
	}
}

func TestUnknownStructuresAreRefusedByName(t *testing.T) {
	for kind, content := range map[string]string{
		"Praat":        "File type = \"ooTextFile\"\ntext = \"你好\"\n",
		"CHAT":         "@UTF8\n@Begin\n*CHI:\t你好 .\n",
		"LaTeX":        "% 论文\n\\documentclass{ctexart}\n",
		"SQL":          "INSERT INTO t VALUES (1,'你好');\n",
		"lyrics":       "[ti:歌]\n[00:01.00]你好\n[00:02.00]再见\n",
		"Python":       "{'text': '你好'}\n",
		"MIME":         "From: <Saved by Blink>\nSubject: a\nMIME-Version: 1.0\n",
		"Sinica":       "#1:1.[0] S(NP(Head:N:我)|Head:Vt:想)#。(PERIODCATEGORY)\n",
		"Git LFS":      "version https://git-lfs.github.com/spec/v1\n",
		"RTF":          `{\rtf1 a}`,
		"7z":           "7z\xBC\xAF\x27\x1C",
		"OpenDocument": zipped("content.xml", "<a>字</a>", "META-INF/manifest.xml", "<a/>"),
		"slides":       zipped("_rels/.rels", links("officeDocument", "ppt/p.xml"), "ppt/p.xml", "<p:presentation/>"),
	} {
		if g, _, err := tryRead(t, "a.txt", content, Options{}); !errors.Is(err, ErrNotText) || !strings.Contains(err.Error(), kind) || len(g.docs) > 0 {
			t.Errorf("%s: got %v", kind, err)
		}
	}
	g, _ := read(t, "a.yaml", "a: 你好\n", Options{Format: "text"})
	same(t, "as text", g.texts(), "a: 你好\n")
}

func TestTextIsNotTakenForTagsOrMarkup(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"talk.tsv":   {strings.Repeat("张三\tM\t明天去图书馆吗？\n李四\tF\t好的，我去拿伞。\n\n", 9), "明天去图书馆吗？"},
		"labels.tsv": {strings.Repeat("好评\tpos\t味道很好\n差评\tneg\t送得太慢\n\n", 9), "送得太慢"},
		"vocab.txt":  {strings.Repeat("苹果 n 一种水果\n跑 v 快速移动\n\n", 9), "快速移动"},
		"short.csv":  {"id,text,label\n1,好吃,pos\n2,太慢了,neg\n3,。。。,neg\n4,味道不错,pos\n5,差评,neg\n", "好吃\n|太慢了\n"},
		"braces.srt": {"1\n00:00:01,000 --> 00:00:02,000\n{\\an8}我看了{三国}和{y:i}水浒\n", "我看了{三国}和水浒"},
	} {
		if got, _ := read(t, name, c.content, Options{}); !strings.Contains(got.texts(), c.want) {
			t.Errorf("%s lacks %q: %.200q", name, c.want, got.texts())
		}
	}
}
