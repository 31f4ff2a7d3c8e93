package word

import (
	"context"
	"math"
	"os"
	"slices"
	"strconv"

	"judou/internal/message"
)

func tune(name string, v float64) float64 {
	if s := os.Getenv(name); s != "" {
		v, _ = strconv.ParseFloat(s, 64)
	}
	return v
}

// TrainOptions are the settings of [Train]. The zero value is right for most uses.
type TrainOptions struct {
	// Progress, if set, is told how many passes over the text are done, out of how many.
	Progress func(done, total int)
}

// Train learns a standard from sentences or paragraphs that are cut into words. It
// learns tags too, from the words that have them. What the built-in model knows of
// words is its starting point, so some thousands of sentences are enough. Keep the
// sentences of a document together. The same sentences give the same model.
func Train(ctx context.Context, sentences [][]Word, options TrainOptions) (*Model, error) {
	base := Base
	if base == nil {
		base = Builtin()
	}
	t := newTrainer(base.alphabet, options)
	t.base, *t.prefixes = base, *base.prefixes
	for _, e := range base.entries {
		e.traits.set(trainedField, 0)
		e.traits.set(choicesField, 0)
		t.add(e, [hints]uint8{})
	}
	return t.train(ctx, sentences, nil)
}

// Sources are what the built-in model is made from. They are not promised.
type Sources struct {
	Gold       [][]Word
	Automatic  [][]Word // another program's output, which is trusted less
	Dictionary []Listed // commonest first
}

// A Listed is what dictionaries say of a word. It is not promised.
type Listed struct {
	Text      string
	Part      uint8        // its part of speech, below 32
	Frequency uint8        // below 8
	Cluster   uint8        // its group of words with like meanings, or 0
	Hints     [hints]uint8 // anything else, each below 32
}

const hints = 3

// TrainFromSources makes a model from nothing but its sources. It is not promised.
func TrainFromSources(ctx context.Context, s Sources, options TrainOptions) (*Model, error) {
	t := newTrainer(newAlphabet(), options)
	var l line
	for _, listed := range s.Dictionary {
		text, _ := join(nil, nil, []Word{{Text: listed.Text}})
		l.read(t.alphabet, text, 0)
		var traits traits
		traits.set(knownField, 1)
		traits.set(partField, uint32(listed.Part))
		traits.set(frequencyField, uint32(listed.Frequency))
		traits.set(clusterField, uint32(listed.Cluster))
		t.addString(l.symbols[margin:l.end()], traits, listed.Hints)
	}
	return t.train(ctx, s.Gold, s.Automatic)
}

var Base *Model

// The sources of examples.
const (
	gold = iota
	automatic
	sources
)

// folds is the number of parts that each source is split in. What a trainer knows of
// a word in one part comes from the others, so that it meets new words as often as
// the model will.
const folds = 8

// An example is a line to learn from.
type example struct {
	symbols      []symbol
	cuts         []bool   // by gap
	tags         []string // by word, spaces apart
	source, fold int
	repeats      map[key]*repeat // of the text around it
}

