// Package rawtext classifies the commas of raw text, and splits it into
// sentences at them. Package models has a ready [Classifier].
package rawtext

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/sentence"
	"judou/internal/nn"
	"judou/internal/script"
)

// A Method is a way to classify the commas of raw text.
type Method string

// The methods.
const (
	Fast  Method = "fast"  // a small network, with no parse
	Parse Method = "parse" // the votes of a parser's trees, weighed with that network
)

// ParseMethod returns the method with this name.
func ParseMethod(name string) (Method, error) {
	if method := Method(strings.ToLower(strings.TrimSpace(name))); method == Fast || method == Parse {
		return method, nil
	}
	return "", fmt.Errorf("%q is not a method for raw text; use fast or parse", name)
}

// A Classifier is safe for concurrent use.
type Classifier struct {
	name   string
	file   []byte
	fast   *fast.Model
	parser *parser.Model
	trees  *treeModel
}

// New returns a classifier whose method is [Parse], or [Fast] if the parser is
// nil. It is for package models, and is not promised.
func New(name string, file []byte, network *fast.Model, parser *parser.Model) *Classifier {
	return &Classifier{name: name, file: file, fast: network, parser: parser}
}

// Name identifies the method and the models, as in fast-1a2b3c4d. It differs
// between classifiers that could give different classes.
func (c *Classifier) Name() string { return c.name }

// ModelFile returns the file of the model that is not built in, or nil if all
// are. With [Classifier.Name], it is what models.Restore needs. Do not change it.
func (c *Classifier) ModelFile() []byte { return c.file }

// A Comma is a classified comma.
type Comma struct {
	Offset       int // in bytes, from the start of the text
	Line, Column int // from 1
	Class        comma.Class
	Probability  float64
	Clause       float64 // the probability that it ends a stretch with a predicate of its own
}

// Commas returns the commas of any text, in order. Its only error is that of the context.
func (c *Classifier) Commas(ctx context.Context, text string) ([]Comma, error) {
	var all []Comma
	for s := range sentence.All(text) {
		commas, err := c.CommasIn(ctx, s)
		if err != nil {
			return nil, err
		}
		all = append(all, commas...)
	}
	return all, nil
}

// Classify calls found with the offset and class of each of the text's [Classifier.Commas].
func (c *Classifier) Classify(ctx context.Context, text string, found func(offset int, class comma.Class)) error {
	commas, err := c.Commas(ctx, text)
	for _, one := range commas {
		found(one.Offset, one.Class)
	}
	return err
}

// CommasIn returns the commas of one sentence, placed as the sentence is.
func (c *Classifier) CommasIn(ctx context.Context, s sentence.Sentence) ([]Comma, error) {
	return c.commasAs(ctx, s, s.Text)
}

// commasAs shows the models text in place of the sentence's own, whose offsets it has.
func (c *Classifier) commasAs(ctx context.Context, s sentence.Sentence, text string) ([]Comma, error) {
	text = script.Simplify(text)
	opinions, err := c.fast.Commas(text), ctx.Err()
	if c.parser != nil && len(opinions) > 0 && err == nil {
		err = c.addVotes(ctx, text, opinions)
	}
	if err != nil {
		return nil, err
	}
	commas, column, done := make([]Comma, len(opinions)), s.Column, 0
	for i, o := range opinions {
		column, done = column+utf8.RuneCountInString(s.Text[done:o.Offset]), o.Offset
		class := o.Classes.Best()
		commas[i] = Comma{s.Start + o.Offset, s.Line, column, class, o.Classes[class], o.Clause}
	}
	if c.trees != nil && len(commas) > 0 {
		err = c.reclassify(ctx, text, s.Start, commas)
	}
	return commas, err
}

const (
	samples     = 50
	parserShare = 0.5
	floor       = 0.02 // added to each vote, since all the trees can be wrong
)

// addVotes mixes the parser's opinions into the network's.
func (c *Classifier) addVotes(ctx context.Context, text string, opinions []fast.Comma) error {
	trees, err := c.parser.Sample(ctx, c.parser.Segment(text), samples)
	if err != nil {
		return err
	}
	for _, vote := range fast.NewLesson(text, trees).Commas {
		at, found := slices.BinarySearchFunc(opinions, vote.Offset, func(o fast.Comma, offset int) int { return o.Offset - offset })
		if !found {
			continue
		}
		o := &opinions[at]
		for class, share := range vote.Classes {
			o.Classes[class] = parserShare*math.Log(share+floor) + (1-parserShare)*math.Log(o.Classes[class]+floor)
		}
		nn.Softmax(o.Classes[:])
		o.Clause = parserShare*vote.Clause + (1-parserShare)*o.Clause
	}
	return nil
}
