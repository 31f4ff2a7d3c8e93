package main

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"judou/comma"
	"judou/comma/parser"
)

// sources are all that the models learn from.
type sources struct {
	dictionary   []parser.Entry
	laws, novels []string // distinct lines
	treebank     []comma.Labelled
}

func readSources(ctx context.Context, dictionary, laws, novels, treebank string) (s sources, err error) {
	if s.dictionary, err = readDictionary(dictionary); err != nil {
		return s, err
	}
	seen := map[string]bool{}
	if s.laws, err = readLines(laws, 1, seen); err != nil {
		return s, err
	}
	// All of the novels would drown the modern text.
	if s.novels, err = readLines(novels, 4, seen); err != nil {
		return s, err
	}
	s.treebank, err = comma.Collect(comma.Treebank{Input: comma.Input{Paths: []string{treebank}}}.Label(ctx, comma.AllFeatures))
	return s, err
}

func readDictionary(path string) (entries []parser.Entry, err error) {
	data, err := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			return nil, fmt.Errorf("%s:%d: want a word, a count and a tag", path, len(entries)+1)
		}
		count, err := strconv.Atoi(fields[1])
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(entries)+1, err)
		}
		entries = append(entries, parser.Entry{Word: fields[0], Count: count, Tag: fields[2]})
	}
	return entries, err
}

// readLines returns every nth line of the files under dir, unless it was seen before.
func readLines(dir string, n int, seen map[string]bool) (lines []string, err error) {
	count := 0
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for line := range strings.Lines(string(data)) {
			if count++; count%n == 0 && !seen[line] {
				seen[line], lines = true, append(lines, line)
			}
		}
		return err
	})
	return lines, err
}

func (s sources) text() iter.Seq[string] {
	return func(yield func(string) bool) {
		var sentences []string
		for _, sentence := range s.treebank {
			sentences = append(sentences, strings.Join(sentence.Words, ""))
		}
		for _, lines := range [][]string{s.laws, s.novels, sentences} {
			for _, line := range lines {
				if !yield(line) {
					return
				}
			}
		}
	}
}
