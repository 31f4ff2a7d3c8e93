// Remake trains the default models from their open sources, in the root of the checkout:
//
//	go run ./comma/models/remake -data DATA -laws laws -novels novels
//
// Without -laws and -novels it remakes only fast.model, with the parser that is built in.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"judou/comma"
	"judou/comma/models"
	"judou/comma/parser"
	"judou/word"
)

func main() {
	data := flag.String("data", "", "the data folder")
	laws := flag.String("laws", "", "a folder of laws")
	novels := flag.String("novels", "", "a folder of novels")
	out := flag.String("o", "comma/models", "the folder for the models")
	flag.Parse()
	if err := remake(context.Background(), *data, *laws, *novels, *out); err != nil {
		log.Fatal(err)
	}
}

func remake(ctx context.Context, data, laws, novels, out string) error {
	if data == "" || (laws == "") != (novels == "") {
		return errors.New("give -data, and both or neither of -laws and -novels")
	}
	s, err := readSources(ctx, data, laws, novels)
	if err != nil {
		return err
	}
	p := models.Parser()
	if laws != "" {
		if p, err = s.remakeParserAndTrees(ctx, out); err != nil {
			return err
		}
	}
	network, err := s.trainFast(ctx, &folder{path: data}, p)
	if err != nil {
		return err
	}
	return save(out, "fast.model", network)
}

func (s sources) remakeParserAndTrees(ctx context.Context, out string) (*parser.Model, error) {
	trees, err := comma.Train(ctx, comma.Instances(comma.Each(s.treebank)), comma.DefaultTraining())
	if err != nil {
		return nil, err
	}
	background, err := parser.NewBackground(ctx, s.dictionary, s.text())
	if err != nil {
		return nil, err
	}
	log.Print("training the parser")
	p, err := parser.Train(ctx, comma.Trees(s.treebank), parser.Options{Background: background, Words: word.Builtin(), Networks: 2})
	if err != nil {
		return nil, err
	}
	return p, errors.Join(save(out, "trees.model", trees), save(out, "parser.model", p))
}

func save(dir, name string, model io.WriterTo) error {
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	_, err = model.WriteTo(file)
	return errors.Join(err, file.Close())
}

// sources are what the parser learns from.
type sources struct {
	dictionary   []parser.Entry
	laws, novels []string // distinct lines
	treebank     []comma.Labelled
}

func readSources(ctx context.Context, data, laws, novels string) (s sources, err error) {
	var errs [4]error
	s.dictionary, errs[0] = readDictionary(filepath.Join(data, "lexicons/jieba.dict.txt"))
	s.treebank, errs[1] = readTrees(ctx, filepath.Join(data, "trees/train.mrg"))
	if laws != "" {
		seen := map[string]bool{}
		s.laws, errs[2] = readLines(laws, 1, seen)
		s.novels, errs[3] = readLines(novels, 4, seen) // all of them would outweigh the modern text
	}
	return s, errors.Join(errs[:]...)
}

func readTrees(ctx context.Context, path string) ([]comma.Labelled, error) {
	return comma.Collect(comma.Treebank{Input: comma.Input{Paths: []string{path}}}.Label(ctx, comma.AllFeatures))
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
			count++
			if count%n == 0 && !seen[line] {
				seen[line], lines = true, append(lines, line)
			}
		}
		return err
	})
	return lines, err
}

func (s sources) text() iter.Seq[string] {
	lines := slices.Concat(s.laws, s.novels)
	for _, sentence := range s.treebank {
		lines = append(lines, strings.Join(sentence.Words, ""))
	}
	return slices.Values(lines)
}
