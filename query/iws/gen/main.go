// Command gen writes builtin.tsv, the built-in word evidence.
//
// Characters of class other are counted in jieba's dictionary, each word by its
// frequency. That has no punctuation, so the other classes are counted in the
// MCTB treebank. A traditional character takes the counts of its simplified form.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"judou/index"
	"judou/ingest/wordlist"
	"judou/internal/char"
	"judou/internal/script"
	"judou/internal/units"
)

func main() {
	data := flag.String("data", "", "folder that holds lexicons/jieba.dict.txt and trees/train.mrg")
	flag.Parse()

	var dictionary, treebank index.WordCounter
	_, err := wordlist.ReadFile(context.Background(), filepath.Join(*data, "lexicons", "jieba.dict.txt"), wordlist.Options{},
		func(e wordlist.Entry) { dictionary.Add(units.Fold(e.Word), e.Freq) })
	if err != nil {
		log.Fatal(err)
	}
	trees, err := os.ReadFile(filepath.Join(*data, "trees", "train.mrg"))
	if err != nil {
		log.Fatal(err)
	}
	brackets := strings.NewReplacer("-LRB-", "(", "-RRB-", ")")
	for _, leaf := range regexp.MustCompile(` ([^ ()]+)\)`).FindAllStringSubmatch(string(trees), -1) {
		if word := units.Fold(brackets.Replace(leaf[1])); len(word) > 0 {
			treebank.Add(word, 1)
		}
	}

	rows := map[rune][2]int64{}
	take := func(tally index.Tally, other bool) {
		for _, c := range tally.AsWord {
			if class := char.ClassOf(c.Char); class != char.Break && (class == char.Other) == other {
				rows[c.Char] = [2]int64{c.N, tally.InWords.Of(c.Char)}
			}
		}
	}
	take(dictionary.Tally(), true)
	take(treebank.Tally(), false)
	// The dictionary lists some traditional characters, but hardly any of their
	// words, so their own counts say that they always stand alone.
	simplified := maps.Clone(rows)
	for traditional, forms := range script.Simplifications() {
		own, others := simplified[traditional], []rune(strings.ReplaceAll(forms, string(traditional), ""))
		if len(others) == 0 || strings.ContainsRune(forms, traditional) && own[0] < own[1] {
			continue // simplified text uses it too
		}
		rows[traditional] = simplified[others[0]]
		if rows[traditional][0] == 0 {
			delete(rows, traditional)
		}
	}

	out := bytes.NewBufferString("# A character, its count as a whole word, and its count in any word. Made by gen; see NOTICE.\n")
	for _, r := range slices.Sorted(maps.Keys(rows)) {
		fmt.Fprintf(out, "%c\t%d\t%d\n", r, rows[r][0], rows[r][1])
	}
	if err := os.WriteFile("builtin.tsv", out.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
