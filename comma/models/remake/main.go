// Remake trains the default models from their open sources:
//
//	go run ./comma/models/remake -dictionary jieba.dict.txt -treebank train.mrg -laws laws -novels novels -o comma/models
//
// With -keep, each step's result is saved there, and a later run takes it up.
package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/tree"
)

const (
	rounds          = 18 // of lessons
	treebankRepeats = 3
	fastEpochs      = 7
)

func main() {
	dictionary := flag.String("dictionary", "", "jieba's dictionary")
	treebank := flag.String("treebank", "", "the training trees")
	laws := flag.String("laws", "", "a folder of laws")
	novels := flag.String("novels", "", "a folder of novels")
	out := flag.String("o", ".", "the folder for the models")
	keep := flag.String("keep", "", "a folder for the steps' results")
	flag.Parse()
	ctx := context.Background()
	s, err := readSources(ctx, *dictionary, *laws, *novels, *treebank)
	if err == nil {
		err = maker{s, *out, *keep}.run(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type maker struct {
	sources
	out, keep string
}

// step returns what do writes, or what it wrote in an earlier run.
func (m maker) step(name string, do func(io.Writer) error) ([]byte, error) {
	path := filepath.Join(m.keep, name)
	if kept, err := os.ReadFile(path); err == nil && m.keep != "" {
		return kept, nil
	}
	log.Print("making ", name)
	var made bytes.Buffer
	if err := do(&made); err != nil || m.keep == "" {
		return made.Bytes(), err
	}
	return made.Bytes(), os.WriteFile(path, made.Bytes(), 0o666)
}

func (m maker) model(name string, train func() (io.WriterTo, error)) ([]byte, error) {
	file, err := m.step(name, func(w io.Writer) error {
		model, err := train()
		if err == nil {
			_, err = model.WriteTo(w)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, os.WriteFile(filepath.Join(m.out, name), file, 0o666)
}

func (m maker) run(ctx context.Context) error {
	_, err := m.model("trees.model", func() (io.WriterTo, error) {
		return comma.Train(ctx, comma.Instances(comma.Each(m.treebank)), comma.DefaultTraining())
	})
	if err != nil {
		return err
	}
	file, err := m.model("parser.model", func() (io.WriterTo, error) {
		background, err := parser.NewBackground(ctx, m.dictionary, m.text())
		if err != nil {
			return nil, err
		}
		return parser.Train(ctx, comma.Trees(m.treebank), parser.Options{Background: background, Networks: 2})
	})
	if err != nil {
		return err
	}
	teacher, err := parser.Read(bytes.NewReader(file))
	if err != nil {
		return err
	}
	lessons, err := m.lessons(ctx, teacher)
	if err != nil {
		return err
	}
	var right []fast.Lesson
	for _, s := range m.treebank {
		right = append(right, fast.NewLesson(comma.Text(s.Words), tree.KBest{{Tree: s.Tree}}))
	}
	_, err = m.model("fast.model", func() (io.WriterTo, error) {
		// The treebank is small and right, so it is heard more often.
		lessons = append(lessons, slices.Repeat(right, treebankRepeats)...)
		return fast.Train(ctx, lessons, fast.Options{Dictionary: m.dictionary, Background: teacher.Background(), Epochs: fastEpochs})
	})
	return err
}

func (m maker) lessons(ctx context.Context, teacher *parser.Model) (all []fast.Lesson, err error) {
	for round := range rounds {
		file, err := m.step(fmt.Sprint("lessons-", round), func(w io.Writer) error {
			lessons, err := m.teach(ctx, teacher, round)
			return errors.Join(err, gob.NewEncoder(w).Encode(lessons))
		})
		if err != nil {
			return nil, err
		}
		var lessons []fast.Lesson
		if err := gob.NewDecoder(bytes.NewReader(file)).Decode(&lessons); err != nil {
			return nil, err
		}
		all = append(all, lessons...)
	}
	return all, nil
}
