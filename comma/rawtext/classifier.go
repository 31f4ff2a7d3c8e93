// Package rawtext classifies the commas of raw text, and splits it into
// sentences at them. Package models has a ready [Classifier].
package rawtext

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"judou/comma"
	"judou/comma/fast"
	"judou/comma/parser"
	"judou/comma/sentence"
	"judou/comma/tree"
	"judou/internal/message"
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

// ParseMethod returns the method with this name. Not promised.
func ParseMethod(name string) (Method, error) {
	if method := Method(strings.ToLower(strings.TrimSpace(name))); method == Fast || method == Parse {
		return method, nil
	}
	return "", message.BadRequest("%q is not a method for raw text; use fast or parse", name)
}

// A Classifier is safe for concurrent use.
type Classifier struct {
	name   string
	file   []byte
	fast   *fast.Model
	parser *parser.Model
	trees  *treeModel
	mix    Mix
}

// A Mix says how the method [Parse] joins the parser's opinion and the network's. Not promised.
type Mix struct {
	ParserShare float64
	Sharpness   float64 // multiplies the scores, since a mean of two opinions is too unsure
}

// New returns a classifier whose method is [Parse], or [Fast] if the parser is
// nil. It is for package models, and is not promised.
func New(name string, file []byte, network *fast.Model, parser *parser.Model) *Classifier {
	return &Classifier{name: name, file: file, fast: network, parser: parser, mix: Mix{ParserShare: 0.5, Sharpness: 1}}
}

// WithMix returns a copy with another mix. Not promised.
func (c *Classifier) WithMix(mix Mix) *Classifier {
	mixed := *c
	mixed.mix = mix
	return &mixed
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
	Clause       float64 // the probability that it ends a clause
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

// Classify calls found with the offset and class of each of the text's [Classifier.Commas]. Not promised.
func (c *Classifier) Classify(ctx context.Context, text string, found func(offset int, class comma.Class)) error {
	commas, err := c.Commas(ctx, text)
	for _, one := range commas {
		found(one.Offset, one.Class)
	}
	return err
}

// CommasIn returns the commas of one sentence, placed as the sentence is. Not promised.
func (c *Classifier) CommasIn(ctx context.Context, s sentence.Sentence) ([]Comma, error) {
	return c.commasAs(ctx, s, s.Text)
}

// commasAs classifies text, which is the sentence's own with some characters
// replaced by others of the same length.
func (c *Classifier) commasAs(ctx context.Context, s sentence.Sentence, text string) ([]Comma, error) {
	text = script.Simplify(text)
	predicted, err := c.fast.Commas(text), ctx.Err()
	if c.parser != nil && len(predicted) > 0 && err == nil {
		err = c.addVotes(ctx, text, predicted)
	}
	if err != nil {
		return nil, err
	}
	commas, column, done := make([]Comma, len(predicted)), s.Column, 0
	for i, o := range predicted {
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
	samples = 50
	floor   = 0.02 // added to each vote, since all the trees can be wrong
)

// addVotes mixes the votes of the parser's trees into the network's predictions.
func (c *Classifier) addVotes(ctx context.Context, text string, predicted []fast.Comma) error {
	trees, err := c.parser.Sample(ctx, c.parser.Segment(text), samples)
	if err != nil {
		return err
	}
	for _, vote := range fast.NewExample(text, trees).Commas {
		at, found := slices.BinarySearchFunc(predicted, vote.Offset, func(o fast.Comma, offset int) int { return o.Offset - offset })
		if !found {
			continue
		}
		o := &predicted[at]
		for class, share := range vote.Classes {
			o.Classes[class] = c.mix.Sharpness * (c.mix.ParserShare*math.Log(share+floor) + (1-c.mix.ParserShare)*math.Log(o.Classes[class]+floor))
		}
		nn.Softmax(o.Classes[:])
	}
	return nil
}

// KBest is how many of the parser's trees a model for trees is given, as in the paper. Not promised.
const KBest = 50

type treeModel struct {
	*comma.Model
	method comma.Method
}

// WithTreeModel returns a copy whose classes come from a model for trees, applied
// to the parser's [KBest] best. A nil model stands for the rules. The copy has no name. Not promised.
func (c *Classifier) WithTreeModel(model *comma.Model, method comma.Method) (*Classifier, error) {
	if c.parser == nil {
		return nil, message.BadRequest("a model for trees needs the method parse")
	}
	return &Classifier{fast: c.fast, parser: c.parser, mix: c.mix, trees: &treeModel{model, method}}, model.Check(method)
}

// Alpha returns the α of the model for trees, or 0 if there is none. Not promised.
func (c *Classifier) Alpha() float64 {
	if c.trees == nil || c.trees.Model == nil {
		return 0
	}
	return c.trees.Alpha()
}

func (c *Classifier) reclassify(ctx context.Context, text string, start int, commas []Comma) error {
	words := c.parser.Segment(text)
	parses, err := c.parser.Parse(ctx, words, KBest)
	if err != nil {
		return err
	}
	decision, err := c.trees.Classify(parses, c.trees.method)
	if err != nil {
		return err
	}
	ends := fast.NewExample(text, tree.KBest{{Tree: decision.Tree}}).Ends
	for _, p := range decision.Commas {
		offset := start + ends[p.Token] - len(words[p.Token])
		if at, found := slices.BinarySearchFunc(commas, offset, func(c Comma, offset int) int { return c.Offset - offset }); found {
			commas[at].Class, commas[at].Probability = p.Class, p.Probability
		}
	}
	return nil
}
