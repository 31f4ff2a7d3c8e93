package format

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// links takes pairs of a kind and a target. Their ids are r0, r2 and so on.
func links(pairs ...string) (text string) {
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`<Relationship Id="r%d" Type="http://a/%s" Target="%s"/>`, i, pairs[i], pairs[i+1])
	}
	return "<Relationships>" + text + "</Relationships>"
}

func chapter(body string) string {
	return `<?xml version="1.0"?><html><head><title>山居</title><script/></head><body>` + body + "</body></html>"
}

var bookParts = []string{
	"META-INF/container.xml", `<container><rootfile full-path="OPS/a.opf"/></container>`,
	"OPS/a.opf", `<package><dc:title>山居</dc:title><dc:creator>某甲</dc:creator><dc:date>2020-03-01T00:00:00Z</dc:date>
<item id="1" href="z.xhtml"/><item id="2" href="../t/%E4%B9%99.html"/><item id="3" href="A.xhtml"/><item id="c" href="c.xhtml"/><item id="n" href="n.xhtml" properties="nav"/>
<itemref idref="c"/><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/><itemref idref="3"/><itemref idref="1"/></package>`,
	"OPS/a.xhtml", chapter("<p>第三章</p>"), "OPS/c.xhtml", chapter(`<img src="a"/>`), "OPS/n.xhtml", chapter("目录"),
	"OPS/z.xhtml", chapter(`<p>第一<span epub:type="pagebreak">7</span>章<a epub:type="noteref">1</a></p>`), "t/乙.html", chapter("<p><![CDATA[第二章]]></p>"),
}

func TestEPUB(t *testing.T) {
	g, _ := read(t, "a.epub", zipped(bookParts...), Options{})
	same(t, "chapters", []any{g.texts(), metaOf(g)[1]}, []any{"第一章\n|第二章\n|第三章\n", "#t/乙.htmlmap[author:某甲 date:2020-03-01 title:山居]"})
	_, account := read(t, "a.epub", zipped(bookParts[:len(bookParts)-2]...), Options{})
	same(t, "a lost chapter", account.ProblemCount, 1)
	locked := append([]string{"META-INF/encryption.xml", `<e><CipherReference URI="OPS/z.xhtml"/></e>`}, bookParts...)
	wantError(t, "a.epub", zipped(locked...), Options{}, "DRM")
}

func wordParts(body string) []string {
	body = strings.NewReplacer("[", "<w:r><w:t>", "]", "</w:t></w:r>", "{", `<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>`,
		"|", `</w:instrText><w:fldChar w:fldCharType="separate"/></w:r>`, "}", `</w:instrText><w:r><w:fldChar w:fldCharType="end"/></w:r>`).Replace(body)
	return []string{
		"_rels/.rels", links("officeDocument", "/w/main.xml"), "w/main.xml", "<w:document>" + body + "</w:document>", "w/_rels/main.xml.rels", links("styles", "s.xml"),
		"w/s.xml", `<w:styles><w:style w:styleId="H"><w:vanish/></w:style><w:style w:styleId="I"><w:basedOn w:val="H"/></w:style></w:styles>`,
	}
}

var wordBodies = map[string]string{
	`<w:p>[甲]<w:r><w:rPr><w:rStyle w:val="I"/></w:rPr><w:t>隐</w:t></w:r><w:r><w:rPr><w:vanish w:val="0"/><w:rPrChange><w:vanish/></w:rPrChange></w:rPr><w:t>乙</w:t></w:r></w:p>`: "甲乙\n",
	`<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>[图书]</w:p><w:p>[馆]</w:p><w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>[隐]</w:p>`:                                                   "图书馆\n",
	`<w:p>[中]{EQ \o\ad(\s\up 9(guó),</w:instrText><w:instrText>国)}{eq \o(\s\up 6(人),\s\do 2(民))}{XE "索引"}{IF {REF a|[内]} = 1|[好]}</w:p>`:                                         "中国人民好\n",
	`<w:p>[图书]<w:r><w:txbxContent><w:p>[框一]</w:p><w:p>[框二]</w:p></w:txbxContent><w:t>馆</w:t></w:r></w:p><w:p>[完]</w:p>`:                                                          "图书馆\n框一\n框二\n完\n",
}

func TestDOCXShowsWhatWordShows(t *testing.T) {
	for body, want := range wordBodies {
		g, _ := read(t, "a.docx", zipped(wordParts(body)...), Options{})
		same(t, body, g.texts(), want)
	}
}

func workbookParts(shared string, sheets ...string) []string {
	list, targets, parts := "", []string{"sharedStrings", "s.xml", "styles", "y.xml"}, []string(nil)
	for i, rows := range sheets {
		list += fmt.Sprintf(`<sheet name="表%d" sheetId="9" r:id="r%d"/>`, i+1, len(targets))
		targets = append(targets, "worksheet", fmt.Sprint(i, ".xml"))
		parts = append(parts, fmt.Sprint("xl/", i, ".xml"), "<worksheet>"+rows+"</worksheet>")
	}
	return append(parts, "xl/workbook.xml", "<workbook>"+list+"</workbook>", "xl/_rels/workbook.xml.rels", links(targets...), "xl/s.xml", "<sst>"+shared+"</sst>",
		"xl/y.xml", `<s><numFmt numFmtId="164" formatCode="yyyy&quot;年&quot;"/><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></s>`)
}

var (
	sharedStrings = two(`<si><t>date</t></si><si><t>正文</t></si><si><r><t>$1</t></r><r><t>_x000D_` + "\n" + `好</t></r><rPh><t>hao</t></rPh></si>`)
	sheetRows     = two(`<row><c t="s"><v>0</v></c><c r="C1" t="s"><v>1</v></c></row><row r="3"><c s="1"><v>45352</v></c><c r="C3" t="s"><v>2</v></c></row>` +
		`<row><c s="1"/></row><row><c r="C5" t="str"><f>A1</f><v>$2</v></c></row>`)
)

func TestXLSX(t *testing.T) {
	g, _ := read(t, "a.xlsx", zipped(workbookParts(sharedStrings, sheetRows)...), Options{Meta: []string{"date"}})
	same(t, "one sheet", []any{g.texts(), metaOf(g), g.docs[1].placeOf("明天")}, []any{two("$1\n好\n|$2\n"), []string{"#1map[date:2024-03-01]", "#2map[]"}, [2]int{5, 1}})
	g, account := read(t, "a.xlsx", zipped(workbookParts(sharedStrings, "<row><c><v>1</v></c></row>", sheetRows, "")...), Options{})
	same(t, "three sheets", []any{g.docs[1].Suffix, account.SkippedCount}, []any{"#表2#2", 1})
	if _, _, err := tryRead(t, "a.xlsx", zipped(workbookParts("", "<row><c><v>1</v></c></row>")...), Options{}); !errors.Is(err, ErrNotText) {
		t.Errorf("only numbers: got %v", err)
	}
	wantError(t, "a.xlsx", zipped(workbookParts("", sheetRows)...), Options{}, "a.xlsx:1: a cell refers to a string")
}

func TestSharedStringsCountAsExpansion(t *testing.T) {
	content := zipped(workbookParts("<si><t>"+strings.Repeat("长", 1<<20)+"</t></si>", `<row>`+strings.Repeat(`<c t="s"><v>0</v></c>`, 1000)+"</row>")...)
	wantError(t, "a.xlsx", content, Options{}, "expands past the limit")
}
