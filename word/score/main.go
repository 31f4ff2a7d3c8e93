// Score prints the word model's scores, as docs/model-card.md gives them:
//
//	go run ./word/score -data FOLDER [-test] [-pku]
//
// Without -test it uses only development data. With -pku, -model is the model that
// training starts from. Make that one with remake's -fiction=false, since the
// treebank's fiction overlaps the fantasy novel that is scored.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"judou/internal/units"
	"judou/word"
	"judou/word/internal/corpus"
)

var (
	data = flag.String("data", os.Getenv("JUDOU_DATA"), "the `folder` of corpora")
	file = flag.String("model", "", "score this `file`, not the built-in model")
	test = flag.Bool("test", false, "score on the test data, which is not for tuning")
	pku  = flag.Bool("pku", false, "train a model on the People's Daily, and score that")
)

func main() {
	flag.Parse()
	f := &corpus.Folder{Path: *data}
	if err := run(f); err != nil {
		log.Fatal(err)
	}
	if f.Err != nil {
		log.Fatal(f.Err)
	}
}

func run(f *corpus.Folder) (err error) {
	m := word.Builtin()
	if *file != "" {
		content, err := os.ReadFile(*file)
		if err != nil {
			return err
		}
		if m, err = word.ModelFromBytes(content); err != nil {
			return err
		}
	}
	domains := []string{"medicine", "patents"}
	switch {
	case *pku:
		domains = append(domains, "fantasy")
		lines := f.PKU()
		if !*test {
			lines = lines[:max(len(lines)-2000, 0)]
		}
		cut := max(len(lines)-2000, 0)
		if m, err = word.Train(context.Background(), lines[:cut], word.TrainOptions{Base: m}); err != nil {
			return err
		}
		report("pku", m, lines[cut:])
	case *test:
		report("trees/test", m, f.Trees("trees/test.mrg"))
		report("gcdt/dev", m, f.CoNLLU("gcdt/zho.rst.gcdt_dev.conllu"))
		report("ud, simplified", m, f.CoNLLU("ud/zh_gsdsimp-ud-dev.conllu"))
		report("ud, traditional", m, f.CoNLLU("ud/zh_gsd-ud-dev.conllu"))
	default:
		report("trees/dev", m, f.Trees("trees/dev.mrg"))
		report("gcdt/train, unused", m, f.CoNLLU("gcdt/zho.rst.gcdt_train.conllu", "academic", "whow"))
	}
	for _, name := range domains {
		if err := scoreDomain(f, m, name); err != nil {
			return err
		}
	}
	return nil
}

// scoreDomain scores a model before and after it adapts to a domain's text. The odd
// lines are for development, and the even ones for testing.
func scoreDomain(f *corpus.Folder, m *word.Model, name string) error {
	text := f.Text("domains/" + name + ".gold.txt")
	var gold [][]word.Word
	for i, words := range corpus.Spaced(text, "") {
		if (i%2 == 1) == *test {
			gold = append(gold, words)
		}
	}
	text = strings.ReplaceAll(text, " ", "")
	if name != "fantasy" {
		text += f.Text("domains/" + name + ".raw.txt")
	}
	adapted, err := m.Adapt(context.Background(), slices.Values([][]uint16{units.Fold(text)}))
	if err != nil {
		return err
	}
	report(name, m, gold)
	report(name+", adapted", adapted, gold)
	return nil
}

func report(name string, m *word.Model, gold [][]word.Word) {
	s := m.Evaluate(gold)
	fmt.Printf("%-20s precision %.2f  recall %.2f  f1 %.2f  oov_recall %.1f", name, 100*s.Precision(), 100*s.Recall(), 100*s.F1(), 100*s.OOVRecall())
	if s.Tagged > 0 {
		fmt.Printf("  tag_f1 %.2f", 100*s.TagF1())
	}
	fmt.Println()
}
