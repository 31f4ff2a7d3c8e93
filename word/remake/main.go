// Remake makes the built-in word model from open sources:
//
//	go run ./word/remake -data FOLDER -o word/builtin.model
//
// docs/model-card.md lists the sources.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"judou/word"
	"judou/word/internal/corpus"
)

var fiction = flag.Bool("fiction", true, "learn from the treebank's fiction, which overlaps the fantasy novel that models are scored on")

// firstFiction is the number of training trees before the fiction.
const firstFiction = 2750

// numberSome turns some sentences into the items of a list. GCDT takes "1." as one
// word, but its open documents have no lists.
func numberSome(sentences [][]word.Word) {
	for i := 0; i < len(sentences); i += 8 {
		if len(sentences[i]) > 0 && unicode.Is(unicode.Han, []rune(sentences[i][0].Text)[0]) {
			sentences[i] = slices.Insert(sentences[i], 0, word.Word{Text: strconv.Itoa(1+i%13) + ".", Tag: "OD"})
		}
	}
}

// mendMarks tags every mark PU. One part of the treebank tags brackets IC or NN.
func mendMarks(sentences [][]word.Word) {
	for _, words := range sentences {
		for i, w := range words {
			if !strings.ContainsFunc(w.Text, func(r rune) bool { return !unicode.IsPunct(r) || r == '%' }) {
				words[i].Tag = "PU"
			}
		}
	}
}

func main() {
	data := flag.String("data", os.Getenv("JUDOU_DATA"), "the `folder` of sources")
	out := flag.String("o", "word/builtin.model", "the `file` to write")
	flag.Parse()
	if err := remake(&corpus.Folder{Path: *data}, *out); err != nil {
		log.Fatal(err)
	}
}

func remake(f *corpus.Folder, out string) error {
	s := word.Sources{
		Gold:      f.Trees("trees/train.mrg"),
		GoldWords: f.CoNLLU("gcdt/zho.rst.gcdt_train.conllu", "news", "interview", "bio"),
		Automatic: corpus.Spaced(f.Text("modern/spacy-tagged.txt.xz"), "_"),
	}
	if !*fiction {
		s.Gold = s.Gold[:min(len(s.Gold), firstFiction)]
	}
	mendMarks(s.Gold)
	numberSome(s.GoldWords)
	s.Dictionary = dictionary(f)
	if f.Err != nil {
		return f.Err
	}
	m, err := word.TrainFromSources(context.Background(), s, word.TrainOptions{})
	if err != nil {
		return err
	}
	return os.WriteFile(out, m.Bytes(), 0o644)
}
