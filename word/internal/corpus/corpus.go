// Package corpus reads the data that the built-in word model is made from and scored on.
package corpus

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/simplifiedchinese"

	"judou/word"
)

// A Folder reads files under one path. After a failure it returns nothing, and Err says why.
type Folder struct {
	Path string
	Err  error
}

// Text returns a file's content, unpacked if its name ends in .xz.
func (f *Folder) Text(name string) string {
	if f.Err != nil {
		return ""
	}
	var data []byte
	data, f.Err = read(filepath.Join(f.Path, name))
	return string(data)
}

func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || filepath.Ext(path) != ".xz" {
		return data, err
	}
	r, err := xz.NewReader(strings.NewReader(string(data)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// Trees returns the words of a treebank that has one tree a line.
func (f *Folder) Trees(name string) (sentences [][]word.Word) {
	leaf, brackets := regexp.MustCompile(`\(([^ ()]+) ([^ ()]+)\)`), strings.NewReplacer("-LRB-", "(", "-RRB-", ")")
	for line := range strings.Lines(f.Text(name)) {
		var words []word.Word
		for _, m := range leaf.FindAllStringSubmatch(line, -1) {
			words = append(words, word.Word{Text: brackets.Replace(m[2]), Tag: m[1]})
		}
		sentences = append(sentences, words)
	}
	return sentences
}

// CoNLLU returns the sentences of a file in that format. If genres are given, it
// keeps only GCDT's documents of those.
func (f *Folder) CoNLLU(name string, genres ...string) (sentences [][]word.Word) {
	wanted := len(genres) == 0
	for block := range strings.SplitSeq(f.Text(name), "\n\n") {
		var words []word.Word
		for line := range strings.Lines(block) {
			if name, ok := strings.CutPrefix(line, "# newdoc id = gcdt_"); ok {
				genre, _, _ := strings.Cut(name, "_")
				wanted = len(genres) == 0 || slices.Contains(genres, genre)
			} else if fields := strings.Split(line, "\t"); len(fields) == 10 {
				words = append(words, word.Word{Text: fields[1], Tag: fields[4]})
			}
		}
		if wanted {
			sentences = append(sentences, words)
		}
	}
	return sentences
}

// Spaced returns the words of text with spaces between them. A word's tag, if any,
// follows the separator.
func Spaced(text, separator string) (sentences [][]word.Word) {
	for line := range strings.Lines(text) {
		var words []word.Word
		for token := range strings.FieldsSeq(line) {
			w := word.Word{Text: token}
			if i := strings.LastIndex(token, separator); separator != "" && i > 0 {
				w = word.Word{Text: token[:i], Tag: token[i+1:]}
			}
			words = append(words, w)
		}
		if len(words) > 0 {
			sentences = append(sentences, words)
		}
	}
	return sentences
}

// PKU returns the paragraphs of the People's Daily, without ids and brackets.
func (f *Folder) PKU() [][]word.Word {
	text, err := simplifiedchinese.GB18030.NewDecoder().String(f.Text("pku/199801.txt"))
	if err != nil {
		f.Err = err
	}
	return Spaced(regexp.MustCompile(`\d{8}-[-\d]+/m|\[|\][a-z]+`).ReplaceAllString(text, ""), "/")
}
