package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

func init() { suites["formats"] = formats }

const formatBytes = 100_000_000

// A layout writes text in one format. Lines take real prose; tokens take the words of the PKU file.
type layout struct {
	name, file, format string
	target             float64
	head, tail         string
	line               func(text string) string
	tokens             func(words, tags []string) string
	encoding           encoding.Encoding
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
		},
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

// body returns the layout's lines, in its encoding, repeated up to formatBytes.
func (b *bench) body(l layout) []byte {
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
			if len(words) > 0 {
				text.WriteString(l.tokens(words, tags))
			}
		}
	case l.encoding == traditionalchinese.Big5:
		text.Write(must(l.encoding.NewDecoder().Bytes(must(os.ReadFile(filepath.Join(b.data, "wild", "wiki.big5.txt"))))))
	default:
		for line := range strings.Lines(once(b, "prose", func() string { return string(b.sample(formatBytes)) })) {
			line = strings.TrimSpace(strings.Map(printable, line))
			if line != "" {
				text.WriteString(l.line(line))
			}
		}
	}
	data := []byte(text.String())
	if l.encoding != nil {
		data = must(encoding.ReplaceUnsupported(l.encoding.NewEncoder()).Bytes(data))
	}
	return slices.Concat([]byte(l.head), bytes.Repeat(data, (formatBytes*99/100)/len(data)+1), []byte(l.tail))
}

// formats times a whole ingest of each format, for each byte read, beside plain UTF-8.
func formats(b *bench) {
	db := b.path("formats.db")
	defer remove(db)
	var plain time.Duration
	for _, l := range layouts() {
		data, path := b.body(l), b.path(l.file)
		if l.format == "docx" {
			var archive bytes.Buffer
			w := zip.NewWriter(&archive)
			must(w.Create("[Content_Types].xml"))
			must(must(w.CreateHeader(&zip.FileHeader{Name: "word/document.xml", Method: zip.Store})).Write(data))
			check(w.Close())
			data = archive.Bytes()
		}
		writeFile(path, data)
		took := median(3, func(int) result { return b.ingest(db, path) }).took
		agree("the format of "+l.name, column(b.judou(db, "docs", "--limit", "1").output, "format")[0], l.format)
		remove(path)
		took = time.Duration(float64(took) * formatBytes / float64(len(data)))
		if l.target == 0 {
			plain = took
		} else {
			b.within(l.name+", for 100 MB", took, "UTF-8", plain, l.target)
		}
	}
}
