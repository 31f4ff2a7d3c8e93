package main

// The fast model is trained in four steps. A wide network reads modern text, and copies
// the answers of 0.1.0. The labelled commas make a teacher of it. A narrow student learns
// from the same commas, and from the teacher's answers on many more. Last, it is calibrated.

import (
	"bytes"
	"context"
	"errors"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"

	"judou/comma/fast"
	"judou/comma/labels"
	"judou/comma/parser"
)

const (
	firstNetwork     = "comma/testdata/v1/fast.model"
	remixedSentences = 30_000
	teacherStateSize = 96
	studentStateSize = 32 // a wider one is too slow for whole corpora

	// The classes teach only where clauses do end. These undo that, on the genres of GCDT's training file that are not learned from.
	teacherClauseShift, studentClauseShift = -1.5, -0.3
)

// A corpus holds the examples for the fast model.
type corpus struct {
	gold, labelled, discourse []fast.Example // whose answers come from people or from a language model
	marks, modern, remixed    []fast.Example
	vectors                   func(word string) []float32
}

func (s sources) trainFast(ctx context.Context, data *folder, p *parser.Model) (*fast.Model, error) {
	file, err := os.ReadFile(firstNetwork)
	if err != nil {
		return nil, err
	}
	first, err := fast.Read(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	paragraphs := data.modern(ctx)
	c := corpus{
		gold: fromTrees(s.treebank), labelled: data.labelled(ctx, labels.Train), discourse: data.discourse(ctx),
		marks: withHiddenMarks(paragraphs), modern: withCommas(paragraphs), vectors: data.vectors(ctx),
	}
	devTrees, err := readTrees(ctx, filepath.Join(data.path, "trees/dev.mrg"))
	devLabels := data.labelled(ctx, labels.Dev)
	if err := errors.Join(data.err, err); err != nil {
		return nil, err
	}
	log.Print("parsing made-up sentences")
	if c.remixed, err = s.remixed(ctx, p, remixedSentences); err != nil {
		return nil, err
	}
	log.Print("training the fast model")
	base, err := c.pretrained(ctx, first)
	if err != nil {
		return nil, err
	}
	teacher, err := c.teacher(ctx, base)
	if err != nil {
		return nil, err
	}
	student, err := c.student(ctx, teacher)
	if err != nil {
		return nil, err
	}
	return calibrated(student, fromTrees(devTrees), devLabels)
}

func calibrated(m *fast.Model, development ...[]fast.Example) (*fast.Model, error) {
	m, err := m.ShiftClauses(studentClauseShift)
	if err != nil {
		return nil, err
	}
	return m.Sharpen(bestSharpness(m, development...))
}

// pretrained learns to predict words, tags and marks, and copies the classes of the first network and the parser.
func (c corpus) pretrained(ctx context.Context, first *fast.Model) (*fast.Model, error) {
	examples := slices.Concat(taughtBy(first, c.modern, 0), c.marks, c.gold, c.gold, taughtBy(first, c.remixed, 0.7))
	return fast.Train(ctx, examples, fast.Options{
		From: first, Vectors: c.vectors, StateSize: teacherStateSize, PredictWords: true, Epochs: 2, Rate: 0.003, Dropout: 0.1,
	})
}

func (c corpus) teacher(ctx context.Context, base *fast.Model) (*fast.Model, error) {
	examples := slices.Concat(slices.Repeat(slices.Concat(clausesByClass(c.gold), c.discourse), 3), clausesByClass(c.labelled))
	m, err := fast.Train(ctx, examples, fast.Options{From: base, PredictWords: true, Epochs: 4, Rate: 0.002, Dropout: 0.35})
	if err != nil {
		return nil, err
	}
	if m, err = m.Sharpen(0.85); err != nil { // it is too sure on text that it has not seen
		return nil, err
	}
	return m.ShiftClauses(teacherClauseShift)
}

func (c corpus) student(ctx context.Context, teacher *fast.Model) (*fast.Model, error) {
	examples := slices.Concat(
		taughtBy(teacher, c.modern, 0), slices.Repeat(taughtBy(teacher, c.remixed, 0.6), 4),
		slices.Repeat(slices.Concat(taughtBy(teacher, c.gold, 0.8), c.discourse), 6), slices.Repeat(taughtBy(teacher, c.labelled, 0.6), 3),
	)
	return fast.Train(ctx, examples, fast.Options{From: teacher, StateSize: studentStateSize, Epochs: 4, Rate: 0.004, Dropout: 0.1})
}

// bestSharpness returns the factor for the model's scores that makes the right
// classes likeliest, where each set of examples counts equally. This is temperature scaling.
func bestSharpness(m *fast.Model, sets ...[]fast.Example) float32 {
	const step = 0.05
	losses := make([]float64, 40)
	for _, set := range sets {
		own, commas := make([]float64, len(losses)), 0.0
		for _, e := range set {
			for _, guess := range m.Commas(e.Text) {
				at := slices.IndexFunc(e.Commas, func(c fast.Comma) bool { return c.Offset == guess.Offset })
				if at < 0 {
					continue
				}
				commas++
				for i := range own {
					sum, right := 0.0, guess.Classes[e.Commas[at].Classes.Best()]
					for _, p := range guess.Classes {
						sum += math.Pow(p/right, step*float64(i))
					}
					own[i] += math.Log(sum)
				}
			}
		}
		for i, loss := range own {
			losses[i] += loss / commas
		}
	}
	return step * float32(slices.Index(losses, slices.Min(losses)))
}