// words yields where each word starts and ends, spaces apart.
func (e *example) words(yield func(start, end int) bool) {
	start := margin
	for end := start + 1; end <= len(e.symbols)-margin; end++ {
		if e.cuts[end] {
			if e.symbols[start].kind != kindSpace && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// A trainer holds what training the cutter and the tagger share.
type trainer struct {
	parts
	base     *Model // the starting point, if any
	options  TrainOptions
	passes   [2]int // done, and in all
	examples [sources][]*example
	hints    map[key][hints]uint8 // has every key in entries
}

func newTrainer(a *alphabet, options TrainOptions) *trainer {
	return &trainer{parts: parts{alphabet: a, table: table{prefixes: new(prefixSet)}}, options: options, hints: map[key][hints]uint8{}}
}

// add adds an entry, unless its key has one.
func (t *trainer) add(e entry, h [hints]uint8) {
	if _, ok := t.hints[e.key]; !ok {
		t.hints[e.key], t.entries = h, append(t.entries, e)
	}
}

func (t *trainer) addString(symbols []symbol, traits traits, h [hints]uint8) {
	if len(symbols) > 0 && len(symbols) <= maxWord {
		traits.set(lengthField, uint32(len(symbols)))
		t.add(entry{key: keyOf(symbols), traits: traits}, h)
		t.prefixes.add(symbols)
	}
}

func (t *trainer) train(ctx context.Context, goldText, automaticText [][]Word) (*Model, error) {
	t.examples = [sources][]*example{t.read(goldText, gold), t.read(automaticText, automatic)}
	if len(t.examples[gold]) == 0 {
		return nil, message.BadRequest("there are no words to learn from")
	}
	if err := t.listTags(); err != nil {
		return nil, err
	}
	t.passes[1] = int(tune("CP", 8)) + int(tune("TP", 6))*int(bit(len(t.tags) > 0))
	if err := t.trainCutter(ctx); err != nil {
		return nil, err
	}
	if err := t.trainTagger(ctx); err != nil {
		return nil, err
	}
	return t.model()
}

// read turns sentences into examples. Gold words that part a run become one word.
func (t *trainer) read(sentences [][]Word, source int) (examples []*example) {
	var l line
	for _, words := range sentences {
		words = splitAtBreaks(words)
		text, spans := join(nil, nil, words)
		for at, w := 0, 0; at < len(text); {
			at = l.read(t.alphabet, text, at)
			e := &example{symbols: slices.Clone(l.symbols), cuts: make([]bool, len(l.symbols)), source: source}
			for i := margin; i < l.end(); i++ {
				for spans[w].End <= l.offsets[i] {
					w++
				}
				isSpace := l.symbols[i].kind == kindSpace
				e.cuts[i] = i == margin || isSpace || spans[w].Start == l.offsets[i]
				if e.cuts[i] && !isSpace {
					e.tags = append(e.tags, words[w].Tag)
				}
			}
			e.cuts[l.end()] = true
			examples = append(examples, e)
		}
	}
	for i, e := range examples {
		e.fold = i * folds / len(examples)
	}
	return examples
}

// each makes several passes over the examples in a fixed random order. Each pass has
// all the gold ones, and a share of the others; the last has only gold.
func (t *trainer) each(ctx context.Context, r *random, passes int, learn func(*example)) error {
	others := slices.Clone(t.examples[automatic])
	r.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	rounds, next := int(tune("AR", 2)), 0
	last := int(tune("LAST", 1))
	for pass := range passes {
		list := slices.Clone(t.examples[gold])
		for ; pass < passes-last && next < len(others)*rounds*(pass+1)/(passes-last); next++ {
			list = append(list, others[next%len(others)])
		}
		r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		for _, e := range list {
			if err := ctx.Err(); err != nil {
				return err
			}
			learn(e)
		}
		t.passes[0]++
		if t.options.Progress != nil {
			t.options.Progress(t.passes[0], t.passes[1])
		}
	}
	return nil
}

// A parameter is a weight in training. It is the sum of a part that all sources
// share and a part for each, so that where another program's habits differ from the
// gold standard, they stay out of the model.
type parameter struct {
	shared float32
	own    [sources]float32
	// The sums of squared gradients, by which AdaGrad slows each part down.
	squares [sources]float32
}

func (p *parameter) value(source int) float32 { return p.shared + p.own[source] }

var damp = float32(tune("DAMP", 0.5))
var ownRate = [2]float32{float32(tune("OG", 1)), float32(tune("OA", 1))}
var shRate = [2]float32{1, float32(tune("SA", 1))}

func (p *parameter) update(source int, gradient, rate float32) {
	p.squares[source] += gradient * gradient
	p.shared += shRate[source] * rate * gradient / float32(math.Sqrt(float64(damp+p.squares[gold]+p.squares[automatic])))
	p.own[source] += ownRate[source] * rate * gradient / float32(math.Sqrt(float64(damp+p.squares[source])))
}

// weightScale is the stored weight that stands for a factor of e in the odds.
const weightScale = 10

func quantize(value float32) int8 { return clamp(int(math.Round(float64(value) * weightScale))) }

func quantizeAll(weights []int8, parameters []parameter) {
	for i := range weights {
		weights[i] = quantize(parameters[i].value(gold))
	}
}

// tiny is a gradient too small to be worth applying.
const tiny = 0.004
