package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"judou/internal/pdftext/pdftest"
)

func init() { suites["formats"] = formats }

const (
	formatBytes = 100_000_000
	linear      = 12 // how much longer ten times the size may take
)

// A layout writes text in one format. Lines take real prose; tokens take the words of the PKU file.
type layout struct {
	name, file, format string
	target             float64
	head, tail         string
	line               func(text string) string
	tokens             func(words, tags []string) string
	encoding           encoding.Encoding
	parts              []string // of a zip file: the name of the text's, then other names and contents
}

func eachToken(separator, end string, token func(i int, word, tag string) string) func(words, tags []string) string {
	return func(words, tags []string) string {
		out := make([]string, len(words))
		for i := range words {
			out[i] = token(i, words[i], tags[i])
		}
		return strings.Join(out, separator) + end
	}
}

// eachChar writes a line for each character, labelled by its place in its word.
func eachChar(label func(first, last bool, tag string) string) func(words, tags []string) string {
	return eachToken("", "\n", func(_ int, word, tag string) (lines string) {
		for i, r := range word {
			lines += string(r) + " " + label(i == 0, i+len(string(r)) == len(word), tag) + "\n"
		}
		return lines
	})
}

func layouts() []layout {
	plain := func(s string) string { return s + "\n" }
	wrap := func(before, after string, escape func(string) string) func(string) string {
		return func(s string) string { return before + escape(s) + after }
	}
	asJSON := func(s string) string { return string(must(json.Marshal(s))) }
	asCSV := strings.NewReplacer(`"`, `""`).Replace
	tagged := func(mark string) func(words, tags []string) string {
		return eachToken("  ", "\n", func(_ int, word, tag string) string { return word + mark + tag })
	}
	hardWrap := func(s string) (lines string) {
		for line := range slices.Chunk([]rune("\u3000\u3000"+s), 36) {
			lines += string(line) + "\n"
		}
		return lines
	}
	columns := func(height int, start, end string) func(string) string {
		return func(s string) (lines string) {
			for line := range slices.Chunk([]rune(s), height) {
				lines += start + html.EscapeString(string(line)) + end
			}
			return lines
		}
	}
	sentence := func(start, end string, tokens func(words, tags []string) string) func(words, tags []string) string {
		return func(words, tags []string) string { return start + tokens(words, tags) + end }
	}
	const cue = "00:00:01,000 --> 00:00:03,000\n"
	return []layout{
		{name: "UTF-8", file: "a.txt", format: "text", line: plain},
		{name: "UTF-16", file: "a.txt", format: "text", target: 3, line: plain, encoding: unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{name: "GB18030", file: "a.txt", format: "text", target: 3, line: plain, encoding: simplifiedchinese.GB18030},
		{name: "Big5", file: "big5.txt", format: "text", target: 3, line: plain, encoding: traditionalchinese.Big5},
		{name: "Hard-wrapped", file: "a.txt", format: "text", target: 3, line: hardWrap},
		{name: "Markdown", file: "a.md", format: "markdown", target: 3, line: plain},
		{name: "PKU ids only", file: "a.txt", format: "pku-raw", target: 3, line: wrap("19980101-01-001-001", "\n", strings.Clone)},
		{name: "CSV", file: "a.csv", format: "csv", target: 3, head: "id,text\n", line: wrap(`1,"`, "\"\n", asCSV)},
		{name: "TSV", file: "a.tsv", format: "tsv", target: 3, head: "id\ttext\n", line: wrap("1\t", "\n", strings.NewReplacer("\t", " ", `"`, "").Replace)},
		{name: "JSON Lines", file: "a.jsonl", format: "jsonl", target: 6, line: wrap(`{"text":`, "}\n", asJSON)},
		{name: "JSON", file: "a.json", format: "json", target: 6, head: "[", tail: `{"text":"完"}]`, line: wrap(`{"text":`, "},\n", asJSON)},
		{name: "XML", file: "a.xml", format: "xml", target: 6, line: wrap("<doc><content>", "</content></doc>\n", html.EscapeString)},
		{name: "HTML", file: "a.html", format: "html", target: 6, head: "<html><body>", line: wrap("<p>", "</p>\n", html.EscapeString)},
		{
			name: "DOCX", file: "a.docx", format: "docx", target: 6, line: wrap("<w:p><w:r><w:t>", "</w:t></w:r></w:p>", html.EscapeString),
			head: `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>`, tail: "</w:body></w:document>",
			parts: []string{"word/document.xml"},
		},
		{
			name: "EPUB", file: "a.epub", format: "epub", target: 6, head: "<html><body>", line: wrap("<p>", "</p>\n", html.EscapeString),
			parts: []string{"a.xhtml", "META-INF/container.xml", `<rootfile full-path="a.opf"/>`, "a.opf", `<item id="a" href="a.xhtml"/><itemref idref="a"/>`},
		},
		{
			name: "XLSX", file: "a.xlsx", format: "xlsx", target: 6, head: "<worksheet><sheetData>", tail: "</sheetData></worksheet>",
			line:  wrap(`<row><c><v>1</v></c><c t="inlineStr"><is><t>`, "</t></is></c></row>", html.EscapeString),
			parts: []string{"xl/a.xml", "xl/workbook.xml", `<workbook><sheet name="a" r:id="a"/></workbook>`, "xl/_rels/workbook.xml.rels", `<Relationship Id="a" Target="a.xml"/>`},
		},
		{
			name: "TEI", file: "a.xml", format: "tei", target: 6, head: "<TEI><text><body>", tail: "</body></text></TEI>",
			line: wrap("<p>", "</p>", columns(18, `<lb n="0748c21" ed="T"/>`, "\n")),
		},
		{name: "Kanripo", file: "a.txt", format: "kanripo", target: 3, head: "# -*- mode: mandoku-view -*-\n", line: wrap("", "\n", columns(21, "", "¶\n"))},
		{name: "SubRip", file: "a.srt", format: "srt", target: 3, line: columns(16, "1\n"+cue, "\n\n")},
		{name: "WebVTT", file: "a.vtt", format: "vtt", target: 3, head: "WEBVTT\n\n", line: columns(16, strings.ReplaceAll(cue, ",", "."), "\n\n")},
		{name: "ASS", file: "a.ass", format: "ass", target: 3, head: "[Events]\n", line: columns(16, "Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,", "\n")},
		{name: "Vertical", file: "a.vrt", format: "vertical", target: 3, tokens: sentence("<s>\n", "</s>\n", eachToken("", "", func(_ int, word, tag string) string {
			return word + "\t" + tag + "\n"
		}))},
		{name: "Words in XML", file: "a.xml", format: "xml-words", target: 6, head: "<text>", tail: "</text>", tokens: sentence("<s> ", " </s>\n", eachToken(" ", "", func(_ int, word, tag string) string {
			return `<w POS="` + tag + `">` + word + "</w>"
		}))},
		{name: "Tokens in JSON Lines", file: "a.jsonl", format: "jsonl", target: 6, tokens: func(words, _ []string) string {
			return `{"tokens":` + string(must(json.Marshal(words))) + "}\n"
		}},
		{name: "Segmented CSV", file: "a.csv", format: "csv", target: 3, head: "id,text\n", tokens: func(words, _ []string) string { return "1," + strings.Join(words, " ") + "\n" }},
		{name: "word(tag)", file: "a.txt", format: "tagged", target: 3, tokens: eachToken("\u3000", "\n", func(_ int, word, tag string) string { return word + "(" + tag + ")" })},
		{name: "Segmented", file: "a.txt", format: "segmented", target: 3, tokens: func(words, _ []string) string { return strings.Join(words, " ") + "\n" }},
		{name: "word/tag", file: "a.txt", format: "tagged", target: 3, tokens: tagged("/")},
		{name: "word_tag", file: "a.txt", format: "tagged", target: 3, tokens: tagged("_")},
		{name: "PKU", file: "a.txt", format: "pku", target: 3, encoding: simplifiedchinese.GB18030, tokens: func(words, tags []string) string {
			return "19980101-01-001-001/m  " + tagged("/")(words, tags)
		}},
		{name: "CoNLL-U", file: "a.conllu", format: "conllu", target: 3, tokens: eachToken("", "\n", func(i int, word, tag string) string {
			return fmt.Sprintf("%d\t%s\t_\tX\t%s\t_\t0\tdep\t_\t_\n", i+1, word, tag)
		})},
		{name: "BMES", file: "a.txt", format: "bmes", target: 3, tokens: eachChar(func(first, last bool, _ string) string {
			return map[[2]bool]string{{true, true}: "S", {true, false}: "B", {false, false}: "M", {false, true}: "E"}[[2]bool{first, last}]
		})},
		{name: "BIO", file: "a.txt", format: "bio", target: 3, tokens: eachChar(func(first, _ bool, tag string) string {
			if tag != "ns" {
				return "O"
			}
			return map[bool]string{true: "B-LOC", false: "I-LOC"}[first]
		})},
	}
}

// body returns the layout's lines, in its encoding, up to about size bytes.
func (b *bench) body(l layout, size int) []byte {
	var text strings.Builder
	switch {
	case l.tokens != nil:
		source := must(simplifiedchinese.GB18030.NewDecoder().Bytes(must(os.ReadFile(b.pku()))))
		for line := range strings.Lines(string(source)) {
			var words, tags []string
			for i, token := range strings.Fields(line) {
				if word, tag, _ := strings.Cut(strings.TrimPrefix(token, "["), "/"); i > 0 {
					words, tags = append(words, word), append(tags, strings.Split(tag, "]")[0])
				}
			}
			if len(words) > 0 && text.Len() < size {
				text.WriteString(l.tokens(words, tags))
			}
		}
	case l.encoding == traditionalchinese.Big5:
		text.Write(must(l.encoding.NewDecoder().Bytes(must(os.ReadFile(filepath.Join(b.data, "wild", "wiki.big5.txt"))))))
	default:
		for line := range strings.Lines(once(b, "prose", func() string { return string(b.sample(formatBytes)) })) {
			line = strings.TrimSpace(strings.Map(printable, line))
			if line != "" && text.Len() < size {
				text.WriteString(l.line(line))
			}
		}
	}
	data := []byte(text.String())
	if l.encoding != nil {
		data = must(encoding.ReplaceUnsupported(l.encoding.NewEncoder()).Bytes(data))
	}
	return data
}

// repeated returns a file with its body repeated up to size.
func (l layout) repeated(body []byte, size int) []byte {
	data := slices.Concat([]byte(l.head), bytes.Repeat(body, (size*9/10)/len(body)+1), []byte(l.tail))
	if l.parts == nil {
		return data
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for part := range slices.Chunk(slices.Insert(slices.Clone(l.parts), 1, string(data)), 2) {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Store})), part[1]))
	}
	check(w.Close())
	return archive.Bytes()
}

