package main

// The fast model is trained in five steps. It starts as the network of 0.1.0, and
// reads modern text. A teacher is made from that with the labelled commas. A narrower
// student learns from the same commas, and from the teacher's answers on many more.
// Last, its probabilities are calibrated.

import (
	"bytes"
	"context"
	"errors"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/labels"
	"judou/comma/parser"
)

const (
	firstNetwork     = "comma/testdata/v1/fast.model"
	remixedSentences = 30_000
	studentStateSize = 32 // under half the arithmetic of the teacher, which has 48
)

// A corpus holds the examples for the fast model.
type corpus struct {
	gold, labelled, discourse      []fast.Example // whose answers come from people or from a language model
	tagged, marks, modern, remixed []fast.Example
	vectors                        func(word string) []float32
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
		tagged: data.tagged(ctx, paragraphs), marks: withHiddenMarks(paragraphs), modern: withCommas(paragraphs), vectors: data.vectors(ctx),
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
	const (
		// COORDIP is seldom the likeliest class. This much finds more of it, and costs the development sets no accuracy.
		forCoordIP = 0.6
		// The classes teach only where clauses do end. This undoes that, on the genres of GCDT's training file that are not learned from.
		forClause = -0.85
	)
	m, err := m.Shift(comma.CoordIP, forCoordIP, forClause)
	if err != nil {
		return nil, err
	}
	return m.Sharpen(bestSharpness(m, development...))
}

// pretrained learns tags and marks. The first network's own answers keep it from forgetting the classes.
func (c corpus) pretrained(ctx context.Context, first *fast.Model) (*fast.Model, error) {
	examples := slices.Concat(taughtBy(first, c.tagged, 0), c.marks, c.gold, c.gold)
	return fast.Train(ctx, examples, fast.Options{From: first, Vectors: c.vectors, Epochs: 2, Rate: 0.004, Dropout: 0.1})
}

func (c corpus) teacher(ctx context.Context, base *fast.Model) (*fast.Model, error) {
	examples := slices.Concat(clausesByClass(c.gold), clausesByClass(c.labelled), c.discourse, c.discourse)
	m, err := fast.Train(ctx, examples, fast.Options{From: base, Epochs: 5, Rate: 0.003, Dropout: 0.4})
	if err != nil {
		return nil, err
	}
	return m.Sharpen(0.75) // so few examples leave it too sure
}

func (c corpus) student(ctx context.Context, teacher *fast.Model) (*fast.Model, error) {
	examples := slices.Concat(
		taughtBy(teacher, c.modern, 0), slices.Repeat(taughtBy(teacher, c.remixed, 0.5), 3),
		slices.Repeat(slices.Concat(taughtBy(teacher, c.gold, 1), c.discourse), 3), slices.Repeat(taughtBy(teacher, c.labelled, 1), 5),
	)
	return fast.Train(ctx, examples, fast.Options{From: teacher, StateSize: studentStateSize, Epochs: 2, Rate: 0.005, Dropout: 0.15})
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
