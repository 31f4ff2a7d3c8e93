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

	"judou/word"
	"judou/word/internal/corpus"
)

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
		Gold:      slices.Concat(f.Trees("trees/train.mrg"), f.GCDT("train", "news", "interview", "bio")),
		Automatic: corpus.Spaced(f.Text("modern/spacy-tagged.txt.xz"), "_"),
	}
	s.Dictionary = dictionary(f)
	if f.Err != nil {
		return f.Err
	}
	if os.Getenv("NOAUTO") != "" {
		s.Automatic = nil
	}
	m, err := word.TrainFromSources(context.Background(), s, word.TrainOptions{})
	if err != nil {
		return err
	}
	return os.WriteFile(out, m.Bytes(), 0o644)
}
