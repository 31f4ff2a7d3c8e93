// Gen lists the words that most often start a sentence, for starters.txt.
//
//	go run ./gen DICTIONARY CORPUS... > starters.txt
//
// DICTIONARY has a word at the start of each line, and each CORPUS is a folder
// of UTF-8 text. A sentence's first word is its longest prefix in the dictionary.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"judou/internal/dictionary"
)

const (
	wordsPerCorpus = 100
	longestWord    = 4
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: gen DICTIONARY CORPUS...")
	}
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	known := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		known[word] = true
	}
	var starters []string
	for _, corpus := range os.Args[2:] {
		counts, err := countFirstWords(corpus, known)
		if err != nil {
			log.Fatal(err)
		}
		starters = append(starters, dictionary.Commonest(counts, 1, wordsPerCorpus)...)
	}
	slices.Sort(starters)
	fmt.Println(strings.Join(slices.Compact(starters), "\n"))
}

func countFirstWords(corpus string, known map[string]bool) (map[string]int, error) {
	counts := map[string]int{}
	return counts, filepath.WalkDir(corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		// Only what follows a full stop counts: lines also start with headings.
		for _, sentence := range strings.Split(string(text), "。")[1:] {
			start := []rune(sentence[:min(len(sentence), 4*longestWord)])
			for n := min(len(start), longestWord); n > 0; n-- {
				if word := string(start[:n]); known[word] {
					counts[word]++
					break
				}
			}
		}
		return err
	})
}
