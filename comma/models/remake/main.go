// Remake trains the default models from their open sources:
//
//	go run ./comma/models/remake -dictionary jieba.dict.txt -treebank train.mrg -laws laws -novels novels -o comma/models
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
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/tree"
	"judou/word"
)

const (
	rounds          = 18 // of 10,000 sentences for the parser to label
	treebankRepeats = 3
	fastEpochs      = 7
)

func main() {
	dictionary := flag.String("dictionary", "", "jieba's dictionary")
	treebank := flag.String("treebank", "", "the training trees")
	laws := flag.String("laws", "", "a folder of laws")
	novels := flag.String("novels", "", "a folder of novels")
	out := flag.String("o", ".", "the folder for the models")
	flag.Parse()
	ctx := context.Background()
	s, err := readSources(ctx, *dictionary, *laws, *novels, *treebank)
	if err == nil {
		err = s.train(ctx, *out)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (s sources) train(ctx context.Context, out string) error {
	trees, err := comma.Train(ctx, comma.Instances(comma.Each(s.treebank)), comma.DefaultTraining())
	if err != nil {
		return err
	}
	background, err := parser.NewBackground(ctx, s.dictionary, s.text())
	if err != nil {
		return err
	}
	log.Print("training the parser")
	p, err := parser.Train(ctx, comma.Trees(s.treebank), parser.Options{Background: background, Words: word.Builtin(), Networks: 2})
	if err != nil {
		return err
	}
	var examples []fast.Example
	for round := range rounds {
		log.Printf("labelling sentences: round %d of %d", round+1, rounds)
		labelled, err := s.label(ctx, p, round)
		if err != nil {
			return err
		}
		examples = append(examples, labelled...)
	}
	for range treebankRepeats { // the treebank is small, but its labels are right
		for _, gold := range s.treebank {
			examples = append(examples, fast.NewExample(comma.Text(gold.Words), tree.KBest{{Tree: gold.Tree}}))
		}
	}
	network, err := fast.Train(ctx, examples, fast.Options{Dictionary: s.dictionary, Background: p.Background(), Epochs: fastEpochs})
	if err != nil {
		return err
	}
	return errors.Join(save(out, "trees.model", trees), save(out, "parser.model", p), save(out, "fast.model", network))
}

func save(dir, name string, model io.WriterTo) error {
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	_, err = model.WriteTo(file)
	return errors.Join(err, file.Close())
}

// sources are all that the models learn from.
type sources struct {
	dictionary   []parser.Entry
	laws, novels []string // distinct lines
	treebank     []comma.Labelled
}

func readSources(ctx context.Context, dictionary, laws, novels, treebank string) (s sources, err error) {
	var errs [4]error
	seen := map[string]bool{}
	s.dictionary, errs[0] = readDictionary(dictionary)
	s.laws, errs[1] = readLines(laws, 1, seen)
	s.novels, errs[2] = readLines(novels, 4, seen) // all of them would outweigh the modern text
	s.treebank, errs[3] = comma.Collect(comma.Treebank{Input: comma.Input{Paths: []string{treebank}}}.Label(ctx, comma.AllFeatures))
	return s, errors.Join(errs[:]...)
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