// formats times a whole ingest of each format, for each byte read, beside plain UTF-8 and beside a tenth of itself.
func formats(b *bench) {
	db := b.path("formats.db")
	defer remove(db)
	ingest := func(l layout, data []byte, size int) time.Duration {
		path := b.path(l.file)
		writeFile(path, data)
		defer remove(path)
		took := median(3, func(int) result { return b.ingest(db, path) }).took
		agree("the format of "+l.name, column(b.judou(db, "docs", "--limit", "1").output, "format")[0], l.format)
		return time.Duration(float64(took) * float64(size) / float64(len(data)))
	}
	var plain time.Duration
	for _, l := range layouts() {
		took := ingest(l, l.repeated(b.body(l, formatBytes), formatBytes), formatBytes)
		if l.target == 0 {
			plain = took
		} else {
			b.within(l.name+", for 100 MB", took, "UTF-8", plain, l.target)
		}
		const tenth = formatBytes / 10
		b.within(l.name+", ten times the size", took, "10 MB", ingest(l, l.repeated(b.body(l, tenth), tenth), tenth), linear)
	}
	pdf := layout{name: "PDF", file: "a.pdf", format: "pdf"}
	text := []rune(strings.Join(strings.Fields(strings.Map(printable, string(b.sample(formatBytes/10)))), ""))
	short, long := pdfOf(text, 100), pdfOf(text, 1000)
	ingest(pdf, short, len(short)) // the first use compiles the reader
	took := ingest(pdf, long, len(long))
	writeFile(b.path(pdf.file), long)
	defer remove(b.path(pdf.file))
	debian("/usr/share/poppler/cMap", "poppler-data")
	peer := median(3, func(int) result {
		return run(debian("/usr/bin/pdftotext", "poppler-utils"), b.path(pdf.file), os.DevNull)
	})
	b.within("PDF, 1,000 pages", took, "pdftotext", peer.took, 0)
	b.within("PDF, ten times the size", took, "100 pages", ingest(pdf, short, len(short)), linear)
}

// pdfOf sets text in pages of 40 lines of 38 characters.
func pdfOf(text []rune, pages int) []byte {
	const lines, width = 40, 38
	var contents []string
	for page := range slices.Chunk(text[:pages*lines*width], lines*width) {
		var set []string
		for line := range slices.Chunk(page, width) {
			set = append(set, string(line))
		}
		contents = append(contents, pdftest.Set(70, 780, 12, set...))
	}
	return []byte(pdftest.File(contents...))
}
