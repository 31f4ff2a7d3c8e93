package word

import (
	"context"
	"math"
	"slices"

	"judou/internal/message"
)

// TrainOptions are the settings of [Train]. The zero value is right for most uses.
type TrainOptions struct {
	// Base is the model to start from; nil means the built-in one.
	Base *Model
	// Progress, if set, is told how many passes over the text are done, out of how many.
	Progress func(done, total int)
}

// Train learns a standard from sentences or paragraphs that are cut into words. It
// learns tags too, from the words that have them. What the built-in model knows of
// words is its starting point, so some thousands of sentences are enough. Keep the
// sentences of a document together. The same sentences give the same model.
func Train(ctx context.Context, sentences [][]Word, options TrainOptions) (*Model, error) {
	base := options.Base
	if base == nil {
		base = Builtin()
	}
	t := newTrainer(base.alphabet, options)
	t.base, *t.prefixes = base, *base.prefixes
	for _, e := range base.entries {
		e.traits.set(trainedField, 0)
		e.traits.set(choicesField, 0)
		t.add(e, origin{})
	}
	t.examples[gold] = t.read(sentences, gold, gold)
	return t.train(ctx)
}

// Sources are what the built-in model is made from. They are not promised.
type Sources struct {
	Gold       [][]Word
	GoldWords  [][]Word // whose tags are automatic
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

// TermPart is the Part of a field's term, which adapting keeps whole where it recurs. It is not promised.
const TermPart = 31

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
		t.addString(origin{slices.Clone(l.symbols[margin:l.end()]), listed.Hints}, traits)
	}
	t.examples[gold] = slices.Concat(t.read(s.Gold, gold, gold), t.read(s.GoldWords, gold, automatic))
	t.examples[automatic] = t.read(s.Automatic, automatic, automatic)
	return t.train(ctx)
}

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
	symbols                 []symbol
	cuts                    []bool   // by gap
	tags                    []string // by word, spaces apart
	source, tagSource, fold int
	repeats                 map[key]*repeat // of the text around it
}

// words yields the symbols and the tag of each word.
func (e *example) words(yield func([]symbol, string) bool) {
	start, tags := margin, e.tags
	for end := start + 1; end <= len(e.symbols)-margin; end++ {
		if e.cuts[end] {
			if e.symbols[start].kind != kindSpace {
				if !yield(e.symbols[start:end], tags[0]) {
					return
				}
				tags = tags[1:]
			}
			start = end
		}
	}
}

// An origin is what a trainer knows of an entry, and the model will not.
type origin struct {
	symbols []symbol // nil for an entry of the base model
	hints   [hints]uint8
}

// A trainer holds what training the cutter and the tagger share.
type trainer struct {
	parts
	base        *Model // the starting point, if any
	options     TrainOptions
	done, total int // passes
	examples    [sources][]*example
	origins     map[key]origin // of every entry
}

func newTrainer(a *alphabet, options TrainOptions) *trainer {
	return &trainer{parts: parts{alphabet: a, table: table{prefixes: new(prefixSet)}}, options: options, origins: map[key]origin{}}
}

// add adds an entry, unless its key has one.
func (t *trainer) add(e entry, o origin) {
	if _, ok := t.origins[e.key]; !ok {
		t.origins[e.key], t.entries = o, append(t.entries, e)
	}
}

func (t *trainer) addString(o origin, traits traits) {
	if len(o.symbols) > 0 && len(o.symbols) <= maxWord {
		traits.set(lengthField, uint32(len(o.symbols)))
		t.add(entry{key: keyOf(o.symbols), traits: traits}, o)
		t.prefixes.add(o.symbols)
	}
}

func (t *trainer) train(ctx context.Context) (*Model, error) {
	if len(t.examples[gold]) == 0 {
		return nil, message.BadRequest("there are no words to learn from")
	}
	if err := t.listTags(); err != nil {
		return nil, err
	}
	t.total = cutPasses + tagPasses*int(bit(len(t.tags) > 0))
	if err := t.trainCutter(ctx); err != nil {
		return nil, err
	}
	if err := t.trainTagger(ctx); err != nil {
		return nil, err
	}
	return t.model()
}

// read turns sentences into examples. Gold words that part a run become one word.
func (t *trainer) read(sentences [][]Word, source, tagSource int) (examples []*example) {
	var l line
	for _, words := range sentences {
		words = splitAtBreaks(words)
		text, spans := join(nil, nil, words)
		for at, w := 0, 0; at < len(text); {
			at = l.read(t.alphabet, text, at)
			e := &example{symbols: slices.Clone(l.symbols), cuts: make([]bool, len(l.symbols)), source: source, tagSource: tagSource}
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
// all the gold ones. All but the last share out some rounds of the others.
func (t *trainer) each(ctx context.Context, r *random, passes, rounds int, learn func(*example)) error {
	others := slices.Clone(t.examples[automatic])
	r.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	next := 0
	for pass := range passes {
		list := slices.Clone(t.examples[gold])
		for ; pass < passes-1 && next < len(others)*rounds*(pass+1)/(passes-1); next++ {
			list = append(list, others[next%len(others)])
		}
		r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		for _, e := range list {
			if err := ctx.Err(); err != nil {
				return err
			}
			learn(e)
		}
		t.done++
		if t.options.Progress != nil {
			t.options.Progress(t.done, t.total)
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

func (p *parameter) update(source int, gradient, rate float32) {
	const damp = 0.5 // so that a first small gradient makes a small step
	p.squares[source] += gradient * gradient
	p.shared += rate * gradient / float32(math.Sqrt(float64(damp+p.squares[gold]+p.squares[automatic])))
	p.own[source] += rate * gradient / float32(math.Sqrt(float64(damp+p.squares[source])))
}

// weightScale is the stored weight that stands for a factor of e in the odds.
const weightScale = 10

func quantize(value float32) int8 { return clamp(int(math.Round(float64(value) * weightScale))) }

func quantizeAll(weights []int8, parameters []parameter) {
	for i := range weights {
		weights[i] = quantize(parameters[i].value(gold))
	}
}

// step updates the parameters at an offset from each feature.
func step(parameters []parameter, features []uint32, offset, source int, gradient, rate float32) {
	if gradient > tiny || gradient < -tiny {
		for _, f := range features {
			parameters[int(f)+offset].update(source, gradient, rate)
		}
	}
}

// tiny is a gradient too small to be worth applying.
const tiny = 0.004
